import { BoxIndex } from "../layout/box-index.js";
import { heightOf, holdsMiddle, isLevel, middleY, widthOf } from "../layout/boxes.js";
import type { Box } from "../words.js";
import type { Drawing, Shape } from "./drawing.js";
import { boxThrough, type Matrix } from "./geometry.js";
import type { Glyph } from "./glyphs.js";

/** The part of a character that a strike goes through: above an underline, and below the rule of the row before. */
function waistOf({ left, right, baseline, setting: { size } }: Glyph): Box {
  const middle = (left + right) / 2;
  return { left: middle, right: middle, top: baseline - 0.52 * size, bottom: baseline - 0.14 * size };
}

/** A line of a chart or a table can pass behind text too, but it goes on well beyond it. */
function strikes(line: Shape, crossed: Glyph[]): boolean {
  const [first] = crossed;
  if (!first) return false;
  const { size, object } = first.setting;
  const from = crossed.reduce((least, { left }) => Math.min(least, left), Infinity);
  const to = crossed.reduce((most, { right }) => Math.max(most, right), -Infinity);
  const overhang = Math.max(from - line.left, line.right - to);
  if (!isLevel(line) || heightOf(line) > 0.35 * size)
    return overhang < size && heightOf(line) < 1.6 * size && widthOf(line) > 0.8 * size;
  return overhang < 1.5 * size || (line.order > object.order && to - from > 0.6 * widthOf(line));
}

/** Sets `isStruck` on characters that share an angle, and gives the rules that turn out to be strikes. */
export function markStrikes(glyphs: Glyph[], drawing: Drawing, annotated: Box[], toLevel: Matrix): Shape[] {
  const levelled = (line: Shape) => ({ ...boxThrough(toLevel, line), order: line.order, drawn: line });
  const lines = [...drawing.rules.map(levelled).filter(isLevel), ...drawing.slashes.map(levelled)];
  if (lines.length + annotated.length === 0) return [];
  const index = new BoxIndex(lines);
  const areas = new BoxIndex(annotated.map((box) => boxThrough(toLevel, box)));
  const crossings = new Map<(typeof lines)[number], Glyph[]>();
  for (const glyph of glyphs) {
    const waist = waistOf(glyph);
    glyph.isStruck = areas.touching(waist).some((area) => holdsMiddle(area, waist));
    for (const line of index.touching(waist)) {
      if (middleY(line) < waist.top || middleY(line) > waist.bottom) continue;
      const crossed = crossings.get(line) ?? [];
      crossed.push(glyph);
      crossings.set(line, crossed);
    }
  }
  const covers = new BoxIndex(drawing.covers);
  return [...crossings].flatMap(([line, crossed]) => {
    // A value that is typed again, on a white box or beside the old one, is not struck by the old line.
    const isErased = covers
      .touching(line.drawn)
      .some((cover) => cover.order > line.order && holdsMiddle(cover, line.drawn));
    if (isErased || !strikes(line, crossed)) return [];
    for (const glyph of crossed) glyph.isStruck = true;
    return line.drawn;
  });
}
