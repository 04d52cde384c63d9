import type { Grid, GridCell } from "./tables.js";

const MOST_HEADER_ROWS = 5;

type Row = Grid[number];

const isBlank = (cell: GridCell | undefined) => !cell || cell.blocks.length === 0;
const hasDigit = (cell: GridCell | undefined) =>
  cell?.blocks.some((block) => "text" in block && /^[^\p{L}]{0,3}\d/u.test(block.text));

/** Whether `below` names the parts of a heading that spans several columns in `above`, and is no row of data. */
function dividesHeadings(above: Row, below: Row, after: Row, isFirst: boolean): boolean {
  const divided = new Set(
    above.filter((cell, at) => !isBlank(cell) && cell === above[at + 1] && below[at] !== below[at + 1]),
  );
  if (divided.size === 0) return false;
  const beside = [...above.keys()].filter((at) => !divided.has(above[at]));
  const hasNoKey = beside.length > 0 && beside.every((at) => above[at] === below[at] || isBlank(below[at]));
  const isAllFigures = [...divided].every(hasDigit) && below.some(hasDigit);
  if (hasNoKey) return !(isFirst && isAllFigures);
  const namesBlankColumns = beside.length > 0 && beside.every((at) => isBlank(above[at]));
  const isWordsOverFigures =
    !below.some(hasDigit) &&
    above.every((cell, at) => !divided.has(cell) || isBlank(after[at]) || hasDigit(after[at])) &&
    after.some(hasDigit);
  return isWordsOverFigures || (namesBlankColumns && !below.some(hasDigit));
}

/** A row of units under a header whose other cells reach down beside it. */
function completesHeadings(above: Row, below: Row, after: Row): boolean {
  const sharesCell = above.some((cell, at) => !isBlank(cell) && cell === below[at] && cell !== after[at]);
  return sharesCell && !below.some(hasDigit) && after.some(hasDigit);
}

/** `declared` is how many rows the file marks as its header. Many mark none, and some mark every row. */
export function countHeaderRows(grid: Grid, declared: number): number {
  const isBelievable = declared > 0 && declared < grid.length && declared <= MOST_HEADER_ROWS;
  let count = isBelievable ? declared : 1;
  for (; count < Math.min(MOST_HEADER_ROWS, grid.length - 1); count++) {
    const [above = [], below = [], after = []] = grid.slice(count - 1, count + 2);
    if (!dividesHeadings(above, below, after, count === 1) && !completesHeadings(above, below, after)) break;
  }
  return count;
}
