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

const isLoneValue = ({ words, text }: Line) => words.length === 1 && isValue(text);

/** Whether lines that a rule or a wider gap sets apart from the others can be a single row. */
function isOneRow(lines: Run<TableLine>, widths: number[]): boolean {
  const runsOn = (above: Line, below: Line, column: number) =>
    !(isValue(above.text) && isValue(below.text)) &&
    (column > 0 || startsInLowerCase(below.text) || wraps(above, below, widths[0] ?? 0));
  const isRecord = ({ cells: [label, ...others] }: TableLine) =>
    label && others.some((cell) => cell && (!startsInLowerCase(label.text) || isLoneValue(cell)));
  const records = lines.filter(isRecord);
  return (
    records.length < 2 &&
    widths.every((_, column) =>
      betweenNeighbours(columnOf(lines, column), (above, below) => runsOn(above, below, column)).every(Boolean),
    )
  );
}

/** Where lines are evenly spaced, only their words tell the rest of a cell from a new row. */
function continuesRow(line: TableLine, row: Run<TableLine>, widths: number[]): boolean {
  const above = row.at(-1) ?? row[0];
  const filled = line.cells.flatMap((cell, column) => (cell ? { cell, column } : []));
  const verdicts = filled.map(({ cell, column }) => {
    const before = above.cells[column];
    if (!before || (isValue(before.text) && isValue(cell.text)) || [...cell.text].length === 1) return "new";
    if (/[\p{L}\d]-$/u.test(before.text) || cell.text.startsWith("(")) return "rest";
    const hasNoRoom = wraps(before, cell, widths[column] ?? 0);
    const isAlone = column > 0 && filled.length === 1 && before.words.length > 2;
    if (!startsInLowerCase(cell.text)) {
      const isOpen = hasNoRoom && before.words.length > 1 && !/[.!?]$/.test(before.text);
      if (isOpen && isAlone) return "rest";
      return !isOpen && (column === 0 || isValue(cell.text)) ? "new" : "unsure";
    }
    const beganInCapital = !startsInLowerCase(row[0].cells[column]?.text ?? before.text);
    return isAlone || (hasNoRoom && (beganInCapital || (column > 0 && filled.length < widths.length)))
      ? "rest"
      : "unsure";
  });
  const hasNewLabel = filled[0]?.column === 0 && verdicts[0] === "unsure" && /^\p{Lu}\p{Ll}/u.test(filled[0].cell.text);
  return verdicts.includes("rest") && !verdicts.includes("new") && !hasNewLabel;
}

export function rowOf(lines: Run<TableLine>): Cell[] {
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
export function rowsOfLines(lines: TableLine[], rules: Rules): Run<TableLine>[] {
  const widths = (lines[0]?.cells ?? []).map((_, column) => widthOf(boxAround(columnOf(lines, column))));
  const gaps = betweenNeighbours(lines, (above, below) => (below.top - above.bottom) / below.size);
  const smallest = Math.min(...gaps.filter((gap) => gap > -0.1));
  // Lines that are all further apart than those of a paragraph are each a row.
  const leading = smallest > 0.75 ? 0 : smallest;
  const groups = runsOf(lines, (line, above) => {
    const extra = (line.top - above.bottom) / line.size - leading;
    // A little extra may be only the jitter of OCR.
    const isSpaced = extra > 0.5 || (extra > 0.17 && !continuesRow(line, [above], widths));
    return isSpaced || rulesBetween(above, line, rules).length > 0;
  });
  return groups.flatMap((group) => {
    const isSetApart = groups.length > 2 || group.length <= 3;
    if (groups.length > 1 && isSetApart && isOneRow(group, widths)) return [group];
    return runsOf(
      group,
      (line, above, row) => line.top > above.bottom - 0.25 * line.size && !continuesRow(line, row, widths),
    );
  });
}

export const rowsOf = (lines: TableLine[], rules: Rules) => rowsOfLines(lines, rules).map(rowOf);
