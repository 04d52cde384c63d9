import { type Bitmap, upsideDown } from "./bitmap.js";
import type { Language, Reading, ReadLine } from "./engine.js";
import type { Region } from "./regions.js";

const SAMPLES = 6;
/** In heights of the line: five words or so. */
const SAMPLE_LENGTH = 14;

/** About how many letters and digits were read with confidence. */
export const legibility = (readings: Reading[]) =>
  readings.reduce(
    (sum, { text, confidence }) => sum + (text.match(/[\p{L}\p{N}]/gu)?.length ?? 0) * (confidence / 100) ** 4,
    0,
  );

function startOf({ width, height, pixels }: Bitmap): Bitmap {
  const kept = Math.min(width, SAMPLE_LENGTH * height);
  const rows = Array.from({ length: height }, (_, y) => pixels.subarray(y * width, y * width + kept));
  return { width: kept, height, pixels: new Uint8Array(Buffer.concat(rows)) };
}

/** Reads a few of the longest phrases both ways up. */
export function isUpsideDown(regions: Region[], read: ReadLine): boolean {
  const longest = regions.filter(({ isSideways }) => !isSideways).sort((a, b) => b.letters.length - a.letters.length);
  const language: Language = "fra";
  let lead = 0;
  for (const [at, { picture }] of longest.slice(0, 4 * SAMPLES).entries()) {
    const sample = startOf(picture);
    lead += legibility(read(upsideDown(sample), language)) - legibility(read(sample, language));
    if (at >= SAMPLES && Math.abs(lead) > 10) break;
    if (Math.abs(lead) > 30) break;
  }
  // Some digits read as well upside down, and most pages are the right way up.
  return lead > 1;
}
