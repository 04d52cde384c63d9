// Which site a call means when it names none.

import { invalid } from "../../../core/errors.js";
import { listed, SHOWN } from "../../../core/lists.js";
import { compareNames } from "../../../core/natural-order.js";
import type { Entity, StockLevel } from "../../../store/inventory-tables.js";
import { mention } from "../../kernel/kinds.js";
import type { Entities, Reader } from "../../kernel/reader.js";

function whichSite(item: Entity, siteIds: string[], known: Entities) {
  const sites = siteIds.map((id) => mention({ ...known.at(id), name: known.pathOf(id) })).sort(compareNames);
  return invalid(
    `siteId is required for ${mention(item)}: ${sites.length > 0 ? `one of ${listed(sites)}` : "create a site first"}`,
    { code: "WHICH_SITE", argument: "siteId" },
  );
}

/** The one site that stocks the item or, if none does, the plant's only site. */
export async function onlySiteId(reader: Reader, item: Entity, levels: StockLevel[]): Promise<string> {
  const someSites = () => reader.from("entities").where("kind", "=", "site").orderBy("sortKey").limit(SHOWN).execute();
  const ids = levels.length > 0 ? levels.map(({ siteId }) => siteId) : (await someSites()).map(({ id }) => id);
  if (ids.length === 1 && ids[0]) return ids[0];
  throw whichSite(item, ids, await reader.entities(ids));
}

/** The level of the nearest site at or above the machine's that has one, else those under its top site. */
export function levelsWithinReach(sites: Entities, ownSiteId: string, levels: StockLevel[]): StockLevel[] {
  const onTheWayUp = sites.lineage(ownSiteId).flatMap(({ id }) => levels.filter(({ siteId }) => siteId === id));
  if (onTheWayUp.length > 0) return onTheWayUp.slice(0, 1);
  const topOf = (id: string) => sites.lineage(id).at(-1)?.id;
  return levels.filter(({ siteId }) => topOf(siteId) === topOf(ownSiteId));
}

/** The one site within a machine's reach that has a level, else its own. */
export async function siteIdDrawnFrom(
  reader: Reader,
  ownSiteId: string,
  item: Entity,
  levels: StockLevel[],
): Promise<string> {
  const known = await reader.entities([ownSiteId, ...levels.map(({ siteId }) => siteId)]);
  const siteIds = levelsWithinReach(known, ownSiteId, levels).map(({ siteId }) => siteId);
  if (siteIds.length > 1) throw whichSite(item, siteIds, known);
  return siteIds[0] ?? ownSiteId;
}
