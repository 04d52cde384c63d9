// Keeps a search to what is fitted or stocked at some sites. The index knows where a part has a level. It does not know
// where it is fitted, or moving one machine would rewrite the entries of all that it holds.
import { sql } from "kysely";
import { isOneOf } from "../../../store/bulk.js";
import type { SearchEntry } from "../../../store/inventory-tables.js";
import type { Reader } from "../../kernel/reader.js";
import type { Scope } from "../../search/search.js";
import { token } from "../../search/words.js";
import { allAt } from "../structure/graph.js";
import { stockedAt, whichAreAt } from "./contents.js";

/** An engine is slow to look up many tokens at once. */
const MOST_STORES_LOOKED_UP = 20;

/** So few matches are placed one by one, with no other look-up. */
const FEW = 50;

async function storesAmong({ db, tenantId }: Reader, siteIds: string[]): Promise<string[]> {
  const levels = db.selectFrom("stock").select("stock.id").where("stock.tenantId", "=", tenantId);
  const stores = db
    .selectFrom("entities")
    .select("id")
    .where("tenantId", "=", tenantId)
    .where(isOneOf(db, "id", siteIds))
    .where(({ ref }) => sql<boolean>`${levels.where("stock.siteId", "=", ref("entities.id")).limit(1)} is not null`);
  return (await stores.orderBy("id").execute()).map(({ id }) => id);
}

export async function scopeOfSites(reader: Reader, siteIds: string[]): Promise<Scope> {
  const stores = await storesAmong(reader, siteIds);
  const [lookedUp, otherStores] = [stores.slice(0, MOST_STORES_LOOKED_UP), stores.slice(MOST_STORES_LOOKED_UP)];
  const inStore = { any: lookedUp.map(token.stockedAt) };
  let theRest: string[] | undefined;

  async function keep(entries: SearchEntry[]) {
    const ids = entries.map(({ entityId }) => entityId);
    const there = await whichAreAt(reader, siteIds, ids);
    return entries.filter(({ entityId }) => there.has(entityId));
  }

  const lookUp: Scope["lookUp"] = async (match, tokens, limit) => {
    const few = Math.min(FEW, limit);
    const first = await match(tokens, (all) => all.limit(few));
    if (first.length < few) return keep(first);
    const hasStore = lookedUp.length > 0;
    const stocked = hasStore ? await match({ all: [tokens, inStore] }, (all) => all.limit(limit)) : [];
    if (stocked.length === limit) return stocked;
    const others = hasStore ? { of: tokens, without: inStore } : tokens;
    const anywhere = await match(others, (all) => all.limit(limit));
    if (anywhere.length < limit) return [...stocked, ...(await keep(anywhere))];
    // They are too many to place one by one.
    theRest ??= [...(await allAt(reader, siteIds)), ...(await stockedAt(reader, otherStores))];
    const isThere = isOneOf(reader.db, "searchEntries.entityId", theRest);
    return [...stocked, ...(await match(others, (all) => all.where(isThere).limit(limit - stocked.length)))];
  };

  return { keep, lookUp };
}
