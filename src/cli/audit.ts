import { pipeline } from "node:stream/promises";
import { type Command, Option } from "commander";
import type { App } from "../app.js";
import { systemCodeOf } from "../core/errors.js";
import { plural, sentences } from "../core/text.js";
import { type AuditFilter, readAudit, USUAL_LIMIT } from "../gate/audit.js";
import { auditCsv } from "../gate/audit-csv.js";
import type { Pruned } from "../gate/audit-prune.js";
import { AUDIT_STATUSES } from "../store/tables.js";
import { chainCommands } from "./audit-chains.js";
import { type CommonOptions, callAsOperator, dataCommand, pastMoment, wholeNumber, withApp } from "./options.js";
import { report, table } from "./output.js";

type ListOptions = CommonOptions & AuditFilter & { limit: number; format?: string; json?: boolean };

async function printTable({ store, tenant }: App, filter: ListOptions): Promise<void> {
  const entries = await readAudit(store.calls, tenant.id, filter);
  const columns = ["timestamp", "callerName", "toolName", "status", "errorCode", "durationMs", "changeId"] as const;
  report(entries, table(entries, [...columns, "target"], "No calls match."));
}

async function printCsv({ store, tenant }: App, filter: AuditFilter & { limit?: number }): Promise<void> {
  await pipeline(auditCsv(store.calls, tenant.id, filter).content, process.stdout, { end: false }).catch((error) => {
    // A reader that leaves early, such as `head`, is no failure.
    if (systemCodeOf(error) !== "EPIPE") throw error;
  });
}

export function auditCommand(program: Command): void {
  const audit = dataCommand(program, "audit", "Show the tool calls that were answered, newest first")
    .option("--since <when>", "a date, a time, or a span such as 12h or 7d", pastMoment)
    .option("--tool <name>", "only this tool")
    .option("--caller <name>", "only this caller: a name, or the id of a token, grant or profile")
    .option("--hide-console", "leave out the reads that fill the console's pages")
    .addOption(new Option("--status <status>", "only this outcome").choices(AUDIT_STATUSES))
    .option(
      "--limit <count>",
      "how many entries; CSV gives all unless it is set",
      wholeNumber(1, 1_000_000),
      USUAL_LIMIT,
    )
    .addOption(new Option("--format <format>", "how to print them").choices(["table", "csv"]))
    .addOption(new Option("--csv", "the same as --format csv").implies({ format: "csv" }))
    .action((options: ListOptions, command: Command) => {
      const isCsv = options.format === "csv";
      if (isCsv && options.json) command.error("error: choose either CSV or --json");
      const limit = command.getOptionValueSource("limit") === "default" ? undefined : options.limit;
      return withApp(options, (app) => (isCsv ? printCsv(app, { ...options, limit }) : printTable(app, options)));
    });

  chainCommands(audit);

  dataCommand(audit, "prune", "Remove old entries. The history of changes stays")
    .requiredOption("--before <when>", "a date, a time, or an age such as 365d", pastMoment)
    .option("--force", "remove them even if they were tampered with, and record that")
    .action((options: CommonOptions & { before: string; force?: boolean }) =>
      withApp(options, async (app) => {
        const { before, force } = options;
        const { removed, stayed } = await callAsOperator<Pruned>(app, "admin:prune_audit", { before, force });
        const left = stayed > 0 && `Kept ${plural(stayed, "older call")}: a newer one comes first in the chain.`;
        report(
          { removed, stayed, before },
          `${sentences(`Removed ${plural(removed, "call")} from before ${before}.`, left)}`,
        );
      }),
    );
}
