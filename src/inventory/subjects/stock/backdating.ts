// A movement that is entered after the fact takes its place among those that were entered on time.

import Big from "big.js";
import type { StockWarning } from "../../../core/cautions.js";
import { conflict } from "../../../core/errors.js";
import type { Movement, StockLevel } from "../../../store/inventory-tables.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { gapTo, type NewMovement, recordMovements, reverse } from "./ledger.js";
import { quantityAfter, replay, standingIn } from "./replay.js";

interface Moment {
  at: string;
  site: string;
  levelThen: Big;
  /** The movements that stand and came after it. */
  later: Movement[];
}

function refuseImpossible({ kind, delta, counted }: NewMovement, { site, levelThen, later }: Moment, present: string) {
  const opening = later.find((movement) => movement.kind === "opening");
  if (counted && opening)
    throw conflict(
      `This level opened at ${opening.at}, with what there was then. Give the count a later at, or none.`,
      { code: "BEFORE_OPENING", at: opening.at, argument: "at" },
    );
  // A later count would absorb it here, while the other site gained stock that never was.
  const isMoreThan = (held: Big | string) => new Big(held).plus(delta).lt(0);
  if (kind === "transfer" && delta.startsWith("-") && isMoreThan(levelThen) && isMoreThan(present))
    throw conflict(
      `${site} had ${levelThen.toFixed()} then and has ${present} now, so ${delta.slice(1)} cannot have left it. Check at and delta, or backdate the receipt first.`,
      { code: "STOCK_WOULD_BE_NEGATIVE", argument: "at" },
    );
}

/** What the caller may not expect of the ledger. */
function surprise(
  { delta, counted }: NewMovement,
  { at, site, levelThen, later }: Moment,
  quantity: string,
): StockWarning | undefined {
  const opening = later.find(({ kind }) => kind === "opening");
  if (opening)
    return {
      code: "BEFORE_OPENING",
      text: `The level at ${site} opened after that time, at ${opening.at}, and now has ${quantity}. If the opening quantity already allowed for this movement, count the stock.`,
    };
  const thatDay = later.filter((other) => other.at.startsWith(at.slice(0, 10)) && other.delta !== "0");
  if (counted && at.endsWith("T00:00:00.000Z") && thatDay.length > 0)
    return {
      code: "COUNTED_AT_DAY_START",
      text: `The count is at the start of that day, so what moved later that day applies on top: ${site} now has ${quantity}. If you counted after that, undo this and give a time.`,
    };
  if (delta.startsWith("-") && levelThen.plus(delta).lt(0))
    return {
      code: "NEGATIVE_THEN",
      text: `By the ledger, ${site} had only ${levelThen.toFixed()} then, so its past stock is now below zero. Check at, or backdate the receipt too.`,
    };
  return undefined;
}

export async function enterInThePast(work: UnitOfWork, level: StockLevel, given: NewMovement, at: string) {
  const { ownerId, siteId, counted } = given;
  const others = await work.from("movements").where("ownerId", "=", ownerId).where("siteId", "=", siteId).execute();
  const standing = standingIn(others);
  const moment: Moment = {
    at,
    site: (await work.entities([siteId])).pathOf(siteId),
    levelThen: quantityAfter(standing.filter((movement) => movement.at <= at)),
    later: standing.filter((movement) => movement.at > at),
  };
  refuseImpossible(given, moment, level.quantity);

  const delta = counted ? gapTo(counted, moment.levelThen) : given.delta;
  const movement: NewMovement = { ...given, origin: "backdated", delta };
  const { added, cancelled, isOverruled, quantity, onOrder } = replay([
    ...others,
    ...(await recordMovements(work, [movement])),
  ]);
  await reverse(work, cancelled);
  await recordMovements(work, added);
  const { site } = moment;
  const said: StockWarning | undefined = isOverruled
    ? {
        code: "COUNT_STANDS",
        text: `${site} was counted after that time, and that count stands: there are still ${quantity}.`,
      }
    : surprise(movement, moment, quantity);
  const item = said && (await work.entities([ownerId])).at(ownerId).name;
  const warning = said && work.warning(said.text, { code: said.code, item, site, quantity });
  return { movement, quantity, onOrder, warning };
}
