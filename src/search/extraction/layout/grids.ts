import type { Box } from "../words.js";
import { BoxIndex } from "./box-index.js";
import { areaOf, boxAround, grown, heightOf, isLevel, middleX, middleY, widthOf } from "./boxes.js";
import { median, range, runsOf } from "./series.js";

/** In points: lines nearer than this are one line, and lines that miss each other by less do meet. */
const SLACK = 3;
/** More than a table has. A drawing or graph paper may have any number. */
const MOST_RULES = 1500;
const MOST_SQUARES = 20_000;

/** Rules that meet. `xs` and `ys` are where its columns and rows begin and end. */
export interface Grid extends Box {
  xs: number[];
  ys: number[];
  rules: BoxIndex<Box>;
}

const transposed = (box: Box): Box => ({ left: box.top, top: box.left, right: box.bottom, bottom: box.right });

function joinedLevels(rules: Box[]): Box[] {
  const sorted = rules.toSorted((a, b) => middleY(a) - middleY(b));
  return runsOf(sorted, (rule, _, [first]) => middleY(rule) - middleY(first) > SLACK).flatMap((level) => {
    let reach = -Infinity;
    level.sort((a, b) => a.left - b.left);
    return runsOf(level, (rule, before) => {
      reach = Math.max(reach, before.right);
      return rule.left > reach + SLACK;
    }).map((pieces) => {
      const y = median(pieces.map(middleY));
      return { ...boxAround(pieces), top: y, bottom: y };
    });
  });
}

/** Producers draw a line cell by cell, or dash by dash. This gives whole lines, with no thickness. */
export function wholeRules(rules: Box[]): Box[] {
  const uprights = joinedLevels(rules.filter((rule) => !isLevel(rule)).map(transposed)).map(transposed);
  const length = (rule: Box) => widthOf(rule) + heightOf(rule);
  return [...joinedLevels(rules.filter(isLevel)), ...uprights]
    .filter((rule) => length(rule) >= 6)
    .sort((a, b) => length(b) - length(a))
    .slice(0, MOST_RULES);
}

const distinct = (positions: number[]) =>
  runsOf(
    positions.sort((a, b) => a - b),
    (position, before) => position - before > SLACK + 1,
  ).map(median);

/** The smallest first, so that a table is found before the frame around it. */
export function gridsOf(rules: Box[], index: BoxIndex<Box>): Grid[] {
  const left = new Set(rules);
  const grids: Grid[] = [];
  for (const first of left) {
    left.delete(first);
    const meeting = [first];
    for (const rule of meeting)
      for (const other of index.touching(grown(rule, SLACK))) if (left.delete(other)) meeting.push(other);
    const box = boxAround(meeting);
    const xs = distinct([box.left, box.right, ...meeting.filter((rule) => !isLevel(rule)).map(middleX)]);
    const ys = distinct([box.top, box.bottom, ...meeting.filter(isLevel).map(middleY)]);
    if (xs.length > 2 && ys.length > 2 && xs.length * ys.length <= MOST_SQUARES)
      grids.push({ ...box, xs, ys, rules: new BoxIndex(meeting) });
  }
  return grids.sort((a, b) => areaOf(a) - areaOf(b));
}

/** The squares of a grid that no rule divides, from `row` and `column` up to but without `endRow` and `endColumn`. */
export interface Area extends Box {
  row: number;
  column: number;
  endRow: number;
  endColumn: number;
}

export function areaIn({ xs, ys }: Grid, row: number, column: number, endRow = row + 1, endColumn = column + 1): Area {
  const [left = 0, right = 0, top = 0, bottom = 0] = [xs[column], xs[endColumn], ys[row], ys[endRow]];
  return { left, right, top, bottom, row, column, endRow, endColumn };
}

export function areasOf(grid: Grid): Area[] {
  const [rows, columns] = [grid.ys.length - 1, grid.xs.length - 1];
  const rulesAt = (x: number, y: number) => grid.rules.touching(grown({ left: x, right: x, top: y, bottom: y }, SLACK));
  const isOpenLeft = (square: Box) => rulesAt(square.left, middleY(square)).every(isLevel);
  const isOpenAbove = (square: Box) => !rulesAt(middleX(square), square.top).some(isLevel);
  const taken = new Set<number>();
  const areas: Area[] = [];
  for (const row of range(0, rows))
    for (const column of range(0, columns)) {
      if (taken.has(row * columns + column)) continue;
      let [endRow, end] = [row + 1, column + 1];
      while (end < columns && !taken.has(row * columns + end) && isOpenLeft(areaIn(grid, row, end))) end++;
      const continuesIn = (below: number) =>
        range(column, end).every((x) => {
          const square = areaIn(grid, below, x);
          return isOpenAbove(square) && (x === column || isOpenLeft(square));
        });
      while (endRow < rows && continuesIn(endRow)) endRow++;
      for (const y of range(row, endRow)) for (const x of range(column, end)) taken.add(y * columns + x);
      areas.push(areaIn(grid, row, column, endRow, end));
    }
  return areas;
}
