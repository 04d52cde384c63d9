import { sum } from "../../../core/lists.js";
import { BoxIndex } from "../layout/box-index.js";
import { boxAround, grown, heightOf, holdsMiddle, middleY, overlapX, widthOf } from "../layout/boxes.js";
import { layOut } from "../layout/lay-out.js";
import { linesOf } from "../layout/lines.js";
import { groupsOf, median } from "../layout/series.js";
import { type DrawnMarks, noFindings } from "../layout/sheet.js";
import type { PageMarks, Word } from "../words.js";
import { contentOf, type PageContent } from "./content.js";
import { boxThrough, levelling, reversed } from "./geometry.js";
import type { Pdf } from "./open.js";
import { signsAmong } from "./sign-words.js";
import { rulesAt, standsAlone, turnedWords, withHeadingsLevelled } from "./turned-text.js";

const USUAL_SIZE = 10;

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
  const rules = rulesAt(content, pageAngle);
  const words = turned.length > 0 ? withHeadingsLevelled(level, turned, new BoxIndex(rules), size) : level;
  return { words: [...words, ...values, ...drawn], rules, icons, fills };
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

/** The page's signs, by the angle of the block of words that they lie in, if it is one of `angles`. */
function partedSigns({ words, box, signs }: PageContent, angles: number[]) {
  const blocks = angles
    .filter((angle) => angle % 90 === 0 && linesOf(words.get(angle) ?? []).length > 1)
    .map((angle) => ({ angle, ...boxThrough(reversed(levelling(angle, box)), boxAround(words.get(angle) ?? [])) }));
  return groupsOf(signs, (sign) => blocks.find((block) => holdsMiddle(grown(block, USUAL_SIZE), sign))?.angle);
}

export function textOf(content: PageContent, findings = noFindings()): string {
  const pageAngle = readingAngle(content);
  const others = otherAngles(content, pageAngle);
  const alone = others.filter((angle) => standsAlone(content, angle, pageAngle));
  const signs = partedSigns(content, alone);
  const main = marksAt(
    { ...content, signs: signs.get(undefined) ?? [] },
    pageAngle,
    others.filter((angle) => !alone.includes(angle)),
  );
  const asides = alone.map((angle) => {
    const fills = angle % 90 === 0 ? content.fills : [];
    return marksAt({ ...content, values: [], signs: signs.get(angle) ?? [], fills }, angle, []);
  });
  return [main, ...asides].map((marks) => layOut(marks, findings)).join("\n\n");
}
