import Big from "big.js";
import type { StockWarning } from "../../../core/cautions.js";
import { distinct, groupBy } from "../../../core/lists.js";
import type { Movement, StockLevel } from "../../../store/inventory-tables.js";
import type { Edit } from "../../kernel/edits.js";
import { changesAny, editsOf, rowOf } from "../../kernel/edits.js";
import { mention } from "../../kernel/kinds.js";
import { BrokenRule } from "../../kernel/rules.js";
import type { UndoneChange } from "../../kernel/table.js";
import type { UnitOfWork, Update } from "../../kernel/unit-of-work.js";
import type { NewMovement, Place } from "./ledger.js";
import { placeKey, recordMovements, reverse } from "./ledger.js";
import { emptyLevel, NO_SETTINGS, SETTINGS } from "./levels.js";
import { replay, standingIn } from "./replay.js";

/** What an undo takes back of a level's own row. The ledger settles its quantities, and whether it is there at all. */
export function settingsOnly(edit: Edit<"stock">, present: StockLevel | undefined): Edit<"stock"> | null {
  const row = rowOf(edit);
  if (!edit.after && !present) return { ...edit, before: { ...row, quantity: "0", onOrder: null } };
  const { quantity = "0", onOrder = null } = present ?? {};
  const withPresentSums = (side: StockLevel | null) => ({ ...row, ...(side ?? NO_SETTINGS), quantity, onOrder });
  const adapted = { ...edit, before: withPresentSums(edit.before), after: withPresentSums(edit.after) };
  return changesAny(adapted, SETTINGS) ? adapted : null;
}

/** One level that an undo concerns. */
interface Shelf {
  place: Place;
  level: StockLevel | undefined;
  /** What the undone change did to it. */
  edit: Edit<"stock"> | undefined;
  /** All of them, as they are once the undo has turned its own. */
  movements: Movement[];
  /** The ids of those that it turned, or wrote to take back a change from before the ledger. */
  turnedIds: ReadonlySet<string>;
}

/** A change that is older than the ledger has no movements, so taking it back is one. It is as old as the opening. */
async function recordEarlier(work: UnitOfWork, edits: Edit<"stock">[]): Promise<Movement[]> {
  const moved = edits.filter((edit) => (edit.before?.quantity ?? "0") !== (edit.after?.quantity ?? "0"));
  const movements = await work.rows(
    "movements",
    "ownerId",
    moved.map((edit) => rowOf(edit).ownerId),
  );
  const openedAt = new Map(
    movements.filter(({ changeId }) => changeId === null).map((opening) => [placeKey(opening), opening.at]),
  );
  const items = await work.entitiesEvenDeleted(moved.map((edit) => rowOf(edit).ownerId));
  const reversals = moved.map((edit): NewMovement => {
    const { ownerId, siteId } = rowOf(edit);
    const delta = new Big(edit.before?.quantity ?? 0).minus(edit.after?.quantity ?? 0).toFixed();
    const at = openedAt.get(placeKey({ ownerId, siteId })) ?? work.at;
    return {
      ownerId,
      siteId,
      at,
      kind: "reversal",
      origin: "earlier",
      delta,
      unitPrice: items.get(ownerId)?.prix ?? null,
    };
  });
  return recordMovements(work, reversals);
}

async function turnMovements(work: UnitOfWork, { edits: all, format, nowStanding }: UndoneChange): Promise<Shelf[]> {
  const edits = editsOf(all, "stock");
  const own = (await work.rows("movements", "changeId", nowStanding.keys())).filter(
    ({ origin }) => origin !== "balance",
  );
  await reverse(work, own);
  const turned = [...own, ...(format === 1 ? await recordEarlier(work, edits) : [])];

  const places = new Map(
    [...turned, ...edits.map(rowOf)].map(({ ownerId, siteId }) => [placeKey({ ownerId, siteId }), { ownerId, siteId }]),
  );
  const itemIds = distinct([...places.values()].map(({ ownerId }) => ownerId));
  const movementsAt = groupBy(await work.rows("movements", "ownerId", itemIds), placeKey);
  const levelAt = new Map((await work.rows("stock", "ownerId", itemIds)).map((level) => [placeKey(level), level]));
  const editAt = new Map(edits.map((edit) => [placeKey(rowOf(edit)), edit]));
  const turnedIds = new Set(turned.map(({ id }) => id));
  return [...places].map(([key, place]) => ({
    place,
    level: levelAt.get(key),
    edit: editAt.get(key),
    movements: movementsAt.get(key) ?? [],
    turnedIds,
  }));
}

