import { BoxIndex } from "../layout/box-index.js";
import { groupsOf, runsOf } from "../layout/series.js";
import type { Glyph } from "./glyphs.js";

const ACCENTS = new Map(
  Object.entries({ "´": "\u0301", "`": "\u0300", ˆ: "\u0302", "¨": "\u0308", "¸": "\u0327", "˜": "\u0303" }),
);

/** Most lines are drawn once, from left to right, and need no closer look. */
function inOverlappingRuns(glyphs: Glyph[]): Glyph[] {
  const runs = runsOf(
    glyphs,
    (glyph, before) => glyph.baseline !== before.baseline || glyph.left <= 0.4 * before.left + 0.6 * before.right,
  ).map((run) => {
    const [{ left, baseline, setting }] = run;
    return { run, left, right: run.at(-1)?.right ?? left, top: baseline - 0.2 * setting.size, bottom: baseline };
  });
  const index = new BoxIndex(runs);
  return runs.filter((run) => index.touching(run).length > 1).flatMap(({ run }) => run);
}

/** Bold and shadows are faked by printing a letter again, a little aside: much less than a real double letter is. */
export function withoutOverprints(glyphs: Glyph[]): Glyph[] {
  const repeats = new Set<Glyph>();
  const rows = groupsOf(inOverlappingRuns(glyphs), ({ text }) => text);
  for (const same of rows.values()) {
    const byLeft = same.toSorted((a, b) => a.left - b.left);
    for (const [index, glyph] of byLeft.entries()) {
      const { size } = glyph.setting;
      const reach = Math.min(0.2 * size, 0.6 * (glyph.right - glyph.left));
      for (let next = index + 1; next < index + 100; next++) {
        const other = byLeft[next];
        if (!other || other.left - glyph.left > reach) break;
        if (Math.abs(other.baseline - glyph.baseline) > 0.2 * size || Math.abs(other.setting.size - size) > 0.2 * size)
          continue;
        // The first to be drawn stays, so that a word is kept from a single printing.
        repeats.add(other.setting.object.order < glyph.setting.object.order ? glyph : other);
      }
    }
  }
  if (repeats.size === 0) return glyphs;
  return glyphs.filter((glyph) => !repeats.has(glyph));
}

/** TeX's older fonts print an accent and its letter as two characters, one over the other. */
export function withAccentsJoined(glyphs: Glyph[]): Glyph[] {
  return glyphs.filter((glyph, index) => {
    const accent = ACCENTS.get(glyph.text);
    if (!accent) return true;
    const middle = (glyph.left + glyph.right) / 2;
    const letter = [glyphs[index + 1], glyphs[index - 1]].find(
      (other) =>
        other &&
        other.left < middle &&
        middle < other.right &&
        Math.abs(other.baseline - glyph.baseline) < 0.5 * other.setting.size,
    );
    if (!letter) return true;
    letter.text = (letter.text.replace("ı", "i") + accent).normalize("NFC");
    if (letter === glyphs[index + 1]) letter.spaceBefore = glyph.spaceBefore;
    return false;
  });
}
