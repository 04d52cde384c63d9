// What the readers of XLSX, XLS and ODS share, to turn the library's sheets into the importer's.
import type { CellValue, Sheet as LibrarySheet } from "hucre/xlsx";
import { messageOf } from "../../../core/errors.js";
import { clip } from "../../../core/text.js";
import {
  type Area,
  type Cell,
  type Grid,
  indentAmong,
  type Layout,
  type Sheet,
  Unreadable,
} from "../../sheets/grid.js";
import { BadFile } from "../../sheets/problems.js";

export interface WorkbookSheet extends Sheet {
  /** For the user, if this is the sheet that is read. */
  warnings: string[];
}

/** The library's own limit for one sheet. */
const MOST_CELLS = 20_000_000;
const ERROR_VALUE = /^(#(N\/A|REF!|VALUE!|DIV\/0!|NAME\?|NUM!|NULL!|ERR!)|Err:\d{3})$/;

export const lockedWorkbook = () =>
  new BadFile("UNREADABLE_FILE", "the workbook has a password. Save a copy with no password, and import that");

/** The library fills the whole rectangle up to a sheet's last cell, and refuses one that is too large. */
export const spansTooMuch = (error: unknown) =>
  messageOf(error).includes(" spans ") && /over the \d{1,12} limit/.test(messageOf(error));

export const tooManyCells = () =>
  new BadFile(
    "TOO_LARGE",
    "a sheet reaches over too many rows and columns. Delete those past its table, or copy the table to a new workbook",
  );

export const errorCell = (text: string) =>
  new Unreadable(text, "is a spreadsheet's error. Mend the formula, or empty the cell");

/** `formula` is empty where the cell repeats that of another. */
export const unsavedFormula = (formula: string) =>
  new Unreadable(
    `=${formula}`,
    `is a formula${formula && ` (=${clip(formula)})`} with no saved result. Open the file in a spreadsheet program, recalculate it and save it`,
  );

/** For a value that has no format to go by. */
export function plainCell(value: Exclude<CellValue, null>): Cell {
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (typeof value === "string") return ERROR_VALUE.test(value) ? errorCell(value) : value.trim();
  return Number.isFinite(Number(value)) ? value : errorCell("#NUM!");
}

/** To be called before `intoGrid`, which trims the cells. */
export function indentsOf({ rows }: LibrarySheet): Layout["indents"] {
  const indents: Layout["indents"] = new Map();
  for (const [row, values] of rows.entries()) {
    const indent = indentAmong(values ?? []);
    if (indent) indents.set(row, indent);
  }
  return indents;
}

/**
 * Turns the library's rows into a grid where they stand, to hold no second copy of a large sheet. Filled rows all get
 * one length, since a row that is longer than its header is taken for a fault of CSV.
 */
export function intoGrid<Value>(
  rows: Value[][],
  cellAt: (value: Value | null, row: number, column: number) => Cell,
): Grid {
  const grid = rows as Grid;
  const filled: Cell[][] = [];
  let [height, widest] = [0, 0];
  for (let row = 0; row < rows.length; row++) {
    const values = rows[row] ?? [];
    const cells = values as Cell[];
    let width = 0;
    for (let column = 0; column < values.length; column++) {
      cells[column] = cellAt(values[column] ?? null, row, column);
      if (cells[column] !== "") width = column + 1;
    }
    grid[row] = width > 0 ? cells : [];
    if (width === 0) continue;
    filled.push(cells);
    height = row + 1;
    widest = Math.max(widest, width);
  }
  if (filled.length * widest > MOST_CELLS) throw tooManyCells();
  for (const cells of filled) {
    while (cells.length < widest) cells.push("");
    cells.length = widest;
  }
  grid.length = height;
  return grid;
}

/** Cuts merges of whole columns down to the grid, and empties the cells that a merge keeps out of sight. */
export function mergeCells(grid: Grid, { merges = [] }: LibrarySheet): Area[] {
  const areas = merges
    .filter(({ startRow }) => startRow < grid.length)
    .map(({ startRow, startCol, endRow, endCol }) => ({
      top: startRow,
      left: startCol,
      bottom: Math.min(endRow, grid.length - 1),
      right: endCol,
    }));
  for (const { top, left, bottom, right } of areas)
    for (let row = top; row <= bottom; row++) grid[row]?.fill("", row === top ? left + 1 : left, right + 1);
  return areas;
}
