import { isLevel } from "../layout/boxes.js";
import type { Rules } from "../layout/lines.js";
import { runsOf } from "../layout/series.js";
import type { Box } from "../words.js";
import type { Glyph } from "./glyphs.js";
import { gapBefore } from "./letter-spacing.js";

/** In sizes of type. */
export const NARROWEST_SPACE = 0.16;

/** Characters drawn one after the other, touching and alike: a word, or a part of one. */
export interface Piece extends Box {
  text: string;
  baseline: number;
  size: number;
  /** Its place among the pieces, in the order in which they are drawn. */
  order: number;
  first: Glyph;
  last: Glyph;
  /** A fraction or a pair of deviations, which must not run into the number before it. */
  isStack?: boolean;
}

export function isRuledBetween(before: Glyph, after: Glyph, rules: Rules): boolean {
  const y = after.baseline - 0.3 * after.setting.size;
  const between = { left: Math.min(before.right, after.left) - 0.5, right: after.left + 0.5, top: y, bottom: y };
  return rules.touching(between).some((rule) => !isLevel(rule));
}

export function isSpaced(before: Glyph, after: Glyph): boolean {
  const gap = gapBefore(after, before);
  return after.spaceBefore === "typed" ? gap > -0.1 : gap > (after.spaceBefore ? 0.09 : NARROWEST_SPACE);
}

const isRightToLeft = ({ text }: Glyph) => text >= "\u0590" && text <= "\u08ff";

function startsPiece(glyph: Glyph, before: Glyph, rules: Rules): boolean {
  const { size } = glyph.setting;
  if (Math.abs(glyph.baseline - before.baseline) > 0.1 * size || glyph.isStruck !== before.isStruck) return true;
  if (isRightToLeft(glyph) && isRightToLeft(before)) return !!glyph.spaceBefore;
  if (glyph.left < before.left - 0.1 * size || glyph.spaceBefore === "typed" || isSpaced(before, glyph)) return true;
  if (glyph.setting === before.setting) return false;
  // One cell's text may run into the next.
  const overlaps = gapBefore(glyph, before) < -0.3 || glyph.setting.object.order < before.setting.object.order;
  return overlaps || Math.abs(size - before.setting.size) > 0.1 * size || isRuledBetween(before, glyph, rules);
}

/** A piece that is only partly cut off stays whole: half a number would be a wrong number. */
export function piecesOf(glyphs: Glyph[], rules: Rules): Piece[] {
  return runsOf(glyphs, (glyph, before) => startsPiece(glyph, before, rules))
    .filter((run) => run.some(({ isClipped }) => !isClipped))
    .map((run, order) => {
      const [first] = run;
      const last = run.at(-1) ?? first;
      const { baseline } = first;
      const { size } = first.setting;
      return {
        text: run.reduce((text, glyph) => text + glyph.text, ""),
        left: Math.min(first.left, last.left),
        right: Math.max(first.right, last.right),
        top: baseline - 0.8 * size,
        bottom: baseline + 0.2 * size,
        baseline,
        size,
        order,
        first,
        last,
      };
    });
}
