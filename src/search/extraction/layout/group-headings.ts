import type { Box } from "../words.js";
import { boxAround, middleX, overlapX } from "./boxes.js";
import type { Line } from "./lines.js";
import { range } from "./series.js";
import { columnsUnder, nearestColumn, placed } from "./table-columns.js";
import { startsInLowerCase } from "./wording.js";

/** In points. */
const SLACK = 2;

const firstColumnOf = (heading: Box, columns: Box[]) =>
  columnsUnder(heading, columns)[0] ?? nearestColumn(heading, columns);

/** The run of columns around `own`, among those from `first` up to `end`, that the heading is best centred over. */
function centredSpan(heading: Box, columns: Box[], first: number, own: number, end: number): number[] {
  const offCentre = (span: number[]) =>
    Math.abs(middleX(boxAround(span.flatMap((column) => columns[column] ?? []))) - middleX(heading));
  const spans = range(first, own + 1).flatMap((from) => range(own, end).map((last) => range(from, last + 1)));
  // Of two runs with about the same centre, the wider leaves no column without a heading.
  const scored = spans.map((span) => ({ span, score: offCentre(span) - span.length }));
  return scored.sort((a, b) => a.score - b.score)[0]?.span ?? [own];
}

/** The upper row of a header: each heading covers the columns that it is underlined over, or aligned with. */
export function placedOverGroups(headings: Line[], columns: Box[], underlines: Box[], lower: (Line | undefined)[]) {
  const cells: (Line | undefined)[] = columns.map(() => undefined);
  const endsWithColumn = (heading: Box) => columns.findIndex(({ right }) => Math.abs(right - heading.right) < SLACK);
  const groups = headings.filter((heading) => firstColumnOf(heading, columns) > 0);
  const areSetRight = groups.length > 1 && groups.every((heading) => endsWithColumn(heading) > 0);
  function spanOf(heading: Line, free: number, own: number, next?: Line): number[] {
    const underline = underlines.find((rule) => overlapX(rule, heading) > 0 && columnsUnder(rule, columns)[0] !== 0);
    const isShared = underline && headings.some((other) => other !== heading && overlapX(underline, other) > 0);
    if (underline && !isShared) return columnsUnder(underline, columns);
    if (own === 0) return [0];
    const [first, end] = [Math.max(1, free), Math.max(own + 1, next ? firstColumnOf(next, columns) : columns.length)];
    if (areSetRight) return range(first, Math.max(own, endsWithColumn(heading)) + 1);
    const isSetLeft = Math.abs(heading.left - (columns[own]?.left ?? 0)) < SLACK;
    return isSetLeft ? range(own, end) : centredSpan(heading, columns, first, own, end);
  }
  // `Max` above `pressure` is one heading that wraps, and says nothing of `Flow` beside it.
  const isLowerCase = (column: number) => startsInLowerCase(lower[column]?.text ?? "");
  // A heading halfway between the two rows is under no group.
  const foot = boxAround(lower.flatMap((cell) => cell ?? [])).bottom;
  const standsHalfway = (column: number) => {
    const cell = lower[column];
    return !!cell && cell.bottom < foot - 0.45 * cell.size;
  };
  let free = 0;
  for (const [index, heading] of headings.entries()) {
    const own = Math.max(free, firstColumnOf(heading, columns));
    if (own >= columns.length) return placed(headings, columns);
    const span = spanOf(heading, free, own, headings[index + 1]);
    const vacant = span.filter(
      (column) => column >= free && !standsHalfway(column) && isLowerCase(column) === isLowerCase(own),
    );
    for (const column of vacant.length > 0 ? vacant : [own]) cells[column] = heading;
    free = cells.lastIndexOf(heading) + 1;
  }
  return cells;
}
