// What lies between two level rules of a grid may be several rows, or cells that each hold a list.
import type { Box } from "../words.js";
import { BoxIndex } from "./box-index.js";
import { boxAround, heightOf, middleX, middleY } from "./boxes.js";
import { separateItems } from "./cell-items.js";
import type { Area } from "./grids.js";
import { type Item, lineOf, linesOf } from "./lines.js";
import { UNSURE_MERGE } from "./merged-rows.js";
import type { Cell } from "./pipe-table.js";
import { rowsOf, type TableLine } from "./rows.js";
import { isValue, startsInLowerCase } from "./wording.js";

export interface RuledCell extends Area, Cell {
  words: Item[];
}

const linesAcross = (row: RuledCell[], words: Item[]) =>
  linesOf(words).map((line): TableLine => {
    const cells = row.map(({ left, right }) =>
      line.words.filter((word) => middleX(word) >= left && middleX(word) < right),
    );
    return { ...line, cells: cells.map((words) => (words.length > 0 ? lineOf(words) : undefined)) };
  });

/** Some tables rule their columns and their header, but not each row. */
function unruledRows(row: RuledCell[], isWholeBody: boolean, merged: RuledCell[]): Cell[][] | undefined {
  if (row.some((cell) => cell.endRow - cell.row > 1) || new Set(row).size < row.length) return;
  const own = row.filter((cell) => !merged.includes(cell));
  const lines = linesAcross(
    own,
    own.flatMap(({ words }) => words),
  );
  const startsRecord = ({ cells: [label, ...others] }: TableLine) =>
    label && !startsInLowerCase(label.text) && others.some((cell) => cell && (isWholeBody || isValue(cell.text)));
  const records = lines.filter(startsRecord).length;
  const areAllLabels = lines.every(({ cells: [label] }) => label && isValue(label.text));
  if (records < 2 || (records < lines.length && !isWholeBody && !areAllLabels)) return;
  return rowsOf(lines, new BoxIndex([])).map((cells) => row.map((cell) => cells[own.indexOf(cell)] ?? cell));
}

/** One line, halfway down beside several. */
function isLoneInMiddle(cell: RuledCell, row: RuledCell[]): boolean {
  const [line, ...others] = linesOf(cell.words);
  if (!line || others.length > 0) return false;
  const all = boxAround(row.flatMap(({ words }) => words));
  return heightOf(all) > 1.8 * line.size && Math.abs(middleY(line) - middleY(all)) < 0.3 * line.size;
}

export function bodyRows(body: RuledCell[][], grid: Box, doubts: Set<string>): Cell[][] {
  const lone = body.map((row) => row.map((cell) => isLoneInMiddle(cell, row)));
  // Once, it may be the value of the middle row alone. Every time, it is a merged cell.
  const isMergedColumn = (x: number) => body.length > 1 && lone.every((row) => row[x]);
  return body.flatMap((row, y) => {
    const isWholeBody = body.length <= 2 && row.every((cell) => heightOf(cell) > 0.5 * heightOf(grid));
    const merged = row.filter((_, x) => isMergedColumn(x));
    const rows = unruledRows(row, isWholeBody, merged);
    if (!rows) separateItems(row);
    else if (lone[y]?.some((isLone, x) => isLone && !isMergedColumn(x))) doubts.add(UNSURE_MERGE);
    return rows ?? [row];
  });
}
