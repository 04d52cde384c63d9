import { groupsOf, runsOf, shareOf } from "../layout/series.js";
import type { Glyph } from "./glyphs.js";
import { gapBefore } from "./letter-spacing.js";
import { UNKNOWN } from "./symbols.js";

/** Fewer characters than this, in a font that does not name them, are a few signs and not its text. */
const FEWEST_IN_TEXT = 12;

function wordsOf(glyphs: Glyph[]): string[] {
  const words = runsOf(glyphs, (glyph, before) => !!glyph.spaceBefore || Math.abs(gapBefore(glyph, before)) > 0.2);
  return [...new Set(words.map((word) => word.map(({ text }) => text).join("")))];
}

/** A font can name its characters, and name them wrongly: then few of its words can be pronounced. */
function isGibberish(glyphs: Glyph[]): boolean {
  const sample = glyphs.slice(0, 600);
  if (sample.length < 40) return false;
  if (shareOf(sample, ({ text }) => /[\u00a1-\u00af\u00c0-\u02af]/.test(text)) > 0.5) return true;
  const words = wordsOf(sample).filter((word) => /^[a-z]{5,30}$/i.test(word));
  return words.length >= 8 && shareOf(words, (word) => /^[^aeiouy]{5}|[^aeiouy]{6}|q[^u]/i.test(word)) > 0.3;
}

/** An old font that names nothing may still have its letters where ASCII has them. */
function readsAsAscii(glyphs: Glyph[]): boolean {
  const sample = glyphs.slice(0, 600);
  const commonest = shareOf(sample, ({ text }) => /[etaoinsr]/.test(text));
  return commonest > 0.35 && shareOf(sample, ({ text }) => text === UNKNOWN) < 0.05;
}

/** Drops the text of fonts that give garbage. A lone character that has no name is kept, as `UNKNOWN`. */
export function withoutGarbage(glyphs: Glyph[]): { glyphs: Glyph[]; hadGarbage: boolean } {
  const garbled = new Set<number>();
  for (const [font, own] of groupsOf(glyphs, ({ setting }) => setting.font)) {
    if (own[0].setting.signs) continue;
    const unnamed = own.filter(({ isNamed }) => !isNamed);
    const isMostlyUnnamed = unnamed.length > 0.3 * own.length;
    if (isMostlyUnnamed && own.length >= FEWEST_IN_TEXT && readsAsAscii(own)) continue;
    const isText =
      own.length > 0.5 * glyphs.length ||
      (own.length >= FEWEST_IN_TEXT && shareOf(own, ({ spaceBefore }) => spaceBefore) < 0.5);
    if (isMostlyUnnamed ? isText : isGibberish(own)) garbled.add(font);
    else for (const glyph of unnamed) glyph.text = UNKNOWN;
  }
  return { glyphs: glyphs.filter(({ setting }) => !garbled.has(setting.font)), hadGarbage: garbled.size > 0 };
}
