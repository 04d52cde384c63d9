import { listed } from "../../../core/lists.js";
import { isNumberField, type SheetField } from "../../sheets/fields.js";
import {
  type Area,
  type Cell,
  countFilled,
  type Grid,
  isFilled,
  isNumeric,
  type Layout,
  rangeOf,
  textOf,
  Unreadable,
} from "../../sheets/grid.js";
import { type Column, shown, type Table } from "./columns.js";

/** Repeated, these would be counted twice. */
const COUNTS: readonly SheetField[] = ["quantity", "stock", "onOrder"];
/** What spills over these from the left is not their value. */
const IDENTIFYING: readonly SheetField[] = [
  "id",
  "type",
  "level",
  "name",
  "reference",
  "supplierReference",
  "unit",
  "parent",
  "status",
];

/** Makes one header of two rows that merged cells tie, as "Stock" over "Min" and "Max". Returns its row. */
export function joinHeaderRows(grid: Grid, { merged }: Layout, found: number): number {
  const tall = merged.find(
    ({ top, bottom, left }) => bottom === top + 1 && (top === found || bottom === found) && isFilled(grid[top]?.[left]),
  );
  const upper = tall && grid[tall.top];
  const lower = tall && grid[tall.bottom];
  if (!tall || !upper || !lower || countFilled(lower) === 0 || countFilled(upper) < 2 || lower.some(isNumeric))
    return found;
  const spans = merged.filter(({ top }) => top === tall.top);
  grid[tall.bottom] = Array.from({ length: Math.max(upper.length, lower.length) }, (_, column) => {
    const span = isFilled(lower[column]) && spans.find(({ left, right }) => left <= column && column <= right);
    return `${textOf(upper[span ? span.left : column])} ${textOf(lower[column])}`.trim();
  });
  grid[tall.top] = [];
  return tall.bottom;
}

/** What a cell that a merged one covers is read as. */
function coveredCell({ index, fields }: Column, area: Area, value: Cell): Cell | undefined {
  const isOwnColumn = index === area.left;
  if (!isOwnColumn)
    return fields.length > 0 && !fields.some((field) => isNumberField(field) || IDENTIFYING.includes(field))
      ? value
      : undefined;
  if (!fields.some((field) => COUNTS.includes(field))) return value;
  return new Unreadable(
    textOf(value),
    `is merged over ${rangeOf(area)}, so it may be for each row or for all. Give each row its own`,
  );
}

/** Writes each merged cell's value into the cells that it covers, on these rows of data. */
export function repeatMergedCells({ grid, layout, columns, warn }: Table, headerRow: number, rows: number[]): void {
  if (layout.merged.length === 0) return;
  const isData = new Set(rows);
  const repeatedFigures = new Map<Column, Set<string>>();
  for (const area of layout.merged) {
    const value = grid[area.top]?.[area.left];
    if (!isFilled(value) || area.top <= headerRow) continue;
    for (const column of columns.filter(({ index }) => index >= area.left && index <= area.right)) {
      const covered = coveredCell(column, area, value);
      if (covered === undefined) continue;
      for (let row = area.top; row <= Math.min(area.bottom, grid.length - 1); row++) {
        const cells = grid[row];
        if (!cells || !isData.has(row) || isFilled(cells[column.index])) continue;
        cells[column.index] = covered;
        if (covered === value && column.fields.some(isNumberField))
          repeatedFigures.set(column, (repeatedFigures.get(column) ?? new Set<string>()).add(rangeOf(area)));
      }
    }
  }
  for (const [column, ranges] of repeatedFigures)
    warn(`Column ${shown(column)}: a merged figure is read for each of its rows, in ${listed([...ranges])}.`);
}
