// A level is its last count that stands, plus the movements since then that stand. Undoing a change, or bringing one
// back, only changes which of them stand. So the order of undos does not matter, and a later count is never overruled.

import Big from "big.js";
import type { Movement } from "../../../store/inventory-tables.js";
import type { NewMovement, Place } from "./ledger.js";

/** One place's movements, by what an undo does to them. */
export interface Turnover {
  place: Place;
  /** They stood, and no longer do. */
  fallen: Movement[];
  /** They stand again. */
  revived: Movement[];
  /** What takes back a change that is older than the ledger. */
  earlier: NewMovement[];
  /** They stand before the undo and after it. Plain ones may be left out, unless a count falls or is revived. */
  others: Movement[];
}

type Replayed = Pick<Movement, "seq" | "origin" | "delta" | "counted">;

const orderOf = ({ origin, seq }: Replayed) => (origin === "earlier" ? 0 : seq);

function levelAfter(movements: Replayed[]): Big {
  let level = new Big(0);
  for (const { delta, counted } of movements.toSorted((a, b) => orderOf(a) - orderOf(b)))
    level = counted === null ? level.plus(delta) : new Big(counted);
  return level;
}

const reversalOf = ({ id, ownerId, siteId, unitPrice }: Movement, delta: Big): NewMovement => ({
  ownerId,
  siteId,
  kind: "reversal",
  origin: "undo",
  delta: delta.toFixed(),
  unitPrice,
  reversesId: id,
});

/** By how much the level moves, the movements that add up to that, and whether a later count held it back. */
export function replay({ place, fallen, revived, earlier, others }: Turnover) {
  const added = earlier.map(({ delta }): Replayed => ({ seq: 0, origin: "earlier", delta, counted: null }));
  const shift = levelAfter([...others, ...revived, ...added]).minus(levelAfter([...others, ...fallen]));

  const movements = [
    ...earlier,
    ...fallen.map((movement) => reversalOf(movement, new Big(movement.delta).neg())),
    ...revived.map((movement) => reversalOf(movement, new Big(movement.delta))),
  ];
  const offset = movements.reduce((rest, { delta }) => rest.minus(delta), shift);
  if (offset.eq(0)) return { shift, movements, isOverruled: false };

  movements.push({ ...place, kind: "count", origin: "undo", delta: offset.toFixed() });
  const lastCount = others.reduce((last, { counted, seq }) => (counted === null ? last : Math.max(last, seq)), 0);
  return {
    shift,
    movements,
    isOverruled: [...fallen, ...revived, ...added].some((movement) => orderOf(movement) < lastCount),
  };
}
