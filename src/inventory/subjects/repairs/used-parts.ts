import Big from "big.js";
import { priceText } from "../../../core/decimal.js";
import type { Intervention } from "../../../store/inventory-tables.js";

/** One entry of an intervention's `parts`. */
export interface UsedPart {
  itemId: string;
  /** As it was then, for history. */
  name: string;
  quantity: string;
  /** The store that it came from, or null when it did not come from stock. */
  siteId: string | null;
  unitPrice: string | null;
}

export const usedPartsIn = (intervention: Pick<Intervention, "parts"> | null): UsedPart[] =>
  JSON.parse(intervention?.parts ?? "[]");

export const costOf = (parts: UsedPart[]) =>
  priceText(
    parts.reduce((sum, { quantity, unitPrice }) => sum.plus(new Big(quantity).times(unitPrice ?? 0)), new Big(0)),
  );
