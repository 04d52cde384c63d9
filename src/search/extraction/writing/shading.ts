// A schedule often says that a task is due by colouring an empty cell.
import { distinct } from "../../../core/lists.js";
import type { Asides } from "./asides.js";
import { paragraphsOf } from "./blocks.js";
import type { Grid, GridCell } from "./tables.js";

type Line = Grid[number];

const hasText = (cell: GridCell | undefined) => cell !== undefined && cell.blocks.length > 0;
const fillsOf = (line: Line) => distinct(line.map((cell) => cell?.fill));
const isAllShaded = (line: Line) => line.every((cell) => !cell || cell.fill !== undefined);

/** The colours that are only the ground of a row: those of a stripe or a header, which its text stands on too. */
const groundsOfRow = (row: Line) => (isAllShaded(row.slice(1)) ? fillsOf(row.filter(hasText)) : []);

function columnOf(rows: Grid, at: number, headerRows: number) {
  const cells = rows.map((row) => row[at]);
  const body = cells.slice(headerRows);
  return {
    grounds: isAllShaded(body) ? fillsOf(body.filter(hasText)) : [],
    // With several colours and no text, it is a legend.
    isSpacer: !cells.some(hasText) && fillsOf(cells).length < 2,
    isOneColour: body.length > 1 && isAllShaded(body) && fillsOf(body).length === 1 && cells.some(hasText),
  };
}

function tellingCells(grid: Grid, declaredHeaderRows: number): GridCell[] {
  const rows = grid.filter((row) => row.some(hasText) && distinct(row).length > 1);
  // A sheet has empty cells all around its tables.
  const isUsed = (at: number) => rows.some((row) => hasText(row[at]));
  const headerRows = declaredHeaderRows < rows.length ? Math.max(1, declaredHeaderRows) : 1;
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  const columns = Array.from({ length: width }, (_, at) => columnOf(rows, at, headerRows));
  const used = [...columns.keys()].filter(isUsed);
  const candidates = rows.flatMap((row) => {
    const grounds = groundsOfRow(used.map((at) => row[at]));
    return columns.flatMap((column, at) => {
      const cell = row[at];
      if (!cell?.fill || hasText(cell) || column.isSpacer) return [];
      return grounds.includes(cell.fill) || column.grounds.includes(cell.fill) ? [] : [{ cell, column }];
    });
  });
  // A whole column may be coloured to be filled in, or because every task is due. The other columns tell which.
  const telling = fillsOf(candidates.filter(({ column }) => !column.isOneColour).map(({ cell }) => cell));
  return candidates.map(({ cell }) => cell).filter(({ fill = "" }) => telling.includes(fill));
}

/** Writes `[shaded]` in the empty cells whose colour sets them apart from their row and their column. */
export function withShadingWritten(grid: Grid, declaredHeaderRows: number, asides: Asides): Grid {
  if (!grid.some((row) => row.some((cell) => cell?.fill && !hasText(cell)))) return grid;
  const cells = tellingCells(grid, declaredHeaderRows);
  const { shades } = asides;
  for (const fill of fillsOf(cells)) if (!shades.has(fill)) shades.set(fill, shades.size + 1);
  const markOf = ({ fill = "" }: GridCell) => (shades.size > 1 ? `[shaded ${shades.get(fill)}]` : "[shaded]");
  const marked = new Map(cells.map((cell) => [cell, { blocks: paragraphsOf(markOf(cell)) }]));
  return grid.map((row) => row.map((cell) => (cell && marked.get(cell)) ?? cell));
}
