import type { Kind } from "../../store/inventory-tables.js";

export const SUBJECTS = ["sites", "constructeurs", "machines", "composants", "pieces", "products", "bom"] as const;
export type Subject = (typeof SUBJECTS)[number];

/** A history of interventions is imported too, and is no list of records. */
export const IMPORTED = [...SUBJECTS, "interventions"] as const;

export const LOG_FIELDS = [
  "reference",
  "machine",
  "site",
  "at",
  "atDayFirst",
  "atMonthFirst",
  "time",
  "text",
  "kind",
  "by",
  "item",
  "downtimeMinutes",
  "downtimeHours",
  "labourMinutes",
  "labourHours",
  "partsCost",
  "otherCost",
  "totalCost",
  "meter",
  "routine",
  "status",
] as const;
export type LogField = (typeof LOG_FIELDS)[number];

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

/** The fields of one of a row's constructeurs, each with its name in an entry. A row may have several sets of them. */
export const SUPPLY_FIELDS = {
  constructeur: "constructeur",
  supplierReference: "reference",
  supplierRole: "role",
  supplierPrix: "prix",
  packSize: "packSize",
  leadTimeDays: "leadTimeDays",
} as const;
export type PairedField = keyof typeof SUPPLY_FIELDS;

const ITEM = ["id", "type", "name", "reference", "description", "constructeur", "supplierReference", "site"] as const;
const PART = [...ITEM, "modelType", "prix", "unit", "stock", "bin", "minimum"] as const;
const TERMS = ["supplierRole", "supplierPrix", "packSize", "leadTimeDays"] as const;
/** `substitutes` has one reference, name or id on each of its lines. */
const STORE = ["maximum", "onOrder", "status", "replacedBy", "substitutes", ...TERMS] as const;
/** Where `overrides` lists a field, its cell is the link's own, and the catalogue's is in the column named after it. */
const LINK = ["position", "serialNumber", "overrides", "catalogueName", "catalogueReference", "cataloguePrix"] as const;
/** `otherFields` holds, as JSON by header, the custom fields for which an export has no room. */
const ANY_ITEM = ["place", "otherFields", "exportedAt"] as const;

export const CATALOGUE_FIELDS = {
  name: "catalogueName",
  reference: "catalogueReference",
  prix: "cataloguePrix",
} as const;

export const FIELDS = {
  sites: ["id", "type", "name", "address", "city", "contact", "description", "parent", "exportedAt"],
  constructeurs: ["id", "type", "name", "email", "phone", "website", "exportedAt"],
  machines: [...ITEM, "status", ...TERMS, ...ANY_ITEM],
  composants: [...PART, ...STORE, ...ANY_ITEM],
  pieces: [...PART, ...STORE, ...ANY_ITEM],
  products: [...PART, ...STORE, ...ANY_ITEM],
  bom: [...PART, "machine", "level", "quantity", "parent", ...STORE, ...LINK, ...ANY_ITEM],
} as const;

export type PlainField = (typeof FIELDS)[Subject][number];
export type SheetField = PlainField | `field:${string}` | `nameplate:${string}`;

export const PRICE_FIELDS: readonly SheetField[] = ["prix", "supplierPrix", "cataloguePrix"];
const NUMBER_FIELDS: readonly SheetField[] = [
  ...PRICE_FIELDS,
  "quantity",
  "stock",
  "minimum",
  "maximum",
  "onOrder",
  "packSize",
  "leadTimeDays",
];

/** For a field's name as the user typed it, which may be none of ours. */
export const isNumberField = (name: string) => NUMBER_FIELDS.some((field) => field === name);

export const isPaired = (field: SheetField): field is PairedField => Object.hasOwn(SUPPLY_FIELDS, field);

export const isNameplate = (field: SheetField): field is `nameplate:${string}` => field.startsWith("nameplate:");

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
  /** The folded names of the model types that exist, or "any" when missing ones are to be made. */
  modelTypes: string[] | "any";
}
