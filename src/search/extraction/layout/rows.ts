import { boxAround, widthOf } from "./boxes.js";
import { type Line, type Rules, rulesBetween, wraps } from "./lines.js";
import type { Cell } from "./pipe-table.js";
import { betweenNeighbours, type Run, runsOf } from "./series.js";
import { isValue, joinLines, startsInLowerCase } from "./wording.js";

/** A line of a table, with what it has in each column. A phrase that spans is in each column that it covers. */
export interface TableLine extends Line {
  cells: (Line | undefined)[];
}

const columnOf = (lines: TableLine[], column: number) => lines.flatMap(({ cells }) => cells[column] ?? []);

/** Whether lines that a rule or a wider gap sets apart from the others can be a single row. */
function isOneRow(lines: Run<TableLine>, widths: number[]): boolean {
  const runsOn = (above: Line, below: Line, column: number) =>
    !(isValue(above.text) && isValue(below.text)) &&
    (column > 0 || startsInLowerCase(below.text) || wraps(above, below, widths[0] ?? 0));
  const records = lines.filter(
    ({ cells: [label, ...others] }) => label && others.some(Boolean) && !startsInLowerCase(label.text),
  );
  return (
    records.length < 2 &&
    widths.every((_, column) =>
      betweenNeighbours(columnOf(lines, column), (above, below) => runsOn(above, below, column)).every(Boolean),
    )
  );
}

/** Where lines are evenly spaced, only their words tell the rest of a cell from a new row. */
function continuesRow(line: TableLine, above: TableLine, widths: number[]): boolean {
  const isFull = line.cells.every(Boolean);
  return line.cells.every((cell, column) => {
    if (!cell) return true;
    const before = above.cells[column];
    if (!before || (isValue(before.text) && isValue(cell.text)) || [...cell.text].length === 1) return false;
    if (/[\p{L}\d]-$/u.test(before.text) || cell.text.startsWith("(")) return true;
    if (!wraps(before, cell, widths[column] ?? 0)) return false;
    if (!startsInLowerCase(cell.text))
      return (
        !line.cells[0] &&
        before.words.length > 2 &&
        /[\p{Ll},]$/u.test(before.text) &&
        !/^\p{Lu}\p{Ll}/u.test(cell.text)
      );
    return !isFull || !startsInLowerCase(before.text);
  });
}

function rowOf(lines: Run<TableLine>): Cell[] {
  const columns = lines[0].cells.map((_, column) => columnOf(lines, column));
  const spans = runsOf(
    columns,
    (column, before) => !column[0] || column[0] !== before[0] || column.at(-1) !== before.at(-1),
  );
  return spans.flatMap((span) => {
    const text = joinLines(
      span[0].map((phrase) => phrase.text),
      " ",
    );
    return Array<Cell>(span.length).fill({ text });
  });
}

/** Gathers the lines of wrapped cells into rows. */
export function rowsOf(lines: TableLine[], rules: Rules): Cell[][] {
  const widths = (lines[0]?.cells ?? []).map((_, column) => widthOf(boxAround(columnOf(lines, column))));
  const gaps = betweenNeighbours(lines, (above, below) => (below.top - above.bottom) / below.size);
  const leading = Math.min(0.45, ...gaps.filter((gap) => gap > -0.1));
  const groups = runsOf(
    lines,
    (line, above) =>
      (line.top - above.bottom) / line.size > leading + 0.17 || rulesBetween(above, line, rules).length > 0,
  );
  const rows = groups.flatMap((group) => {
    const isSetApart = groups.length > 2 || group.length <= 3;
    if (groups.length > 1 && isSetApart && isOneRow(group, widths)) return [group];
    return runsOf(
      group,
      (line, above) => line.top > above.bottom - 0.25 * line.size && !continuesRow(line, above, widths),
    );
  });
  return rows.map(rowOf);
}
