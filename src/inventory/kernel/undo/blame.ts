import type { ToolError } from "../../../core/errors.js";
import { conflict } from "../../../core/errors.js";
import { distinct, listed, SHOWN } from "../../../core/lists.js";
import type { ChangeRow } from "../../../store/inventory-tables.js";
import type { Edit } from "../edits.js";
import { rowOf } from "../edits.js";
import type { PlacedChange } from "../history/changes.js";
import { changesById, citation, idsUndoneBy } from "../history/changes.js";
import { entriesSince } from "../history/entries.js";
import type { Reader } from "../reader.js";
import type { BrokenRule } from "../rules.js";

/** The later changes that wrote the rows at fault, and that still stand, the latest first. */
async function laterWork(reader: Reader, { rows, columns }: BrokenRule, undone: PlacedChange[]): Promise<ChangeRow[]> {
  const rowIds = new Set(rows.map(({ id }) => id));
  const undoneIds = new Set(undone.map(({ id }) => id));
  const isAtFault = (edit: Edit) =>
    rowIds.has(rowOf(edit).id) &&
    (!columns || reader.schema.changedColumns(edit).some((column) => columns.includes(column)));

  const recordIds = rows.map(({ id, ownerId }) => ownerId ?? id);
  const later = await entriesSince(reader, recordIds, Math.min(...undone.map(({ seq }) => seq)));
  const ids = later
    .filter(({ changeId, edits }) => !undoneIds.has(changeId) && edits.some(isAtFault))
    .map(({ changeId }) => changeId);
  const changes = await changesById(reader, ids);
  const cancelsOut = (change: ChangeRow) =>
    change.undoneBy !== null || idsUndoneBy(change).some((id) => changes.has(id));
  return distinct(ids.reverse().map((id) => changes.get(id))).filter((change) => !cancelsOut(change));
}

/** The refusal of an undo, with the later changes that stand in its way. */
export async function withBlame(
  reader: Reader,
  rule: BrokenRule,
  undone: PlacedChange[],
  advice: string,
): Promise<ToolError> {
  const later = await laterWork(reader, rule, undone);
  const blamed = later.map(({ id, tool, actorName, at }) => `${id} (${tool} by ${actorName}, ${at})`);
  const cause = blamed.length > 0 ? ` The cause is later work: ${listed(blamed)}. ${advice}` : "";
  return conflict(
    `Cannot undo, and nothing was changed. ${rule.message}${cause}`,
    ...rule.causes,
    later.length > 0
      ? { code: "LATER_WORK", changes: later.slice(0, SHOWN).map(citation), total: later.length }
      : { code: "CANNOT_UNDO" },
  );
}
