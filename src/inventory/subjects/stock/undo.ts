import Big from "big.js";
import { distinct } from "../../../core/lists.js";
import { forKeys } from "../../../store/bulk.js";
import type { StockLevel } from "../../../store/inventory-tables.js";
import type { Edit } from "../../kernel/edits.js";
import { editsOf, rowOf } from "../../kernel/edits.js";
import { changesById } from "../../kernel/history/changes.js";
import { mention } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { BrokenRule } from "../../kernel/rules.js";
import type { UndoneChange } from "../../kernel/table.js";
import type { UnitOfWork, Update } from "../../kernel/unit-of-work.js";
import type { NewMovement, Place } from "./ledger.js";
import { placeKey, recordMovements } from "./ledger.js";
import type { Turnover } from "./replay.js";
import { replay } from "./replay.js";

const BLANK = { bin: null, minimum: null };

/** What an undo takes back of a level's own row: its bin and its minimum. The ledger settles the rest. */
export function withoutQuantity(edit: Edit<"stock">): Edit<"stock"> {
  const { before, after } = edit;
  if (!after) return { ...edit, before: { ...rowOf(edit), quantity: "0" } };
  return { ...edit, before: { ...(before ?? { ...after, ...BLANK }), quantity: after.quantity } };
}

/** A change that is older than the ledger has no movements, so taking it back is one. */
function earlierMovements({ edits, format }: UndoneChange): NewMovement[] {
  if (format > 1) return [];
  return editsOf(edits, "stock").flatMap((edit): NewMovement[] => {
    const delta = new Big(edit.before?.quantity ?? 0).minus(edit.after?.quantity ?? 0);
    const { ownerId, siteId } = rowOf(edit);
    return delta.eq(0) ? [] : [{ ownerId, siteId, kind: "reversal", origin: "earlier", delta: delta.toFixed() }];
  });
}

/** These parts' movements that stand and that this undo does not turn: all of them for `wholeIds`, else the counts. */
async function otherMovements(reader: Reader, itemIds: string[], wholeIds: Set<string>, { nowStanding }: UndoneChange) {
  const ofItems = (ids: string[]) => reader.from("movements").where("ownerId", "in", ids).where("origin", "!=", "undo");
  const otherIds = itemIds.filter((id) => !wholeIds.has(id));
  const movements = [
    ...(await forKeys(wholeIds, (ids) => ofItems(ids).execute())),
    ...(await forKeys(otherIds, (ids) => ofItems(ids).where("counted", "is not", null).execute())),
  ];
  const changes = await changesById(reader, distinct(movements.map(({ changeId }) => changeId)));
  return movements.filter(
    ({ changeId }) => changeId === null || !(nowStanding.has(changeId) || changes.get(changeId)?.undoneBy),
  );
}

async function turnoversOf(reader: Reader, undone: UndoneChange, opened: StockLevel[]): Promise<Turnover[]> {
  const turnovers = new Map<string, Turnover>();
  function turnoverAt({ ownerId, siteId }: Place): Turnover {
    const place = { ownerId, siteId };
    const turnover = turnovers.get(placeKey(place)) ?? { place, fallen: [], revived: [], earlier: [], others: [] };
    turnovers.set(placeKey(place), turnover);
    return turnover;
  }

  const { nowStanding } = undone;
  const ofTurnedChanges = await reader.rows("movements", "changeId", nowStanding.keys());
  const turned = ofTurnedChanges.filter(({ origin }) => origin !== "undo");
  for (const movement of turned) {
    const { revived, fallen } = turnoverAt(movement);
    (nowStanding.get(movement.changeId ?? "") ? revived : fallen).push(movement);
  }
  for (const movement of earlierMovements(undone)) turnoverAt(movement).earlier.push(movement);
  for (const level of opened) turnoverAt(level);

  const itemIds = distinct([...turnovers.values()].map(({ place }) => place.ownerId));
  const turnedCounts = turned.filter(({ counted }) => counted !== null);
  const wholeIds = new Set([...turnedCounts, ...opened].map(({ ownerId }) => ownerId));
  for (const movement of await otherMovements(reader, itemIds, wholeIds, undone))
    turnovers.get(placeKey(movement))?.others.push(movement);
  return [...turnovers.values()];
}

/** A level that an undone change opened stays open if others have used it since, unless its part or its site goes. */
function mayClose(work: UnitOfWork, level: StockLevel, { others, revived }: Turnover): boolean {
  if (level.quantity !== "0" || level.bin !== null || level.minimum !== null) return false;
  const isUsed = [...others, ...revived].some(({ origin }) => origin === "entry");
  return !isUsed || [level.ownerId, level.siteId].some((id) => work.editOf("entities", id)?.after === null);
}

const levelIsGone = ({ ownerId, siteId }: Place) =>
  new BrokenRule(`The stock level of ${ownerId} at ${siteId} has since been deleted.`, [
    { id: ownerId },
    { id: siteId },
  ]);

async function warn(work: UnitOfWork, notes: { level: StockLevel; text: string }[]): Promise<void> {
  const known = await work.entitiesEvenDeleted(notes.flatMap(({ level }) => [level.ownerId, level.siteId]));
  for (const { level, text } of notes)
    work.warnings.push(`The stock of ${mention(known.at(level.ownerId))} at ${known.at(level.siteId).name} ${text}`);
}

const MAY_HAVE_BEEN_COUNTED =
  "has moved since, and history from before the ledger does not tell counts from movements. Count it again.";

export async function settleStock(work: UnitOfWork, undone: UndoneChange): Promise<void> {
  const edits = editsOf(undone.edits, "stock");
  const editOf = new Map(edits.map((edit) => [rowOf(edit).id, edit]));
  const opened = edits.filter(({ before }) => !before).map(rowOf);
  const turnovers = await turnoversOf(work, undone, opened);
  const levels = await work.rows(
    "stock",
    "ownerId",
    turnovers.map(({ place }) => place.ownerId),
  );
  const levelAt = new Map(levels.map((level) => [placeKey(level), level]));

  const movements: NewMovement[][] = [];
  const updates: Update<"stock">[] = [];
  const closed: StockLevel[] = [];
  const notes: { level: StockLevel; text: string }[] = [];
  for (const turnover of turnovers) {
    const { shift, isOverruled, ...replayed } = replay(turnover);
    movements.push(replayed.movements);
    const level = levelAt.get(placeKey(turnover.place));
    if (!level && shift.eq(0)) continue;
    if (!level) throw levelIsGone(turnover.place);

    const quantity = shift.plus(level.quantity).toFixed();
    const edit = editOf.get(level.id);
    if (edit?.before === null && mayClose(work, { ...level, quantity }, turnover)) closed.push(level);
    else updates.push({ row: level, patch: { quantity } });

    const isUnsure = turnover.earlier.length > 0 && edit?.after && edit.after.quantity !== level.quantity;
    if (isOverruled)
      notes.push({ level, text: `has since been counted, and that count stands: there are ${quantity}.` });
    else if (isUnsure) notes.push({ level, text: MAY_HAVE_BEEN_COUNTED });
  }
  await recordMovements(work, movements.flat());
  await work.updateAll("stock", updates);
  await work.remove("stock", closed);
  await warn(work, notes);
}
