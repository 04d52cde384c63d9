import { type Kysely, sql } from "kysely";
import { listTenants } from "../access/tenants.js";
import { conflict } from "../core/errors.js";
import type { Progress } from "../core/tool.js";
import { SCHEMA } from "../inventory/inventory.js";
import { Reader } from "../inventory/kernel/reader.js";
import { migrateDerived, rebuildDerived } from "../inventory/search/rebuilding.js";
import { copyTable, tablesOf } from "../store/copy.js";
import { checkDeferredConstraints } from "../store/database.js";
import { ACCESS_TABLES } from "../store/migrations/access.js";
import { AUDIT_TABLES } from "../store/migrations/calls.js";
import type { Store } from "../store/store.js";
import type { AccessTables, CallTables, RecordTables } from "../store/tables.js";
import { isUnfinished, markFinished, markUnfinished } from "../store/unfinished-transfer.js";

async function refuseIfUsed<Tables>(db: Kysely<Tables>, tables: readonly string[]): Promise<void> {
  // A database that was only opened has its settings and one tenant, and is still empty.
  for (const table of tables.filter((name) => name !== "settings")) {
    const { rows } = await sql`select 1 from ${sql.id(table)} limit 2`.execute(db);
    if (rows.length > (table === "tenants" ? 1 : 0))
      throw conflict(`The destination is not empty: it has ${table}. Nothing was changed. Give an empty one.`);
  }
}

async function refuseIfAccessIsUsed(db: Kysely<AccessTables>): Promise<void> {
  if (!(await isUnfinished(db))) await refuseIfUsed(db, ACCESS_TABLES);
}

/**
 * Copies everything from SQLite into an empty store of either engine, and gives the rows of each table. The audit and
 * the credentials commit just before the records: if those then fail, the next attempt replaces them.
 */
export async function transfer(source: Store, target: Store, progress: Progress): Promise<Record<string, number>> {
  const rows: Record<string, number> = {};

  async function copyCalls(from: Kysely<CallTables>, to: Kysely<CallTables>) {
    for (const table of AUDIT_TABLES) {
      await to.deleteFrom(table).execute();
      rows[table] = await copyTable(from, to, table, progress);
    }
  }

  async function copyAccess(from: Kysely<AccessTables>, to: Kysely<AccessTables>) {
    await refuseIfAccessIsUsed(to);
    for (const table of ACCESS_TABLES.toReversed()) await to.deleteFrom(table).execute();
    for (const table of ACCESS_TABLES) rows[table] = await copyTable(from, to, table, progress);
    await markUnfinished(to);
  }

  async function copyAll(from: Kysely<RecordTables>, to: Kysely<RecordTables>) {
    const elsewhere: string[] = [...ACCESS_TABLES, ...AUDIT_TABLES];
    const tables = (await tablesOf(from)).filter((table) => !elsewhere.includes(table));
    await target.access.read(refuseIfAccessIsUsed);
    await refuseIfUsed(to, tables);
    for (const table of tables) rows[table] = await copyTable(from, to, table, progress);
    for (const { id } of await listTenants(source.access)) await rebuildDerived(new Reader(to, id, SCHEMA), progress);
    await checkDeferredConstraints(to);
    await target.calls.write((calls) => source.calls.snapshot((audit) => copyCalls(audit, calls)));
    await target.access.write((access) => source.access.snapshot((credentials) => copyAccess(credentials, access)));
  }

  // While the target is empty, or its first start would build the search index all over again.
  await migrateDerived(target.records, SCHEMA);
  await source.records.snapshot((from) =>
    target.records.write((to) => copyAll(from, to), { lock: "transfer", mayBeLarge: true }),
  );
  await markFinished(target);
  return rows;
}
