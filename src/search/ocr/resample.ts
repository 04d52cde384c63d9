import type { Box } from "../extraction/words.js";
import { type Bitmap, newBitmap, rowsIn, shadeAt } from "./bitmap.js";

export function cropped(bitmap: Bitmap, box: Box): Bitmap {
  const rows = rowsIn(bitmap, box);
  return { width: rows[0]?.length ?? 0, height: rows.length, pixels: new Uint8Array(Buffer.concat(rows)) };
}

/** Each pixel is the mean of a square of `factor` by `factor`. */
export function shrunk(bitmap: Bitmap, factor: number): Bitmap {
  if (factor <= 1) return bitmap;
  const { width, height, pixels } = bitmap;
  const result = newBitmap(Math.ceil(width / factor), Math.ceil(height / factor));
  for (let y = 0; y < result.height; y++)
    for (let x = 0; x < result.width; x++) {
      let sum = 0;
      let count = 0;
      for (let row = y * factor; row < Math.min(height, (y + 1) * factor); row++)
        for (let column = x * factor; column < Math.min(width, (x + 1) * factor); column++, count++)
          sum += pixels[row * width + column] ?? 0;
      result.pixels[y * result.width + x] = sum / count;
    }
  return result;
}

/** The Catmull-Rom curve between `b` and `c`. A straight mean would blur a comma into a full stop. */
const cubic = (a: number, b: number, c: number, d: number, t: number) =>
  b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));

const alongRow = (pixels: Uint8Array, at: number, t: number) =>
  cubic(pixels[at - 1] ?? 0, pixels[at] ?? 0, pixels[at + 1] ?? 0, pixels[at + 2] ?? 0, t);

/** Scales a bitmap, and turns it so that lines that ran at `degrees`, clockwise from level, are level. */
export function straightened(bitmap: Bitmap, degrees: number, scale = 1): Bitmap {
  if (degrees === 0 && scale === 1) return bitmap;
  const factor = Math.max(1, Math.floor(1 / scale));
  const { width, height, pixels } = shrunk(bitmap, factor);
  const zoom = scale * factor;
  const cos = Math.cos((degrees * Math.PI) / 180);
  const sin = Math.sin((degrees * Math.PI) / 180);
  const result = newBitmap(
    Math.max(1, Math.round((width * Math.abs(cos) + height * Math.abs(sin)) * zoom)),
    Math.max(1, Math.round((width * Math.abs(sin) + height * Math.abs(cos)) * zoom)),
  );
  const shades = new Uint8ClampedArray(result.pixels.buffer).fill(shadeAt(0.5, [pixels]));
  for (let y = 0; y < result.height; y++) {
    const down = (y - (result.height - 1) / 2) / zoom;
    for (let x = 0; x < result.width; x++) {
      const across = (x - (result.width - 1) / 2) / zoom;
      const fromX = (width - 1) / 2 + across * cos - down * sin;
      const fromY = (height - 1) / 2 + across * sin + down * cos;
      if (fromX < 1 || fromY < 1 || fromX >= width - 2 || fromY >= height - 2) continue;
      const at = (fromY | 0) * width + (fromX | 0);
      const t = fromX - (fromX | 0);
      shades[y * result.width + x] = cubic(
        alongRow(pixels, at - width, t),
        alongRow(pixels, at, t),
        alongRow(pixels, at + width, t),
        alongRow(pixels, at + 2 * width, t),
        fromY - (fromY | 0),
      );
    }
  }
  return result;
}

export function widened({ width, height, pixels }: Bitmap, factor: number): Bitmap {
  const result = newBitmap(Math.round(width * factor), height);
  const shades = new Uint8ClampedArray(result.pixels.buffer);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < result.width; x++) {
      const from = Math.max(1, Math.min(width - 3, x / factor));
      shades[y * result.width + x] = alongRow(pixels, y * width + (from | 0), from - (from | 0));
    }
  return result;
}
