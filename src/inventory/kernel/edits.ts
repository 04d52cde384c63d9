import { groupBy } from "../../core/lists.js";
import type { Action, Rows } from "../../store/inventory-tables.js";

export type TableName = keyof Rows;
export type OwnedTable = Exclude<TableName, "entities">;
export type AnyRow = Rows[TableName];
export type ColumnOf<T extends TableName> = keyof Rows[T] & string;

/** A row in which the columns that can be null may be left out. */
export type NewRow<Row> = { [K in keyof Row as null extends Row[K] ? never : K]: Row[K] } & Partial<Row>;

/** A row as a change found it and as it left it. Null where it did not exist, which is never both. */
export interface Edit<T extends TableName = TableName> {
  table: T;
  before: Rows[T] | null;
  after: Rows[T] | null;
}

export const rowOf = <T extends TableName>({ before, after }: Edit<T>) => (after ?? before) as Rows[T];

/** For code that serves every table, and so knows a column only by its name. */
export const cell = (row: object | null, column: string) => (row as Record<string, unknown> | null)?.[column] ?? null;

export const ownerIdOf = (row: AnyRow) => ("ownerId" in row ? row.ownerId : row.id);

export const isMoved = ({ before, after }: Edit) =>
  before !== null && after !== null && ownerIdOf(before) !== ownerIdOf(after);

export const editsOf = <T extends TableName>(edits: readonly Edit[], table: T) =>
  edits.filter((edit): edit is Edit<T> => edit.table === table);

/** The rows that these edits leave in one table. */
export function survivors<T extends TableName>(edits: readonly Edit[], table: T): Rows[T][] {
  return editsOf(edits, table)
    .map(({ after }) => after)
    .filter((row) => row !== null);
}

export const changesAny = <T extends TableName>({ before, after }: Edit<T>, columns: readonly ColumnOf<T>[]) =>
  columns.some((column) => cell(before, column) !== cell(after, column));

/** The records that these edits create. All that such a record owns is among the edits too, and needs no query. */
export const createdIn = (edits: readonly Edit[]) =>
  new Set(editsOf(edits, "entities").flatMap(({ before, after }) => (after && !before ? after.id : [])));

/** The edits, by the id of the record that they belong to. */
export const byRecord = (edits: readonly Edit[]) => [...groupBy(edits, (edit) => ownerIdOf(rowOf(edit)))];

/** What the edits of one record do to it. */
export function actionOf(edits: readonly Edit[]): Action {
  const [own] = editsOf(edits, "entities");
  if (own?.before === null) return "create";
  return own?.after === null ? "delete" : "update";
}
