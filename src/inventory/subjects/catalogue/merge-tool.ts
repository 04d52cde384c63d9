import { z } from "zod";
import { at, invalid } from "../../../core/errors.js";
import { firstOf, SHOWN, warningsOf } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import type { Entity } from "../../../store/inventory-tables.js";
import { mention } from "../../kernel/kinds.js";
import { type MergeConflict, mergeRecord } from "../../kernel/merging.js";
import { ownId, writeTool } from "../../kernel/tool.js";
import { findExactly, recordId } from "../../search/find.js";
import { followModelType } from "../model-types/sync.js";
import { MERGED_KINDS } from "../records/aliases.js";

const CONFLICTS_SHOWN = 200;

function refuseUnlike(kept: Entity, old: Entity): void {
  if (old.id === kept.id)
    throw invalid(`that is already the record to keep, ${mention(kept)}. Take it out of mergeIds`, { code: "ITSELF" });
  if (old.kind !== kept.kind)
    throw invalid(
      `${mention(old)} and ${mention(kept)} are of two kinds, and only records of one kind merge. To retire one, make it obsolete and give it a replacedById`,
      { code: "UNLIKE_KINDS" },
    );
  if (fold(old.unit ?? "") === fold(kept.unit ?? "")) return;
  const unitOf = ({ unit }: Entity) => (unit === null ? "has no unit" : `has the unit "${unit}"`);
  throw invalid(
    `${mention(old)} ${unitOf(old)}, and ${mention(kept)} ${unitOf(kept)}. Give both one unit first, and convert the stock, price and quantities of the one that changes`,
    { code: "UNLIKE_UNITS" },
  );
}

export const mergeRecords = writeTool({
  name: "merge_records",
  description:
    "Merges duplicate parts, or duplicate constructeurs, into keepId. Uses, stock, suppliers, values, documents and comments move, and the old references still name it. It wins each disagreement, which conflicts lists. Try dryRun first.",
  effect: "delete",
  input: z.strictObject({
    keepId: recordId,
    mergeIds: z.array(recordId).min(1).max(100),
    dryRun: z.boolean().optional(),
  }),
  isDryRun: ({ dryRun = false }) => dryRun,
  async run({ keepId, mergeIds }, work) {
    const kept = await findExactly(work, MERGED_KINDS, keepId, "keepId");
    const olds = new Map<string, Entity>();
    for (const [index, text] of mergeIds.entries()) {
      await at(`mergeIds[${index}]`, async () => {
        const old = await findExactly(work, MERGED_KINDS, text, "mergeIds");
        refuseUnlike(kept, old);
        olds.set(old.id, old);
      });
    }

    const conflicts: MergeConflict[][] = [];
    for (const oldId of olds.keys()) conflicts.push(await mergeRecord(work, kept.id, oldId));
    const mixesTypes = [...olds.values()].some(({ modelTypeId }) => modelTypeId !== kept.modelTypeId);
    const warnings = mixesTypes ? await followModelType(work, await work.rows("entities", "id", [kept.id])) : [];
    return {
      id: kept.id,
      ...firstOf("conflicts", conflicts.flat(), { shown: CONFLICTS_SHOWN }),
      ...warningsOf(warnings),
    };
  },
  idsOf: ownId,
  inBatch: ({ conflicts }) => ({ conflicts }),
  summarises: SHOWN,
});
