import { clip, fold } from "../../../core/text.js";
import { saysNothing } from "../../sheets/cells.js";
import { hasField, isNumberField, listsItems } from "../../sheets/fields.js";
import { isFilled, isNumeric, letterOf, textOf } from "../../sheets/grid.js";
import type { SheetRow } from "../../sheets/rows.js";
import { rowsMultiplying } from "./arithmetic.js";
import { type Column, columnsFor, isFree, isMostly, labelOf, sampleOf, shown, type Table } from "./columns.js";
import { keyOf, MAKER, meaningOf } from "./headers.js";
import { currencyOf, looksLikeAmount } from "./numbers.js";
import { isLeadTimeUnit, isPriceBasis } from "./units.js";

const PRICE = /\b(prix|price|cost|cout|tarif|montant|pu|ht|ttc|eur|usd|chf|preis)\b/;
const QUANTITY =
  /\b(qty|qte|quantity|quantite|stock|nombre|nb|count|amount|reste|solde|balance|unit|magasin|besoin|required|menge)\b/;
const PLACE =
  /\b(batiment|bat|building|ligne|line|zone|area|secteur|atelier|workshop|hall|etage|floor|salle|room|local|location|localisation|emplacement|department|magasin)\b/;
const COMPUTED =
  /\b(total|subtotal|extended|ext|montant|valorisation|cumul|sum|somme|(valeur|value) stock|stock value)\b/;
const NUMBERING =
  /^(|n|no|nr|num|numero|number|item|item (no|number)|(n |no |numero )?(line|ligne|row)( no| number)?|index|seq|ordre)$/;
/** These are about a row's use or its author, and differ between rows of one thing. */
const REMARK =
  /\b(comment\w*|note|remarque|remark|observation|link|lien|url|web|image|photo|designator|repere|position|parent|pere|level|niveau|machine|equipement|equipment|asset|used)\b/;

const holdsFigures = ({ values }: Column) => isMostly(values, looksLikeAmount);

function figureIn(column: Column): string | undefined {
  if (!holdsFigures(column)) return undefined;
  const key = keyOf(column.header);
  if (PRICE.test(key) || currencyOf(column.header) || isMostly(column.values, currencyOf)) return "a price";
  return QUANTITY.test(key) ? "a quantity" : undefined;
}

function hintFor(column: Column, table: Table): string | undefined {
  const { as } = table.reading;
  if (isPriceBasis(column)) return "It says for how many units each price is.";
  if (isLeadTimeUnit(column)) return "It says what each lead time is counted in.";
  const figure = listsItems(as) && figureIn(column);
  if (figure) return `It looks like ${figure}.`;
  if (isMostly(column.values, isNumeric)) {
    const isUncounted = hasField(as, "stock") && columnsFor(table, "stock", "quantity").length === 0;
    if (isUncounted && !isNumbering(column)) return "Its figures could be a quantity or a price.";
  } else if (hasField(as, "place") && PLACE.test(keyOf(column.header)))
    return "It looks like a place: columns mapped to place nest from left to right.";
  return undefined;
}

const leftOutColumns = ({ columns }: Table) => columns.filter((column) => isFree(column) && column.values.length > 0);

export function warnOfLeftOutColumns(table: Table): void {
  const keep = listsItems(table.reading.as) ? "a field, or as field:NAME," : "a field";
  for (const column of leftOutColumns(table)) {
    const advice = `Keep it as ${keep} with \`map\`: ${letterOf(column.index)}=…`;
    table.warn(
      [`Column ${shown(column)} is left out.`, column.whyLeftOut, hintFor(column, table), advice]
        .filter(Boolean)
        .join(" "),
    );
  }
}

function isNumbering({ header, values }: Column): boolean {
  const numbers = sampleOf(values).map((cell) => Number(textOf(cell)));
  const rises = numbers.every((number, index) => number > (numbers[index - 1] ?? -1));
  return rises && NUMBERING.test(keyOf(header));
}

function tellsApart(column: Column, table: Table): boolean {
  const key = keyOf(column.header);
  if (REMARK.test(key) || isNumbering(column)) return false;
  if (!holdsFigures(column)) return true;
  if (COMPUTED.test(key) || figureIn(column) || isNumberField(meaningOf(column.header, table.reading.as)?.field ?? ""))
    return false;
  const [count] = columnsFor(table, "quantity", "stock");
  const [price] = columnsFor(table, "prix");
  return !(count && price && rowsMultiplying(table, count, price, column));
}

/** With no reference to say otherwise, two makers' parts of one name are two heaps on the shelf. */
function makersOfStock(table: Table): Column[] {
  if (table.reading.as === "bom" || columnsFor(table, "stock").length === 0) return [];
  const isMaker = ({ header }: Column) => MAKER.test(keyOf(header)) && !/^constructeur/i.test(header);
  return columnsFor(table, "constructeur").filter(isMaker);
}

/** Gives `leftOut` to the rows that share a name or a reference, and so could be taken for one thing. */
export function noteLeftOutCells(table: Table, rows: SheetRow[]): void {
  const makers = makersOfStock(table);
  const telling = [...leftOutColumns(table).filter((column) => tellsApart(column, table)), ...makers];
  if (telling.length === 0 || table.isExport) return;
  const labels = telling.map(labelOf);
  const isRepeated = (label: string) => labels.indexOf(label) !== labels.lastIndexOf(label);
  const labelled = telling.map((column) => ({
    index: column.index,
    isMaker: makers.includes(column),
    label: isRepeated(labelOf(column)) ? letterOf(column.index) : labelOf(column),
  }));

  function note(row: SheetRow): void {
    if (row.leftOut) return;
    for (const { index, label, isMaker } of labelled) {
      if (isMaker && (row.reference || row.id)) continue;
      const cell = table.grid[row.row - 1]?.[index];
      if (!isFilled(cell) || saysNothing(cell, false)) continue;
      row.leftOut ??= {};
      row.leftOut[label] = clip(textOf(cell), 200);
    }
  }

  // Rows with different references are never one thing, and folding every name is slow.
  const shared: ("name" | "reference")[] = rows.every(({ reference }) => reference)
    ? ["reference"]
    : ["name", "reference"];
  for (const field of shared) {
    const firsts = new Map<string, SheetRow>();
    for (const row of rows) {
      const key = fold(row[field] ?? "");
      if (!key) continue;
      const first = firsts.get(key);
      if (first) for (const twin of [first, row]) note(twin);
      else firsts.set(key, row);
    }
  }
}
