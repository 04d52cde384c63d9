// Text that runs at another angle than the rest of its page.
import { BoxIndex } from "../layout/box-index.js";
import { boxAround, heightOf, holdsMiddle, isLevel, middleX, middleY, overlapX } from "../layout/boxes.js";
import { type Line, lineOf, linesOf, phrasesOf, type Rules } from "../layout/lines.js";
import { median, runsOf, shareOf } from "../layout/series.js";
import type { Box, Word } from "../words.js";
import type { PageContent } from "./content.js";
import { boxThrough, combined, levelling, pointThrough, reversed } from "./geometry.js";

/** More level words than this beside turned ones are not the corner of a header. */
const MOST_CORNER_WORDS = 8;

export const rulesAt = ({ rules, box }: PageContent, angle: number) =>
  angle % 90 === 0 ? rules.map((rule) => boxThrough(levelling(angle, box), rule)) : [];

/** The lines of a turned heading that wraps, as one phrase. */
function turnedPhrases(words: Word[], rules: BoxIndex<Box>): Line[] {
  const phrases: Line[] = [];
  for (const phrase of linesOf(words).flatMap((line) => phrasesOf(line, rules))) {
    const isJustAbove = (other: Line) =>
      overlapX(other, phrase) > 0 &&
      phrase.top - other.bottom < 0.35 * phrase.size &&
      rules.touching({ left: middleX(phrase), right: middleX(phrase), top: middleY(other), bottom: middleY(phrase) })
        .length === 0;
    const above = phrases.slice(-8).findLast(isJustAbove);
    if (above) Object.assign(above, boxAround([above, phrase]), { text: `${above.text} ${phrase.text}` });
    else phrases.push(lineOf(phrase.words));
  }
  return phrases;
}

/** Text at another angle, such as an upright heading: each phrase becomes one word. */
export function turnedWords(content: PageContent, angle: number, pageAngle: number, size: number): Word[] {
  const matrix = combined(reversed(levelling(angle, content.box)), levelling(pageAngle, content.box));
  return turnedPhrases(content.words.get(angle) ?? [], new BoxIndex(rulesAt(content, angle))).map((phrase) => {
    const { left, top, right, bottom } = boxThrough(matrix, phrase);
    const { text } = phrase;
    if (angle % 90 === 0) return { text, left, right, top, bottom, apart: true };
    const ends = [phrase.left, phrase.right].map((x) => pointThrough(matrix, x, middleY(phrase)));
    const [foot = { x: left }] = ends.sort((a, b) => b.y - a.y);
    return { text, left: foot.x - size / 2, right: foot.x + size / 2, top: bottom - size, bottom, apart: true };
  });
}

/** Turned headings of different lengths are one line, at the foot of the lowest, and so is a level one beside them. */
export function withHeadingsLevelled(level: Word[], turned: Word[], rules: Rules, size: number): Word[] {
  const feet = new Map<Word, number>();
  const rows = runsOf(
    turned.toSorted((a, b) => middleY(a) - middleY(b)),
    (word, _, run) => run.some(({ bottom }) => word.top >= bottom),
  );
  for (const row of rows.filter(({ length }) => length > 1)) {
    const { top, bottom } = boxAround(row);
    const beside = level.filter((word) => middleY(word) > top && middleY(word) < bottom);
    const isCorner = beside.length <= MOST_CORNER_WORDS && linesOf(beside).length === 1;
    const isRuledOff = (word: Word) => rules.touching({ ...word, top: word.bottom, bottom }).some(isLevel);
    for (const word of isCorner ? [...row, ...beside] : row) if (!isRuledOff(word)) feet.set(word, bottom);
  }
  const atFoot = (word: Word, height: number) => {
    const bottom = feet.get(word) ?? word.bottom;
    return { ...word, top: bottom - height, bottom };
  };
  return [
    ...level.map((word) => (feet.has(word) ? atFoot(word, heightOf(word)) : word)),
    ...turned.map((word) => atFoot(word, size)),
  ];
}

/** A watermark, a note up the margin or a whole table on its side would only cut into the sentences around it. */
export function standsAlone(content: PageContent, angle: number, pageAngle: number): boolean {
  const [words = [], main = []] = [content.words.get(angle), content.words.get(pageAngle)];
  if (median(words.map(heightOf)) > 1.8 * median(main.map(heightOf))) return true;
  const matrix = combined(reversed(levelling(angle, content.box)), levelling(pageAngle, content.box));
  const place = boxThrough(matrix, boxAround(words));
  const isInMargin = overlapX(place, boxAround(main)) < -2 * median(main.map(heightOf)) && linesOf(words).length < 3;
  const lines = linesOf(words);
  // Turned headings are one phrase to a line. The rows of a table have several.
  const rules = new BoxIndex(rulesAt(content, angle));
  const isTable = shareOf(lines, (line) => phrasesOf(line, rules).length > 1) > 0.5;
  const isBlock = lines.length > 1 && (isTable || words.length > 4 * lines.length);
  return isInMargin || (isBlock && !main.some((word) => holdsMiddle(place, word)));
}
