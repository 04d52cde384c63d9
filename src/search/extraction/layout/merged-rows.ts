// Cells that are merged over rows, in a table with no upright rules.
import type { Box } from "../words.js";
import { boxAround, isLevel, middleX, middleY } from "./boxes.js";
import { type Line, type Rules, textOfCell } from "./lines.js";
import type { Cell } from "./pipe-table.js";
import { rowOf, rowsOfLines, type TableLine } from "./rows.js";
import { betweenNeighbours, groupsOf, runsOf } from "./series.js";
import type { Sheet } from "./sheet.js";
import { isValue } from "./wording.js";

export const UNSURE_MERGE =
  "In a table, a cell may apply to the rows around it too, where it is left blank: check the file.";

interface Merged {
  column: number;
  top: number;
  bottom: number;
  phrases: Line[];
  /** Whether the lines beside it may be those of one cell that wraps. */
  mayBeOneRow?: boolean;
}

const isOneCell = (phrases: Line[]) =>
  betweenNeighbours(
    phrases,
    (above, below) => below.top - above.bottom < 0.4 * below.size && !isValue(below.text),
  ).every(Boolean);

/** The rules between the rows stop short of a merged cell, and those around it do not. */
function betweenRules(lines: TableLine[], column: number, rules: Rules): Merged[] {
  const table = boxAround(lines);
  const phrases = lines.slice(1).flatMap(({ cells }) => cells[column] ?? []);
  const x = middleX(boxAround(phrases));
  // An underline is no wider than its words.
  const dividesRows = (rule: Box) =>
    lines.every(
      (line) =>
        middleY(rule) < line.top ||
        middleY(rule) > line.bottom + 1 ||
        line.cells.every((cell) => !cell || cell.right < rule.left || cell.left > rule.right),
    );
  const levels = rules.touching(table).filter(isLevel);
  const through = levels
    .filter(({ left, right }) => left < x && x < right)
    .map(middleY)
    .sort((a, b) => a - b);
  const short = levels
    .filter((rule) => !through.some((y) => Math.abs(y - middleY(rule)) < 2) && dividesRows(rule))
    .map(middleY);
  return [...groupsOf(phrases, (phrase) => through.findLastIndex((y) => y < middleY(phrase)))].flatMap(
    ([index, phrases]) => {
      const [top, bottom = table.bottom] = [through[index], through[index + 1]];
      const isMerged = top !== undefined && short.some((y) => y > top && y < bottom) && isOneCell(phrases);
      return isMerged ? { column, top, bottom, phrases } : [];
    },
  );
}

/** With no rules, labels are merged if each is halfway down its own rows, and no row is left over. */
function centredLabels([, ...body]: TableLine[]): Merged[] {
  const rows = body.filter(({ cells }) => cells.slice(1).some(Boolean));
  const merged: Merged[] = [];
  let start = 0;
  for (const label of body.flatMap(({ cells }) => cells[0] ?? [])) {
    const top = rows[start]?.top ?? Infinity;
    const end = rows.findIndex(
      (row, index) => index >= start && Math.abs((top + row.bottom) / 2 - middleY(label)) < 0.25 * label.size,
    );
    if (end < 0) return [];
    const own = rows.slice(start, end + 1);
    // The lines of a cell that wraps are closer than rows are.
    const areRows = betweenNeighbours(
      own,
      (above, below) =>
        below.top - above.bottom > 0.45 * below.size || below.cells.every((cell) => !cell || isValue(cell.text)),
    );
    if (own.length > 1)
      merged.push({
        column: 0,
        top,
        bottom: boxAround(own).bottom,
        phrases: [label],
        mayBeOneRow: areRows.includes(false),
      });
    start = end + 1;
  }
  return start === rows.length ? merged : [];
}

const covers = ({ top, bottom }: Merged, line: Box) => top < middleY(line) && middleY(line) < bottom;

function without(merged: Merged[], lines: TableLine[]): TableLine[] {
  const taken = new Set(merged.flatMap(({ phrases }) => phrases));
  return lines
    .map((line) => ({ ...line, cells: line.cells.map((cell) => (cell && taken.has(cell) ? undefined : cell)) }))
    .filter(({ cells }) => cells.some(Boolean));
}

/** The rows of a table, with each merged cell repeated in all of its own. */
export function rowsWithMerged(lines: TableLine[], { rules, doubts }: Sheet): Cell[][] {
  const ruled = (lines[0]?.cells ?? []).flatMap((_, column) => betweenRules(lines, column, rules));
  const labels = ruled.some(({ column }) => column === 0) ? [] : centredLabels(lines);
  const candidates = [...ruled, ...labels.filter(({ mayBeOneRow }) => !mayBeOneRow)];
  // A dash in a cell is a short rule too, but leaves no rows to merge over.
  const others = without(candidates, lines);
  const merged = candidates.filter((cell) => others.filter((line) => covers(cell, line)).length > 1);
  const crossesEdge = (line: Box, above: Box) => merged.some((cell) => covers(cell, line) !== covers(cell, above));
  const rows = rowsOfLines(without(merged, lines), rules)
    .flatMap((row) => runsOf(row, crossesEdge))
    .map((row) => {
      const cells = rowOf(row);
      for (const { column, phrases } of merged.filter((cell) => covers(cell, row[0])))
        cells[column] = { text: textOfCell(phrases.flatMap(({ words }) => words)) };
      return { line: row[0], cells };
    });
  const unlabelled = rows.slice(1).map(({ cells }) => !cells[0]?.text);
  const opensUnlabelled =
    unlabelled[0] && unlabelled.includes(false) && unlabelled.lastIndexOf(true) > unlabelled.indexOf(false);
  const missesLabel = rows.some(({ line, cells }) => !cells[0]?.text && labels.some((label) => covers(label, line)));
  if (opensUnlabelled || missesLabel) doubts.add(UNSURE_MERGE);
  return rows.map(({ cells }) => cells);
}
