// What is computed from the records by code, and not by SQL: the search index and the derived columns.
import type { Kysely } from "kysely";
import { type Progress, unwatched } from "../../core/tool.js";
import { insertRows } from "../../store/bulk.js";
import { migrate } from "../../store/migrate.js";
import type { Records } from "../../store/store.js";
import type { RecordTables } from "../../store/tables.js";
import { removeAllEntries } from "../../store/token-index.js";
import type { TableName } from "../kernel/edits.js";
import { Reader } from "../kernel/reader.js";
import type { Schema } from "../kernel/schema.js";
import { reindex } from "./entries.js";

async function* pagesOf<T extends TableName>(reader: Reader, table: T) {
  const name: TableName = table;
  const ordered = reader.from(name).clearSelect().select("id").orderBy("id").limit(500);
  for (let last: string | undefined = ""; last !== undefined; ) {
    const ids: string[] = (await ordered.where("id", ">", last).execute()).map(({ id }) => id);
    if (ids.length > 0) yield ids;
    last = ids.at(-1);
  }
}

/** For a tenant that was copied in, or that an older version stored. */
export async function rebuildDerived(reader: Reader, progress: Progress): Promise<void> {
  const { db, tenantId, schema } = reader;
  for await (const ids of pagesOf(reader, "stock")) {
    const levels = await reader.rows("stock", "id", ids);
    const rows = levels.map((level) => ({ tenantId, ...level, ...schema.of("stock").derive(level) }));
    await insertRows(db, "stock", rows, { updateBy: ["tenantId", "id"] });
  }
  let count = 0;
  for await (const ids of pagesOf(reader, "entities")) {
    await reindex(reader, ids);
    count += ids.length;
    progress(`Indexing for search: ${count} records`);
  }
}

/** Raise it when what is derived changes. */
export const DERIVED_VERSION = 2;

export function migrateDerived(records: Records, schema: Schema): Promise<void> {
  async function rebuildAll(db: Kysely<RecordTables>): Promise<void> {
    await removeAllEntries(db);
    for (const { tenantId } of await db.selectFrom("entities").select("tenantId").distinct().execute())
      await rebuildDerived(new Reader(db, tenantId, schema), unwatched);
  }
  // One rebuild makes up for any number of versions.
  const stepsTo = (version: number) => () => (version === DERIVED_VERSION ? [rebuildAll] : []);
  const migrations = Array.from({ length: DERIVED_VERSION }, (_, index) => stepsTo(index + 1));
  return migrate(records, "derived", migrations);
}
