import { distinct } from "../../../core/lists.js";
import { clip } from "../../../core/text.js";
import { checkTextSize, Refusal } from "../refusal.js";
import { type Asides, withoutMarks } from "./asides.js";
import { type Block, inOneLine, linesOf, paragraphsOf } from "./blocks.js";
import { countHeaderRows } from "./header-rows.js";
import { withShadingWritten } from "./shading.js";

export interface GridCell {
  blocks: Block[];
  /** Its colour, in any spelling, unless that is white. */
  fill?: string;
}

/** A merged cell is the same object at each place that it covers. */
export type Grid = (GridCell | undefined)[][];

export const MOST_COLUMNS = 1000;
const MOST_CELLS = 5_000_000;

export function checkTableSize(rows: number, columns: number): void {
  if (columns > MOST_COLUMNS || rows * columns > MOST_CELLS)
    throw new Refusal("It has a table of over 1,000 columns or 5 million cells.");
}

const isFilled = (cell: GridCell | undefined) => cell !== undefined && cell.blocks.length > 0;

/** Without empty rows, and without the columns that are empty or only repeat their neighbour. */
function compacted(grid: Grid): Grid {
  const width = grid.reduce((widest, row) => Math.max(widest, row.length), 0);
  checkTableSize(grid.length, width);
  const columns = [...Array(width).keys()].filter((at) =>
    grid.some((row) => isFilled(row[at]) && row[at] !== row[at - 1]),
  );
  return grid.filter((row) => row.some(isFilled)).map((row) => columns.map((at) => row[at]));
}

export const blocksInOrder = (grid: Grid): Block[] => distinct(grid.flat()).flatMap(({ blocks }) => blocks);

/** A box around some text, or a strip of them, has no headers to keep values under. */
function isFrame(grid: Grid): boolean {
  const cells = distinct(grid.flat());
  const isStrip = grid.length === 1 || grid[0]?.length === 1;
  const holdsStructure = cells.some(({ blocks }) => blocks.some(({ kind }) => kind !== "paragraph"));
  return cells.length <= 1 || (isStrip && holdsStructure);
}

/** A header that is typed on several lines is one name. */
function headingOf({ blocks }: GridCell, text: string): string {
  const hasFigureBelow = blocks.flatMap(linesOf).some((line, index) => index > 0 && /^[-+]?\d/.test(line));
  return hasFigureBelow || blocks.some(({ kind }) => kind === "table") ? text : blocks.flatMap(linesOf).join(" ");
}

/** A table, with its title before it, and after it the tables that its cells hold. */
export function tableBlocks(whole: Grid, declaredHeaderRows: number, asides: Asides): Block[] {
  const compact = compacted(withShadingWritten(whole, declaredHeaderRows, asides));
  if (isFrame(compact)) return blocksInOrder(compact);
  const titleRows = Math.max(
    0,
    compact.findIndex((row) => row.some((cell) => cell !== row[0])),
  );
  const grid = compact.slice(titleRows);
  const headerRows = countHeaderRows(grid, declaredHeaderRows - titleRows);

  const inner: Block[][] = [];
  const texts = new Map<GridCell, string>();
  function textOf(cell: GridCell | undefined, place: () => string[]): string {
    if (!cell) return "";
    const movedOut = (block: Block): Block[] => {
      if (block.kind !== "table") return [block];
      const name = asides.nextTableName();
      const where = place()
        .filter(Boolean)
        .map((text) => clip(withoutMarks(text)));
      inner.push([...paragraphsOf(`${name} ${where.join(" / ")}`.trim()), block]);
      return paragraphsOf(name);
    };
    const text = texts.get(cell) ?? inOneLine(cell.blocks.flatMap(movedOut));
    texts.set(cell, text);
    return text;
  }

  const header = (grid[0] ?? []).map((_, at) => {
    const cells = distinct(grid.slice(0, headerRows).map((row) => row[at])).filter(isFilled);
    return cells
      .map((cell) =>
        headingOf(
          cell,
          textOf(cell, () => []),
        ),
      )
      .join(" / ");
  });
  const rows = grid.slice(headerRows).map((row) => {
    const key = () => (row[0] && texts.get(row[0])) ?? "";
    return row.map((cell, at) => textOf(cell, () => [key(), header[at] ?? ""]));
  });
  checkTextSize([header, ...rows].flat().reduce((sum, { length }) => sum + length, 0));
  return [...blocksInOrder(compact.slice(0, titleRows)), { kind: "table", header, rows }, ...inner.flat()];
}
