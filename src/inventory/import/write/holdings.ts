import { groupBy } from "../../../core/lists.js";
import type { Line } from "../../../store/inventory-tables.js";
import type { UnitOfWork, Update } from "../../kernel/unit-of-work.js";
import { fits, newLine, nextRank } from "../../subjects/structure/lines.js";
import type { Holding } from "../plan/parts-list.js";

/** Gives each part the line that stands for it, if any does. Parts whose line already agrees are left out. */
function pairedWithLines(parts: Holding["parts"], lines: Line[]) {
  const unpaired = groupBy(lines, ({ itemId }) => itemId);
  function take(itemId: string | null, test: (line: Line) => boolean): Line | undefined {
    const candidates = unpaired.get(itemId) ?? [];
    const index = candidates.findIndex(test);
    return index < 0 ? undefined : candidates.splice(index, 1)[0];
  }

  // Where an item is held twice, the lines that already agree are paired first.
  const changed = parts.filter(({ item, quantity }) => !take(item.id, (line) => line.quantity === quantity));
  return changed.map((part) => {
    const ownLine = take(part.item.id, () => true);
    const line = ownLine ?? take(null, (emptySlot) => emptySlot.modelTypeId !== null && fits(part.item, emptySlot));
    return { ...part, line };
  });
}

/** Adds the lines that are missing and corrects quantities. It removes none. */
export async function writeHoldings(work: UnitOfWork, holdings: Holding[]): Promise<void> {
  const ownerIds = holdings.map(({ owner }) => owner.id);
  const linesOf = await work.ownedByEach("lines", ownerIds);
  const added: Line[] = [];
  const updates: Update<"lines">[] = [];
  for (const { owner, parts } of holdings) {
    const lines = linesOf.get(owner.id) ?? [];
    let rank = nextRank(lines);
    for (const { item, type, quantity, line } of pairedWithLines(parts, lines)) {
      if (line) updates.push({ row: line, patch: { itemId: item.id, quantity } });
      else added.push(newLine({ ownerId: owner.id, rank: rank++, type, itemId: item.id, quantity: quantity ?? "1" }));
    }
  }
  await work.updateAll("lines", updates);
  await work.insertAll("lines", added);
}
