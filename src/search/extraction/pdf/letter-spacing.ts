import { betweenNeighbours, median, shareOf } from "../layout/series.js";
import type { Glyph } from "./glyphs.js";

/** In sizes of type. */
export const gapBefore = (glyph: Glyph, before: Glyph) => (glyph.left - before.right) / glyph.setting.size;

/** Not a row of ticks, of column letters or of months. */
function spellsWord(glyphs: Glyph[]): boolean {
  const text = glyphs
    .map((glyph) => glyph.text)
    .join("")
    .normalize("NFD")
    .toUpperCase();
  const letters = [...text].filter((character) => /\p{L}/u.test(character));
  const isInOrder = betweenNeighbours(letters, (a, b) => a < b).every(Boolean);
  return (
    new Set(letters).size >= 3 &&
    letters.length > 0.5 * glyphs.length &&
    shareOf(letters, (letter) => "AEIOUY".includes(letter)) >= 1 / 6 &&
    !isInOrder &&
    !"JFMAMJJASONDJFMAMJJASOND".includes(text)
  );
}

/** The even space that a stretch has between its letters, if it is one of spaced-out words. */
function spacingOf(stretch: Glyph[]): number | undefined {
  const pairs = betweenNeighbours(stretch, (before, glyph) => ({ gap: gapBefore(glyph, before), glyph, before }));
  const inner = pairs.filter(({ glyph }) => glyph.spaceBefore !== "typed");
  if (inner.length === 0) return;
  const spacing = median(inner.map(({ gap }) => gap));
  const isEven = shareOf(inner, ({ gap }) => Math.abs(gap - spacing) < 0.07) >= 0.6;
  const isOneString = inner.every(({ glyph, before }) => glyph.setting === before.setting && !glyph.spaceBefore);
  const isTight = spacing < 0.2 && inner.length > 1;
  if (isEven && (isTight || (isOneString && spacing < 0.55) || (stretch.length >= 4 && spellsWord(stretch))))
    return spacing;
}

/** `W A R N I N G`, typed with real spaces, and with two or more between words. */
function typedSpacingOf(stretch: Glyph[]): number | undefined {
  if (stretch.length < 5 || !stretch.slice(1).every(({ spaceBefore }) => spaceBefore === "typed")) return;
  const spacing = median(betweenNeighbours(stretch, (before, glyph) => gapBefore(glyph, before)));
  if (spacing < 0.7 && stretch.every(({ text }) => /\p{Lu}/u.test(text)) && spellsWord(stretch)) return spacing;
}

const isSpacedOut = (glyph: Glyph, before: Glyph) =>
  gapBefore(glyph, before) > 0.06 &&
  gapBefore(glyph, before) < (glyph.spaceBefore === "typed" ? 2.6 : 1.1) &&
  Math.abs(glyph.baseline - before.baseline) < 0.1 * glyph.setting.size;

/** Runs of letters that each stand alone. One that touches another is the end of an ordinary word, and is left out. */
function stretchesOf(glyphs: Glyph[]): Glyph[][] {
  const touch = (before?: Glyph, after?: Glyph) =>
    !!before && !!after && before.baseline === after.baseline && Math.abs(gapBefore(after, before)) <= 0.06;
  const stretches: Glyph[][] = [];
  let start = 0;
  for (let end = 1; end <= glyphs.length; end++) {
    const [before, glyph] = [glyphs[end - 1], glyphs[end]];
    if (before && glyph && isSpacedOut(glyph, before)) continue;
    if (end - start > 1)
      stretches.push(
        glyphs.slice(start + Number(touch(glyphs[start - 1], glyphs[start])), end - Number(touch(before, glyph))),
      );
    start = end;
  }
  return stretches.filter(({ length }) => length > 1);
}

/** Widens spaced-out letters until they touch, so that they make words like any others. */
export function closeLetterSpacing(glyphs: Glyph[]) {
  for (const stretch of stretchesOf(glyphs)) {
    const typed = typedSpacingOf(stretch);
    const spacing = typed ?? spacingOf(stretch);
    if (spacing === undefined) continue;
    betweenNeighbours(stretch, (before, glyph) => {
      const isInWord =
        gapBefore(glyph, before) < spacing + 0.15 && (typed !== undefined || glyph.spaceBefore !== "typed");
      if (isInWord) glyph.spaceBefore = undefined;
      before.right = isInWord ? glyph.left : Math.max(before.right, glyph.left - 0.4 * glyph.setting.size);
    });
  }
}
