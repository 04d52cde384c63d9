import { type Bitmap, newBitmap, shadeAt } from "./bitmap.js";

export interface Ink {
  /** How much darker each pixel is than the paper around it, whatever the lighting. */
  depth: Bitmap;
  /** 1 where that is enough to be ink. */
  mask: Bitmap;
}

/** In cells. A dark area that is wider than twice this is paper in the shade, and not a stroke. */
const STROKE_REACH = 5;
const FAINTEST_INK = 22;

function highestInCells({ width, height, pixels }: Bitmap, cell: number): Bitmap {
  const cells = newBitmap(Math.ceil(width / cell), Math.ceil(height / cell));
  const highest = cells.pixels;
  for (let y = 0; y < height; y++) {
    const row = Math.floor(y / cell) * cells.width;
    for (let x = 0; x < width; x++) {
      const at = row + ((x / cell) | 0);
      const value = pixels[y * width + x] ?? 0;
      if (value > (highest[at] ?? 0)) highest[at] = value;
    }
  }
  return cells;
}

/** The highest (sign 1) or lowest (sign -1) value within `reach` along each row, written as a column. */
function spreadAlongRows({ width, height, pixels }: Bitmap, reach: number, sign: number): Bitmap {
  const result = newBitmap(height, width);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) {
      let best = -255;
      const end = Math.min(width - 1, x + reach);
      for (let other = Math.max(0, x - reach); other <= end; other++)
        best = Math.max(best, sign * (pixels[y * width + other] ?? 0));
      result.pixels[x * height + y] = sign * best;
    }
  return result;
}

const highestWithin = (cells: Bitmap, reach: number) => spreadAlongRows(spreadAlongRows(cells, reach, 1), reach, 1);
const lowestWithin = (cells: Bitmap, reach: number) => spreadAlongRows(spreadAlongRows(cells, reach, -1), reach, -1);

/** Finds the strokes that are darker than what surrounds them. */
export function inkOf(page: Bitmap): Ink {
  const { width, height, pixels } = page;
  const cell = Math.max(4, Math.round(Math.max(width, height) / 450));
  // One cell more on the way back, or the edge of a shadow would be left as a stroke.
  const paper = lowestWithin(highestWithin(highestInCells(page, cell), STROKE_REACH), STROKE_REACH + 1);
  const depth = newBitmap(width, height);
  for (let y = 0; y < height; y++) {
    const row = Math.floor(y / cell) * paper.width;
    for (let x = 0; x < width; x++) {
      const darker = (paper.pixels[row + ((x / cell) | 0)] ?? 0) - (pixels[y * width + x] ?? 0);
      if (darker > 0) depth.pixels[y * width + x] = darker;
    }
  }
  // Most of a page is paper, so its usual depth is that of the grain.
  const grain = shadeAt(0.5, [depth.pixels]);
  const faintest = FAINTEST_INK + 1.5 * grain;
  const deepest = highestWithin(highestInCells(depth, cell), 2);
  const mask = newBitmap(width, height);
  for (let y = 0; y < height; y++) {
    const row = Math.floor(y / cell) * paper.width;
    for (let x = 0; x < width; x++) {
      const here = depth.pixels[y * width + x] ?? 0;
      if (here <= faintest) continue;
      const strongest = deepest.pixels[row + ((x / cell) | 0)] ?? 0;
      if (here - grain > 0.4 * (strongest - grain)) mask.pixels[y * width + x] = 1;
    }
  }
  return { depth, mask };
}
