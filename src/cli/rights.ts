import { type Command, Option } from "commander";
import { HIGHEST_MAX_RECORDS, NO_HOLD } from "../access/holds.js";
import { readRole, readScope } from "../access/rights.js";
import { withSiteIds } from "../access/site-scopes.js";
import type { App } from "../app.js";
import { APPROVALS, type Hold, isSiteScope } from "../core/caller.js";
import type { Toolset } from "../core/tool.js";
import { readToolsets } from "../gate/catalogue.js";
import { parsedBy, repeated, wholeNumber } from "./options.js";
import { note } from "./output.js";

export interface ScopeOptions {
  scope?: string[];
  toolset?: Toolset[][];
}

export const roleOption = () =>
  new Option("--role <role>", "viewer, technicien, gestionnaire or admin").argParser(parsedBy(readRole));

export const withScopeOptions = (command: Command) =>
  command
    .option(
      "--scope <scope>",
      "tool:NAME or project:SLUG, in place of tool:* and project:*; site:NAME confines its writes (repeatable)",
      repeated(readScope),
    )
    .option(
      "--toolset <name>",
      "the tools of docs, browse, setup or edit, in place of tool:* (repeatable)",
      repeated(readToolsets),
    );

export const withHoldOptions = (command: Command) =>
  command
    .addOption(
      new Option("--approval <when>", "which of its writes wait for a person (at first: never)").choices(APPROVALS),
    )
    .option(
      "--max-records <count>",
      `under risky, the records that it may change in an hour without approval (at first: ${NO_HOLD.maxRecords})`,
      wholeNumber(0, HIGHEST_MAX_RECORDS),
    );

export const holdInWords = ({ approval, maxRecords }: Hold) =>
  approval === "risky" ? `approval risky, past ${maxRecords} records an hour` : `approval ${approval}`;

/** Undefined when neither option was given. */
export async function scopesFrom({ gate: { catalogue }, sites, tenant }: App, { scope, toolset }: ScopeOptions) {
  for (const { text } of catalogue.scopeWarnings(scope)) note(`Warning: ${text}`);
  const given = await withSiteIds(sites, tenant.id, scope);
  if (!toolset) return given;
  const tools = catalogue.narrowed(toolset.flat()).list();
  const keepsProjects = (given ?? []).every(isSiteScope);
  return [...tools.map(({ name }) => `tool:${name}`), ...(keepsProjects ? ["project:*"] : []), ...(given ?? [])];
}

/** For a table, where the sites have a column of their own. */
export const withSitesInWords = <Holder extends { scopes: string[]; sites?: { path: string | null }[] }>(
  holder: Holder,
) => ({
  ...holder,
  scopes: holder.scopes.filter((scope) => !isSiteScope(scope)),
  sites: holder.sites?.map(({ path }) => path ?? "a deleted site").join(", "),
});
