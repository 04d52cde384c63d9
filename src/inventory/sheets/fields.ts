import type { Kind } from "../../store/inventory-tables.js";

export const SUBJECTS = ["sites", "constructeurs", "machines", "composants", "pieces", "products", "bom"] as const;
export type Subject = (typeof SUBJECTS)[number];

/** The fields that are a record's own columns. */
export const OWN_FIELDS = [
  ...(["name", "reference", "description", "prix", "unit"] as const),
  ...(["address", "city", "contact", "email", "phone", "website"] as const),
];
export type OwnField = (typeof OWN_FIELDS)[number];

const ITEM = ["id", "type", "name", "reference", "description", "constructeur", "supplierReference", "site"] as const;
const PART = [...ITEM, "modelType", "prix", "unit", "stock", "bin", "minimum"] as const;

export const FIELDS = {
  sites: ["id", "type", "name", "address", "city", "contact", "description"],
  constructeurs: ["id", "type", "name", "email", "phone", "website"],
  machines: ITEM,
  composants: PART,
  pieces: PART,
  products: PART,
  bom: [...PART, "machine", "level", "quantity"],
} as const;

export type PlainField = (typeof FIELDS)[Subject][number];
export type SheetField = PlainField | `field:${string}`;

export const NUMBER_FIELDS: readonly SheetField[] = ["prix", "quantity", "stock", "minimum"];

export const isPaired = (field: SheetField) => field === "constructeur" || field === "supplierReference";

export const hasField = (subject: Subject, field: SheetField) =>
  (FIELDS[subject] as readonly SheetField[]).includes(field);

export const listsItems = (subject: Subject) => hasField(subject, "reference");

export const kindOf = (subject: Subject) =>
  (subject === "bom" ? "piece" : subject.slice(0, -1)) as Exclude<Kind, "model_type">;

/** How to read a table, as the user asked. */
export interface Reading {
  as: Subject;
  sheet?: string;
  range?: string;
  /** Pairs of a column, by header or letter, and a field. */
  map: [string, string][];
  encoding?: string;
  decimal?: "point" | "comma";
  /** The custom fields that model types define: a header of that name needs no `field:`. */
  customFields: string[];
}

export interface Problem {
  row: number;
  column: string | null;
  value: string | null;
  message: string;
}
