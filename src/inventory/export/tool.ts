import { z } from "zod";
import { invalid } from "../../core/errors.js";
import type { Download } from "../../core/files.js";
import { name } from "../../core/inputs.js";
import { inventoryTool, readPlant } from "../kernel/tool.js";
import { hasField, kindOf, SUBJECTS } from "../sheets/fields.js";
import { mediaTypeOf } from "../subjects/documents/media-types.js";
import type { Export } from "./rows.js";

async function fileOf(table: Export, format: "xlsx" | "csv", locale: "en" | "fr"): Promise<Uint8Array> {
  if (format === "csv") return (await import("./formats.js")).csvOf(table, locale);
  const { runIsolatedOrRefuse } = await import("../../search/isolation/run.js");
  return runIsolatedOrRefuse<Uint8Array>(new URL("./formats.js", import.meta.url), table);
}

export const exportTable = inventoryTool({
  name: "export_table",
  description: "Gives records, or the parts lists of machines, as a file that imports back unchanged.",
  effect: "read",
  toolset: "browse",
  usesWorker: "always",
  unlisted: { scope: null },
  input: z.strictObject({
    as: z.enum(SUBJECTS),
    machine: name.optional(),
    format: z.enum(["xlsx", "csv"]).default("xlsx"),
    locale: z.enum(["en", "fr"]).default("en").describe("For CSV: fr writes semicolons and decimal commas"),
  }),
  async execute({ as, machine, format, locale }, context, services): Promise<Download & { rows: number }> {
    if (machine && as !== "bom") throw invalid("machine is for a parts list, exported as bom");
    const flat = [`list_${as}`, `get_${kindOf(as)}`, ...(hasField(as, "stock") ? ["list_stock"] : [])];
    for (const tool of as === "bom" ? ["list_machines", "get_machine_structure", "get_bom"] : flat)
      context.permitted(tool);
    const { exportRows } = await import("./rows.js");
    const table = await readPlant(services, context, (reader) => exportRows(reader, as, machine));
    const bytes = await fileOf(table, format, locale);
    const file = `${machine ?? as}.${format}`;
    return {
      name: file,
      mediaType: mediaTypeOf(file),
      size: bytes.length,
      content: [bytes],
      rows: table.rows.length,
    };
  },
});
