import Big from "big.js";
import { conflict } from "../../../core/errors.js";
import { groupBy } from "../../../core/lists.js";
import type { Line } from "../../../store/inventory-tables.js";
import type { Entities } from "../../kernel/reader.js";
import { topDown } from "../structure/graph.js";
import { filledLines } from "../structure/lines.js";

const ZERO = new Big(0);

/** Far more than any reply shows. Kept whole, a product of fractions gains six digits at each level. */
const DIGITS_KEPT = 100;
const LARGEST_EXPONENT = 300;

function bounded(value: Big): Big {
  if (value.e >= LARGEST_EXPONENT)
    throw conflict(
      `Quantities multiply to over 10^${LARGEST_EXPONENT} here, which cannot be meant. Check the quantities of the nested composants.`,
    );
  const digits = DIGITS_KEPT + Math.max(0, value.e);
  return value.c.length > digits ? value.prec(digits) : value;
}

export const product = (a: Big, b: Big | string) => bounded(a.times(b));

function sum(a: Big, b: Big): Big {
  // Adding lines up every digit between the two, however far apart they are.
  const [small, large] = a.lt(b) ? [a, b] : [b, a];
  return small.eq(0) || large.e - small.e > DIGITS_KEPT + LARGEST_EXPONENT ? large : bounded(a.plus(b));
}

export function addTo(totals: Map<string, Big>, id: string, amount: Big): void {
  totals.set(id, sum(totals.get(id) ?? ZERO, amount));
}

/** Quantities and costs of all that one `rootId` holds. Two passes over the lines, however many paths they make. */
export function totalsOf(rootId: string, lines: Line[], items: Entities) {
  const linesOf = groupBy(filledLines(lines), (line) => line.ownerId);
  const order = topDown(lines);

  // An item costs its link's price, else its own, else the sum of what it holds. Undefined where nothing has a price.
  const partsCosts = new Map<string, Big>();
  const unitCost = (id: string, linkPrice: string | null = null) => {
    const price = linkPrice ?? items.at(id).prix;
    return price === null ? partsCosts.get(id) : new Big(price);
  };
  for (const id of order.toReversed()) {
    for (const { itemId, prix, quantity } of linesOf.get(id) ?? []) {
      const cost = unitCost(itemId, prix);
      if (cost) addTo(partsCosts, id, product(cost, quantity));
    }
  }

  const quantities = new Map([[rootId, new Big(1)]]);
  const costs = new Map<string, Big>();
  /** The items whose price the total needs and does not have. Under a priced assembly, none is needed. */
  const lacking = new Set(items.at(rootId).prix === null ? [rootId] : []);
  for (const id of order) {
    for (const { itemId, prix, quantity } of linesOf.get(id) ?? []) {
      const count = product(quantities.get(id) ?? ZERO, quantity);
      const cost = unitCost(itemId, prix);
      addTo(quantities, itemId, count);
      if (cost) addTo(costs, itemId, product(cost, count));
      if (lacking.has(id) && prix === null && items.at(itemId).prix === null) lacking.add(itemId);
    }
  }

  const isLeaf = (id: string) => !linesOf.has(id);
  const unpriced = [...lacking].filter((id) => isLeaf(id) && items.at(id).kind !== "machine");
  return {
    quantities,
    costs,
    unitCost,
    isLeaf,
    unpriced,
    total: unitCost(rootId) ?? ZERO,
    partsCost: partsCosts.get(rootId),
  };
}
