import { fold } from "../../../core/text.js";
import { listsItems, type Subject } from "../../sheets/fields.js";
import { type Area, type Cell, type Grid, isFilled, isNumeric, textOf } from "../../sheets/grid.js";

const TOTAL = /^(grand |sous[- ]?|sub[- ]?)?(total|totals|totaux|somme|sum)\b/;
const TOTAL_OF_WHAT = /^( (general|ht|ttc|cost|price|prix|quantity|parts|pieces|€))*$/;

/** Total is also a maker of lubricants, so a label that goes on with other words only may be one. */
function readsAsTotal(label: string): "surely" | "maybe" | "no" {
  const opening = TOTAL.exec(label)?.[0];
  if (!opening) return "no";
  return label.endsWith(":") || TOTAL_OF_WHAT.test(label.slice(opening.length)) ? "surely" : "maybe";
}

function amountOf(cell: Cell | undefined): number {
  const withPoint = textOf(cell).replace(",", ".");
  return Number(withPoint.replace(/[^\d.]/g, ""));
}

const wordsAmong = (cells: Cell[]) => cells.filter((cell) => !isNumeric(cell) && cell !== "-");

const foldedRow = (cells: Cell[]) => cells.map((cell) => fold(textOf(cell))).join();

/** Whether a number on the last of `rows` adds up its column. */
function endsWithSum(grid: Grid, rows: number[]): boolean {
  const above = rows.slice(0, -1);
  const last = rows.at(-1);
  if (last === undefined || above.length < 2) return false;
  return (grid[last] ?? []).some((cell, column) => {
    if (!isNumeric(cell)) return false;
    const sum = above.reduce((total, row) => total + (amountOf(grid[row]?.[column]) || 0), 0);
    return sum > 0 && Math.abs(sum - amountOf(cell)) < 0.005;
  });
}

/** Sorts the rows under a header into data, and the totals, titles and notes that people put among it. */
export function dataRowsOf(grid: Grid, { top, left, right }: Area, subject: Subject) {
  const cellsOf = (row: number) => (grid[row] ?? []).slice(left, right + 1).filter(isFilled);
  const header = foldedRow(cellsOf(top));
  const firstHeader = fold(textOf(cellsOf(top)[0]));
  const filled: number[] = [];
  for (let row = top + 1; row < grid.length; row++) if (cellsOf(row).length > 0) filled.push(row);

  const sample = filled.slice(0, 20);
  const isWordy = sample.filter((row) => wordsAmong(cellsOf(row)).length > 1).length * 2 > sample.length;

  // Where all the data is several cells wide, lone cells under it and past a gap are notes.
  const isWide = (row: number) => cellsOf(row).length > 1;
  const lastWide = filled.findLast(isWide);
  const isPastWide = (row: number) => lastWide !== undefined && row > lastWide;
  const isAlwaysWide = filled.every((row) => isPastWide(row) || isWide(row));
  const firstNote = isAlwaysWide ? filled.find((row) => isPastWide(row) && cellsOf(row - 1).length === 0) : undefined;

  function repeatsHeader(cells: Cell[], label: string): boolean {
    // The lengths spare folding nearly every row.
    const opensAlike = Math.abs(label.length - firstHeader.length) < 3 && fold(label) === firstHeader;
    return opensAlike && foldedRow(cells) === header;
  }

  function isTotal(row: number, label: string): boolean {
    if (label === "") return row === filled.at(-1) && endsWithSum(grid, filled);
    const verdict = readsAsTotal(fold(label));
    return verdict === "surely" || (verdict === "maybe" && isWordy && isWide(row));
  }

  /** What a row is, when it is not data. */
  function nonDataKind(row: number): string | undefined {
    const cells = cellsOf(row);
    const words = wordsAmong(cells);
    const label = textOf(words[0]);
    if (repeatsHeader(cells, label)) return "a repeated header";
    if (words.length > 1) return undefined;
    if (listsItems(subject) && isTotal(row, label)) return "a total";
    if (cells.length > 1) return undefined;
    if (label.startsWith("```")) return "a code fence";
    if (lastWide !== undefined && (label.endsWith(":") || label.startsWith("# "))) return "a title";
    return firstNote !== undefined && row >= firstNote ? "a note" : undefined;
  }

  const rows: number[] = [];
  const warnings: string[] = [];
  for (const row of filled) {
    const kind = nonDataKind(row);
    if (kind) warnings.push(`Row ${row + 1} is left out, as ${kind}.`);
    else rows.push(row);
  }
  return { rows, warnings };
}
