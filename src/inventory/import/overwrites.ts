// What an old sheet overwrites without meaning to. Our own exports say their date, and `newer/` sees to them.
import { distinct, groupBy, listed } from "../../core/lists.js";
import { clip } from "../../core/text.js";
import type { Edit } from "../kernel/edits.js";
import { editsOf, ownerIdOf, rowOf } from "../kernel/edits.js";
import { differencesOf } from "../kernel/history/diff.js";
import { entriesOf } from "../kernel/history/entries.js";
import { mention } from "../kernel/kinds.js";
import { placeKey } from "../subjects/stock/ledger.js";
import { standingIn } from "../subjects/stock/replay.js";
import type { Planned } from "./plan/merging.js";
import type { Planning } from "./plan/planning.js";

const shown = (value: unknown) => clip(JSON.stringify(value), 120);

/** A row from before a merge speaks of one of the records, and is written to the one that stands for both. */
async function mergedRecordWarnings({ work, formerRows }: Planning, records: Planned[], edits: Edit[]) {
  if (formerRows.size === 0) return [];
  const editsByOwner = groupBy(edits, (edit) => ownerIdOf(rowOf(edit)));
  const warnings: string[] = [];
  for (const { existing, rows } of records) {
    const own = existing && formerRows.has(rows[0]) && editsByOwner.get(existing.id);
    if (!own) continue;
    const lost = (await entriesOf(work, [[existing.id, own]]))
      .flatMap((entry) => differencesOf(work.schema, entry))
      .filter(({ before }) => before !== null)
      .map(
        ({ field, of, before, after }) => `${field}${of ? ` (${of})` : ""} from ${shown(before)} to ${shown(after)}`,
      );
    if (lost.length > 0)
      warnings.push(
        `Row ${rows[0].row} is all that the sheet says of ${mention(existing)}, and changes its ${listed(lost, lost.length, "; ")}. If the row is older than the merge, remove it.`,
      );
  }
  return warnings;
}

/** A quantity that repeats an earlier opening or count is more likely that same sheet again than a new count. */
async function setBackWarnings({ work }: Planning, records: Planned[], edits: Edit[]) {
  const recounted = editsOf(edits, "stock").flatMap(({ before, after }) =>
    before && after && before.quantity !== after.quantity ? { ...after, was: before.quantity } : [],
  );
  if (recounted.length === 0) return [];
  const recordOf = new Map(records.map((record) => [record.entity.id, record]));
  const movements = await work.rows("movements", "ownerId", distinct(recounted.map(({ ownerId }) => ownerId)));
  const earlierAt = groupBy(
    movements.filter(({ changeId }) => changeId !== work.changeId),
    placeKey,
  );
  const sites = await work.entities(recounted.map(({ siteId }) => siteId));
  return recounted.flatMap((level) => {
    const record = recordOf.get(level.ownerId);
    const same = standingIn(earlierAt.get(placeKey(level)) ?? []).findLast(
      ({ kind, delta, counted }) => (kind === "opening" ? delta : counted) === level.quantity,
    );
    if (!same || !record || record.rows[0].exportedAt) return [];
    return `Row ${record.rows[0].row} sets the stock of ${mention(record.entity)} at ${sites.pathOf(level.siteId)} back from ${level.was} to ${level.quantity}, as it was on ${same.at.slice(0, 10)}. If that is no new count, have \`map\` ignore the stock.`;
  });
}

export const overwriteWarnings = async (planning: Planning, records: Planned[], edits: Edit[]) => [
  ...(await mergedRecordWarnings(planning, records, edits)),
  ...(await setBackWarnings(planning, records, edits)),
];
