// A level is its last count that stands, plus the movements since then that stand. An undo only changes which of them
// stand, and a backdated movement only takes its place among them. So a later count is never overruled.

import Big from "big.js";
import { groupBy } from "../../../core/lists.js";
import { compareText } from "../../../core/text.js";
import type { Movement } from "../../../store/inventory-tables.js";
import type { NewMovement } from "./ledger.js";

const ZERO = new Big(0);

const bySeq = (movements: Movement[]) => movements.toSorted((a, b) => a.seq - b.seq);

/** What people did to one level and still stands, in the order that it happened. */
export function standingIn(movements: Movement[]): Movement[] {
  let latest = "";
  const timed = bySeq(movements.filter(({ isVoid, origin }) => !isVoid && origin !== "balance")).map((movement) => {
    const { origin, at } = movement;
    // Clocks differ between servers, so entries keep the order in which they were made.
    if (origin === "entry" && at > latest) latest = at;
    return { movement, time: { earlier: "", backdated: at, entry: latest, balance: at }[origin] };
  });
  return timed.sort((a, b) => compareText(a.time, b.time)).map(({ movement }) => movement);
}

export const quantityAfter = (standing: Movement[]) =>
  standing.reduce((level, { counted, delta }) => (counted === null ? level.plus(delta) : new Big(counted)), ZERO);

/** A receipt lowers what is on order, never below zero. */
export function onOrderAfter(onOrder: string | null, { kind, delta, ordered }: NewMovement): string | null {
  const left = new Big(ordered ?? onOrder ?? 0).minus(kind === "receipt" ? delta : 0);
  return left.gt(0) ? left.toFixed() : null;
}

/** What one level's movements come to, and how the ledger must be corrected for their sum to be that. */
export function replay(movements: Movement[]) {
  const standing = standingIn(movements);
  const offsetsOf = groupBy(
    movements.filter(({ isVoid, offsetsId }) => !isVoid && offsetsId !== null),
    ({ offsetsId }) => offsetsId,
  );
  const added: NewMovement[] = [];
  const cancelled: Movement[] = [];
  let level = ZERO;
  for (const { id, ownerId, siteId, at, delta, counted, unitPrice } of standing) {
    level = level.plus(delta);
    if (counted === null) continue;
    const offsets = offsetsOf.get(id) ?? [];
    offsetsOf.delete(id);
    const missing = offsets.reduce((rest, offset) => rest.minus(offset.delta), new Big(counted).minus(level));
    const needless = offsets.find((offset) => missing.plus(offset.delta).eq(0));
    if (needless) cancelled.push(needless);
    else if (!missing.eq(0))
      added.push({
        ownerId,
        siteId,
        at,
        kind: "count",
        origin: "balance",
        delta: missing.toFixed(),
        unitPrice,
        offsetsId: id,
      });
    level = new Big(counted);
  }
  return {
    quantity: level.toFixed(),
    onOrder: bySeq(standing).reduce(onOrderAfter, null),
    isOverruled: added.length + cancelled.length > 0,
    added,
    // Those that are left belong to counts that no longer stand.
    cancelled: [...cancelled, ...[...offsetsOf.values()].flat()],
  };
}
