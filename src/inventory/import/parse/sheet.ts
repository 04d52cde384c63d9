import { readFile, stat } from "node:fs/promises";
import { extname } from "node:path";
import type { LocalFile } from "../../../core/files.js";
import { listed } from "../../../core/lists.js";
import { fold, quote, visibleText } from "../../../core/text.js";
import { isNumberField, type Reading, type SheetField } from "../../sheets/fields.js";
import type { Sheet } from "../../sheets/grid.js";
import {
  type Area,
  columnOf,
  countFilled,
  cropped,
  type Grid,
  isFilled,
  isNumeric,
  letterOf,
  textOf,
} from "../../sheets/grid.js";
import {
  MOST_BYTES,
  MOST_COLUMNS,
  MOST_ROWS,
  tooManyBytes,
  tooManyRows,
  WORKBOOK_ENDINGS,
} from "../../sheets/limits.js";
import type { Problem } from "../../sheets/problems.js";
import { BadFile, problemAt } from "../../sheets/problems.js";
import type { SheetRow } from "../../sheets/rows.js";
import { decoded, readCsv } from "./csv.js";
import { Locator } from "./locating.js";
import { type Column, columnView, labelOf, mapColumns } from "./mapping.js";
import { dataRowsOf } from "./non-data-rows.js";
import { readRows } from "./rows.js";

// This runs in a process of its own, and the message of whatever it throws is for the user.

const LONGEST_HEADER = 600;

export type Source = { file: LocalFile } | { csv: string };

export interface ParsedSheet {
  rows: SheetRow[];
  columns: ReturnType<typeof columnView>[];
  /** The column of each field, for messages. */
  labels: Partial<Record<SheetField, string>>;
  warnings: string[];
  errors: Problem[];
  /** How many filled rows under the header are left out as totals, headings or notes. */
  skipped: number;
}

const hasContent = (grid: Grid) => grid.some((cells) => cells.some(isFilled));

function chooseSheet(sheets: Sheet[], wanted: string | undefined, locator: Locator, warnings: string[]): Grid {
  const names = (some: Sheet[]) => listed(some.map(({ name }) => quote(name)));
  if (wanted !== undefined) {
    const sheet = sheets.find(({ name }) => fold(name) === fold(wanted)) ?? sheets[Number(wanted) - 1];
    if (!sheet) throw new Error(`there is no sheet ${quote(wanted)}. Give --sheet one of ${names(sheets)}`);
    return sheet.grid;
  }
  const used = sheets.filter(({ grid }) => hasContent(grid));
  if (used.length <= 1) return used[0]?.grid ?? [];
  // A cover page has words, and no table.
  const isTable = ({ grid }: Sheet) =>
    locator.headerRow(grid) !== undefined || grid.filter((cells) => countFilled(cells) > 1).length > 1;
  const [only, other] = used.filter(isTable);
  if (!only || other) throw new Error(`the file has several sheets: ${names(used)}. Choose one with --sheet`);
  warnings.push(`Only the sheet ${quote(only.name)} has a table. --sheet chooses another.`);
  return only.grid;
}

async function gridOf(source: Source, reading: Reading, locator: Locator, warnings: string[]): Promise<Grid> {
  if ("csv" in source) return readCsv(source.csv, locator.score);
  const { name, path } = source.file;
  const ending = extname(name).toLowerCase();
  const isWorkbook = WORKBOOK_ENDINGS.includes(ending);
  if (!isWorkbook && [".xls", ".xlsb", ".ods", ".numbers", ".pdf", ".docx"].includes(ending))
    throw new Error(`${ending} files are not read. Save the table as XLSX or CSV`);
  if ((await stat(path)).size > MOST_BYTES) throw tooManyBytes();
  const bytes = await readFile(path);
  if (!isWorkbook) return readCsv(decoded(bytes, reading.encoding), locator.score);
  const { readWorkbook } = await import("./workbook.js");
  return chooseSheet(await readWorkbook(bytes, ending), reading.sheet, locator, warnings);
}

/** With no usual header, columns can still be mapped by their letters. */
function areaByLetters(grid: Grid, { map }: Reading, warnings: string[]): Area {
  const first = grid.findIndex((cells) => cells.some(isFilled));
  const cells = grid[first] ?? [];
  if (map.length === 0) {
    const shown = cells.flatMap((cell, column) => (isFilled(cell) ? `${letterOf(column)} ${quote(textOf(cell))}` : []));
    throw new Error(
      `no header row was recognised. Row ${first + 1} has ${listed(shown)}. Add a header, or name the columns with --map, as in --map A=name --map B=quantity`,
    );
  }
  // Words above a column of numbers are a header, though not a usual one.
  const hasHeader = map.some(([letter, field]) => {
    const cell = cells[columnOf(letter)];
    return isNumberField(field) && isFilled(cell) && !/\d/.test(textOf(cell));
  });
  if (!hasHeader)
    warnings.push(`No header was recognised, so row ${first + 1} is read as data. --range can leave it out.`);
  const right = grid.reduce((widest, { length }) => Math.max(widest, length), 0) - 1;
  return { top: hasHeader ? first : first - 1, left: 0, bottom: grid.length - 1, right };
}

