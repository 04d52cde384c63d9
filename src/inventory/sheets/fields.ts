import type { Kind } from "../../store/inventory-tables.js";

export const SUBJECTS = ["sites", "constructeurs", "machines", "composants", "pieces", "products", "bom"] as const;
export type Subject = (typeof SUBJECTS)[number];

/** The fields that are a record's own columns. */
export const OWN_FIELDS = [
  "name",
  "reference",
  "description",
  "prix",
  "unit",
  "address",
  "city",
  "contact",
  "email",
  "phone",
  "website",
] as const;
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

/** For a field's name as the user typed it, which may be none of ours. */
export const isNumberField = (name: string) => NUMBER_FIELDS.some((field) => field === name);

export const isPaired = (field: SheetField) => field === "constructeur" || field === "supplierReference";

export function hasField(subject: Subject, field: SheetField): boolean {
  const fields: readonly SheetField[] = FIELDS[subject];
  return fields.includes(field);
}

export const listsItems = (subject: Subject) => hasField(subject, "reference");

const KIND_OF = {
  sites: "site",
  constructeurs: "constructeur",
  machines: "machine",
  composants: "composant",
  pieces: "piece",
  products: "product",
  bom: "piece",
} as const satisfies Record<Subject, Kind>;

/** What a row is, unless it says otherwise. */
export const kindOf = (subject: Subject) => KIND_OF[subject];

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
  /** The folded names of those that some model type defines as a number. */
  numberFields: string[];
}

export interface Problem {
  row: number;
  column: string | null;
  value: string | null;
  message: string;
}
