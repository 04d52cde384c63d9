import Big from "big.js";
import { PLACES, priceText, readDecimal } from "../../../core/decimal.js";
import { distinct, groupBy } from "../../../core/lists.js";
import { clip, fold, quote } from "../../../core/text.js";
import type { Kind } from "../../../store/inventory-tables.js";
import { BadCell, kindNamed, readText, saysNothing } from "../../sheets/cells.js";
import {
  isNameplate,
  isNumberField,
  isPaired,
  kindOf,
  type Reading,
  type SheetField,
  SUPPLY_FIELDS,
} from "../../sheets/fields.js";
import { type Cell, type Grid, isFilled, isNumeric, textOf } from "../../sheets/grid.js";
import type { Problem } from "../../sheets/problems.js";
import { problemAt } from "../../sheets/problems.js";
import type { CustomCell, RowSupply, SheetRow } from "../../sheets/rows.js";
import { placesOf } from "./levels.js";
import { type Column, labelOf } from "./mapping.js";
import { currencyOf, numberReader } from "./numbers.js";

const LONGEST: Partial<Record<SheetField, number>> = { description: 20_000, address: 20_000, unit: 50 };
const CODES: readonly SheetField[] = ["reference", "supplierReference", "phone"];

const isCustom = (field: SheetField): field is `field:${string}` => field.startsWith("field:");

const isMultiline = (field: SheetField) => isCustom(field) || field === "description" || field === "address";

function kindsOf({ as }: Reading): Kind[] {
  const parts: Kind[] = ["composant", "piece", "product"];
  if (as === "bom") return [...parts, "machine"];
  return parts.includes(kindOf(as)) ? parts : [kindOf(as)];
}

type CellReader = (cell: Cell, row: number) => string;

/** A column, as one of the fields that it is mapped to. */
interface Source {
  column: Column;
  field: SheetField;
  read: CellReader;
  readMeasure?(cell: Cell): CustomCell["asMeasure"];
}

interface Setting {
  reading: Reading;
  /** The cells of each column of numbers. */
  numbers: Cell[][];
  warn(text: string): void;
}

const placeOf = (column: Column) => `Column ${quote(labelOf(column))}`;

function columnNumberReader(column: Column, values: Cell[], { reading, numbers, warn }: Setting) {
  let guessed = false;
  return numberReader(values, numbers, reading.decimal, (text) => {
    if (!guessed) warn(`${placeOf(column)}: ${text} is read with a decimal point. For thousands, use --decimal comma.`);
    guessed = true;
  });
}

