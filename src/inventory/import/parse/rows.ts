import Big from "big.js";
import { PLACES, priceText, readDecimal } from "../../../core/decimal.js";
import { distinct, groupBy } from "../../../core/lists.js";
import { clip, quote } from "../../../core/text.js";
import type { Kind } from "../../../store/inventory-tables.js";
import { BadCell, kindNamed, readText, saysNothing } from "../../sheets/cells.js";
import {
  isPaired,
  kindOf,
  NUMBER_FIELDS,
  type PlainField,
  type Problem,
  type Reading,
  type SheetField,
} from "../../sheets/fields.js";
import { type Cell, type Grid, isFilled, isNumeric, textOf } from "../../sheets/grid.js";
import { placesOf } from "./levels.js";
import { type Column, labelOf } from "./mapping.js";
import { currencyOf, numberReader } from "./numbers.js";

/** One row of data, with its text cleaned and its numbers in their stored form. */
export interface SheetRow
  extends Partial<Record<Exclude<PlainField, "type" | "constructeur" | "supplierReference">, string>> {
  /** The number that the user sees. */
  row: number;
  type?: Kind;
  supplies?: { constructeur?: string; reference?: string }[];
  custom?: [name: string, value: string][];
  /** In a parts list, the number of the row that holds this one. */
  parent?: number;
}

const LONGEST: Partial<Record<SheetField, number>> = { description: 20_000, address: 20_000, unit: 50 };
const CODES: readonly SheetField[] = ["reference", "supplierReference", "phone"];

const isCustom = (field: SheetField) => field.startsWith("field:");

const isMultiline = (field: SheetField) => isCustom(field) || field === "description" || field === "address";

function kindsOf({ as }: Reading): Kind[] {
  const kind = kindOf(as);
  if (!["composant", "piece", "product"].includes(kind)) return [kind];
  return ["composant", "piece", "product", ...(as === "bom" ? (["machine"] as const) : [])];
}

interface Setting {
  reading: Reading;
  /** The cells of each column of numbers. */
  numbers: Cell[][];
  warn(text: string): void;
}

function amountReader(column: Column, field: SheetField, { reading, numbers, warn }: Setting) {
  const place = `Column ${quote(labelOf(column))}`;
  let guessed = false;
  const read = numberReader(column.values, numbers, reading.decimal, (text) => {
    if (!guessed) warn(`${place}: ${text} is read with a decimal point. For thousands, use --decimal comma.`);
    guessed = true;
  });
  const currencies = distinct(column.values.map(currencyOf));
  if (currencies.length > 1) warn(`${place} mixes ${currencies.join(" and ")}, and prices carry no currency.`);

  return (cell: Cell) => {
    const exact = read(cell);
    const value = exact.round(PLACES, Big.roundHalfUp);
    if (!value.eq(exact)) warn(`${place}: numbers are rounded to ${PLACES} decimal places.`);
    if (value.lt(0)) throw new BadCell("must not be negative");
    if (field === "quantity" && value.eq(0))
      throw new BadCell("must be over 0. Remove the row if the part is not fitted");
    const problem = value.e >= 9 && readDecimal(value.toFixed());
    if (typeof problem === "string") throw new BadCell(problem);
    return field === "prix" ? priceText(value) : value.toFixed();
  };
}

function cellReader(column: Column, field: SheetField, setting: Setting) {
  const { reading, warn } = setting;
  if (NUMBER_FIELDS.includes(field)) return amountReader(column, field, setting);
  const limits = { longest: LONGEST[field] ?? (isCustom(field) ? 2000 : 500), isCode: CODES.includes(field) };
  return (cell: Cell, row: number) => {
    if (field === "id" || field === "level") return clip(textOf(cell));
    const text = readText(cell, limits);
    if (field === "type") {
      const kind = kindNamed(text);
      if (kind && kindsOf(reading).includes(kind)) return kind;
      throw new BadCell(`must be ${kindsOf(reading).join(" or ")}, with --as ${reading.as}`);
    }
    if (isMultiline(field)) return text;
    if (/\n.*[,;\t]|[,;\t].*\n/s.test(text))
      warn(`Row ${row}: ${quote(text)} runs over several lines. Check for a stray quotation mark.`);
    return text.replace(/\s+/g, " ");
  };
}

function place(rows: SheetRow[], level: Column, errors: Problem[]): void {
  const places = placesOf(rows.map((row) => row.level ?? ""));
  const hasOneRoot = places.filter(({ isLevelZero }) => isLevelZero).length === 1;
  for (const [index, row] of rows.entries()) {
    const { parent, isLevelZero, problem } = places[index] ?? {};
    if (parent !== undefined) row.parent = rows[parent]?.row;
    if (hasOneRoot && isLevelZero) row.type = "machine";
    if (problem) errors.push({ row: row.row, column: labelOf(level), value: row.level ?? null, message: problem });
  }
}

/** Reads the cells of the rows of data. A row with a problem is still given, for the sake of those that it holds. */
export function readRows(grid: Grid, indexes: number[], columns: Column[], reading: Reading) {
  const warnings = new Set<string>();
  const errors: Problem[] = [];
  const numbers = columns.flatMap(({ fields, values }) =>
    fields.some((field) => NUMBER_FIELDS.includes(field)) ? [values] : [],
  );
  const setting: Setting = { reading, numbers, warn: (text) => warnings.add(text) };
  const sources = columns.flatMap((column) =>
    column.fields.map((field) => ({ column, field, read: cellReader(column, field, setting) })),
  );
  const targets = [
    ...groupBy(sources, ({ field, column }) => (isPaired(field) ? field + column.pair : field)).values(),
  ];

  // Rows are often numbered or filled with dashes ahead, down to the end of the page.
  const saysSomething = (index: number) =>
    columns.some(({ fields, header, index: column }) => {
      const cell = grid[index]?.[column];
      const isNumbering = fields.length === 0 ? !header || isNumeric(cell) : fields[0] === "id" && isNumeric(cell);
      return isFilled(cell) && !saysNothing(cell, true) && !isNumbering;
    });

  const rows = indexes.filter(saysSomething).map((index) => {
    const row: SheetRow = { row: index + 1 };
    const supplies = new Map<string, { constructeur?: string; reference?: string }>();
    for (const choices of targets) {
      const source = choices.find(({ column, field }) => {
        const cell = grid[index]?.[column.index];
        return isFilled(cell) && !saysNothing(cell, field === "name" || isMultiline(field));
      });
      if (!source) continue;
      const { column, field, read } = source;
      const cell = grid[index]?.[column.index] as Cell;
      try {
        const value = read(cell, row.row);
        if (value === "") continue;
        if (isCustom(field)) row.custom = [...(row.custom ?? []), [field.slice("field:".length), value]];
        else if (!isPaired(field)) Object.assign(row, { [field]: value });
        else
          supplies.set(column.pair, {
            ...supplies.get(column.pair),
            [field === "constructeur" ? field : "reference"]: value,
          });
      } catch (error) {
        if (!(error instanceof BadCell)) throw error;
        errors.push({ row: row.row, column: labelOf(column), value: clip(textOf(cell)), message: error.message });
      }
    }
    if (supplies.size > 0) row.supplies = [...supplies.values()];
    return row;
  });

  const level = columns.find(({ fields }) => fields.includes("level"));
  if (level) place(rows, level, errors);
  return { rows, errors, warnings: [...warnings] };
}
