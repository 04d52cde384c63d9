import { type Kysely, sql } from "kysely";
import { ToolError } from "../core/errors.js";
import { unwatched } from "../core/tool.js";
import { copyTable, tablesOf } from "./copy.js";
import type { Database } from "./database.js";
import { storedVersion, storeVersion } from "./migrate.js";
import { ACCESS_TABLES } from "./migrations/access.js";
import type { AccessTables, RecordTables } from "./tables.js";

export const ACCESS_FILE = "access.sqlite";

async function holdsAccess<Tables>(db: Kysely<Tables>): Promise<boolean> {
  return (await tablesOf(db)).includes("tenants");
}

async function dropAccessTables<Tables>(db: Kysely<Tables>): Promise<void> {
  for (const table of ACCESS_TABLES.toReversed()) await sql`drop table if exists ${sql.id(table)}`.execute(db);
}

/** From one SQLite file to another, as they are and with their version. */
export async function copyAccessTables<From, To>(from: Kysely<From>, to: Kysely<To>): Promise<void> {
  await dropAccessTables(to);
  const { rows: definitions } = await sql<{ sql: string }>`
    select sql from sqlite_schema where tbl_name in (${sql.join(ACCESS_TABLES)}) and sql is not null
    order by rowid`.execute(from);
  for (const definition of definitions) await sql.raw(definition.sql).execute(to);
  for (const table of ACCESS_TABLES) await copyTable(from, to, table, unwatched);
  await storeVersion(to, "access", await storedVersion(from, "access"));
}

/**
 * SQLite has one writer for each file, and a revocation must not wait for an import. So a home's credentials leave the
 * file of its records. No transaction spans both files: until the tables are dropped, a start copies them afresh.
 */
export async function moveAccessToItsFile(records: Database<RecordTables>, access: Database<AccessTables>) {
  if (await records.read(holdsAccess)) {
    await records.write(async (from) => {
      // Another process may have done it while this one waited for the lock.
      if (!(await holdsAccess(from))) return;
      await access.write((to) => copyAccessTables(from, to));
      await dropAccessTables(from);
    });
  }
  if (await access.read(holdsAccess)) return;
  throw new ToolError(
    "UNAVAILABLE",
    `The home has its records, but ${ACCESS_FILE}, with its tenants and credentials, is missing or empty. Put that file back, or restore a backup into a new home.`,
  );
}
