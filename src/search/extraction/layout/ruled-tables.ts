import { BoxIndex } from "./box-index.js";
import { areaOf, grown, heightOf, holdsMiddle, middleX } from "./boxes.js";
import { type Area, areaIn, areasOf, type Grid } from "./grids.js";
import { type Item, lineOf, linesOf, phrasesOf, type Rules, textOfCell } from "./lines.js";
import { type Cell, pipeTable } from "./pipe-table.js";
import { rowsOf, type TableLine } from "./rows.js";
import { groupsOf, range, shareOf } from "./series.js";
import { markShadedCells } from "./shading.js";
import type { Sheet } from "./sheet.js";
import { DRAWN_MARK, isListMarker, isValue, startsInLowerCase } from "./wording.js";

interface RuledCell extends Area, Cell {
  words: Item[];
}

function cellOf(area: Area, among: Item[]): RuledCell {
  const words = among.filter((word) => holdsMiddle(area, word));
  return { ...area, words, text: textOfCell(words) };
}

/** A missing rule does not always merge cells: not when each of its columns has words of its own. */
function splitAcross(cell: RuledCell, grid: Grid): RuledCell[] {
  if (cell.endColumn - cell.column === 1) return [cell];
  const phrases = linesOf(cell.words).flatMap((line) => phrasesOf(line, grid.rules));
  const parts = range(cell.column, cell.endColumn).map((x) =>
    cellOf(areaIn(grid, cell.row, x, cell.endRow), cell.words),
  );
  const isCrossed = parts.some(({ left }) =>
    phrases.some((phrase) => phrase.left < left - 2 && phrase.right > left + 2),
  );
  return !isCrossed && parts.filter(({ text }) => text).length > 1 ? parts : [cell];
}

/** Nor when each of its rows has a value of its own. */
function splitDown(cell: RuledCell, grid: Grid): RuledCell[] {
  if (cell.endRow - cell.row === 1) return [cell];
  const parts = range(cell.row, cell.endRow).map((y) =>
    cellOf(areaIn(grid, y, cell.column, y + 1, cell.endColumn), cell.words),
  );
  const areValues = parts.every(({ text }) => isValue(text));
  return areValues || (parts.length > 2 && parts.every(({ text }) => /^\p{Lu}/u.test(text))) ? parts : [cell];
}

/** A border around the page or around its columns of text, a drawing, or a table whose columns are not all ruled. */
function isOnlyFrame(filled: RuledCell[], grid: Grid, rules: Rules): boolean {
  const holdsColumns = ({ words }: RuledCell) =>
    shareOf(linesOf(words), (line) => phrasesOf(line, rules).filter(({ text }) => !isListMarker(text)).length > 1) >
    0.6;
  const holdsPage = (cell: RuledCell) =>
    areaOf(cell) > 0.35 * areaOf(grid) &&
    (cell.endColumn - cell.column === grid.xs.length - 1 ? linesOf(cell.words).length > 8 : cell.words.length > 200);
  const columns = [...groupsOf(filled, ({ column }) => column).values()];
  return (
    filled.some((cell) => holdsPage(cell) || cell.words.some(({ isTable }) => isTable)) ||
    columns.some((cells) => cells.length > 1 && shareOf(cells, holdsColumns) > 0.7)
  );
}

/** Some tables rule their columns and their header, but not each row. */
function unruledRows(row: RuledCell[], isWholeBody: boolean): Cell[][] {
  if (row.some((cell) => cell.endRow - cell.row > 1) || new Set(row).size < row.length) return [row];
  const lines = linesOf(row.flatMap(({ words }) => words)).map((line): TableLine => {
    const cells = row.map(({ left, right }) =>
      line.words.filter((word) => middleX(word) >= left && middleX(word) < right),
    );
    return { ...line, cells: cells.map((words) => (words.length > 0 ? lineOf(words) : undefined)) };
  });
  const startsRecord = ({ cells: [label, ...others] }: TableLine) =>
    label && !startsInLowerCase(label.text) && others.some((cell) => cell && (isWholeBody || isValue(cell.text)));
  const records = lines.filter(startsRecord).length;
  if (records < 2 || (records < lines.length && !isWholeBody)) return [row];
  return rowsOf(lines, new BoxIndex([]));
}

/** The text of the table that `grid` draws around `words`, if it is one. */
export function ruledTable(grid: Grid, words: Item[], sheet: Sheet): string | undefined {
  const { rules, icons } = sheet;
  const index = new BoxIndex(words);
  const free = new Set(words);
  const cells = areasOf(grid)
    .map((area) =>
      cellOf(
        area,
        index.touching(area).filter((word) => holdsMiddle(area, word) && free.delete(word)),
      ),
    )
    .flatMap((cell) => splitAcross(cell, grid))
    .flatMap((cell) => splitDown(cell, grid));
  for (const cell of cells.filter(({ text }) => text === "")) {
    const inside = icons.touching(cell).filter((icon) => holdsMiddle(grown(cell, -3), icon));
    cell.text = inside
      .sort((a, b) => a.left - b.left)
      .map(({ text = DRAWN_MARK }) => text)
      .join(" ");
  }
  const filled = cells.filter(({ text }) => text !== "");
  const columns = [...new Set(filled.map(({ column }) => column))].sort((a, b) => a - b);
  const rows = [...new Set(filled.map(({ row }) => row))].sort((a, b) => a - b);
  const isSparse = filled.length < 0.1 * cells.length || filled.filter(({ words }) => words.length > 0).length < 3;
  if (free.size > 0 || columns.length < 2 || rows.length < 2 || isSparse || isOnlyFrame(filled, grid, rules)) return;
  const table = rows.map((row) => {
    const level = cells.filter((cell) => cell.row <= row && row < cell.endRow);
    return columns.flatMap((column) => level.find((cell) => cell.column <= column && column < cell.endColumn) ?? []);
  });
  markShadedCells(table, sheet.fills);
  const isWholeBody = (row: RuledCell[]) =>
    rows.length <= 3 && row.every((cell) => heightOf(cell) > 0.5 * heightOf(grid));
  return pipeTable(table.flatMap((row, y) => (y === 0 ? [row] : unruledRows(row, isWholeBody(row)))));
}
