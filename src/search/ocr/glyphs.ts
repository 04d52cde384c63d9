import type { Box } from "../extraction/words.js";
import { type Bitmap, rowsIn } from "./bitmap.js";
import { heightOf, middleX, widthOf } from "./boxes.js";
import type { Reading } from "./engine.js";

/** The ink of one row of a glyph, from the glyph's left edge. */
export interface InkRow {
  count: number;
  first: number;
  last: number;
}

/** The ink between two blank columns of a line's picture: one character, or several that touch. */
export interface Glyph extends Box {
  rows: InkRow[];
}

/** Where a line's type stands in its picture, and its size, in pixels. */
export interface Type {
  baseline: number;
  size: number;
}

const isInk = (shade = 255) => shade < 150;

function glyphBetween(line: Bitmap, left: number, right: number): Glyph {
  const rows = rowsIn(line, { left, right, top: 0, bottom: line.height }).map((row) => ({
    count: row.filter(isInk).length,
    first: row.findIndex(isInk),
    last: row.findLastIndex(isInk),
  }));
  const [top, bottom] = [rows.findIndex(({ count }) => count > 0), rows.findLastIndex(({ count }) => count > 0) + 1];
  return { left, right, top, bottom, rows: rows.slice(top, bottom) };
}

export function glyphsOf(line: Bitmap): Glyph[] {
  const hasInk = new Uint8Array(line.width + 1);
  for (let at = 0; at < line.pixels.length; at++) if (isInk(line.pixels[at])) hasInk[at % line.width] = 1;
  const glyphs: Glyph[] = [];
  for (let left = hasInk.indexOf(1); left >= 0; ) {
    const right = hasInk.indexOf(0, left);
    glyphs.push(glyphBetween(line, left, right));
    left = hasInk.indexOf(1, right);
  }
  return glyphs;
}

export const glyphsIn = ({ left, right }: Reading, glyphs: Glyph[]) =>
  glyphs.filter((glyph) => left - 1 <= middleX(glyph) && middleX(glyph) <= right + 1);

/** Whether a row has ink at both ends, and paper between. */
export const isHollow = (row?: InkRow) => row !== undefined && row.count < 0.8 * (row.last - row.first + 1);

/** A box, filled or not: its ink reaches both sides from top to bottom. */
export function isSquare(glyph: Glyph): boolean {
  const width = widthOf(glyph);
  const inner = glyph.rows.slice(1, -1);
  const hasLid = (rows: InkRow[]) => rows.some(({ count }) => count > 0.85 * width);
  const hasSides = inner.every(({ first, last }) => last - first + 1 > 0.88 * width);
  const isClosed = hasLid(glyph.rows.slice(0, 2)) && hasLid(glyph.rows.slice(-2));
  return hasSides && isClosed && Math.abs(Math.log(width / heightOf(glyph))) < 0.15;
}
