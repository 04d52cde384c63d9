import { clip, fold, quote } from "../../../core/text.js";
import type { Kind } from "../../../store/inventory-tables.js";
import { BadCell, kindNamed, readText } from "../../sheets/cells.js";
import { isNameplate, isNumberField, kindOf, type Reading, type SheetField } from "../../sheets/fields.js";
import { type Cell, textOf, Unreadable } from "../../sheets/grid.js";
import type { SheetRow } from "../../sheets/rows.js";
import { amountReader } from "./amounts.js";
import type { Column, Table } from "./columns.js";
import { statusNamed } from "./statuses.js";
import { roleNamed } from "./supplies.js";

const LONGEST: Partial<Record<SheetField, number>> = {
  description: 20_000,
  address: 20_000,
  unit: 50,
  substitutes: 26_000,
  otherFields: 32_000,
};
/** These may hold a path of places. */
const PATHS: readonly SheetField[] = ["site", "parent"];
const CODES: readonly SheetField[] = [
  "reference",
  "supplierReference",
  "phone",
  "catalogueReference",
  "serialNumber",
  "replacedBy",
];
const AS_REQUIRED =
  /^(a[./]?r\.?|as (required|needed|req'?d\.?)|s[./]?b\.?|(selon|suivant|au) besoins?|a la demande|qsp?)$/;

export const isCustom = (field: SheetField): field is `field:${string}` => field.startsWith("field:");

export const isMultiline = (field: SheetField) =>
  isCustom(field) || isNameplate(field) || ["description", "address", "substitutes", "otherFields"].includes(field);

export const saysAsRequired = (cell: Cell) =>
  typeof cell === "string" && !/^\d/.test(cell) && AS_REQUIRED.test(fold(cell));

function kindsOf({ as }: Reading): Kind[] {
  const parts: Kind[] = ["composant", "piece", "product"];
  if (as === "bom") return [...parts, "machine"];
  return parts.includes(kindOf(as)) ? parts : [kindOf(as)];
}

/** For a field that holds one of a few words. */
function wordReader(field: SheetField, reading: Reading): ((text: string) => string) | undefined {
  const refuse = (message: string): never => {
    throw new BadCell(message);
  };
  if (field === "status") return (text) => statusNamed(text) ?? refuse("must be active, obsolete or retired");
  if (field === "supplierRole") return (text) => roleNamed(text) ?? refuse("must be maker or supplier");
  if (field !== "type") return undefined;
  const kinds = kindsOf(reading);
  return (text) => {
    const named = kindNamed(text);
    return (
      kinds.find((kind) => kind === named) ?? refuse(`must be ${kinds.join(" or ")}, when \`as\` is ${reading.as}`)
    );
  };
}

export type CellReader = (cell: Cell, row: SheetRow) => string;

export function cellReader(column: Column, field: SheetField, table: Table): CellReader {
  if (isNumberField(field)) return amountReader(column, field, table);
  const isLong = isCustom(field) || isNameplate(field) || (table.isExport && PATHS.includes(field));
  const limits = { longest: LONGEST[field] ?? (isLong ? 2000 : 500), isCode: CODES.includes(field) };
  const readWord = wordReader(field, table.reading);
  const keepsLines = isMultiline(field);
  return (cell, { row }) => {
    if ((field === "id" || field === "level") && !(cell instanceof Unreadable)) return clip(textOf(cell));
    const text = readText(cell, limits);
    if (readWord) return readWord(text);
    if (keepsLines) return text;
    if (text.includes("\n") && /[,;\t]/.test(text) && !table.isExport)
      table.warn(`Row ${row}: ${quote(text)} runs over several lines. Check for a stray quotation mark.`);
    return /[^\S ]| {2}/.test(text) ? text.replace(/\s+/g, " ") : text;
  };
}
