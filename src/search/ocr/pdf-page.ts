import { BoxIndex } from "../extraction/layout/box-index.js";
import { areaOf, intersection } from "../extraction/layout/boxes.js";
import { layOut } from "../extraction/layout/lay-out.js";
import { contentOf, type PageContent } from "../extraction/pdf/content.js";
import { boxThrough, levelling, reversed } from "../extraction/pdf/geometry.js";
import { pageMarksOf, textOf } from "../extraction/pdf/marks.js";
import { isInvisibleText, objectsOf, type PageObject, switchObjects } from "../extraction/pdf/objects.js";
import { openPdf } from "../extraction/pdf/open.js";
import { type Page, withPage } from "../extraction/pdf/page.js";
import type { Box, PageMarks } from "../extraction/words.js";
import { fill, rowsIn, shadeAt } from "./bitmap.js";
import { heightOf, holdsMiddle, scaled, widthOf } from "./boxes.js";
import { illustrationsOf, readOneByOne } from "./illustrations.js";
import { type PageReading, readPage } from "./read-page.js";
import { type Rendered, render } from "./render.js";

const placesOfWords = ({ words, box }: PageContent): Box[] =>
  [...words].flatMap(([angle, level]) => level.map((word) => boxThrough(reversed(levelling(angle, box)), word)));

/** Draws what only OCR can read. That includes text whose font does not say what its characters are. */
function renderWithout(page: Page, realWords: Box[]) {
  const index = new BoxIndex(realWords);
  const wordsOn = (object: PageObject) => index.touching(object).filter((word) => holdsMiddle(object, word));
  const isRealText = (object: PageObject) =>
    index.touching(object).reduce((sum, word) => sum + areaOf(intersection(word, object)), 0) > 0.5 * areaOf(object);
  const objects = objectsOf(page).filter((object) => object.kind !== "text" || !isInvisibleText(page.engine, object));
  // Switched off rather than painted over, so that a stamp does not take away the words under it.
  const hidden = new Set(objects.filter((object) => object.kind === "text" && isRealText(object)));
  switchObjects(page.engine, [...hidden], false);
  const shown = objects.filter((object) => !hidden.has(object));
  const rendered = render(page, shown);
  // The others are a scanner's own invisible reading of the picture, or share an object with unreadable text.
  const gone = new Set([...hidden].flatMap(wordsOn));
  for (const word of realWords.filter((word) => !gone.has(word))) {
    const box = scaled(word, rendered.pixelsPerPoint);
    fill(rendered.bitmap, box, shadeAt(0.6, rowsIn(rendered.bitmap, box)));
  }
  const sheet = { left: 0, top: 0, right: widthOf(page.box), bottom: heightOf(page.box) };
  return { rendered, illustrations: hidden.size > 0 ? illustrationsOf(shown, sheet) : undefined };
}

/** In a function of its own, so that PDFium's memory can be given back before reading starts. */
async function takePage(file: Uint8Array, number: number) {
  const pdf = await openPdf(file);
  if (!Number.isInteger(number) || number < 1 || number > pdf.pageCount) throw new Error(`It has no page ${number}.`);
  const content = contentOf(pdf, number - 1);
  const real = { text: textOf(content).trim(), marks: pageMarksOf(pdf, number - 1) };
  return { real, ...withPage(pdf, number - 1, (page) => renderWithout(page, placesOfWords(content))) };
}

/** Recognised words take their places among the real ones, unless that would alter a line of the real text. */
function wholeText(real: { text: string; marks: PageMarks }, { marks, isInPlace }: PageReading): string {
  if (marks.words.length === 0) return real.text;
  if (real.text === "") return layOut(marks);
  if (isInPlace) {
    const together = layOut({
      words: [...real.marks.words, ...marks.words],
      rules: [...real.marks.rules, ...marks.rules],
    });
    if (real.text.split("\n").every((line) => together.includes(line))) return together;
  }
  return `${real.text}\n\n${layOut(marks)}`;
}

async function readWhole({ bitmap, pixelsPerPoint, unstretched }: Rendered, deadline: number): Promise<PageReading> {
  let reading = await readPage(bitmap, deadline, pixelsPerPoint);
  // A fax has oblong pixels on purpose, so the page as it is displayed comes first.
  if (unstretched && reading.sure <= reading.doubtful) {
    const second = await readPage(unstretched, deadline);
    if (second.sure > reading.sure) reading = { ...second, isInPlace: false };
  }
  return reading;
}

export async function readPdfPage(file: Uint8Array, number: number, deadline: number) {
  const { real, rendered, illustrations } = await takePage(file, number);
  const readings = illustrations
    ? await readOneByOne(illustrations, rendered, deadline)
    : [await readWhole(rendered, deadline)];
  // Laid out together, the lines of two pictures side by side would run into each other.
  const [first, ...others] = readings.filter(({ marks }) => marks.words.length > 0);
  const texts = [first ? wholeText(real, first) : real.text, ...others.map(({ marks }) => layOut(marks))];
  return { text: texts.join("\n\n"), readings };
}
