import { type Bitmap, upsideDown } from "./bitmap.js";
import type { Reading, ReadLine } from "./engine.js";
import type { Region } from "./regions.js";

const SAMPLES = 30;
/** In letters. */
const CLEAR_LEAD = 25;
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

/** Reads a few of the longest phrases both ways up. Undefined when there are many, and none is writing. */
export function sideUp(regions: Region[], read: ReadLine): "right" | "wrong" | undefined {
  const longest = regions.filter(({ isSideways }) => !isSideways).sort((a, b) => b.letters.length - a.letters.length);
  let lead = 0;
  let best = 0;
  for (const { picture } of longest.slice(0, SAMPLES)) {
    const sample = startOf(picture);
    const [asItIs, turned] = [legibility(read(sample, "fra")), legibility(read(upsideDown(sample), "fra"))];
    lead += turned - asItIs;
    best = Math.max(best, asItIs, turned);
    if (Math.abs(lead) > CLEAR_LEAD) break;
  }
  if (longest.length > SAMPLES && best < 1.2) return undefined;
  // Some digits read as well upside down, and most pages are the right way up.
  return lead > 1 ? "wrong" : "right";
}
