import Big from "big.js";
import { BadFile } from "./problems.js";

/** A number that its format shows otherwise: 000420, 12.10, 1250:30. Text is read as shown, and an amount by its value. */
export class Formatted {
  constructor(
    readonly value: number,
    readonly text: string,
    readonly isAmount: boolean,
  ) {}
}

/** A cell with nothing to read, such as a formula with no saved result. `problem` follows its place in a message. */
export class Unreadable {
  constructor(
    readonly text: string,
    readonly problem: string,
  ) {}
}

/** A workbook says which cells are numbers and dates. In CSV, all are text. */
export type Cell = string | number | Date | Formatted | Unreadable;

/** Rows of trimmed cells. An empty cell is "", or is missing at the end of its row. */
export type Grid = Cell[][];

/** What a workbook shows of a sheet, besides its cells. Rows and columns count from zero. */
export interface Layout {
  /** In the grid, only the top left cell of each has the value. */
  merged: Area[];
  /** Hidden by hand or by a filter. Those of a collapsed group are not among them. */
  hiddenRows: Set<number>;
  hiddenColumns: Set<number>;
  /** The columns of each row's filled cells that are struck through. */
  struck: Map<number, Set<number>>;
  /** How many groups each grouped row is in. */
  outlineLevels: Map<number, number>;
  /** The first indented cell of each row that has one. */
  indents: Map<number, { column: number; spaces: number }>;
}

export const plainLayout = (): Layout => ({
  merged: [],
  hiddenRows: new Set(),
  hiddenColumns: new Set(),
  struck: new Map(),
  outlineLevels: new Map(),
  indents: new Map(),
});

export interface Sheet {
  name: string;
  isHidden: boolean;
  grid: Grid;
  layout: Layout;
}

/** From zero, with both ends included. */
export interface Area {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

export const isFilled = (cell: Cell | undefined): cell is Cell => cell !== undefined && cell !== "";

/** One leading space is a slip, and two or more an indent. */
export function indentAmong(values: unknown[]): { column: number; spaces: number } | undefined {
  const column = values.findIndex((value) => typeof value === "string" && /^[ \u00a0]{2,200}\S/.test(value));
  return column < 0 ? undefined : { column, spaces: String(values[column]).search(/\S/) };
}

export const countFilled = (cells: Cell[]) => cells.filter(isFilled).length;

export function textOf(cell: Cell | undefined): string {
  if (cell instanceof Formatted || cell instanceof Unreadable) return cell.text;
  if (cell instanceof Date) return cell.toISOString().replace("T00:00:00.000Z", "");
  // Spreadsheets show fifteen digits. What lies past them is the noise of binary arithmetic.
  return typeof cell === "number" ? new Big(cell.toPrecision(15)).toFixed() : (cell ?? "");
}

export const isNumeric = (cell: Cell | undefined) =>
  typeof cell === "number" ||
  (cell instanceof Formatted && cell.isAmount) ||
  (typeof cell === "string" && /^[-+€$£\s]*\d[\d\s.,']*[€$£%]?$/.test(cell));

export const letterOf = (column: number): string =>
  (column >= 26 ? letterOf(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));

export const columnOf = (letters: string) =>
  [...letters.toUpperCase()].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;

export const rangeOf = ({ top, left, bottom, right }: Area) =>
  `${letterOf(left)}${top + 1}:${letterOf(right)}${bottom + 1}`;

/** Reads A1:C9, or A:C for whole columns. */
function areaOf(range: string): Area {
  const [, first, top, last, bottom] = /^([a-z]{1,3})(\d*):([a-z]{1,3})(\d*)$/i.exec(range.replace(/[$\s]/g, "")) ?? [];
  if (!first || !last || columnOf(first) > columnOf(last) || (bottom && Number(top) > Number(bottom)))
    throw new BadFile("WHICH_TABLE", "`range` must go from the top left cell to the bottom right one, as in A1:C9");
  const lastRow = Number(bottom) || Infinity;
  return { top: Number(top) - 1, left: columnOf(first), bottom: lastRow - 1, right: columnOf(last) };
}

/** Blanks all that lies outside a range, so that rows and columns keep their numbers. */
export function cropped(grid: Grid, range: string): Grid {
  const { top, left, bottom, right } = areaOf(range);
  return grid.slice(0, bottom + 1).map((cells, row) => {
    if (row < top) return [];
    return cells.slice(0, right + 1).map((cell, column) => (column < left ? "" : cell));
  });
}
