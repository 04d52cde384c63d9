import type { Word } from "../extraction/words.js";
import { type Bitmap, mirrored, transposed, upsideDown } from "./bitmap.js";
import { heightOf, middleX, quantile, widthOf } from "./boxes.js";
import type { Reading, ReadLine } from "./engine.js";
import { withExponent } from "./exponents.js";
import { glyphsIn, glyphsOf, isSquare, type Type } from "./glyphs.js";
import { withMicroSign, withZerosChecked } from "./look-alikes.js";
import { MARGIN, type Region } from "./regions.js";
import { widened } from "./resample.js";
import { readTwice } from "./second-opinion.js";
import { withUnderlinedSigns } from "./signs.js";
import { legibility } from "./survey.js";
import { type InkPoint, type Judged, judged, type Verdict } from "./verdicts.js";

export interface JudgedWord extends Word {
  verdict: Verdict;
}

const WIDENING = 1.3;

type Band = Pick<Word, "top" | "bottom">;

/** The top and bottom of a phrase's type, as a PDF would give them, whichever letters it happens to have. */
function typeBand(region: Region, readings: Reading[]): Band {
  // A degree sign or a quotation mark does not stand on the baseline.
  const tallest = quantile(region.letters.map(heightOf), 1);
  const letters = region.letters.filter((blob) => heightOf(blob) > 0.5 * tallest);
  const baseline = quantile(
    letters.map(({ bottom }) => bottom),
    0.3,
  );
  const rise =
    baseline -
    quantile(
      letters.map(({ top }) => top),
      0.1,
    );
  const hasTallLetters = readings.some(({ text }) => /[^acegmnopqrsuvwxyz.,:;=-]/.test(text));
  const size = rise / (hasTallLetters ? 0.72 : 0.52);
  return { top: baseline - 0.8 * size, bottom: baseline + 0.2 * size };
}

/** A label along a wire or a dimension is given as one word, so that it is not spread over the lines beside it. */
function readSideways(region: Region, read: ReadLine): JudgedWord[] {
  const upwards = mirrored(transposed(region.picture));
  const downwards = upsideDown(upwards);
  const runsDown = legibility(read(downwards, "fra")) > legibility(read(upwards, "fra")) + 0.5;
  const words = judged(readTwice(runsDown ? downwards : upwards, read), []).filter(
    ({ verdict }) => verdict !== "noise",
  );
  if (words.length === 0) return [];
  const top = region.top + (heightOf(region) - widthOf(region)) / 2;
  const verdict = words.every((word) => word.verdict === "sure") ? "sure" : "unsure";
  const text = words.map((word) => word.text).join(" ");
  return [{ left: region.left, right: region.right, top, bottom: top + widthOf(region), text, verdict }];
}

function inkPoints({ marks }: Region, band: Band, origin: number): InkPoint[] {
  const size = band.bottom - band.top;
  const baseline = band.bottom - 0.2 * size;
  return marks
    .filter((mark) => mark.top > baseline - 0.25 * size && mark.bottom > baseline - 0.1 * size)
    .filter((mark) => widthOf(mark) < 0.3 * size && mark.area > 0.006 * size ** 2)
    .map((mark) => ({ x: middleX(mark) - origin, text: heightOf(mark) > 1.4 * widthOf(mark) ? "," : "." }));
}

/** A screw, a hole or a terminal reads as O, a check box as anything, and a bit of wire as l. A zero is narrower, and a 1 wider. */
function isSymbol(region: Region, readings: Reading[]): boolean {
  const text = readings.map((word) => word.text).join("");
  const proportion = widthOf(region) / heightOf(region);
  if (region.letters.length === 1 && glyphsOf(region.picture).every(isSquare)) return true;
  const isOneRing = /^[Oo0]{1,2}$/.test(text) && (text.length === 1 || region.letters.length === 1);
  return isOneRing ? proportion > 0.85 : /^[Iil1]$/.test(text) && proportion < 0.2;
}

/** The network steps along a line by a fixed amount, and in tight type may step over a comma or a space. */
function readWidened({ picture }: Region, read: ReadLine) {
  const readings = readTwice(widened(picture, WIDENING), read);
  return readings.map((word) => ({ ...word, left: word.left / WIDENING, right: word.right / WIDENING }));
}

/** A second try is kept if it has fewer doubts and the same digits: trying until sure would let a wrong one through. */
function withFiguresRetried(first: Judged[], retry: () => Judged[]): Judged[] {
  const doubts = (words: Judged[]) => words.filter(({ verdict }) => verdict !== "sure");
  const digits = (words: Judged[]) => words.map(({ text }) => text.replace(/\D/g, "")).join("");
  if (digits(doubts(first)) === "") return first;
  const second = retry();
  return digits(second) === digits(first) && doubts(second).length < doubts(first).length ? second : first;
}

/** Mends or marks the characters that the models do not have, or cannot tell apart. */
function checkedAgainstInk(words: Judged[], line: Bitmap, type: Type, read: ReadLine): Judged[] {
  const all = glyphsOf(line);
  return words.map((word) => {
    if (word.verdict === "noise" || word.verdict === "illegible") return word;
    const glyphs = glyphsIn(word, all);
    const spelt = withZerosChecked(withMicroSign(withUnderlinedSigns(word, glyphs), glyphs, type), glyphs);
    return withExponent(spelt, glyphs, type, line, read);
  });
}

export function readRegion(region: Region, read: ReadLine): JudgedWord[] {
  if (region.isSideways) return readSideways(region, read);
  const readings = readTwice(region.picture, read);
  if (isSymbol(region, readings)) return [];
  const band = typeBand(region, readings);
  const origin = Math.max(0, region.left - MARGIN);
  const points = inkPoints(region, band, origin);
  const words = withFiguresRetried(judged(readings, points), () => judged(readWidened(region, read), points));
  const size = band.bottom - band.top;
  const type = { size, baseline: band.bottom - 0.2 * size - Math.max(0, region.top - MARGIN) };
  return checkedAgainstInk(words, region.picture, type, read).map(({ text, verdict, left, right }) => ({
    ...band,
    left: Math.max(region.left, origin + left),
    right: Math.min(region.right, origin + right),
    text,
    verdict,
  }));
}
