import { clip, quote, visibleText } from "../../../core/text.js";
import type { Reading, SheetField } from "../../sheets/fields.js";
import { type Area, type Cell, type Grid, isFilled, type Layout, letterOf, textOf } from "../../sheets/grid.js";
import { MOST_COLUMNS } from "../../sheets/limits.js";

const LONGEST_HEADER = 600;
const SAMPLE_SIZE = 200;

export interface Column {
  index: number;
  /** "" where it has none. */
  header: string;
  /** Its filled cells, and the rows that they are on. */
  values: Cell[];
  rows: number[];
  fields: SheetField[];
  /** Which of a row's constructeurs it is about. */
  pair: string;
  /** `map` names it, if only to leave it out. */
  isAsked?: boolean;
  /** A sentence for its warning, should it be left out. */
  whyLeftOut?: string;
}

/** What the steps of parsing share, once the table is found. Rows count from zero. */
export interface Table {
  grid: Grid;
  layout: Layout;
  columns: Column[];
  /** A few rows from all over the table, to judge columns by. */
  sampleRows: number[];
  reading: Reading;
  /** Millwright wrote it, so nothing in it needs guessing. */
  isExport: boolean;
  warn(text: string): void;
}

export const labelOf = ({ header, index }: Pick<Column, "header" | "index">) => header || letterOf(index);

export const shown = (column: Column) => (column.header ? quote(column.header) : letterOf(column.index));

export const columnsFor = ({ columns }: Table, ...wanted: SheetField[]) =>
  columns.filter(({ fields }) => fields.some((field) => wanted.includes(field)));

export const isFree = ({ isAsked, fields }: Column) => !isAsked && fields.length === 0;

export function sampleOf<T>(values: T[]): T[] {
  if (values.length <= SAMPLE_SIZE) return values;
  const step = values.length / SAMPLE_SIZE;
  const starts = Array.from({ length: SAMPLE_SIZE }, (_, index) => Math.floor(index * step));
  return starts.flatMap((start) => values.slice(start, start + 1));
}

export function isMostly(values: Cell[], test: (value: Cell) => unknown): boolean {
  const sample = sampleOf(values);
  return sample.filter(test).length * 2 >= sample.length;
}

export const headerOf = (cell: Cell | undefined) =>
  visibleText(textOf(cell)).replace(/\s+/g, " ").slice(0, LONGEST_HEADER).trim();

export function columnsOf(grid: Grid, { top, left, right }: Area, rows: number[]): Column[] {
  const columns: Column[] = [];
  // Empty cells can pad a row far past the last column that a table may have.
  for (let index = left; index <= Math.min(right, MOST_COLUMNS - 1); index++) {
    const header = headerOf(grid[top]?.[index]);
    const column: Column = { index, header, rows: [], values: [], fields: [], pair: "" };
    for (const row of rows) {
      const cell = grid[row]?.[index];
      if (!isFilled(cell)) continue;
      column.rows.push(row);
      column.values.push(cell);
    }
    if (header || column.rows.length > 0) columns.push(column);
  }
  return columns;
}

export const columnView = (column: Column) => ({
  letter: letterOf(column.index),
  header: column.header,
  field: column.fields[0] ?? null,
  sample: clip(textOf(column.values[0])),
});
