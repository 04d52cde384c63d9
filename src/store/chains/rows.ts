// Migrations read with these too, so they name only columns that the chains had from their start.
import { type Kysely, type Selectable, sql } from "kysely";
import { engineOf } from "../database.js";
import type { CallTables, RecordTables } from "../tables.js";
import { AUDIT_COLUMNS, CHANGE_COLUMNS, HISTORY_COLUMNS, HistoryHash } from "./format.js";

export type SealedEntry = Selectable<CallTables["audit"]>;
export type SealedChange = Omit<Selectable<RecordTables["changes"]>, "undoneBy">;
export type SealedHistory = Selectable<RecordTables["history"]>;

const PAGE_ROWS = 500;

interface Listing<Row> {
  table: string;
  columns: readonly (keyof Row & string)[];
  /** Unique, and the end of an index. */
  order: readonly (keyof Row & string)[];
  tenantId?: string;
}

const namesOf = (columns: readonly string[]) => sql.raw(`"${columns.join('", "')}"`);

/** Holds one page at a time. `db` must be in a transaction. */
export async function* rowsInOrder<Row, Tables>(db: Kysely<Tables>, listing: Listing<Row>): AsyncGenerator<Row, void> {
  const { table, columns, order, tenantId } = listing;
  // With statistics that lag, PostgreSQL would sort all the remaining rows for each page.
  if (engineOf(db) === "postgres") await sql`set local enable_sort = off`.execute(db);
  const ofTenant = tenantId === undefined ? sql`true` : sql`"tenantId" = ${tenantId}`;
  let after = sql`true`;
  for (;;) {
    const { rows } = await sql<Row>`select ${namesOf(columns)} from ${sql.id(table)} where ${ofTenant} and ${after}
      order by ${namesOf(order)} limit ${sql.lit(PAGE_ROWS)}`.execute(db);
    for (const row of rows) yield row;
    const last = rows[PAGE_ROWS - 1];
    if (!last) return;
    after = sql`(${namesOf(order)}) > (${sql.join(order.map((column) => last[column]))})`;
  }
}

export const entriesInOrder = (db: Kysely<CallTables>, tenantId: string) =>
  rowsInOrder<SealedEntry, CallTables>(db, {
    table: "audit",
    columns: [...AUDIT_COLUMNS, "seq", "position", "hash"],
    order: ["position", "seq"],
    tenantId,
  });

/**
 * Each change with the hash of its history. A tenant's writes take turns, so its history is in the order of its chain,
 * and one pass reads both. `onStray` gets each history row that is not where its change put it.
 */
export async function* changesInOrder(
  db: Kysely<RecordTables>,
  tenantId: string,
  onStray: (row: SealedHistory, near?: SealedChange) => void,
) {
  const changes = rowsInOrder<SealedChange, RecordTables>(db, {
    table: "changes",
    columns: [...CHANGE_COLUMNS, "position", "hash"],
    order: ["position", "id"],
    tenantId,
  });
  const history = rowsInOrder<SealedHistory, RecordTables>(db, {
    table: "history",
    columns: HISTORY_COLUMNS,
    order: ["seq"],
    tenantId,
  });
  let next = await history.next();
  for await (const change of changes) {
    const historyHash = new HistoryHash();
    for (; !next.done && next.value.seq <= change.lastSeq; next = await history.next()) {
      if (next.value.changeId === change.id) historyHash.add(next.value);
      else onStray(next.value, change);
    }
    yield { change, historyHash: historyHash.finish() };
  }
  for (; !next.done; next = await history.next()) onStray(next.value);
}
