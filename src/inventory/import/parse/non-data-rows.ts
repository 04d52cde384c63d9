import { fold } from "../../../core/text.js";
import { listsItems, type Subject } from "../../sheets/fields.js";
import { type Area, type Cell, type Grid, isFilled, isNumeric, textOf } from "../../sheets/grid.js";

const TOTAL = /^(grand |sous[- ]?|sub[- ]?)?(total|totals|totaux|somme|sum)\b/;
const PLAIN_TOTAL = new RegExp(`${TOTAL.source}( (general|ht|ttc|cost|price|prix|quantity|parts|pieces|€))*$|:$`);

const amountOf = (cell: Cell | undefined) =>
  Number(
    textOf(cell)
      .replace(",", ".")
      .replace(/[^\d.]/g, ""),
  );

/** Sorts the rows under a header into data, and the totals, titles and notes that people put among it. */
export function dataRowsOf(grid: Grid, { top, left, right }: Area, subject: Subject) {
  const cellsOf = (row: number) => (grid[row] ?? []).slice(left, right + 1).filter(isFilled);
  const header = cellsOf(top)
    .map((cell) => fold(textOf(cell)))
    .join();
  const firstHeader = fold(textOf(cellsOf(top)[0]));
  const filled: number[] = [];
  for (let row = top + 1; row < grid.length; row++) if (cellsOf(row).length > 0) filled.push(row);

  const wordsIn = (row: number) => cellsOf(row).filter((cell) => !isNumeric(cell) && cell !== "-");
  const isWordy = filled.slice(0, 20).filter((row) => wordsIn(row).length > 1).length * 2 > Math.min(filled.length, 20);
  const lastWide = filled.findLast((row) => cellsOf(row).length > 1) ?? Infinity;
  const isAlwaysWide = filled.every((row) => row > lastWide || cellsOf(row).length > 1);
  const notesFrom = isAlwaysWide ? filled.find((row) => row > lastWide && cellsOf(row - 1).length === 0) : undefined;

  /** A last row of bare numbers, one of which adds up its column. */
  const isSum = (row: number) =>
    row === filled.at(-1) &&
    filled.length > 2 &&
    (grid[row] ?? []).some((cell, column) => {
      const sum = filled.slice(0, -1).reduce((total, above) => total + (amountOf(grid[above]?.[column]) || 0), 0);
      return isNumeric(cell) && sum > 0 && Math.abs(sum - amountOf(cell)) < 0.005;
    });

  function asideOf(row: number): string | undefined {
    const [cells, words] = [cellsOf(row), wordsIn(row)];
    const first = textOf(words[0]);
    const mayBeHeader = Math.abs(first.length - firstHeader.length) < 3 && fold(first) === firstHeader;
    if (mayBeHeader && cells.map((cell) => fold(textOf(cell))).join() === header) return "a repeated header";
    if (words.length > 1) return undefined;
    // Total is also a maker of lubricants.
    const isTotal = TOTAL.test(fold(first)) && (PLAIN_TOTAL.test(fold(first)) || (isWordy && cells.length > 1));
    if (listsItems(subject) && (words.length === 0 ? isSum(row) : isTotal)) return "a total";
    if (cells.length > 1) return undefined;
    if (first.startsWith("```")) return "a code fence";
    if (lastWide < Infinity && /:$|^# /.test(first)) return "a title";
    return row >= (notesFrom ?? Infinity) ? "a note" : undefined;
  }

  const warnings: string[] = [];
  const rows = filled.filter((row) => {
    const aside = asideOf(row);
    if (aside) warnings.push(`Row ${row + 1} is left out, as ${aside}.`);
    return !aside;
  });
  return { rows, warnings };
}