/** What comes before the unit in "1.250 kW". */
const leadingDigits = (cell: Cell) => (typeof cell === "string" && /^[-+]?[\d\s.,'’]*\d/.exec(cell.trim())?.[0]) || "";

function measureReader(column: Column, field: SheetField, setting: Setting): Source["readMeasure"] {
  if (!isCustom(field) || !setting.reading.numberFields.includes(fold(field.slice("field:".length)))) return undefined;
  const read = columnNumberReader(column, column.values.map(leadingDigits), setting);
  return (cell) => {
    const digits = leadingDigits(cell);
    try {
      return digits ? { text: read(digits).toFixed() + textOf(cell).trim().slice(digits.length) } : undefined;
    } catch (error) {
      if (error instanceof BadCell) return { problem: error.message };
      throw error;
    }
  };
}

function amountReader(column: Column, field: SheetField, setting: Setting): CellReader {
  const { warn } = setting;
  const place = placeOf(column);
  const read = columnNumberReader(column, column.values, setting);
  const currencies = distinct(column.values.map(currencyOf));
  if (currencies.length > 1) warn(`${place} mixes ${currencies.join(" and ")}, and prices carry no currency.`);

  return (cell) => {
    const exact = read(cell);
    const value = exact.round(PLACES, Big.roundHalfUp);
    if (!value.eq(exact)) warn(`${place}: numbers are rounded to ${PLACES} decimal places.`);
    if (value.lt(0)) throw new BadCell("must not be negative");
    if (field === "quantity" && value.eq(0))
      throw new BadCell("must be over 0. Remove the row if the part is not fitted");
    // Only a number of ten digits or more can be too large, and reading each one again is slow.
    const checked = value.e >= 9 ? readDecimal(value.toFixed()) : value;
    if (typeof checked === "string") throw new BadCell(checked);
    return field === "prix" ? priceText(value) : value.toFixed();
  };
}

function cellReader(column: Column, field: SheetField, setting: Setting): CellReader {
  const { reading, warn } = setting;
  if (isNumberField(field)) return amountReader(column, field, setting);
  const limits = { longest: LONGEST[field] ?? (isCustom(field) ? 2000 : 500), isCode: CODES.includes(field) };
  return (cell, row) => {
    if (field === "id" || field === "level") return clip(textOf(cell));
    const text = readText(cell, limits);
    if (field === "type") {
      const kind = kindNamed(text);
      if (kind && kindsOf(reading).includes(kind)) return kind;
      throw new BadCell(`must be ${kindsOf(reading).join(" or ")}, with --as ${reading.as}`);
    }
    if (isMultiline(field)) return text;
    if (text.includes("\n") && /[,;\t]/.test(text))
      warn(`Row ${row}: ${quote(text)} runs over several lines. Check for a stray quotation mark.`);
    return text.replace(/\s+/g, " ");
  };
}

function placeByLevel(rows: SheetRow[], level: Column, errors: Problem[]): void {
  const places = placesOf(rows.map((row) => row.level ?? ""));
  const hasOneRoot = places.filter(({ isLevelZero }) => isLevelZero).length === 1;
  for (const [index, row] of rows.entries()) {
    const { parent, isLevelZero, problem } = places[index] ?? {};
    if (parent !== undefined) row.parent = rows[parent]?.row;
    if (hasOneRoot && isLevelZero) row.type = "machine";
    if (problem)
      errors.push(problemAt({ row: row.row, column: labelOf(level), value: row.level ?? null }, "BAD_LEVEL", problem));
  }
}

/** Rows are often numbered or filled with dashes ahead, down to the end of the page. */
function saysSomething(cells: Cell[], columns: Column[]): boolean {
  return columns.some(({ fields, header, index }) => {
    const cell = cells[index];
    if (!isFilled(cell) || saysNothing(cell, true)) return false;
    const isNumbering = fields.length === 0 ? !header || isNumeric(cell) : fields[0] === "id" && isNumeric(cell);
    return !isNumbering;
  });
}

/** Of the columns that share a field, the first that says something on this row. */
function firstFilled(cells: Cell[], choices: Source[]): { source: Source; cell: Cell } | undefined {
  for (const source of choices) {
    const cell = cells[source.column.index];
    const isFreeText = source.field === "name" || isMultiline(source.field);
    if (isFilled(cell) && !saysNothing(cell, isFreeText)) return { source, cell };
  }
  return undefined;
}

function readRow(number: number, cells: Cell[], sourcesByField: Source[][], errors: Problem[]): SheetRow {
  const row: SheetRow = { row: number };
  const supplies = new Map<string, RowSupply>();

  function keep({ field, column: { pair }, readMeasure }: Source, value: string, cell: Cell): void {
    if (isCustom(field)) {
      row.custom ??= [];
      row.custom.push({ name: field.slice("field:".length), value, asMeasure: readMeasure?.(cell) });
    } else if (isPaired(field)) supplies.set(pair, { ...supplies.get(pair), [SUPPLY_FIELDS[field]]: value });
    else if (field === "place") row.places = [...(row.places ?? []), value];
    else if (field === "type") row.type = kindNamed(value);
    else if (isNameplate(field))
      row.nameplate = [...(row.nameplate ?? []), { name: field.slice("nameplate:".length), value }];
    else if (field !== "parent" && field !== "otherFields") row[field] = value;
  }

  for (const choices of sourcesByField) {
    const found = firstFilled(cells, choices);
    if (!found) continue;
    const { source, cell } = found;
    try {
      const value = source.read(cell, number);
      if (value !== "") keep(source, value, cell);
    } catch (error) {
      if (!(error instanceof BadCell)) throw error;
      errors.push(
        problemAt(
          { row: number, column: labelOf(source.column), value: clip(textOf(cell)) },
          error.code,
          error.message,
        ),
      );
    }
  }
  if (supplies.size > 0) row.supplies = [...supplies.values()];
  return row;
}

/** Reads the cells of the rows of data. A row with a problem is still given, for the sake of those that it holds. */
export function readRows(grid: Grid, indexes: number[], columns: Column[], reading: Reading) {
  const warnings = new Set<string>();
  const errors: Problem[] = [];
  const numbers = columns.filter(({ fields }) => fields.some(isNumberField)).map(({ values }) => values);
  const setting: Setting = { reading, numbers, warn: (text) => warnings.add(text) };
  const sources = columns.flatMap((column) =>
    column.fields.map(
      (field): Source => ({
        column,
        field,
        read: cellReader(column, field, setting),
        readMeasure: measureReader(column, field, setting),
      }),
    ),
  );
  const byField = groupBy(sources, ({ field, column }) => (isPaired(field) ? field + column.pair : field));
  const sourcesByField = [...byField.values()];

  const rows: SheetRow[] = [];
  for (const index of indexes) {
    const cells = grid[index] ?? [];
    if (saysSomething(cells, columns)) rows.push(readRow(index + 1, cells, sourcesByField, errors));
  }
  const level = columns.find(({ fields }) => fields.includes("level"));
  if (level) placeByLevel(rows, level, errors);
  return { rows, errors, warnings: [...warnings] };
}
