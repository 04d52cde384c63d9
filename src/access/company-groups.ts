import { ROLES, type Role } from "../core/caller.js";
import { isObject } from "../core/lists.js";
import type { GroupRole } from "./company-settings.js";

/** `overage`: the provider says that there are groups, and does not list them. */
export type Groups = string[] | "overage";

/** A dot leads into an object, unless it is part of a name, as in `https://example.com/groups`. */
function claimAt(claims: unknown, path: string): unknown {
  if (!isObject(claims)) return undefined;
  if (Object.hasOwn(claims, path)) return claims[path];
  return Object.keys(claims)
    .filter((key) => path.startsWith(`${key}.`))
    .map((key) => claimAt(claims[key], path.slice(key.length + 1)))
    .find((value) => value !== undefined);
}

/** Undefined when the claims say nothing of groups. A lone text is one group, whatever spaces it holds. */
export function groupsIn(claims: Record<string, unknown>, claim: string): Groups | undefined {
  const value = claimAt(claims, claim);
  if (value !== undefined && value !== null) return [value].flat().filter((group) => typeof group === "string");
  const isElsewhere = claimAt(claims._claim_names, claim) !== undefined || (claim === "groups" && claims.hasgroups);
  return isElsewhere ? "overage" : undefined;
}

/** Names match exactly: anything looser would let whoever can make a group make a look-alike. */
export const highestRole = (groups: string[], roles: GroupRole[]): Role | undefined =>
  ROLES.findLast((known) => roles.some(({ group, role }) => role === known && groups.includes(group)));
