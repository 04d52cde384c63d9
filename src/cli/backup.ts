import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import type { App } from "../app.js";
import { invalid } from "../core/errors.js";
import { plural } from "../core/text.js";
import { type CommonOptions, homeCommand, withApp } from "./options.js";
import { progressLine, report } from "./output.js";

/** A mistyped home must not pass for an empty plant. */
async function withSqlite(options: CommonOptions, work: (app: App) => Promise<void>): Promise<void> {
  const [{ defaultHome }, { RECORDS_FILE }] = await Promise.all([import("../app.js"), import("../store/store.js")]);
  const home = options.home || defaultHome();
  if (!existsSync(join(home, RECORDS_FILE))) throw invalid(`there is no SQLite database in ${home}. Check --home`);
  return withApp({ home, database: undefined }, work);
}

const summary = ({ tenants = 0, entities = 0, audit = 0 }: Record<string, number>) =>
  `${plural(tenants, "tenant")}, ${plural(entities, "record")} and ${plural(audit, "audited call")}`;

export function backupCommands(program: Command): void {
  homeCommand(
    program,
    "backup <file>",
    "Save every tenant's records and audit in one file, while the server runs",
  ).action(async (given: string, options: CommonOptions) => {
    if (process.env.MILLWRIGHT_DATABASE_URL) throw invalid("the data is in PostgreSQL: back it up with pg_dump");
    const file = resolve(given);
    await withSqlite(options, async ({ home }) =>
      (await import("../operations/backup.js")).backUp(home, file, progressLine()),
    );
    report({ file }, `Saved ${file}.`);
  });

  homeCommand(program, "restore <file>", "Fill an empty home from a backup").action(
    async (file: string, options: CommonOptions) => {
      const [{ defaultHome }, { restore }] = await Promise.all([
        import("../app.js"),
        import("../operations/backup.js"),
      ]);
      const target = { home: resolve(options.home || defaultHome()), database: process.env.MILLWRIGHT_DATABASE_URL };
      const rows = await restore(file, target, progressLine());
      report({ rows }, `Restored ${summary(rows)}.`);
    },
  );

  homeCommand(program, "transfer <url>", "Copy everything from SQLite into an empty PostgreSQL").action(
    (url: string, options: CommonOptions) =>
      withSqlite(options, async ({ store, home }) => {
        const [{ openStore }, { transfer }] = await Promise.all([
          import("../store/store.js"),
          import("../operations/transfer.js"),
        ]);
        if (!url) throw invalid("the URL is empty");
        const target = await openStore(home, url);
        const rows = await transfer(store, target, progressLine()).finally(() => target.close());
        report(
          { rows },
          `Copied ${summary(rows)}. Now set MILLWRIGHT_DATABASE_URL to that address, and start the server.`,
        );
      }),
  );
}
