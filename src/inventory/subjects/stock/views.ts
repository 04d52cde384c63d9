import Big from "big.js";
import { priceText, quantityValue } from "../../../core/decimal.js";
import { distinct, filled } from "../../../core/lists.js";
import { compareText } from "../../../core/text.js";
import { forKeys } from "../../../store/bulk.js";
import type { Entity, StockLevel, Supply } from "../../../store/inventory-tables.js";
import type { Entities, Reader } from "../../kernel/reader.js";
import { lastKnown, presentIds, withFormerIds } from "../../search/former.js";
import { supplyView, usualSupply } from "../suppliers/supplies.js";
import { availabilityOf } from "./availability.js";
import { movementsOf, placeKey } from "./ledger.js";
import { isBelowMinimum } from "./levels.js";

const amountOf = (text: string | null) => (text === null ? null : quantityValue(text));

export const levelView = (level: StockLevel, known: Pick<Entities, "brief">) => ({
  site: known.brief(level.siteId),
  quantity: quantityValue(level.quantity),
  bin: level.bin,
  minimum: amountOf(level.minimum),
  belowMinimum: isBelowMinimum(level),
});

export const orderingView = ({ maximum, onOrder }: StockLevel) => ({
  maximum: amountOf(maximum),
  onOrder: amountOf(onOrder) ?? 0,
});

/** In whole packs of the usual supplier. list_stock's totals do the same in SQL. */
function toOrderOf(shortfall: string | null, part: Entity, usual: Supply | undefined): Big {
  if (shortfall === null || part.status !== null) return new Big(0);
  const rest = new Big(shortfall).mod(usual?.packSize ?? shortfall);
  return rest.eq(0) ? new Big(shortfall) : new Big(shortfall).minus(rest).plus(usual?.packSize ?? 0);
}

async function lastCounts(reader: Reader, itemIds: string[]): Promise<Map<string, string>> {
  const ids = await withFormerIds(reader, itemIds);
  const counts = await forKeys(ids, (some) =>
    movementsOf(reader)
      .select(({ fn }) => ["ownerId", "siteId", fn.max("at").as("at")])
      .where("ownerId", "in", some)
      .where("counted", "is not", null)
      .where("isVoid", "=", 0)
      .groupBy(["ownerId", "siteId"])
      .execute(),
  );
  const presentId = await presentIds(reader, ids);
  const oldestFirst = counts.sort((a, b) => compareText(a.at, b.at));
  return new Map(oldestFirst.map(({ ownerId, siteId, at }) => [placeKey({ ownerId: presentId(ownerId), siteId }), at]));
}

export type ListedLevel = StockLevel & { shortfall: string | null };

/** What lists and exports both say of levels. Those of a past time may be of a part or a site that is gone. */
export async function describeLevels(reader: Reader, levels: ListedLevel[]) {
  const itemIds = distinct(levels.map(({ ownerId }) => ownerId));
  const suppliesOf = await reader.ownedByEach("supplies", itemIds);
  const makers = await reader.entities([...suppliesOf.values()].flat().map(({ constructeurId }) => constructeurId));
  const known = await lastKnown(reader, [...itemIds, ...levels.map(({ siteId }) => siteId)]);
  const countedAt = await lastCounts(reader, itemIds);

  const described = levels.map((level) => {
    const part = known.record(level.ownerId);
    const prix = known.brief(level.ownerId).deleted ? null : part.prix;
    const supplies = suppliesOf.get(level.ownerId) ?? [];
    const usual = usualSupply(supplies);
    return {
      level,
      part,
      prix,
      value: prix && priceText(new Big(level.quantity).times(prix)),
      supplies,
      usual,
      toOrder: toOrderOf(level.shortfall, part, usual),
      orderPrice: usual?.prix ?? prix,
      lastCountedAt: countedAt.get(placeKey(level)) ?? null,
    };
  });
  return { described, known, makers };
}

/** Levels as `list_stock` gives them. */
export async function stockViews(reader: Reader, levels: ListedLevel[]) {
  const { described, known, makers } = await describeLevels(reader, levels);
  const isOut = ({ ownerId, quantity }: StockLevel) => quantity === "0" || known.record(ownerId).status !== null;
  const outIds = distinct(levels.filter(isOut).map(({ ownerId }) => ownerId));
  const availability = await availabilityOf(reader, outIds.map(known.record), { withAlternatives: () => true });

  return described.map(({ level, part, prix, value, supplies, toOrder, orderPrice, lastCountedAt }) => {
    const { kind, reference, unit, status } = part;
    const { alternatives, leadTimeDays } = isOut(level) ? availability(level.ownerId) : {};
    return {
      item: { type: kind, ...known.brief(level.ownerId), reference, ...filled({ unit, prix, status }) },
      ...levelView(level, known),
      value,
      ...orderingView(level),
      toOrder: quantityValue(toOrder),
      ...(toOrder.gt(0) && { orderValue: orderPrice && priceText(toOrder.times(orderPrice)) }),
      lastCountedAt,
      constructeurs: supplies.map((supply) => supplyView(supply, makers)),
      ...filled({ alternatives, leadTimeDays }),
    };
  });
}
