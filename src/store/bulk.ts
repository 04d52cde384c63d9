import { type Insertable, type Kysely, type SqlBool, sql } from "kysely";
import { chunks } from "../core/lists.js";
import { executorOf } from "./builder.js";
import { engineOf, fitters } from "./database.js";

/** Well under both engines' limits on bound values: 32,766 and 65,535. */
const VALUES_A_STATEMENT = 10_000;
const KEYS_A_STATEMENT = 500;

/** `updateBy` names the primary key, and makes a row that has it take the new values. */
type OnConflict = "fail" | "skip" | { updateBy: string[] };

function conflictClause(onConflict: OnConflict, columns: string[]): string {
  if (onConflict === "fail") return "";
  if (onConflict === "skip") return " on conflict do nothing";
  const { updateBy } = onConflict;
  const updates = columns
    .filter((column) => !updateBy.includes(column))
    .map((name) => `"${name}" = excluded."${name}"`);
  return ` on conflict ("${updateBy.join('", "')}") do update set ${updates.join(", ")}`;
}

export const insertAll = <Tables, Table extends keyof Tables & string>(
  db: Kysely<Tables>,
  table: Table,
  rows: readonly Insertable<Tables[Table]>[],
  onConflict?: OnConflict,
) => insertRows(db, table, rows, onConflict);

/** Inserts rows that all have the same columns. The SQL is written directly: the builder is slow on long lists. */
export async function insertRows<Tables>(
  db: Kysely<Tables>,
  table: string,
  rows: readonly object[],
  onConflict: OnConflict = "fail",
): Promise<void> {
  const columns = Object.keys(rows[0] ?? {});
  const numbered = engineOf(db) === "postgres";
  const head = `insert into "${table}" (${columns.map((column) => `"${column}"`).join(", ")}) values `;
  const tail = conflictClause(onConflict, columns);
  // Search words are respelled, as µ is into Greek, and must not get a text refused that the database can hold.
  const fitter = fitters.get(db);
  const cellOf = (row: object, column: string): unknown => {
    const value = Reflect.get(row, column);
    return fitter && typeof value === "string" && (table.startsWith("search") || column === "words")
      ? fitter(value)
      : value;
  };
  for (const group of chunks(rows, Math.floor(VALUES_A_STATEMENT / Math.max(columns.length, 1)))) {
    const values: unknown[] = [];
    const tuples = group.map((row) => {
      const marks = columns.map((column) => {
        const position = values.push(cellOf(row, column));
        return numbered ? `$${position}` : "?";
      });
      return `(${marks.join(",")})`;
    });
    await executorOf(db)({ sql: head + tuples.join(",") + tail, parameters: values });
  }
}

/** Runs a query with an `in` list of any length, in as many statements as that takes. */
export async function forKeys<Key, Row>(keys: Iterable<Key>, query: (some: Key[]) => Promise<Row[]>): Promise<Row[]> {
  const rows: Row[] = [];
  for (const some of chunks([...new Set(keys)], KEYS_A_STATEMENT)) {
    for (const row of await query(some)) rows.push(row);
  }
  return rows;
}

/** The condition that a column is in a list of any length, in one statement. */
export const isOneOf = <Tables>(db: Kysely<Tables>, column: string, values: Iterable<string>) =>
  engineOf(db) === "postgres"
    ? sql<SqlBool>`${sql.ref(column)} = any(${[...values]}::text[])`
    : sql<SqlBool>`${sql.ref(column)} in (select value from json_each(${JSON.stringify([...values])}))`;
