// The columns of the store's exports. People read these files, so they are in the reader's language.
import type { Movement } from "../../store/inventory-tables.js";
import type { CellType, Locale, SpreadsheetColumn } from "./spreadsheet.js";

type Words = Record<Locale, string>;

const column = (type: CellType, width: number) => (en: string, fr: string) => ({ type, width, en, fr });
const [wide, text, number, time] = [column("text", 40), column("text", 18), column("number", 14), column("time", 22)];

const name = wide("Part", "Article");
const reference = text("Reference", "Référence");
const site = wide("Site", "Site");
const supplier = text("Supplier", "Fournisseur");
const quantity = number("Quantity", "Quantité");
const unit = text("Unit", "Unité");
const unitPrice = number("Unit price", "Prix unitaire");
const value = number("Value", "Valeur");

export const STOCK_COLUMNS = {
  name,
  reference,
  site,
  bin: text("Bin", "Emplacement"),
  quantity,
  unit,
  minimum: number("Minimum", "Minimum"),
  maximum: number("Maximum", "Maximum"),
  onOrder: number("On order", "En commande"),
  prix: number("Price", "Prix"),
  value,
  lastCountedAt: time("Last counted (UTC)", "Dernier comptage (UTC)"),
};

export const ORDER_COLUMNS = {
  supplier,
  supplierReference: text("Supplier's reference", "Référence fournisseur"),
  reference: text("Our reference", "Notre référence"),
  name,
  quantity: number("Quantity to order", "Quantité à commander"),
  unit,
  packSize: number("Pack size", "Conditionnement"),
  unitPrice,
  total: number("Line total", "Total de la ligne"),
  site,
};

export const MOVEMENT_COLUMNS = {
  at: time("Date (UTC)", "Date (UTC)"),
  kind: text("Kind", "Type"),
  name,
  reference,
  site,
  quantity,
  unit,
  unitPrice,
  value,
  machine: text("Machine", "Machine"),
  machineReference: text("Machine's reference", "Référence machine"),
  supplier,
  note: wide("Note", "Note"),
  actor: text("By", "Par"),
};

export const MOVEMENT_KINDS: Record<Movement["kind"], Words> = {
  withdrawal: { en: "Withdrawal", fr: "Sortie" },
  receipt: { en: "Receipt", fr: "Réception" },
  return: { en: "Return", fr: "Retour" },
  transfer: { en: "Transfer", fr: "Transfert" },
  count: { en: "Count", fr: "Comptage" },
  opening: { en: "Opening level", fr: "Stock initial" },
  reversal: { en: "Reversal", fr: "Annulation" },
  merge: { en: "Merge", fr: "Fusion" },
  order: { en: "Order", fr: "Commande" },
};

/** A row that has a cell for each of these columns. */
export type RowOf<Columns> = Record<keyof Columns, string | null | undefined>;

export const columnsIn = (locale: Locale, columns: Record<string, ReturnType<typeof text>>): SpreadsheetColumn[] =>
  Object.entries(columns).map(([key, { type, width, [locale]: header }]) => ({ key, header, type, width }));
