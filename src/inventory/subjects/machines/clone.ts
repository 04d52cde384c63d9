import { z } from "zod";
import { line, name } from "../../../core/inputs.js";
import { cloneOwnedRows } from "../../kernel/records.js";
import { ownId, writeTool } from "../../kernel/tool.js";
import { find, recordId } from "../../search/find.js";
import { recordView } from "../records/views.js";

export const cloneMachine = writeTool({
  name: "clone_machine",
  description:
    "Copies a machine with its links, overrides (but serial numbers and nameplates), field values, constructeurs, routines and documents. Parts are shared, not copied.",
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
    await cloneOwnedRows(work, original, copy);
    return recordView(work, copy);
  },
  idsOf: ownId,
});
