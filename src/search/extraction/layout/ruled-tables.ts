import { BoxIndex } from "./box-index.js";
import { areaOf, grown, holdsMiddle, widthOf } from "./boxes.js";
import { type Area, areaIn, areasOf, type Grid } from "./grids.js";
import { type Item, linesOf, phrasesOf, type Rules, textOfCell } from "./lines.js";
import { pipeTable } from "./pipe-table.js";
import { bodyRows, type RuledCell } from "./ruled-rows.js";
import { groupsOf, range, shareOf } from "./series.js";
import { markShadedCells } from "./shading.js";
import type { Sheet } from "./sheet.js";
import { DRAWN_MARK, isListMarker, isValue } from "./wording.js";

/** In points: anything narrower is the gap in a double rule. */
const NARROWEST_COLUMN = 15;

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

/** A table that opens with values has its header on the page before, so that its blank columns count too. */
function withBlankColumns(used: number[], cells: RuledCell[], firstRow: number): number[] {
  const first = cells.filter(({ row }) => row === firstRow);
  if (!first.some(({ column, text }) => column > 0 && isValue(text))) return used;
  const wide = first.filter((cell) => widthOf(cell) > NARROWEST_COLUMN).map(({ column }) => column);
  return [...new Set([...used, ...wide])].sort((a, b) => a - b);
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
  const used = [...new Set(filled.map(({ column }) => column))].sort((a, b) => a - b);
  const rows = [...new Set(filled.map(({ row }) => row))].sort((a, b) => a - b);
  const isSparse = filled.length < 0.1 * cells.length || filled.filter(({ words }) => words.length > 0).length < 3;
  if (free.size > 0 || used.length < 2 || rows.length < 2 || isSparse || isOnlyFrame(filled, grid, rules)) return;
  const columns = withBlankColumns(used, cells, rows[0] ?? 0);
  const table = rows.map((row) => {
    const level = cells.filter((cell) => cell.row <= row && row < cell.endRow);
    return columns.flatMap((column) => level.find((cell) => cell.column <= column && column < cell.endColumn) ?? []);
  });
  markShadedCells(table, sheet.fills);
  const text = pipeTable([...table.slice(0, 1), ...bodyRows(table.slice(1), grid, sheet.doubts)]);
  sheet.columns.set(
    text,
    columns.map((column) => areaIn(grid, 0, column)),
  );
  return text;
}
