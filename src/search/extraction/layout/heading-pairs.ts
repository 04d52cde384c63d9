// Headings and values that are aligned differently do not overlap, yet they are one column.
import type { Box } from "../words.js";
import { boxAround, isLevel, middleX, overlapX, widthOf } from "./boxes.js";
import type { Line } from "./lines.js";
import { groupsOf, range, runsOf } from "./series.js";
import type { Sheet } from "./sheet.js";

export const UNSURE_HEADINGS =
  "In a table, values do not line up with the headings, and may be under the wrong one: check the file.";

/** In points: how far inside its cell the first column may begin. */
const PADDINGS = [6, 3, 9, 0, 12];

/** Phrases that stand over each other. */
interface Stack extends Box {
  headings: Line[];
  values: Line[];
}

const hasHeading = ({ headings }: Stack) => headings.length > 0;
const hasValues = ({ values }: Stack) => values.length > 0;
const isHalf = (stack: Stack) => hasHeading(stack) !== hasValues(stack);

/** Two values on one line are in two cells, whatever the edges say. */
const sharesRow = (stacks: Stack[]) =>
  stacks.some((stack, index) =>
    stacks
      .slice(index + 1)
      .some((other) => stack.values.some((a) => other.values.some((b) => Math.abs(a.top - b.top) < 0.5 * a.size))),
  );

/** The stacks by cell, if `edges` cut none of them and leave each column of values with one heading. */
function betweenEdges(stacks: Stack[], edges: number[]): Stack[][] | undefined {
  if (stacks.some(({ left, right }) => edges.some((x) => x > left + 2 && x < right - 2))) return;
  const cells = [...groupsOf(stacks, (stack) => edges.filter((x) => x < middleX(stack)).length).values()];
  const isColumn = (cell: Stack[], index: number) =>
    !sharesRow(cell) && (cell.filter(hasHeading).length === 1 || (index === 0 && cell.length === 1));
  return cells.every(isColumn) ? cells : undefined;
}

/** Rules and backgrounds that are drawn cell by cell end where the cells do. */
function byDrawnCells(stacks: Stack[], { segments, fills }: Sheet): Stack[][] | undefined {
  const table = boxAround(stacks);
  const pieces = [...segments.touching(table).filter(isLevel), ...fills.touching(table)];
  return betweenEdges(stacks, [...new Set(pieces.flatMap(({ left, right }) => [left, right]))]);
}

/** A centred heading tells where its cell ends. That holds if all the values then keep to an edge, or to the middle. */
function byCentredHeadings(stacks: Stack[], size: number): Stack[][] | undefined {
  const middles = stacks.filter(hasHeading).map(({ headings }) => middleX(boxAround(headings)));
  for (const padding of PADDINGS) {
    const edges = [boxAround(stacks).left - padding];
    for (const middle of middles) edges.push(2 * middle - (edges.at(-1) ?? 0));
    const isAligned = (stack: Stack) => {
      const values = boxAround(stack.values);
      const end = edges.findIndex((x) => x > middleX(values));
      const [left = Infinity, right = Infinity] = [edges[end - 1], edges[end]];
      const insets = [values.left - left, right - values.right];
      const isCentred = Math.abs(middleX(values) - (left + right) / 2) < 0.3 * size;
      return isCentred || insets.some((inset) => Math.abs(inset - padding) < 0.4 * size);
    };
    const cells = stacks.filter(hasValues).every(isAligned) ? betweenEdges(stacks, edges) : undefined;
    if (cells) return cells;
  }
}

/** Whether values of different widths all share that edge. */
function areSet(edge: "left" | "right", { values }: Stack): boolean {
  const spread = (numbers: number[]) => Math.max(...numbers) - Math.min(...numbers);
  return spread(values.map((value) => value[edge])) < 1 && spread(values.map(widthOf)) > 2;
}

/** Where headings and values take turns, each goes with its neighbour. One too many leaves a choice. */
function inOrder(stacks: Stack[]) {
  const turns = runsOf(
    stacks,
    (stack, before) => !isHalf(stack) || !isHalf(before) || hasValues(stack) === hasValues(before),
  );
  let isSure = true;
  const cells = turns.flatMap((run): Stack[][] => {
    if (run.length === 1) return [run];
    const values = run.filter(hasValues);
    const isOdd = run.length % 2 === 1;
    const opensWithLabels = run[0] === stacks[0] && hasValues(run[0]);
    const areSetLeft = values.every((stack) => areSet("left", stack));
    const skipsFirst = isOdd && (opensWithLabels || (hasHeading(run[0]) && areSetLeft));
    const followHeadings = values.slice(Number(opensWithLabels)).every((stack) => areSet("right", stack));
    if (isOdd) isSure &&= followHeadings && (opensWithLabels || hasHeading(run[0]));
    // The corner may be blank, and the last column too.
    else if (opensWithLabels && run.length > 2) isSure = false;
    const rest = run.slice(Number(skipsFirst));
    const pairs = range(0, Math.ceil(rest.length / 2)).map((pair) => rest.slice(2 * pair, 2 * pair + 2));
    return skipsFirst ? [[run[0]], ...pairs] : pairs;
  });
  const hasBareHeading = cells.some((cell) => !cell.some(hasValues));
  const hasBareValues = cells.slice(1).some((cell) => !cell.some(hasHeading));
  return { cells, isSure: isSure && !(hasBareHeading && hasBareValues) };
}

export function withHeadingsPaired(columns: Box[], header: Line[], body: Line[], sheet: Sheet) {
  const stacks = columns.map((column): Stack => {
    const isInColumn = (phrase: Line) => overlapX(column, phrase) > 0;
    return { ...column, headings: header.filter(isInColumn), values: body.filter(isInColumn) };
  });
  if (stacks.every(hasHeading) || stacks.every(hasValues)) return { columns, isSure: true };
  const known = byDrawnCells(stacks, sheet) ?? byCentredHeadings(stacks, header[0]?.size ?? 0);
  const { cells, isSure } = known ? { cells: known, isSure: true } : inOrder(stacks);
  return { columns: cells.map(boxAround), isSure };
}
