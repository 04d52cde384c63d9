import { isSiteScope, SITE_SCOPE, siteIdsOf } from "../core/caller.js";
import { at } from "../core/errors.js";

/** What the inventory tells those who hand out scopes. */
export interface SiteDirectory {
  /** Takes a site's id, name or path, and refuses one that is unknown or ambiguous. */
  idOf(tenantId: string, site: string): Promise<string>;
  /** Leaves out those that have been deleted. */
  pathsOf(tenantId: string, siteIds: string[]): Promise<Map<string, string>>;
}

/** A scope holds its site's id, so that it follows a rename and never passes to a namesake. */
export async function withSiteIds(sites: SiteDirectory, tenantId: string, scopes: string[] | undefined) {
  if (!scopes) return undefined;
  const stored: string[] = [];
  for (const scope of scopes) {
    const idOf = () => sites.idOf(tenantId, scope.slice(SITE_SCOPE.length).trim());
    stored.push(isSiteScope(scope) ? SITE_SCOPE + (await at("scopes", idOf)) : scope);
  }
  return stored;
}

/** Adds `sites` to each token or profile that is confined. A deleted site has a null `path`. */
export async function withSitePaths<Holder extends { scopes: string[] }>(
  sites: SiteDirectory,
  tenantId: string,
  holders: Holder[],
): Promise<(Holder & { sites?: { id: string; path: string | null }[] })[]> {
  const paths = await sites.pathsOf(tenantId, holders.flatMap(siteIdsOf));
  return holders.map((holder) => {
    const own = siteIdsOf(holder).map((id) => ({ id, path: paths.get(id) ?? null }));
    return own.length > 0 ? { ...holder, sites: own } : holder;
  });
}
