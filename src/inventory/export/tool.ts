import { z } from "zod";
import { invalid } from "../../core/errors.js";
import { name } from "../../core/inputs.js";
import { inventoryTool, readPlant } from "../kernel/tool.js";
import { hasField, kindOf, SUBJECTS } from "../sheets/fields.js";
import { downloadOf, EXPORTING, fileInput } from "./spreadsheet.js";

export const exportTable = inventoryTool({
  name: "export_table",
  description: "Gives records, or the parts lists of machines, as a file that imports back unchanged.",
  ...EXPORTING,
  unlisted: { scope: null },
  input: z.strictObject({
    as: z.enum(SUBJECTS),
    machine: name.optional(),
    format: fileInput.format,
    locale: fileInput.locale.describe("For CSV: fr writes semicolons and decimal commas"),
  }),
  async execute({ as, machine, ...file }, context, services) {
    if (machine && as !== "bom") throw invalid("machine is for a parts list, exported as bom");
    const flat = [`list_${as}`, `get_${kindOf(as)}`, ...(hasField(as, "stock") ? ["list_stock"] : [])];
    for (const tool of as === "bom" ? ["list_machines", "get_machine_structure", "get_bom"] : flat)
      context.permitted(tool);
    const { exportRows } = await import("./rows.js");
    const table = await readPlant(services, context, (reader) => exportRows(reader, as, machine));
    return downloadOf(machine ?? as, table, file);
  },
});
