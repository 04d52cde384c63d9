import { z } from "zod";
import { newId } from "../../../core/ids.js";
import { line, name } from "../../../core/inputs.js";
import { writeTool } from "../../kernel/tool.js";
import { find, recordId } from "../../search/find.js";
import { recordView } from "../records/views.js";

export const cloneMachine = writeTool({
  name: "clone_machine",
  description:
    "Copies a machine with its links, overrides (but serial numbers), field values, constructeurs and documents. Parts are shared, not copied.",
  onlyAdds: true,
  input: z.strictObject({ machineId: recordId, name, siteId: recordId.optional(), reference: line().optional() }),
  async run(args, work) {
    const original = await find(work, "machine", args.machineId);
    const copy = await work.create({
      kind: "machine",
      name: args.name,
      reference: args.reference || null,
      description: original.description,
      siteId: args.siteId ? (await find(work, "site", args.siteId)).id : original.siteId,
    });
    const extras = { lines: { serialNumber: null }, supplies: {}, fieldValues: {}, documents: { createdAt: work.at } };
    for (const table of ["lines", "supplies", "fieldValues", "documents"] as const) {
      const rows = await work.owned(table, [original.id]);
      await work.insert(
        table,
        rows.map((row) => ({ ...row, ...extras[table], id: newId(row.id.slice(0, 3)), ownerId: copy.id })),
      );
    }
    return recordView(work, copy);
  },
});
