import { quantityValue } from "../../../core/decimal.js";
import { filled } from "../../../core/lists.js";
import type { StockLevel } from "../../../store/inventory-tables.js";
import type { Entities, Reader } from "../../kernel/reader.js";
import { supplyView } from "../suppliers/supplies.js";
import { isBelowMinimum } from "./tables.js";

export const levelView = (level: StockLevel, known: Entities) => ({
  site: known.brief(level.siteId),
  quantity: quantityValue(level.quantity),
  bin: level.bin,
  minimum: level.minimum === null ? null : quantityValue(level.minimum),
  belowMinimum: isBelowMinimum(level),
});

/** Levels as `list_stock` gives them. */
export async function stockViews(reader: Reader, levels: StockLevel[]) {
  const supplies = await reader.ownedByEach(
    "supplies",
    levels.map(({ ownerId }) => ownerId),
  );
  const makers = [...supplies.values()].flat().map(({ constructeurId }) => constructeurId);
  const known = await reader.entities([...levels.flatMap(({ ownerId, siteId }) => [ownerId, siteId]), ...makers]);
  return levels.map((level) => {
    const { reference, unit, prix } = known.at(level.ownerId);
    return {
      item: { ...known.typed(level.ownerId), reference, ...filled({ unit, prix }) },
      ...levelView(level, known),
      constructeurs: (supplies.get(level.ownerId) ?? []).map((supply) => supplyView(supply, known)),
    };
  });
}
