import { z } from "zod";
import { invalid } from "../../../core/errors.js";
import { mention, PART_KINDS } from "../../kernel/kinds.js";
import { repoint } from "../../kernel/records.js";
import { machinesAffected } from "../../kernel/summary.js";
import { ownId, writeTool } from "../../kernel/tool.js";
import { findAmong, recordId } from "../../search/find.js";

export const replaceRecord = writeTool({
  name: "replace_record",
  description:
    "Points every use of a composant, piece, product or constructeur at another: an obsolete part, a duplicate maker. The old record and its stock stay.",
  idempotent: true,
  input: z.strictObject({ recordId, replacementId: recordId, dryRun: z.boolean().optional() }),
  isDryRun: ({ dryRun = false }) => dryRun,
  async run(args, work) {
    const old = await findAmong(work, [...PART_KINDS, "constructeur"], args.recordId, "recordId");
    const next = await findAmong(work, [old.kind], args.replacementId, "replacementId");
    if (next.id === old.id) throw invalid(`recordId and replacementId are both ${mention(old)}`);
    const replaced = await repoint(work, old, next);
    return { id: next.id, replaced, machines: await machinesAffected(work) };
  },
  idsOf: ownId,
});
