// The models do not have ±, ≤ and ≥, and read them with confidence as +, <, > or =.
import { heightOf, widthOf } from "./boxes.js";
import { type Glyph, type InkRow, isHollow } from "./glyphs.js";
import { DOUBT, doubted, type Judged } from "./verdicts.js";

const STAND_INS = /[+<>=£#«»*]/g;

/** Which sign a glyph is, if it is one of those that stand on a bar. */
function underlinedSign(glyph: Glyph): string | undefined {
  const width = widthOf(glyph);
  const isBar = ({ count }: InkRow) => count > 0.75 * width;
  if (heightOf(glyph) < 8 || width < 0.6 * heightOf(glyph) || !glyph.rows.slice(-2).some(isBar)) return undefined;
  const foot = glyph.rows.findLastIndex(isBar);
  const aboveFoot = glyph.rows.findLastIndex((row, at) => at < foot && !isBar(row));
  const upper = glyph.rows.slice(0, aboveFoot).filter(({ count }) => count > 0);
  if (upper.length < 0.45 * heightOf(glyph) || upper.filter(isHollow).length > 1) return undefined;
  /** From 0 at the left to 1 at the right: where the ink is, that far down the upper part. */
  const inkAt = (share: number) => {
    const { first = 0, last = 0 } = upper[Math.round(share * (upper.length - 1))] ?? {};
    return (first + last + 1) / 2 / width;
  };
  const [top, middle, bottom] = [inkAt(0.1), inkAt(0.5), inkAt(0.9)];
  const hasStem = [top, bottom].every((place) => Math.abs(place - 0.5) < 0.13);
  if (hasStem && upper.slice(2).some(isBar) && !upper.slice(0, 2).some(isBar)) return "±";
  // A 2 is much like a ≥, but it is narrow, and all of a piece.
  if (width < 0.85 * heightOf(glyph) && glyph.rows.every(({ count }) => count > 0)) return undefined;
  if (Math.min(top, bottom) > 0.55 && middle < 0.35) return "≤";
  return Math.max(top, bottom) < 0.45 && middle > 0.65 ? "≥" : undefined;
}

/** A tolerance of ± 0,05 must not become + 0,05, nor a limit of ≤ 5 a value of = 5. */
export function withUnderlinedSigns(word: Judged, glyphs: Glyph[]): Judged {
  const characters = word.text.split("");
  const places = [...word.text.matchAll(STAND_INS)].map(({ index }) => index);
  const { length } = word.text.replace(DOUBT, "");
  let isLost = false;
  for (const [at, glyph] of glyphs.entries()) {
    const sign = underlinedSign(glyph);
    if (!sign) continue;
    // Characters that touch are one glyph, so the count may be out by a little.
    const place = (glyphs.length === length ? [at] : [at, at + 1, at + 2]).find((near) => places.includes(near));
    if (place !== undefined) characters[place] = sign;
    else if (glyphs.length === 1 && !/^[\dA-Z]/.test(word.text)) return { ...word, text: sign };
    else isLost ||= /\d/.test(word.text);
  }
  const mended = { ...word, text: characters.join("") };
  return isLost ? doubted(mended) : mended;
}
