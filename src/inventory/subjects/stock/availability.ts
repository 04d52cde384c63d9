import { quantityValue } from "../../../core/decimal.js";
import { distinct, filled } from "../../../core/lists.js";
import { compareNames } from "../../../core/natural-order.js";
import type { Entity, StockLevel } from "../../../store/inventory-tables.js";
import type { Entities, Reader } from "../../kernel/reader.js";
import { alternativesOf, statusOf } from "../lifecycle/alternatives.js";
import { usualSupply } from "../suppliers/supplies.js";

const shelfView = ({ siteId, quantity, bin }: StockLevel, sites: Entities) => ({
  site: sites.brief(siteId),
  quantity: quantityValue(quantity),
  bin,
});

const isOutOrObsolete = ({ status }: Entity, levels: StockLevel[]) =>
  status !== null || levels.every(({ quantity }) => quantity === "0");

/** Where each of these parts is in stock and, for one that is out or obsolete, what would do and how long it takes. */
export async function availabilityOf(reader: Reader, parts: Entity[], { withAlternatives = isOutOrObsolete } = {}) {
  const ownLevels = await reader.ownedByEach(
    "stock",
    parts.map(({ id }) => id),
  );
  const wanting = parts.filter((part) => withAlternatives(part, ownLevels.get(part.id) ?? []));
  const supplies = await reader.ownedByEach(
    "supplies",
    wanting.map(({ id }) => id),
  );
  const suppliers = await reader.entities(
    [...supplies.values()].flatMap((own) => usualSupply(own)?.constructeurId ?? []),
  );
  const alternativesFor = await alternativesOf(reader, wanting);
  const otherIds = distinct([...alternativesFor.values()].flat().map(({ part }) => part.id));
  const levelsOf = new Map([...(await reader.ownedByEach("stock", otherIds)), ...ownLevels]);
  const sites = await reader.entities([...levelsOf.values()].flat().map(({ siteId }) => siteId));
  const inOrder = (id: string) =>
    (levelsOf.get(id) ?? []).toSorted((a, b) => compareNames(sites.pathOf(a.siteId), sites.pathOf(b.siteId)));
  const stockOf = (id: string) => inOrder(id).map((level) => shelfView(level, sites));

  return (id: string) => {
    const alternatives = (alternativesFor.get(id) ?? []).map(({ part, as }) => ({
      type: part.kind,
      id: part.id,
      name: part.name,
      reference: part.reference,
      as,
      status: statusOf(part),
      stock: stockOf(part.id),
    }));
    const { leadTimeDays, constructeurId } = usualSupply(supplies.get(id) ?? []) ?? {};
    const supplier = constructeurId && suppliers.at(constructeurId).name;
    return {
      levels: ownLevels.get(id) ?? [],
      sites,
      stock: stockOf(id),
      ...filled({ alternatives: alternatives.length > 0 ? alternatives : null, leadTimeDays, supplier }),
    };
  };
}
