import { groupBy, listed } from "../../../core/lists.js";
import { clip, fold, quote } from "../../../core/text.js";
import { BadCell, saysNothing } from "../../sheets/cells.js";
import { isPaired, type SheetField } from "../../sheets/fields.js";
import { type Cell, isFilled, isNumeric, textOf } from "../../sheets/grid.js";
import { type Problem, problemAt } from "../../sheets/problems.js";
import type { SheetRow } from "../../sheets/rows.js";
import { type CellReader, cellReader, isMultiline, saysAsRequired } from "./cell-readers.js";
import { placeOf } from "./column-numbers.js";
import { type Column, columnsFor, labelOf, type Table } from "./columns.js";
import { ACCESSORY_FIELDS } from "./guessing.js";
import { fieldSpelledBy } from "./headers.js";
import { type Draft, type Keeper, keeperOf } from "./keepers.js";
import { suppliesMaker } from "./supplies.js";
import { unitNamed } from "./units.js";

/** A column, as one of the fields that it is mapped to. */
interface Source {
  column: Column;
  field: SheetField;
  isFreeText: boolean;
  read: CellReader;
  keep: Keeper;
}

/** Of the sources in one list, the first that says something on a row is read. */
function sourcesOf(table: Table): Source[][] {
  const sources = table.columns.flatMap((column) =>
    column.fields.map(
      (field): Source => ({
        column,
        field,
        isFreeText: field === "name" || field === "catalogueName" || isMultiline(field),
        read: cellReader(column, field, table),
        keep: keeperOf(column, field, table),
      }),
    ),
  );
  // Amounts are checked against the row's unit, which is the stock's or the quantity's where it has no column.
  const turnOf = ({ field }: Source) => (field === "unit" ? 0 : field === "stock" || field === "quantity" ? 1 : 2);
  const keyOf = ({ field, column }: Source) => {
    if (field === "place" || field === "otherFields") return field + column.index;
    return isPaired(field) ? field + column.pair : field;
  };
  return [
    ...groupBy(
      sources.toSorted((a, b) => turnOf(a) - turnOf(b)),
      keyOf,
    ).values(),
  ];
}

/** Rows are often numbered or filled with dashes ahead, down to the end of the page. */
function saysSomething(cells: Cell[], columns: Column[]): boolean {
  return columns.some(({ fields, header, index }) => {
    const cell = cells[index];
    if (!isFilled(cell) || saysNothing(cell, true)) return false;
    if (fields.length === 0) return header !== "" && !isNumeric(cell);
    return !((fields[0] === "id" || fields[0] === "position") && isNumeric(cell));
  });
}

function readCell(draft: Draft, source: Source, cell: Cell, { isExport }: Table): Problem | undefined {
  const { column, field } = source;
  try {
    const isUncounted = field === "quantity" && saysAsRequired(cell);
    if (isUncounted) draft.remark('"As required" is read as no quantity');
    const value = isUncounted ? "" : source.read(cell, draft.row);
    if (value !== "") source.keep(draft, value, cell);
    return undefined;
  } catch (error) {
    if (!(error instanceof BadCell)) throw error;
    const isGuessed = !column.isAsked && !isExport && (field === "status" || !fieldSpelledBy(column.header));
    const canDoWithout =
      isGuessed && ACCESSORY_FIELDS.includes(field) && ["BAD_CELL", "NOT_A_NUMBER"].includes(error.code);
    if (!canDoWithout)
      return problemAt(
        { row: draft.row.row, column: labelOf(column), value: clip(textOf(cell)) },
        error.code,
        error.message,
      );
    const what = field === "status" ? `${quote(textOf(cell))} is left out, since it` : "a cell is left out, since it";
    draft.remark(`${placeOf(column)}: ${what} ${error.message}`);
    return undefined;
  }
}

/** Where units come from the amounts, 10 cm and 2 m of one part would be added up as they stand. */
function mixedUnits(table: Table, rows: SheetRow[]): Problem[] {
  const [counts] = columnsFor(table, "quantity", "stock");
  const measured = rows.filter(({ unit }) => unit);
  if (!counts || measured.length === 0 || columnsFor(table, "unit").length > 0) return [];
  const keyOf = ({ reference, name }: SheetRow) => fold(reference ?? name ?? "");
  const firsts = new Map(measured.toReversed().map((row) => [keyOf(row), row]));
  return rows.flatMap((row) => {
    const first = firsts.get(keyOf(row));
    if (!first?.unit || !(row.quantity ?? row.stock) || unitNamed(first.unit) === unitNamed(row.unit ?? "")) return [];
    const value = clip(textOf(table.grid[row.row - 1]?.[counts.index]));
    const message = `is not in ${quote(first.unit)}, as the same part is on row ${first.row}. Write both in one unit`;
    return problemAt({ row: row.row, column: labelOf(counts), value }, "AMBIGUOUS_NUMBER", message);
  });
}

/** Reads the cells of the rows of data. A row with a problem is still given, for the sake of those that it holds. */
export function readRows(
  table: Table,
  indexes: number[],
  looksLike: Map<number, string>,
  withdrawn: Map<number, string>,
) {
  const sourcesByField = sourcesOf(table);
  const suppliesFrom = suppliesMaker(table);
  const rows: SheetRow[] = [];
  const errors: Problem[] = [];
  const remarks: { text: string; row: number }[] = [];

  for (const index of indexes) {
    const cells = table.grid[index] ?? [];
    if (!saysSomething(cells, table.columns)) continue;
    const row: SheetRow = { row: index + 1 };
    const isData = !looksLike.has(index) && !withdrawn.has(index);
    const draft: Draft = { row, supplies: new Map(), remark: (text) => isData && remarks.push({ text, row: row.row }) };
    for (const choices of sourcesByField) {
      for (const source of choices) {
        const cell = cells[source.column.index];
        if (!isFilled(cell) || saysNothing(cell, source.isFreeText)) continue;
        const problem = readCell(draft, source, cell, table);
        if (problem && isData) errors.push(problem);
        break;
      }
    }
    if (draft.supplies.size > 0) row.supplies = suppliesFrom(draft.supplies);
    if (looksLike.has(index)) row.looksLike = looksLike.get(index);
    rows.push(row);
  }
  for (const [text, some] of groupBy(remarks, (remark) => remark.text))
    table.warn(`${text}: row ${listed(some.map(({ row }) => String(row)))}.`);
  return {
    rows,
    errors: [
      ...errors,
      ...mixedUnits(
        table,
        rows.filter((row) => !row.looksLike),
      ),
    ],
  };
}
