import { type Bitmap, newBitmap } from "./bitmap.js";
import type { ReadLine } from "./engine.js";
import { hasDigit } from "./second-opinion.js";

const COPIES = 3;

function repeated({ width, height, pixels }: Bitmap): Bitmap {
  const step = width + Math.round(0.2 * height);
  const result = newBitmap(COPIES * step, height);
  result.pixels.fill(255);
  for (let y = 0; y < height; y++)
    for (let copy = 0; copy < COPIES; copy++)
      result.pixels.set(pixels.subarray(y * width, (y + 1) * width), y * result.width + copy * step);
  return result;
}

/**
 * The models learnt from lines, and fail on a lone 7 where they read 777. Undefined unless one of them reads every
 * copy alike, and the other sees no other figure.
 */
export function readAlone(character: Bitmap, read: ReadLine) {
  const line = repeated(character);
  const readings = (["fra", "eng"] as const).map((language) =>
    read(line, language)
      .map(({ text }) => text)
      .join(""),
  );
  const steady = readings.filter((reading) => reading !== "" && reading === reading.charAt(0).repeat(COPIES));
  const text = (steady.find(hasDigit) ?? steady[0])?.charAt(0);
  if (!text || hasDigit(readings.join("").replaceAll(text, ""))) return undefined;
  return { text, isConfirmed: readings[0] === readings[1] };
}
