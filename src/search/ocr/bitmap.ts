import type { Box } from "../extraction/words.js";

/** One byte a pixel, row after row. */
export interface Bitmap {
  width: number;
  height: number;
  pixels: Uint8Array;
}

/** An A0 sheet at 140 dpi. The few copies that reading takes stay well within 1 GB. */
export const MOST_PIXELS = 30_000_000;

export const newBitmap = (width: number, height: number): Bitmap => ({
  width,
  height,
  pixels: new Uint8Array(width * height),
});

export function inverted({ width, height, pixels }: Bitmap): Bitmap {
  const result = newBitmap(width, height);
  for (let at = 0; at < pixels.length; at++) result.pixels[at] = 255 - (pixels[at] ?? 0);
  return result;
}

export const upsideDown = (bitmap: Bitmap): Bitmap => ({ ...bitmap, pixels: bitmap.pixels.toReversed() });

/** Rows become columns. */
export function transposed({ width, height, pixels }: Bitmap): Bitmap {
  const result = newBitmap(height, width);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) result.pixels[x * height + y] = pixels[y * width + x] ?? 0;
  return result;
}

export function mirrored({ width, height, pixels }: Bitmap): Bitmap {
  const result = { width, height, pixels: pixels.slice() };
  for (let y = 0; y < height; y++) result.pixels.subarray(y * width, (y + 1) * width).reverse();
  return result;
}

/** The rows of a box, as views on the bitmap's own pixels. What lies outside the bitmap is left out. */
export function rowsIn({ width, height, pixels }: Bitmap, box: Box): Uint8Array[] {
  const [left, right] = [Math.max(0, Math.floor(box.left)), Math.min(width, Math.ceil(box.right))];
  const rows: Uint8Array[] = [];
  for (let y = Math.max(0, Math.floor(box.top)); left < right && y < Math.min(height, box.bottom); y++)
    rows.push(pixels.subarray(y * width + left, y * width + right));
  return rows;
}

export function fill(bitmap: Bitmap, box: Box, shade: number) {
  for (const row of rowsIn(bitmap, box)) row.fill(shade);
}

/** The shade that `share` of the pixels do not exceed. */
export function shadeAt(share: number, rows: Uint8Array[]): number {
  const counts = new Uint32Array(256);
  let wanted = 0;
  for (const row of rows) {
    wanted += row.length * share;
    for (let at = 0; at < row.length; at++) {
      const shade = row[at] ?? 0;
      counts[shade] = (counts[shade] ?? 0) + 1;
    }
  }
  let seen = 0;
  return counts.findIndex((count) => {
    seen += count;
    return seen >= wanted;
  });
}
