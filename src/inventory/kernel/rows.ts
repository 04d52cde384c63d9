import Big from "big.js";
import { readNumber } from "../../core/decimal.js";
import { fold } from "../../core/text.js";
import type { Derived, Line, Rows } from "../../store/inventory-tables.js";

export type TableName = keyof Rows;
export type OwnedTable = Exclude<TableName, "entities">;

/** Each table's recorded columns. */
export const COLUMNS: { [T in TableName]: readonly (keyof Rows[T] & string)[] } = {
  entities: [
    ...(["id", "kind", "name", "reference", "description", "siteId", "modelTypeId", "prix", "unit"] as const),
    ...(["address", "city", "contact", "email", "phone", "website", "category", "structure"] as const),
    ...(["version", "createdAt", "updatedAt"] as const),
  ],
  lines: [
    ...(["id", "ownerId", "rank", "type", "itemId", "quantity"] as const),
    ...(["requirementId", "requirementName", "modelTypeId", "required", "defaultQuantity"] as const),
    ...(["name", "reference", "prix", "position", "serialNumber"] as const),
  ],
  supplies: ["id", "ownerId", "rank", "constructeurId", "reference"],
  fieldValues: ["id", "ownerId", "fieldId", "name", "type", "unit", "value"],
  comments: ["id", "ownerId", "content", "author", "role", "createdAt", "resolvedAt", "resolvedBy"],
  documents: ["id", "ownerId", "name", "mediaType", "size", "contentHash", "createdAt"],
  stock: ["id", "ownerId", "siteId", "quantity", "bin", "minimum"],
};

export const TABLES = Object.keys(COLUMNS) as TableName[];
export const OWNED_TABLES = TABLES.filter((table) => table !== "entities");

/** The columns, besides `ownerId`, that hold the id of a record. */
export const POINTERS: { [T in TableName]: readonly (keyof Rows[T] & string)[] } = {
  entities: ["siteId", "modelTypeId"],
  lines: ["itemId", "modelTypeId"],
  supplies: ["constructeurId"],
  fieldValues: [],
  comments: [],
  documents: [],
  stock: ["siteId"],
};

export const OVERRIDES = ["name", "reference", "prix", "position", "serialNumber"] as const satisfies (keyof Line)[];

/** A row in which the columns that can be null may be left out. */
export type NewRow<Row> = { [K in keyof Row as null extends Row[K] ? never : K]: Row[K] } & Partial<Row>;

const BLANK = new Map(
  TABLES.map((table) => [table, Object.fromEntries(COLUMNS[table].map((column) => [column, null]))]),
);

export function completed<T extends TableName>(table: T, row: NewRow<Rows[T]>): Rows[T] {
  // Grown column by column, a row would become a hash table of five times the size.
  const whole: Record<string, unknown> = { ...BLANK.get(table) };
  for (const column of COLUMNS[table]) whole[column] = (row as Partial<Rows[T]>)[column] ?? null;
  return whole as unknown as Rows[T];
}

export const cell = (row: object | null, column: string) => (row as Record<string, unknown> | null)?.[column] ?? null;

export const ownerIdOf = (row: Rows[TableName]) => ("ownerId" in row ? row.ownerId : row.id);

/** The number that a value such as "4,5 kW" starts with. */
export function leadingNumber(value: string): number | null {
  const number = readNumber(/^[-+]?\d{1,15}(?:\s\d{3}(?!\d)){0,4}(?:[.,]\d{1,15})?/.exec(value)?.[0] ?? "");
  return typeof number === "string" ? null : number.toNumber();
}

const keyOf = (text: string | null) => (text === null ? null : fold(text));

export const DERIVE: { [T in TableName]: (row: Rows[T]) => Derived[T] & object } = {
  entities: ({ name, reference }) => ({ nameKey: fold(name), referenceKey: keyOf(reference) }),
  lines: () => ({}),
  supplies: ({ reference }) => ({ referenceKey: keyOf(reference) }),
  fieldValues: ({ name, value }) => ({ nameKey: fold(name), valueKey: fold(value), number: leadingNumber(value) }),
  comments: () => ({}),
  documents: () => ({}),
  stock: ({ quantity, minimum }) => ({ belowMinimum: minimum !== null && new Big(quantity).lt(minimum) ? 1 : 0 }),
};
