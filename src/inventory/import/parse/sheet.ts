import type { Reading, SheetField } from "../../sheets/fields.js";
import { cropped, type Grid, isFilled, type Sheet, textOf } from "../../sheets/grid.js";
import { MOST_COLUMNS, MOST_ROWS, tooManyRows } from "../../sheets/limits.js";
import type { Outline } from "../../sheets/outline.js";
import { BadFile, badFileAsValue, type Problem, problemAt } from "../../sheets/problems.js";
import type { SheetRow } from "../../sheets/rows.js";
import { areaOf, likelyAreaOf } from "./area.js";
import { type Column, columnsOf, columnView, labelOf, sampleOf, type Table } from "./columns.js";
import { noteLeftOutCells, warnOfLeftOutColumns } from "./left-out.js";
import { mapColumns } from "./mapping.js";
import { repeatMergedCells } from "./merged-cells.js";
import { filledRowsOf, isPlainRow, sortRows } from "./non-data-rows.js";
import { readRows } from "./rows.js";
import { bannersOf, repeatDittos, spreadGroups } from "./said-once.js";
import { hasContent, type Source, sheetOf } from "./sources.js";
import { placeRows } from "./trees.js";
import { withdrawnRows, withoutWithdrawn } from "./withdrawn-rows.js";

export type { Source };

// This runs in a process of its own, and the message of whatever it throws is for the user.

export interface ParsedSheet {
  rows: SheetRow[];
  columns: ReturnType<typeof columnView>[];
  /** The column of each field, for messages. */
  labels: Partial<Record<SheetField, string>>;
  warnings: string[];
  errors: Problem[];
  /** How many filled rows under the header are not in `rows`: totals, headings, notes, hidden and struck rows. */
  skipped: number;
}

function labelsOf(columns: Column[]): ParsedSheet["labels"] {
  const labels: ParsedSheet["labels"] = {};
  // Reversed, so that the first column of a field names it.
  for (const column of columns.toReversed()) for (const field of column.fields) labels[field] = labelOf(column);
  return labels;
}

/** A separator inside a value, such as a decimal comma, moves every later cell one column on. */
export function overflows(grid: Grid, top: number, indexes: number[]): Problem[] {
  const width = grid[top]?.length ?? Infinity;
  const isPadded = indexes.filter((row) => (grid[row]?.length ?? 0) > width).length * 2 > indexes.length;
  return indexes.flatMap((row) => {
    const extra = grid[row]?.slice(width) ?? [];
    if (extra.length === 0 || (isPadded && !extra.some(isFilled))) return [];
    const message = "has more cells than the header. Put quotation marks round a value that holds the separator";
    return problemAt({ row: row + 1, column: null, value: textOf(extra.find(isFilled)) || null }, "BAD_ROW", message);
  });
}

export function gridInRange({ grid: whole }: Sheet, { range }: Reading): Grid {
  const grid = range ? cropped(whole, range) : whole;
  if (!hasContent(grid))
    throw range
      ? new BadFile("WHICH_TABLE", "that `range` is empty")
      : new BadFile("UNREADABLE_FILE", "the file is empty");
  if (grid.some((cells) => cells.findLastIndex(isFilled) >= MOST_COLUMNS))
    throw new BadFile("TOO_LARGE", `the table has over ${MOST_COLUMNS} columns. Choose some with \`range\``);
  return grid;
}

/** What is refused here for its header still has columns to map. */
function locateTable(grid: Grid, { layout }: Sheet, reading: Reading, warnings: string[], outline: Outline) {
  try {
    return areaOf(grid, layout, reading, warnings);
  } catch (error) {
    if (error instanceof BadFile && error.code !== "WHICH_TABLE") {
      const area = likelyAreaOf(grid, reading);
      outline.columns = columnsOf(grid, area, filledRowsOf(grid, area)).map(columnView);
    }
    throw error;
  }
}

/** Reads the table of one sheet, whose grid it may change. `earlier` has the warnings so far. */
export function parseSheet(sheet: Sheet, reading: Reading, earlier: string[] = [], outline: Outline = {}): ParsedSheet {
  const { layout } = sheet;
  const grid = gridInRange(sheet, reading);
  const { isExport, ...area } = locateTable(grid, sheet, reading, earlier, outline);
  const filled = filledRowsOf(grid, area);
  const plain = isExport ? filled : filled.filter(isPlainRow(grid, area));
  if (plain.length > MOST_ROWS) throw tooManyRows();

  const warnings = new Set([...earlier, ...(isExport ? [] : repeatDittos(grid, area, filled, reading))]);
  const columns = columnsOf(grid, area, plain);
  const warn = (text: string) => void warnings.add(text);
  const table: Table = { grid, layout, columns, sampleRows: sampleOf(plain), reading, isExport, warn };
  try {
    mapColumns(table);
  } finally {
    // As far as they were mapped.
    outline.columns = columns.map(columnView);
  }
  warnOfLeftOutColumns(table);

  const withdrawn = withdrawnRows(table, filled);
  const banners = bannersOf(table, area, filled);
  const { kept, looksLike } = sortRows(table, area, filled, withdrawn, banners);
  repeatMergedCells(
    table,
    area.top,
    kept.filter((row) => !looksLike.has(row)),
  );
  const read = readRows(table, kept, looksLike, withdrawn);
  const misplaced = placeRows(table, read.rows, filled);
  spreadGroups(table, read.rows, filled, banners);
  const { rows, dropped } = withoutWithdrawn(table, read.rows, withdrawn);
  noteLeftOutCells(table, rows);
  const errors = [
    ...overflows(
      grid,
      area.top,
      kept.filter((row) => !looksLike.has(row)),
    ),
    ...read.errors,
    ...misplaced,
  ];
  return {
    rows,
    columns: columns.map(columnView),
    labels: labelsOf(columns),
    warnings: [...warnings],
    errors: errors.filter(({ row }) => !dropped.has(row)),
    skipped: filled.length - kept.length + dropped.size,
  };
}

export async function readTable(
  { source, reading }: { source: Source; reading: Reading },
  outline: Outline = {},
): Promise<ParsedSheet> {
  const warnings: string[] = [];
  return parseSheet(await sheetOf(source, reading, warnings, outline), reading, warnings, outline);
}

export default async function readOrRefuse(input: Parameters<typeof readTable>[0]) {
  const outline: Outline = {};
  return { table: await readTable(input, outline).catch(badFileAsValue), outline };
}
