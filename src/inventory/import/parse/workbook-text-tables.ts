// A sheet does not say where its tables are. They are told apart by empty rows and columns, and by their headers.
import { distinct } from "../../../core/lists.js";
import type { Asides } from "../../../search/extraction/writing/asides.js";
import { type Block, inOneLine, paragraphsOf } from "../../../search/extraction/writing/blocks.js";
import { type Grid, type GridCell, tableBlocks } from "../../../search/extraction/writing/tables.js";

export interface SheetCell extends GridCell {
  isFigure: boolean;
  isBold: boolean;
}

/** A merged cell is the same object at each place that it covers. All rows are as long. */
export type Row = (SheetCell | undefined)[] & {
  /** The colour at each place. It is kept apart, since an empty cell plays no part in finding the tables. */
  fills?: (string | undefined)[];
};

interface Region {
  /** Titles, and labels with their values, above the table. */
  lines: Row[];
  table: Row[];
}

const MOST_LINES_ABOVE = 20;
const ROWS_TO_COMPARE = 20;

const cellsOf = (row: Row = []) => distinct(row);
const isBoldRow = (row: Row = []) => cellsOf(row).length > 1 && cellsOf(row).every(({ isBold }) => isBold);
const hasFigure = (row: Row = []) => row.some((cell) => cell?.isFigure);
const filledColumns = (rows: Row[]) => (rows[0] ?? []).map((_, at) => rows.some((row) => row[at]));

const partOf = (row: Row, left: number, end?: number): Row =>
  Object.assign(row.slice(left, end), { fills: row.fills?.slice(left, end) });

function hasShadedBlank(row: Row): boolean {
  const ground = row.fills?.[row.findIndex(Boolean)];
  return row.fills?.some((fill, at) => fill && fill !== ground && !row[at]) === true;
}

function withFills(row: Row): Grid[number] {
  const { fills } = row;
  if (!fills) return row;
  return fills.map((fill, at) => {
    const cell = row[at];
    // A merged cell has the colour of its first place.
    if (cell) cell.fill ??= fill;
    return cell ?? { blocks: [], fill };
  });
}

/** Where each run of true values starts and ends. */
function runsIn(flags: boolean[]): [number, number][] {
  const starts = [...flags.keys()].filter((at) => flags[at] && !flags[at - 1]);
  return starts.map((start) => [start, flags.indexOf(false, start) < 0 ? flags.length : flags.indexOf(false, start)]);
}

const bandsOf = (rows: Row[]) => runsIn(rows.map((row) => row.some(Boolean))).map(([top, end]) => rows.slice(top, end));

/** With labels of its own in its first column. Otherwise the empty column before it only spaces out one table. */
function standsAlone(rows: Row[], [left, end]: [number, number]): boolean {
  const body = rows
    .map((row) => row.slice(left, end))
    .filter((row) => cellsOf(row).length > 1)
    .slice(1);
  const labelled = body.filter(([label]) => label && !label.isFigure);
  return labelled.length > body.length / 2 && labelled.some(hasFigure);
}

function sideBySide(band: Row[]): Row[][] {
  const runs = runsIn(filledColumns(band));
  const hasFigures = ([left, end]: [number, number]) => band.some((row) => hasFigure(row.slice(left, end)));
  const cuts = runs
    .filter((run, index) => index > 0 && standsAlone(band, run) && hasFigures(runs[index - 1] ?? run))
    .map(([left]) => left);
  if (cuts.length === 0) return [band];
  return [0, ...cuts].flatMap((left, index) => bandsOf(band.map((row) => partOf(row, left, cuts[index]))));
}

/** A bold row of words under plain figures starts another table, with the title that may stand between them. */
function stacked(rows: Row[]): Row[][] {
  const starts = [...rows.keys()].flatMap((at) => {
    if (!isBoldRow(rows[at]) || hasFigure(rows[at]) || !hasFigure(rows[at + 1])) return [];
    const start = cellsOf(rows[at - 1]).length === 1 ? at - 1 : at;
    return start > 1 && hasFigure(rows[start - 1]) && !isBoldRow(rows[start - 1]) ? [start] : [];
  });
  return [0, ...starts].map((start, index) => rows.slice(start, starts[index]));
}

function regionOf(rows: Row[]): Region {
  const columns = filledColumns(rows);
  const [left, width] = [columns.indexOf(true), columns.filter(Boolean).length];
  function opensTable(row: Row): boolean {
    const cells = cellsOf(row);
    const covered = row.filter(Boolean).length;
    const headsColumns = row.some((cell, at) => at > left && cell && cell !== row[left] && cell === row[at + 1]);
    if (inOneLine(cells[0]?.blocks ?? []).endsWith(":")) return false;
    return headsColumns || (cells.length > 1 && (covered > width / 2 || isBoldRow(row)));
  }
  const first = rows.slice(0, MOST_LINES_ABOVE).findIndex(opensTable);
  const top =
    first >= 0 ? first : rows.length > MOST_LINES_ABOVE ? rows.findIndex((row) => cellsOf(row).length > 1) : -1;
  return top < 0 ? { lines: rows, table: [] } : { lines: rows.slice(0, top), table: rows.slice(top) };
}

/** Whether rows after a gap are more of `table`. In doubt they are not: a lost header is better than a wrong one. */
function goesOn(table: Row[], rows: Row[]): boolean {
  const [header = []] = table;
  const first = rows.find((row) => cellsOf(row).length > 1 || hasShadedBlank(row));
  const recent = table.slice(Math.max(1, table.length - ROWS_TO_COMPARE));
  if (!first || first.length !== header.length || isBoldRow(first)) return false;
  const known = filledColumns([header, ...recent]);
  if (filledColumns(rows).some((isFilled, at) => isFilled && !known[at])) return false;
  if (recent.length === 0) return hasFigure(first) && !hasFigure(header) && isBoldRow(header);
  const isLikeColumn = (cell: SheetCell | undefined, at: number) =>
    !cell || recent.some((row) => row[at]?.isFigure === cell.isFigure) || recent.every((row) => !row[at]);
  return first.every(isLikeColumn) && (hasFigure(first) || hasShadedBlank(first) || isBoldRow(header));
}

function lineOf(row: Row): Block[] {
  const cells = cellsOf(row);
  const blocks = cells.flatMap((cell) => cell.blocks);
  return cells.length === 1 ? blocks : paragraphsOf(inOneLine(blocks));
}

export function sheetBlocks(rows: Row[], asides: Asides): Block[] {
  const regions: Region[] = [];
  for (const band of bandsOf(rows)) {
    const parts = sideBySide(band).flatMap(stacked);
    for (const [index, part] of parts.entries()) {
      const last = regions.at(-1)?.table;
      if (index === 0 && last?.length && goesOn(last, part)) for (const row of part) last.push(row);
      else regions.push(regionOf(part));
    }
  }
  return regions.flatMap(({ lines, table }) => [
    ...lines.flatMap(lineOf),
    ...tableBlocks(table.map(withFills), 0, asides),
  ]);
}
