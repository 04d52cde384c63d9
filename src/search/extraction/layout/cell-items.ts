import type { Box } from "../words.js";
import { boxAround, widthOf } from "./boxes.js";
import { type Item, type Line, linesOf, wraps } from "./lines.js";
import { betweenNeighbours, runsOf } from "./series.js";
import { joinLines, startsInLowerCase } from "./wording.js";

/** In points, on each side. */
const WIDEST_PADDING = 8;

interface WrittenCell extends Box {
  words: Item[];
  text: string;
}

const mayBeginItem = (above: Line, line: Line) =>
  !/[-\u00ad.,;:!?/&+]$/.test(above.text) && !startsInLowerCase(line.text) && !line.text.startsWith("(");

/** Whether the line was ended on purpose: the next word had room, or a line is skipped. */
function endsShort(above: Line, line: Line, cell: WrittenCell): boolean {
  const padding = Math.min(WIDEST_PADDING, boxAround(cell.words).left - cell.left);
  return !wraps(above, line, widthOf(cell) - 2 * padding) || line.top - above.bottom > 0.9 * line.size;
}

/** Puts `; ` between the items that the cells of a row list, so that the second cause keeps the second remedy. */
export function separateItems(row: WrittenCell[]): void {
  const cells = row.map((cell) => ({ cell, lines: linesOf(cell.words) })).filter(({ lines }) => lines.length > 1);
  const listsItems = cells.some(({ cell, lines }) =>
    betweenNeighbours(lines, (above, line) => mayBeginItem(above, line) && endsShort(above, line, cell)).includes(true),
  );
  if (!listsItems) return;
  for (const { cell, lines } of cells) {
    // The longest item fills its line, and then only a capital tells the next one.
    const opensSentence = (line: Line) => /^\p{Lu}\p{Ll}/u.test(line.text);
    const items = runsOf(
      lines,
      (line, above) => mayBeginItem(above, line) && (endsShort(above, line, cell) || opensSentence(line)),
    );
    cell.text = items
      .map((item) =>
        joinLines(
          item.map(({ text }) => text),
          " ",
        ),
      )
      .join("; ");
  }
}
