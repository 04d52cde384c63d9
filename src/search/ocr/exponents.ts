// The models know no raised figures: 10⁶ is read as 10°, or as 106.
import type { Bitmap } from "./bitmap.js";
import { boxAround, heightOf, widthOf } from "./boxes.js";
import type { ReadLine } from "./engine.js";
import { type Glyph, isHollow, type Type } from "./glyphs.js";
import { readAlone } from "./read-alone.js";
import { cropped } from "./resample.js";
import { DOUBT, doubted, type Judged } from "./verdicts.js";

const TAKES_EXPONENT = /^\(?(?:[\d.,x×]{0,12}\d|[\d.,]{0,12}(?:\p{L}{1,3}\/)?[cdkm]?m)$/u;

const isRing = (glyph: Glyph) =>
  widthOf(glyph) > 0.85 * heightOf(glyph) && isHollow(glyph.rows[glyph.rows.length >> 1]);

/** Where the raised characters of a word start and end. A degree sign and a quotation mark are smaller than a figure. */
function raisedRun(glyphs: Glyph[], { baseline, size }: Type): [number, number] | undefined {
  const isRaised = (glyph?: Glyph) => glyph !== undefined && glyph.bottom < baseline - 0.2 * size;
  const isFigure = (glyph: Glyph) => heightOf(glyph) > 0.34 * size && widthOf(glyph) > 0.12 * size && !isRing(glyph);
  const figure = glyphs.findIndex((glyph) => isRaised(glyph) && isFigure(glyph));
  if (figure < 1) return undefined;
  let [start, end] = [figure, figure + 1];
  while (isRaised(glyphs[start - 1])) start--;
  while (isRaised(glyphs[end])) end++;
  return [start, end];
}

export function withExponent(word: Judged, glyphs: Glyph[], type: Type, line: Bitmap, read: ReadLine): Judged {
  const run = raisedRun(glyphs, type);
  if (!run || /^\d{1,3}(e|è|st|nd|rd|th)/.test(word.text)) return word;
  const [start, end] = run;
  const text = word.text.replace(DOUBT, "");
  const base = text.slice(0, start);
  if (!TAKES_EXPONENT.test(base)) return /\d/.test(text) ? doubted(word) : word;
  const raised = glyphs.slice(start, end);
  const hasMinus = raised[0] !== undefined && heightOf(raised[0]) < 0.15 * type.size;
  const figures = raised
    .slice(hasMinus ? 1 : 0)
    .map((glyph) => readAlone(cropped(line, boxAround([glyph])), read)?.text);
  const isRead = figures.every((figure) => figure !== undefined && /^\d$/.test(figure));
  const after = end < glyphs.length ? text.slice(end - glyphs.length) : "";
  // So small a figure is never certain.
  const exponent = isRead ? `${hasMinus ? "-" : ""}${figures.join("")}` : "";
  return { ...word, text: `${base}^${exponent}${DOUBT}${after}`, verdict: "unsure" };
}
