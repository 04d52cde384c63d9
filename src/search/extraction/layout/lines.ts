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

/** A justified line has wide spaces too, but all alike and between the words of a sentence. */
function isJustified({ words, size }: Line): boolean {
  if (words.length < 3) return false;
  const gaps = gapsOf(words);
  const usual = median(gaps);
  const isEven = gaps.every((gap) => Math.abs(gap - usual) < 0.15 * usual + 0.5);
  return isEven && usual < 4 * size && shareOf(words, ({ text }) => /^\p{Ll}./u.test(text)) >= 0.5;
}

function isRuledOff(before: Box, after: Box, rules: Rules): boolean {
  const y = middleY(after);
  const left = Math.max(middleX(before), before.right - 1.5);
  const right = Math.min(middleX(after), after.left + 1.5);
  return rules.touching({ left, right, top: y, bottom: y }).some((rule) => !isLevel(rule));
}

/** The parts of a line that a wide gap or a rule sets apart: the cells, if it turns out to be a row. */
export function phrasesOf(line: Line, rules: Rules): Line[] {
  const widest = isJustified(line) ? Infinity : WIDE_GAP * line.size;
  const runs = runsOf(
    line.words,
    (word, before) => word.apart === true || word.left - before.right > widest || isRuledOff(before, word, rules),
  );
  return runs.length === 1 ? [line] : runs.map(lineOf);
}

export const rulesBetween = (above: Box, below: Box, rules: Rules) =>
  rules.touching({ ...boxAround([above, below]), top: middleY(above) + 2, bottom: middleY(below) - 2 }).filter(isLevel);

/** Whether `next` is on a new line only because its first word had no room after `line`. */
export function wraps(line: Line, next: Line, width: number): boolean {
  const [first = next] = next.words;
  return line.right - line.left + first.right - first.left + 0.6 * line.size > width;
}
