import Big from "big.js";
import { groupBy } from "../../../core/lists.js";
import type { Line } from "../../../store/inventory-tables.js";
import type { Entities } from "../../kernel/reader.js";
import { topDown } from "../structure/graph.js";

const ZERO = new Big(0);

export function addTo(totals: Map<string, Big>, id: string, amount: Big): void {
  totals.set(id, (totals.get(id) ?? ZERO).plus(amount));
}

type Filled = Line & { itemId: string };

export const filledLines = (lines: Line[]) => lines.filter((line): line is Filled => line.itemId !== null);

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
      if (cost) addTo(partsCosts, id, cost.times(quantity));
    }
  }

  const quantities = new Map([[rootId, new Big(1)]]);
  const costs = new Map<string, Big>();
  /** The items whose price the total needs and does not have. Under a priced assembly, none is needed. */
  const lacking = new Set(items.at(rootId).prix === null ? [rootId] : []);
  for (const id of order) {
    for (const { itemId, prix, quantity } of linesOf.get(id) ?? []) {
      const count = (quantities.get(id) ?? ZERO).times(quantity);
      const cost = unitCost(itemId, prix);
      addTo(quantities, itemId, count);
      if (cost) addTo(costs, itemId, cost.times(count));
      if (lacking.has(id) && prix === null && items.at(itemId).prix === null) lacking.add(itemId);
    }
  }

  const isLeaf = (id: string) => !linesOf.has(id);
  const unpriced = [...lacking].filter((id) => isLeaf(id) && items.at(id).kind !== "machine");
  return { quantities, costs, isLeaf, unpriced, total: unitCost(rootId) ?? ZERO, partsCost: partsCosts.get(rootId) };
}
