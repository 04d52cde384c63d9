// Which site a call means when it names none.
import { invalid } from "../../../core/errors.js";
import { listed, SHOWN } from "../../../core/lists.js";
import type { Entity, StockLevel } from "../../../store/inventory-tables.js";
import { mention } from "../../kernel/kinds.js";
import type { Entities, Reader } from "../../kernel/reader.js";

function whichSite(item: Entity, siteIds: string[], known: Entities) {
  const sites = siteIds.map((id) => mention({ ...known.at(id), name: known.pathOf(id) })).sort();
  return invalid(
    `siteId is required for ${mention(item)}: ${sites.length > 0 ? `one of ${listed(sites)}` : "create a site first"}`,
  );
}

/** The one site that stocks the item or, if none does, the plant's only site. */
export async function onlySiteId(reader: Reader, item: Entity, levels: StockLevel[]): Promise<string> {
  const someSites = () => reader.from("entities").where("kind", "=", "site").orderBy("nameKey").limit(SHOWN).execute();
  const ids = levels.length > 0 ? levels.map(({ siteId }) => siteId) : (await someSites()).map(({ id }) => id);
  if (ids.length === 1 && ids[0]) return ids[0];
  throw whichSite(item, ids, await reader.entities(ids));
}

/** The nearest site at or above the machine's that has a level, else the only one under its top site, else its own. */
export async function siteIdDrawnFrom(
  reader: Reader,
  ownSiteId: string,
  item: Entity,
  levels: StockLevel[],
): Promise<string> {
  const stockedIds = levels.map(({ siteId }) => siteId);
  const known = await reader.entities([ownSiteId, ...stockedIds]);
  const nearest = known.lineage(ownSiteId).find(({ id }) => stockedIds.includes(id));
  if (nearest) return nearest.id;
  const topOf = (id: string) => known.lineage(id).at(-1)?.id;
  const nearby = stockedIds.filter((id) => topOf(id) === topOf(ownSiteId));
  if (nearby.length > 1) throw whichSite(item, nearby, known);
  return nearby[0] ?? ownSiteId;
}