/** A count of two merged records says nothing of either, so there is no telling what each has. */
function refuseIfCountedAsOne({ movements, turnedIds }: Shelf): void {
  const merge = movements.find(({ id, kind, delta }) => turnedIds.has(id) && kind === "merge" && delta !== "0");
  const count =
    merge &&
    standingIn(movements).find(({ counted, seq, at }) => counted !== null && seq > merge.seq && at >= merge.at);
  if (count && !turnedIds.has(count.id))
    throw new BrokenRule(
      `The stock of ${count.ownerId} has been counted since the merge, in ${count.changeId}. Add that to changeIds.`,
      [],
    );
}

/** An empty level goes with its part or its site, or once all that was ever done to it is undone. */
function mayClose({ edit, movements, turnedIds }: Shelf, level: StockLevel, isOrphan: boolean): boolean {
  if (level.quantity !== "0" || SETTINGS.some((column) => level[column] !== null)) return false;
  if (isOrphan) return true;
  const standing = standingIn(movements);
  if (edit?.before === null) return standing.every(({ origin }) => origin === "earlier");
  const wasUndoneBefore = ({ id, origin }: Movement) => origin !== "balance" && !turnedIds.has(id);
  return edit?.after !== null && standing.length === 0 && movements.some(wasUndoneBefore);
}

function warningOf(
  { movements, turnedIds }: Shelf,
  { quantity, onOrder, isOverruled }: ReturnType<typeof replay>,
): StockWarning | undefined {
  if (isOverruled)
    return { code: "COUNT_STANDS", text: `has since been counted, and that count stands: there are ${quantity}.` };
  const turned = movements.filter(({ id }) => turnedIds.has(id));
  if (turned.some(({ origin }) => origin === "earlier"))
    return {
      code: "COUNT_AGAIN",
      text: `is now ${quantity}. History from before the ledger does not show whether it was counted since. Count it again.`,
    };
  const lastOrder = standingIn(movements).findLast(({ kind }) => kind === "order");
  const isOvertaken =
    lastOrder &&
    !turnedIds.has(lastOrder.id) &&
    turned.some(({ kind, seq }) => kind === "order" && seq < lastOrder.seq);
  return isOvertaken
    ? { code: "ORDER_STANDS", text: `has since had its onOrder set again, and that stands: it is ${onOrder ?? 0}.` }
    : undefined;
}

const levelIsGone = ({ ownerId, siteId }: Place) =>
  new BrokenRule(`The stock level of ${ownerId} at ${siteId} has since been deleted.`, [
    { id: ownerId },
    { id: siteId },
  ]);

export async function settleStock(work: UnitOfWork, undone: UndoneChange): Promise<void> {
  const shelves = await turnMovements(work, undone);
  const known = await work.entities(shelves.flatMap(({ place }) => [place.ownerId, place.siteId]));
  const replays = [];
  const updates: Update<"stock">[] = [];
  const reopened: StockLevel[] = [];
  const closed: StockLevel[] = [];
  for (const shelf of shelves) {
    refuseIfCountedAsOne(shelf);
    const { place, level, edit } = shelf;
    const replayed = replay(shelf.movements);
    replays.push(replayed);
    const patch = { quantity: replayed.quantity, onOrder: replayed.onOrder };
    const isOrphan = !known.has(place.ownerId) || !known.has(place.siteId);
    const isNeeded = patch.quantity !== "0" || (patch.onOrder !== null && !isOrphan);

    if (level && mayClose(shelf, { ...level, ...patch }, isOrphan && edit?.before === null)) closed.push(level);
    else if (level) updates.push({ row: level, patch });
    else if (isNeeded && isOrphan) throw levelIsGone(place);
    else if (isNeeded) reopened.push({ ...emptyLevel(place, edit && rowOf(edit).id), ...patch });

    const warning = !isOrphan && warningOf(shelf, replayed);
    if (!warning) continue;
    const [item, site] = [known.at(place.ownerId), known.pathOf(place.siteId)];
    const caution = { code: warning.code, item: item.name, site, quantity: replayed.quantity };
    work.warnings.push(work.warning(`The stock of ${mention(item)} at ${site} ${warning.text}`, caution));
  }
  await reverse(
    work,
    replays.flatMap(({ cancelled }) => cancelled),
  );
  await recordMovements(
    work,
    replays.flatMap(({ added }) => added),
  );
  await work.updateAll("stock", updates);
  await work.insertAll("stock", reopened);
  await work.remove("stock", closed);
}