function areaOf(grid: Grid, reading: Reading, locator: Locator, warnings: string[]): Area {
  const top = locator.headerRow(grid);
  if (top === undefined) return areaByLetters(grid, reading, warnings);
  const { area, others } = locator.locate(grid, top);
  if (others.length > 0) warnings.push(`Other tables are left out: ${listed(others)}. --range imports one.`);
  return area;
}

function hasDataAbove(grid: Grid, { top }: Area): boolean {
  const above = grid.slice(0, Math.max(top, 0));
  return above.some((cells) => cells.some(isNumeric) && countFilled(cells) > 1);
}

function columnsOf(grid: Grid, { top, left, right }: Area, indexes: number[]): Column[] {
  const columns: Column[] = [];
  // Empty cells can pad a row far past the last column that a table may have.
  for (let index = left; index <= Math.min(right, MOST_COLUMNS - 1); index++) {
    const header = visibleText(textOf(grid[top]?.[index])).replace(/\s+/g, " ").slice(0, LONGEST_HEADER).trim();
    const column: Column = { index, header, rows: [], values: [], fields: [], pair: "" };
    for (const row of indexes) {
      const cell = grid[row]?.[index];
      if (!isFilled(cell)) continue;
      column.rows.push(row);
      column.values.push(cell);
    }
    if (header || column.rows.length > 0) columns.push(column);
  }
  return columns;
}

function labelsOf(columns: Column[]): ParsedSheet["labels"] {
  const labels: ParsedSheet["labels"] = {};
  // Reversed, so that the first column of a field names it.
  for (const column of columns.toReversed()) for (const field of column.fields) labels[field] = labelOf(column);
  return labels;
}

/** A separator inside a value, such as a decimal comma, moves every later cell one column on. */
function overflows(grid: Grid, top: number, indexes: number[]): Problem[] {
  const width = grid[top]?.length ?? Infinity;
  const isPadded = indexes.filter((row) => (grid[row]?.length ?? 0) > width).length * 2 > indexes.length;
  return indexes.flatMap((row) => {
    const extra = grid[row]?.slice(width) ?? [];
    if (extra.length === 0 || (isPadded && !extra.some(isFilled))) return [];
    const message = "has more cells than the header. Put quotation marks round a value that holds the separator";
    return problemAt({ row: row + 1, column: null, value: textOf(extra.find(isFilled)) || null }, "BAD_ROW", message);
  });
}

export async function readTable({ source, reading }: { source: Source; reading: Reading }): Promise<ParsedSheet> {
  const warnings: string[] = [];
  const locator = new Locator(reading);
  const whole = await gridOf(source, reading, locator, warnings);
  const grid = reading.range ? cropped(whole, reading.range) : whole;
  if (!hasContent(grid)) throw new Error(reading.range ? "that --range is empty" : "the file is empty");
  if (grid.some((cells) => cells.findLastIndex(isFilled) >= MOST_COLUMNS))
    throw new Error(`the table has over ${MOST_COLUMNS} columns. Choose some with --range`);

  const area = areaOf(grid, reading, locator, warnings);
  if (hasDataAbove(grid, area))
    warnings.push(`The header is on row ${area.top + 1}, and what is above it is left out.`);

  const data = dataRowsOf(grid, area, reading.as);
  if (data.rows.length > MOST_ROWS) throw tooManyRows();
  const columns = columnsOf(grid, area, data.rows);
  const leftOut = mapColumns(columns, reading);
  const read = readRows(grid, data.rows, columns, reading);
  return {
    rows: read.rows,
    columns: columns.map(columnView),
    labels: labelsOf(columns),
    warnings: [...warnings, ...leftOut, ...read.warnings, ...data.warnings],
    errors: [...overflows(grid, area.top, data.rows), ...read.errors],
    skipped: data.warnings.length,
  };
}

/** An error's class does not cross from one process to another. */
export default function readOrRefuse(
  input: Parameters<typeof readTable>[0],
): Promise<ParsedSheet | Pick<BadFile, "code" | "message">> {
  return readTable(input).catch((error) => {
    if (error instanceof BadFile) return { code: error.code, message: error.message };
    throw error;
  });
}
