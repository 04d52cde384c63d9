import { setImmediate } from "node:timers/promises";
import { type Kysely, sql } from "kysely";
import type { Progress } from "../core/tool.js";
import { insertRows } from "./bulk.js";
import { engineOf } from "./database.js";

type Row = Record<string, unknown>;

/** Either a store has its own, or they are rebuilt, or they matter only for a minute. */
const NOT_COPIED = ["schemaVersions", "searchEntries", "windowHits"];

/** A SQLite file's tables, in the order that they were made, which is one that their foreign keys accept. */
export async function tablesOf<Tables>(source: Kysely<Tables>): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`
    select name from sqlite_schema where name not like 'sqlite%'
    and name in (select name from pragma_table_list where type = 'table') order by rowid`.execute(source);
  return rows.map(({ name }) => name).filter((name) => !NOT_COPIED.includes(name));
}

/** Copies a table of a SQLite file to either engine, a page at a time. Gives its number of rows. */
export async function copyTable<From, To>(source: Kysely<From>, target: Kysely<To>, table: string, progress: Progress) {
  const primaryKey = sql<{ name: string }>`select name from pragma_table_info(${table}) where pk > 0 order by pk`;
  const keys = (await primaryKey.execute(source)).rows.map(({ name }) => name);
  const key = sql.join(keys.map((name) => sql.id(name)));
  const pageSize = table === "blobChunks" ? 16 : 1000;
  let count = 0;
  let last: Row | undefined;
  do {
    const after = last ? sql`where (${key}) > (${sql.join(keys.map((name) => last?.[name]))})` : sql``;
    const { rows } = await sql<Row>`select * from ${sql.id(table)} ${after} order by ${key} limit ${pageSize}`.execute(
      source,
    );
    await insertRows(target, table, rows);
    count += rows.length;
    last = rows.at(-1);
    progress(`Copying ${table}: ${count} rows`);
    // Work on SQLite never lets the event loop turn, and a worker would not hear that its command was stopped.
    await setImmediate();
  } while (last);

  if (engineOf(target) === "postgres") {
    // An identity column does not follow the numbers that are given to it.
    if (keys.join() === "seq")
      await sql`select setval(pg_get_serial_sequence(${`"${table}"`}, 'seq'), max(seq)) from ${sql.id(table)}`.execute(
        target,
      );
    await sql`analyze ${sql.id(table)}`.execute(target);
  }
  return count;
}
