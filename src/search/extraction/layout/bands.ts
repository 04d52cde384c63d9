import { isTable, type Line } from "./lines.js";
import { columnsUnder, cutAtColumns } from "./table-columns.js";
import { isListMarker, isSignAndMeaning, isValue } from "./wording.js";

export const MOST_COLUMNS = 60;

export interface SplitLine extends Line {
  phrases: Line[];
}

export const isRow = (line?: SplitLine) => !!line && line.phrases.length > 1 && line.phrases.length <= MOST_COLUMNS;
const isListItem = ({ phrases: [marker, text, ...rest] }: SplitLine) =>
  !!marker &&
  !!text &&
  rest.length === 0 &&
  isListMarker(marker.text) &&
  text.left - marker.right < 2 * text.size &&
  !isValue(text.text);
/** It may stand just above or under its table, and is not a row of it. */
const isLegend = ({ phrases }: SplitLine) =>
  phrases.every(
    ({ text }, index) => isSignAndMeaning(text) || (index === 0 && text.endsWith(":") && phrases.length > 1),
  );
export const gapBetween = (above: Line, below: Line) => (below.top - above.bottom) / Math.min(above.size, below.size);

/** The lines from `start` that can belong to one table. */
export function bandFrom(lines: SplitLine[], start: number): SplitLine[] {
  const band = lines.slice(start, start + 1);
  if (band.some(isLegend)) return band;
  let [widest] = band;
  let widestGap = 0;
  for (let index = start + 1; widest; index++) {
    const [above, line, below] = [lines[index - 1], lines[index], lines[index + 1]];
    if (!above || !line || isTable(line) || line.size > 1.3 * Math.max(above.size, widest.size)) break;
    const gap = gapBetween(above, line);
    const hasRowGap = band.length > 3 || band.filter(isRow).length > 2;
    if (gap > (hasRowGap ? Math.max(widestGap + 0.8, 1.3) : 3)) break;
    if (isLegend(line) && isRow(line) && !isRow(below)) break;
    if (isListItem(line) && widest.phrases.length > 2) break;
    if (!isRow(line)) {
      const crossed = columnsUnder(line, widest.phrases);
      const isInColumn = crossed.length < 2 || cutAtColumns(line, widest.phrases).length === crossed.length;
      const isNear = gap <= Math.max(widestGap + 0.3, 0.6) || band.length === 1;
      const isSentence = /[.:]$|^(?:Tab|Fig)/.test(line.text);
      const labelsNextRows = isRow(above) && isRow(below) && !isSentence && line.words.length < 8;
      if (!isNear || !(isInColumn || labelsNextRows)) break;
    } else if (line.phrases.length > widest.phrases.length) widest = line;
    widestGap = Math.max(widestGap, gap);
    band.push(line);
  }
  // What hangs under the first column, further off than the rest of a cell would, is the text after the table.
  for (let last = band.at(-1), above = band.at(-2); last && above && !isRow(last); last = above, above = band.at(-2)) {
    const isFirstColumn = last.left < (widest?.phrases[0]?.right ?? 0);
    if (!isFirstColumn || !/^\p{Lu}/u.test(last.text) || !(/[.:]$/.test(last.text) || !isRow(above))) break;
    band.pop();
  }
  return band;
}
