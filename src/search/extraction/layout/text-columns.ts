import type { Box } from "../words.js";
import { boxAround } from "./boxes.js";
import { gapsOf, type Item, isTable, type Line, linesOf, phrasesOf, type Rules } from "./lines.js";
import { areColumnsOfText } from "./prose.js";
import { median, runsOf } from "./series.js";
import { startsInLowerCase } from "./wording.js";

/** In sizes of type. */
const NARROWEST_GUTTER = 0.7;
const MOST_MARGINS = 12;

const wordsOf = (lines: Line[]) => lines.flatMap(({ words }) => words);

/** Where several lines begin, or begin again after a gap: each may be the left margin of a column. */
function marginsOf(lines: Line[], size: number): number[] {
  const starts = lines.flatMap(({ words }) =>
    words.filter((word, index) => word.left - (words[index - 1]?.right ?? -Infinity) > NARROWEST_GUTTER * size),
  );
  const lefts = starts.map(({ left }) => left).sort((a, b) => a - b);
  return runsOf(lefts, (left, before, [first]) => left - before > 2 || left - first > 5)
    .filter((run) => run.length > 1 && run[0] > (lefts[0] ?? 0) + 4 * size)
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_MARGINS)
    .map(([first]) => first)
    .sort((a, b) => a - b);
}

const isClearAt = (line: Line, margin: number, size: number) =>
  !line.words.some(({ left, right }) => left < margin - 0.15 * size && right > margin - NARROWEST_GUTTER * size);

/** Cuts where the page is blank from side to side: a running header or a table may follow the same gutter. */
function stretchesOf(lines: Line[], widestGap: number): Line[][] {
  let bottom = -Infinity;
  return runsOf(lines, (line, above) => {
    bottom = Math.max(bottom, above.bottom);
    return line.top - bottom > widestGap;
  });
}

/** Leaves out what is just above or below the columns and spares the gutter by chance: it ignores the margin. */
function withoutStrangers(lines: Line[], margin: number, size: number): Line[] {
  const stretches = stretchesOf(lines, 0.7 * size);
  const belongs = (stretch: Line[]) => {
    const onRight = wordsOf(stretch).filter(({ right }) => right >= margin);
    return onRight.length === 0 || onRight.some(({ left, isTable }) => isTable || left < margin + 2.5 * size);
  };
  const kept = stretches.slice(stretches.findIndex(belongs), stretches.findLastIndex(belongs) + 1).flat();
  const rightOf = ({ words }: Line) => words.filter(({ right }) => right >= margin);
  const start = kept.findIndex((line) => rightOf(line).length > 0 && belongs([line]));
  const before = kept.slice(0, Math.max(0, start));
  const followsTable = before.some((line) => gapsOf(rightOf(line)).some((gap) => gap > 2 * size));
  return followsTable ? kept.slice(before.findLastIndex((line) => rightOf(line).length > 0) + 1) : kept;
}

/** The first stretch of lines that `margin` divides into columns of text. */
function dividedBy(margin: number, others: number[], clear: Line[], size: number, rules: Rules): Line[] {
  const isLeft = ({ right }: Item) => right < margin;
  const areColumns = (lines: Line[]) => {
    const end = others.find(
      (other) => other > margin + 9 * size && lines.every((line) => isClearAt(line, other, size)),
    );
    const words = wordsOf(lines);
    const next = words.filter((word) => !isLeft(word) && word.right < (end ?? Infinity));
    return lines.length > 1 && areColumnsOfText(linesOf(words.filter(isLeft)), linesOf(next), rules);
  };
  const stretches = stretchesOf(clear, 1.6 * size);
  // The rows of a table can be that far apart too: each is short, and begins on both sides at once.
  const isRowLike = (lines?: Line[]) => {
    const { words = [] } = lines?.[0] ?? {};
    const cell = words.find((word) => !isLeft(word));
    return (
      !!lines &&
      lines.length <= 6 &&
      words.some(isLeft) &&
      !!cell &&
      cell.left < margin + 3 * size &&
      !startsInLowerCase(cell.text)
    );
  };
  const verdicts = stretches.map(
    (lines, index) =>
      !(isRowLike(lines) && (isRowLike(stretches[index - 1]) || isRowLike(stretches[index + 1]))) && areColumns(lines),
  );
  const first = verdicts.indexOf(true);
  if (first < 0) return [];
  const isOneSided = (lines: Line[]) => new Set(wordsOf(lines).map(isLeft)).size === 1;
  // Columns that end level with each other are over, and what comes under them belongs to neither.
  const endsLevel = (lines: Line[] = []) => {
    const words = wordsOf(lines);
    const [left, right] = [boxAround(words.filter(isLeft)), boxAround(words.filter((word) => !isLeft(word)))];
    return Math.abs(left.bottom - right.bottom) < 1.5 * size;
  };
  const goesOn = (lines: Line[], index: number) =>
    verdicts[index] ||
    (isOneSided(lines) && (lines.length > 1 || lines.some(isTable)) && !endsLevel(stretches[index - 1])) ||
    ((lines.length < 3 || isOneSided(lines)) && verdicts.includes(true, index));
  const end = stretches.findIndex((lines, index) => index > first && !goesOn(lines, index));
  return withoutStrangers(stretches.slice(first, end < 0 ? undefined : end).flat(), margin, size);
}

/** Each column may have a heading, further off than its lines are or to the left of an indented list. */
function headingsOver(line: Line | undefined, leftColumn: Box, margin: number, rules: Rules): [Line, Line] | undefined {
  if (!line || leftColumn.top - line.bottom > 2.5 * line.size) return;
  const [first, second, ...others] = phrasesOf(line, rules);
  if (!first || !second || others.length > 0 || /^\d/.test(second.text)) return;
  const isOverColumns = first.right < margin && second.left > leftColumn.right && second.left < margin + line.size;
  return isOverColumns ? [first, second] : undefined;
}

/** The lines of a page, as runs that are each read from top to bottom, in the order in which they are read. */
export function columnsOfText(lines: Line[], rules: Rules, depth = 0): Line[][] {
  const size = median(lines.map((line) => line.size));
  const margins = depth < 12 ? marginsOf(lines, size) : [];
  const startsAt = (margin: number) => wordsOf(lines).filter(({ left }) => Math.abs(left - margin) < 2).length;
  // A table's column may begin just short of the text's margin, and would cut the gutter at the first long line.
  const neighbours = runsOf(margins, (margin, before) => margin - before > 1.5 * size);
  for (const margin of neighbours.flatMap((near) => near.sort((a, b) => startsAt(b) - startsAt(a)))) {
    const clear = new Set(lines.filter((line) => isClearAt(line, margin, size)));
    for (const run of runsOf(lines, (line, above) => clear.has(line) !== clear.has(above))) {
      const divided = clear.has(run[0]) ? dividedBy(margin, margins, run, size, rules) : [];
      if (!divided[0]) continue;
      const start = lines.indexOf(divided[0]);
      const words = wordsOf(divided);
      const left = words.filter(({ right }) => right < margin);
      const right = words.filter(({ right }) => right >= margin);
      const headings = headingsOver(lines[start - 1], boxAround(left), margin, rules);
      const parts = [
        lines.slice(0, headings ? start - 1 : start),
        linesOf([...(headings?.[0].words ?? []), ...left]),
        linesOf([...(headings?.[1].words ?? []), ...right]),
        lines.slice(start + divided.length),
      ];
      return parts.flatMap((part) => columnsOfText(part, rules, depth + 1));
    }
  }
  return lines.length > 0 ? [lines] : [];
}
