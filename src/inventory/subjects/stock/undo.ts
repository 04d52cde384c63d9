import Big from "big.js";
import { distinct, groupBy } from "../../../core/lists.js";
import { forKeys } from "../../../store/bulk.js";
import type { Movement, StockLevel } from "../../../store/inventory-tables.js";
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

// A level is its last count that stands, plus the movements since then that stand. Undoing a change, or bringing one
// back, only changes which of them stand. So the order of undos does not matter, and a later count is never overruled.

const BLANK = { bin: null, minimum: null };

/** What an undo takes back of a level's own row: its bin and its minimum. The ledger settles the rest. */
export function withoutQuantity(edit: Edit<"stock">): Edit<"stock"> {
  const { before, after } = edit;
  if (!after) return { ...edit, before: { ...rowOf(edit), quantity: "0" } };
  return { ...edit, before: { ...(before ?? { ...after, ...BLANK }), quantity: after.quantity } };
}

type Counted = Pick<Movement, "seq" | "origin" | "delta" | "counted">;

function levelAfter(movements: Counted[]): Big {
  const inOrder = movements.toSorted(
    (a, b) => Number(a.origin === "entry") - Number(b.origin === "entry") || a.seq - b.seq,
  );
  return inOrder.reduce(
    (level, { delta, counted }) => (counted === null ? level.plus(delta) : new Big(counted)),
    new Big(0),
  );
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

/**
 * The other movements that stand and that bear on these parts. Plain ones only matter where a count or a level itself
 * may go: elsewhere they add as much before the undo as after it.
 */
async function otherMovements(
  reader: Reader,
  itemIds: string[],
  whole: Set<string>,
  turned: ReadonlyMap<string, boolean>,
) {
  const ofItems = (ids: string[]) => reader.from("movements").where("ownerId", "in", ids).where("origin", "!=", "undo");
  const countsOnly = itemIds.filter((id) => !whole.has(id));
  const movements = [
    ...(await forKeys(whole, (ids) => ofItems(ids).execute())),
    ...(await forKeys(countsOnly, (ids) => ofItems(ids).where("counted", "is not", null).execute())),
  ].filter(({ changeId }) => !turned.has(changeId ?? ""));
  const changes = await changesById(reader, distinct(movements.map(({ changeId }) => changeId)));
  return movements.filter(({ changeId }) => !changes.get(changeId ?? "")?.undoneBy);
}

interface Settled {
  movements: NewMovement[];
  /** By how much the level moves. */
  shift: Big;
  isOverruled: boolean;
}

function settlePlace(
  place: Place,
  turned: Movement[],
  earlier: NewMovement[],
  others: Movement[],
  stands: (movement: Movement) => boolean,
): Settled {
  const added = earlier.map(({ delta }): Counted => ({ seq: 0, origin: "earlier", delta, counted: null }));
  const was = levelAfter([...others, ...turned.filter((movement) => !stands(movement))]);
  const shift = levelAfter([...others, ...turned.filter(stands), ...added]).minus(was);

  const reversals = turned.map(
    (movement): NewMovement => ({
      ...place,
      kind: "reversal",
      origin: "undo",
      delta: stands(movement) ? movement.delta : new Big(movement.delta).neg().toFixed(),
      unitPrice: movement.unitPrice,
      reversesId: movement.id,
    }),
  );
  const movements = [...earlier, ...reversals];
  const offset = movements.reduce((rest, { delta }) => rest.minus(delta), shift);
  if (!offset.eq(0)) movements.push({ ...place, kind: "count", origin: "undo", delta: offset.toFixed() });

  const firstSeq = added.length > 0 ? 0 : turned.reduce((first, { seq }) => Math.min(first, seq), Infinity);
  const isOverruled = !offset.eq(0) && others.some(({ counted, seq }) => counted !== null && seq > firstSeq);
  return { movements, shift, isOverruled };
}

async function warn(work: UnitOfWork, levels: StockLevel[], say: (level: StockLevel, where: string) => string) {
  const known = await work.entitiesEvenDeleted(levels.flatMap(({ ownerId, siteId }) => [ownerId, siteId]));
  for (const level of levels)
    work.warnings.push(say(level, `${mention(known.at(level.ownerId))} at ${known.at(level.siteId).name}`));
}

export async function settleStock(work: UnitOfWork, undone: UndoneChange): Promise<void> {
  const { nowStanding } = undone;
  const stands = ({ changeId }: Movement) => nowStanding.get(changeId ?? "") === true;
  const turned = (await work.rows("movements", "changeId", nowStanding.keys())).filter(
    ({ origin }) => origin !== "undo",
  );
  const earlier = earlierMovements(undone);
  const edits = editsOf(undone.edits, "stock");
  const opened = edits.filter(({ before }) => !before).map(rowOf);
  const places = new Map(
    [...turned, ...earlier, ...opened].map(({ ownerId, siteId }) => [
      placeKey({ ownerId, siteId }),
      { ownerId, siteId },
    ]),
  );
  if (places.size === 0) return;

  const itemIds = distinct([...places.values()].map(({ ownerId }) => ownerId));
  const whole = new Set([...turned.filter(({ counted }) => counted !== null), ...opened].map(({ ownerId }) => ownerId));
  const othersAt = groupBy(await otherMovements(work, itemIds, whole, nowStanding), placeKey);
  const levelAt = new Map((await work.rows("stock", "ownerId", itemIds)).map((level) => [placeKey(level), level]));
  const [turnedAt, earlierAt] = [groupBy(turned, placeKey), groupBy(earlier, placeKey)];
  const openedIds = new Set(opened.map(({ id }) => id));
  const isDeleted = (id: string) => work.editOf("entities", id)?.after === null;

  const movements: NewMovement[] = [];
  const updates: Update<"stock">[] = [];
  const closed: StockLevel[] = [];
  const overruled: StockLevel[] = [];
  for (const [key, place] of places) {
    const [own, others, level] = [turnedAt.get(key) ?? [], othersAt.get(key) ?? [], levelAt.get(key)];
    const settled = settlePlace(place, own, earlierAt.get(key) ?? [], others, stands);
    movements.push(...settled.movements);
    if (!level && settled.shift.eq(0)) continue;
    if (!level)
      throw new BrokenRule(`The stock level of ${place.ownerId} at ${place.siteId} has since been deleted.`, [
        { id: place.ownerId },
        { id: place.siteId },
      ]);

    const quantity = settled.shift.plus(level.quantity).toFixed();
    const isUsed = [...others, ...own.filter(stands)].some(({ origin }) => origin === "entry");
    const isBlank = quantity === "0" && level.bin === null && level.minimum === null;
    // A level that this change opened stays open if others have used it since.
    if (openedIds.has(level.id) && isBlank && (!isUsed || isDeleted(place.ownerId) || isDeleted(place.siteId)))
      closed.push(level);
    else updates.push({ row: level, patch: { quantity } });
    if (settled.isOverruled) overruled.push({ ...level, quantity });
  }
  await recordMovements(work, movements);
  await work.updateAll("stock", updates);
  await work.remove("stock", closed);

  await warn(
    work,
    overruled,
    ({ quantity }, where) =>
      `The stock of ${where} has since been counted, and that count stands: there are ${quantity}.`,
  );
  const movedSince = edits.flatMap(({ after }) => {
    const level = after && earlierAt.has(placeKey(after)) ? levelAt.get(placeKey(after)) : undefined;
    return level && level.quantity !== after?.quantity ? level : [];
  });
  await warn(
    work,
    movedSince,
    (_, where) =>
      `The stock of ${where} has moved since, and history from before the ledger does not tell counts from movements. Count it again.`,
  );
}
