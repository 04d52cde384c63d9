import { BoxIndex } from "../layout/box-index.js";
import { boxAround, grown, heightOf, holdsMiddle, middleX, middleY, overlapX, widthOf } from "../layout/boxes.js";
import { layOut } from "../layout/lay-out.js";
import { type Line, lineOf, linesOf, phrasesOf } from "../layout/lines.js";
import { median, sum } from "../layout/series.js";
import { type DrawnMarks, noFindings } from "../layout/sheet.js";
import type { Box, PageMarks, Word } from "../words.js";
import { contentOf, type PageContent } from "./content.js";
import { boxThrough, combined, levelling, pointThrough, reversed } from "./geometry.js";
import type { Pdf } from "./open.js";
import { signsAmong } from "./sign-words.js";

const USUAL_SIZE = 10;

const rulesAt = ({ rules, box }: PageContent, angle: number) =>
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

/** Text at another angle, such as an upright heading: each phrase becomes one word, at the foot of its place. */
function turnedWords(content: PageContent, angle: number, pageAngle: number, size: number): Word[] {
  const matrix = combined(reversed(levelling(angle, content.box)), levelling(pageAngle, content.box));
  return turnedPhrases(content.words.get(angle) ?? [], new BoxIndex(rulesAt(content, angle))).map((phrase) => {
    const { left, right, bottom } = boxThrough(matrix, phrase);
    const { text } = phrase;
    if (angle % 90 === 0) return { text, left, right, top: bottom - size, bottom, apart: true };
    const ends = [phrase.left, phrase.right].map((x) => pointThrough(matrix, x, middleY(phrase)));
    const [foot = { x: left }] = ends.sort((a, b) => b.y - a.y);
    return { text, left: foot.x - size / 2, right: foot.x + size / 2, top: bottom - size, bottom, apart: true };
  });
}

/** A field is taller and wider than its value, which is read on the line of the label beside it. */
function besideLabel(value: Word, words: BoxIndex<Word>, size: number): Word {
  const text = value.text.split(/\s/).filter(Boolean).join(" ");
  const y = heightOf(value) > 4 * size ? value.top + size : middleY(value);
  const distance = (word: Word) => Math.abs(middleY(word) - y) - 0.05 * Math.min(0, overlapX(word, value));
  const [label] = words
    .touching({ ...grown(value, 25 * size), top: value.top, bottom: value.bottom })
    .filter((word) => middleY(word) > value.top && middleY(word) < value.bottom)
    .sort((a, b) => distance(a) - distance(b));
  const { top, bottom } = label ?? { top: y - size / 2, bottom: y + size / 2 };
  const left = value.left + Math.min(2, widthOf(value) / 4);
  return { text, left, right: Math.min(value.right - 1, left + 0.5 * size * text.length), top, bottom };
}

function marksAt(content: PageContent, pageAngle: number, others: number[]): DrawnMarks {
  const level = content.words.get(pageAngle) ?? [];
  const size = median(level.map(heightOf)) || USUAL_SIZE;
  const labels = new BoxIndex(content.values.length > 0 ? level : []);
  const toPage = levelling(pageAngle, content.box);
  const values = content.values.map((value) => besideLabel({ ...value, ...boxThrough(toPage, value) }, labels, size));
  const turned = others.flatMap((angle) => turnedWords(content, angle, pageAngle, size));
  const signs = content.signs.map((sign) => ({ ...sign, ...boxThrough(toPage, sign) }));
  const { words: drawn, icons } = signsAmong(level, signs);
  const fills = content.fills.map((fill) => ({ ...fill, ...boxThrough(toPage, fill) }));
  return { words: [...level, ...turned, ...values, ...drawn], rules: rulesAt(content, pageAngle), icons, fills };
}

const otherAngles = ({ words }: PageContent, pageAngle: number) =>
  [...words.keys()].filter((angle) => angle !== pageAngle);

/** The real text and the rules of a page, counted from 0, as it is displayed. Throws if the page is damaged. */
export function pageMarksOf(pdf: Pdf, index: number): PageMarks {
  const content = contentOf(pdf, index);
  return marksAt(content, 0, otherAngles(content, 0));
}

/** A reader turns the page when nearly all of it is on its side. */
function readingAngle({ words }: PageContent): number {
  const count = (angle: number) => words.get(angle)?.length ?? 0;
  if (count(0) >= 0.2 * sum([...words.keys()].map(count))) return 0;
  return [0, 90, 180, 270].reduce((best, angle) => (count(angle) > count(best) ? angle : best));
}

/** A watermark, a note up the margin or a whole table on its side would only cut into the sentences around it. */
function standsAlone(content: PageContent, angle: number, pageAngle: number): boolean {
  const [words = [], main = []] = [content.words.get(angle), content.words.get(pageAngle)];
  if (median(words.map(heightOf)) > 1.8 * median(main.map(heightOf))) return true;
  const matrix = combined(reversed(levelling(angle, content.box)), levelling(pageAngle, content.box));
  const place = boxThrough(matrix, boxAround(words));
  const isInMargin = overlapX(place, boxAround(main)) < -2 * median(main.map(heightOf)) && linesOf(words).length < 3;
  const lines = linesOf(words);
  const isBlock = lines.length > 1 && words.length > 4 * lines.length;
  return isInMargin || (isBlock && !main.some((word) => holdsMiddle(place, word)));
}

export function textOf(content: PageContent, findings = noFindings()): string {
  const pageAngle = readingAngle(content);
  const others = otherAngles(content, pageAngle);
  const alone = others.filter((angle) => standsAlone(content, angle, pageAngle));
  const main = marksAt(
    content,
    pageAngle,
    others.filter((angle) => !alone.includes(angle)),
  );
  const asides = alone.map((angle) => ({ words: content.words.get(angle) ?? [], rules: rulesAt(content, angle) }));
  return [main, ...asides].map((marks) => layOut(marks, findings)).join("\n\n");
}
