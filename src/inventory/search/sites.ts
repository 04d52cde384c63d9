import { distinct } from "../../core/lists.js";
import { fold } from "../../core/text.js";
import { forKeys } from "../../store/bulk.js";
import type { Entity } from "../../store/inventory-tables.js";
import type { Reader } from "../kernel/reader.js";

/** These sites, and all that lie in them. */
export async function sitesUnder(reader: Reader, siteIds: string[]): Promise<string[]> {
  const found = new Set(siteIds);
  const ids = reader.from("entities").clearSelect().select("id");
  for (let level = siteIds; level.length > 0; ) {
    const children = await forKeys(level, (some) => ids.where("parentId", "in", some).execute());
    level = children.map(({ id }) => id).filter((id) => !found.has(id));
    for (const id of level) found.add(id);
  }
  return [...found];
}

export const pathKey = (path: string) =>
  path
    .split("/")
    .map((name) => fold(name))
    .join("/");

/** The folded names that a path may end with, since a name may itself hold a slash. */
export function pathEndings(path: string): string[] {
  const parts = path.split("/");
  return distinct(parts.slice(1).map((_, index) => fold(parts.slice(index + 1).join("/"))));
}

/** The sites that have this path from the top. */
export async function sitesByPath(reader: Reader, path: string): Promise<Entity[]> {
  const named = await forKeys(pathEndings(path), (keys) =>
    reader.from("entities").where("kind", "=", "site").where("nameKey", "in", keys).execute(),
  );
  const known = await reader.withPaths(named);
  return named.filter(({ id }) => pathKey(known.pathOf(id)) === pathKey(path));
}
