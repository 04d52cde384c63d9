import Big from "big.js";
import { quantityValue } from "../../../core/decimal.js";
import { newId } from "../../../core/ids.js";
import { keysOf } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import type { StockLevel } from "../../../store/inventory-tables.js";
import { binsIn } from "../../search/words.js";
import type { Place } from "./ledger.js";

export const NO_SETTINGS = { bin: null, minimum: null, maximum: null };

export const SETTINGS = keysOf(NO_SETTINGS);

export const emptyLevel = ({ ownerId, siteId }: Place, id = newId("stk")): StockLevel => ({
  id,
  ownerId,
  siteId,
  quantity: "0",
  onOrder: null,
  ...NO_SETTINGS,
});

export const isBelowMinimum = ({ quantity, minimum }: StockLevel) => minimum !== null && new Big(quantity).lt(minimum);

export const isMaximumTooLow = ({ minimum, maximum }: Pick<StockLevel, "minimum" | "maximum">) =>
  minimum !== null && maximum !== null && new Big(maximum).lt(minimum);

/** What would bring a level up to its maximum, else its minimum, if it is short with all that is on order. */
export function shortfallOf({ quantity, onOrder, minimum, maximum }: StockLevel): string | null {
  if (minimum === null) return null;
  const expected = new Big(quantity).plus(onOrder ?? 0);
  return expected.lt(minimum) ? new Big(maximum ?? minimum).minus(expected).toFixed() : null;
}

/** Each bin after a comma, so that a prefix of any of them can be looked for. */
export const binKeyOf = (bin: string) =>
  binsIn(bin)
    .map((each) => `,${fold(each)}`)
    .join("");

/** For a diff or a conflict. */
export const shownSetting = (column: string, value: unknown) =>
  column !== "bin" && typeof value === "string" ? quantityValue(value) : value;
