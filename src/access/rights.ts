import { ALL_SCOPES, isSiteScope, ROLES, type Role } from "../core/caller.js";
import type { Cause } from "../core/causes.js";
import { invalid, ToolError } from "../core/errors.js";
import { listed } from "../core/lists.js";
import { quote, visibleText } from "../core/text.js";

export const SLUG = /^[a-z0-9][a-z0-9._-]{0,63}$/;
const LONGEST_NAME = 100;

/** Takes `viewer` as well as `ROLE_VIEWER`. */
export function readRole(text: string): Role {
  const role = ROLES.find((known) => known === `ROLE_${text.toUpperCase().replace(/^ROLE_/, "")}`);
  if (!role) throw invalid(`role must be viewer, technicien, gestionnaire or admin, not ${quote(text)}`);
  return role;
}

export function readScope(scope: string): string {
  const [, dimension, name = ""] = /^(tool|project|site):(.+)$/.exec(scope) ?? [];
  if (dimension === "site" || name === "*" || (dimension === "tool" ? /^[\w.-]{1,64}$/ : SLUG).test(name)) return scope;
  throw invalid(`a scope is tool:NAME, project:SLUG, site:NAME, tool:* or project:*, not ${quote(scope)}`, {
    code: "NOT_A_SCOPE",
    given: scope,
    argument: "scopes",
  });
}

/** Checks scopes, and gives them as they are stored. Sites, given by their ids, keep the `present` scopes if alone. */
export function storedScopes(scopes: readonly string[] = ALL_SCOPES, present: readonly string[] = ALL_SCOPES): string {
  const onlyConfines = scopes.length > 0 && scopes.every(isSiteScope);
  const kept = onlyConfines ? present.filter((scope) => !isSiteScope(scope)) : [];
  return JSON.stringify([...new Set([...kept, ...scopes.map(readScope)])]);
}

export function readName(text: string): string {
  const name = visibleText(text).replace(/\s+/g, " ").trim();
  if (name !== "" && name.length <= LONGEST_NAME) return name;
  throw invalid(
    `name must have 1 to ${LONGEST_NAME} characters`,
    name ? { code: "TOO_LONG", limit: LONGEST_NAME, argument: "name" } : { code: "REQUIRED", argument: "name" },
  );
}

export const outOfRange = (argument: string, value: number, lowest: number, highest: number): Cause =>
  value < lowest ? { code: "UNDER", limit: lowest, argument } : { code: "OVER", limit: highest, argument };

export const unknown = (what: string, name: string, known: string[]) =>
  new ToolError("NOT_FOUND", `${what} not found: ${quote(name)}. There is: ${listed(known) || "none yet"}.`);
