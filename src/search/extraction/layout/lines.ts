import type { Box, Word } from "../words.js";
import type { BoxIndex } from "./box-index.js";
import { boxAround, heightOf, isLevel, middleX, middleY } from "./boxes.js";
import { betweenNeighbours, median, runsOf, shareOf } from "./series.js";
import { joinLines } from "./wording.js";

/** A word, or a whole table that takes its place among the words. */
export interface Item extends Word {
  isTable?: boolean;
}

/** Words that are level with each other, from left to right. `size` is the height of their type. */
export interface Line extends Box {
  words: Item[];
  size: number;
  text: string;
}

export type Rules = BoxIndex<Box>;

/** In sizes of type: wider than any ordinary space. */
const WIDE_GAP = 0.75;

const baselineOf = (item: Item) => (item.isTable ? item.top : item.bottom - 0.3 * heightOf(item));

function textOf(words: Item[], size: number): string {
  // Two numbers that stand apart must not read as one, as `12 500` would.
  const rest = betweenNeighbours(words, (before, after) => {
    if (after.left - before.right < 0.1 * size && /^[.,;:)]$/.test(after.text)) return after.text;
    const isApart = after.apart || after.left - before.right > WIDE_GAP * size;
    return (isApart && /\d$/.test(before.text) && /^\d/.test(after.text) ? "  " : " ") + after.text;
  });
  return ((words[0]?.text ?? "") + rest.join("")).replaceAll("~~ ~~", " ");
}

export function lineOf(words: Item[]): Line {
  const { left, top, right, bottom } = boxAround(words);
  const size = words[0]?.isTable ? 10 : median(words.map(heightOf));
  return { left, top, right, bottom, words, size, text: textOf(words, size) };
}

export function linesOf(items: Item[]): Line[] {
  let total = 0;
  const sorted = items.toSorted((a, b) => baselineOf(a) - baselineOf(b));
  const levels = runsOf(sorted, (item, previous, run) => {
    total = (run.length === 1 ? 0 : total) + baselineOf(previous);
    if (item.isTable || previous.isTable) return true;
    return baselineOf(item) - total / run.length > 0.48 * Math.min(heightOf(item), heightOf(previous));
  });
  return levels.map((words) => lineOf(words.sort((a, b) => a.left - b.left)));
}

export const textOfCell = (words: Item[]) =>
  joinLines(
    linesOf(words).map(({ text }) => text),
    " ",
  );

export const isTable = (line: Line) => line.words[0]?.isTable === true;

export const gapsOf = (words: Box[]) => betweenNeighbours(words, (before, after) => after.left - before.right);

/** A justified line has wide spaces too, but nearly all alike and between the words of a sentence. */
function widestSpaceOf({ words, size }: Line): number {
  const gaps = gapsOf(words);
  const usual = median(gaps);
  if (words.length < 3 || usual < 0.4 * size || usual > 4 * size) return WIDE_GAP * size;
  const isEven = shareOf(gaps, (gap) => Math.abs(gap - usual) < 0.2 * usual + 0.5) >= 0.7;
  const isSentence = shareOf(words, ({ text }) => /^\p{Ll}/u.test(text)) >= 0.5;
  return isEven && isSentence ? Math.max(WIDE_GAP * size, 1.9 * usual) : WIDE_GAP * size;
}

function isRuledOff(before: Box, after: Box, rules: Rules): boolean {
  const y = middleY(after);
  const left = Math.max(middleX(before), before.right - 1.5);
  const right = Math.min(middleX(after), after.left + 1.5);
  return rules.touching({ left, right, top: y, bottom: y }).some((rule) => !isLevel(rule));
}

/** The parts of a line that a wide gap or a rule sets apart: the cells, if it turns out to be a row. */
export function phrasesOf(line: Line, rules: Rules): Line[] {
  const widest = widestSpaceOf(line);
  const runs = runsOf(line.words, (word, before) => {
    const gap = word.left - before.right;
    const isAfterSentence = gap < 1.5 * line.size && /\p{Ll}{4}[.,;]$/u.test(before.text.slice(-5));
    return word.apart === true || (gap > widest && !isAfterSentence) || isRuledOff(before, word, rules);
  });
  return runs.length === 1 ? [line] : runs.map(lineOf);
}

export const rulesBetween = (above: Box, below: Box, rules: Rules) =>
  rules.touching({ ...boxAround([above, below]), top: middleY(above) + 2, bottom: middleY(below) - 2 }).filter(isLevel);

/** Whether `next` is on a new line only because its first word had no room after `line`. */
export function wraps(line: Line, next: Line, width: number): boolean {
  const [first = next] = next.words;
  return line.right - line.left + first.right - first.left + 0.6 * line.size > width;
}
