import type { Bitmap } from "./bitmap.js";
import type { Reading } from "./engine.js";

/** The models do not have these signs, and read their upper part with confidence. */
const UNDERLINED = new Map([
  ["+", "±"],
  ["<", "≤"],
  [">", "≥"],
]);

/** Whether the first character from `left` on has a bar for its foot. */
function standsOnBar({ width, height, pixels }: Bitmap, left: number): boolean {
  const rows = Array.from({ length: height }, (_, y) => pixels.subarray(y * width, (y + 1) * width));
  const isInk = (shade = 255) => shade < 150;
  const hasInk = (x: number) => rows.some((row) => isInk(row[x]));
  let start = Math.max(0, Math.floor(left));
  while (start < width && !hasInk(start)) start++;
  let end = start;
  while (hasInk(end)) end++;
  const covered = rows.map((row) => row.subarray(start, end).filter(isInk).length).filter((count) => count > 0);
  const isBar = (count: number) => count > 0.75 * (end - start);
  return covered.length >= 8 && covered.slice(-2).some(isBar);
}

/** A tolerance of ± 0,05 must not become + 0,05. */
export function withUnderlinedSigns<Word extends Reading>(readings: Word[], line: Bitmap): Word[] {
  return readings.map((word) => {
    const sign = UNDERLINED.get(word.text.charAt(0));
    return sign && standsOnBar(line, word.left) ? { ...word, text: sign + word.text.slice(1) } : word;
  });
}
