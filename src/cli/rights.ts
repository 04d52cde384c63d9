import { type Command, Option } from "commander";
import { HIGHEST_MAX_RECORDS, NO_HOLD } from "../access/holds.js";
import { readRole, storedScopes } from "../access/rights.js";
import type { App } from "../app.js";
import { APPROVALS, type Hold } from "../core/caller.js";
import type { Toolset } from "../core/tool.js";
import { readToolsets } from "../gate/catalogue.js";
import { parsedBy, repeated, wholeNumber } from "./options.js";
import { note } from "./output.js";

export interface ScopeOptions {
  scope?: string[];
  toolset?: Toolset[][];
}

export const roleOption = () =>
  new Option("--role <role>", "viewer, gestionnaire or admin").argParser(parsedBy(readRole));

const checkedScope = (scope: string) => storedScopes([scope]) && scope;

export const withScopeOptions = (command: Command) =>
  command
    .option(
      "--scope <scope>",
      "tool:NAME or project:SLUG, in place of tool:* and project:* (repeatable)",
      repeated(checkedScope),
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
export function scopesFrom({ gate: { catalogue } }: App, { scope, toolset }: ScopeOptions): string[] | undefined {
  for (const warning of catalogue.scopeWarnings(scope)) note(`Warning: ${warning}`);
  if (!toolset) return scope;
  return [
    ...catalogue
      .narrowed(toolset.flat())
      .list()
      .map(({ name }) => `tool:${name}`),
    ...(scope ?? ["project:*"]),
  ];
}
