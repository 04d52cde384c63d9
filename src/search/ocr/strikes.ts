// A line through a value garbles it: a struck 16 reads as +6. So the line is rubbed out, and written back as ~~16~~.
import type { Box } from "../extraction/words.js";
import { type Bitmap, fill } from "./bitmap.js";
import { heightOf, middleY, widthOf } from "./boxes.js";
import type { Ink } from "./ink.js";
import type { JudgedWord } from "./read-region.js";
import { levelStrokes } from "./rules.js";
import { DOUBT, doubted } from "./verdicts.js";

/** How far the ink goes on from a pixel, up (-1) or down (1). */
function inkFrom({ width, pixels }: Bitmap, x: number, y: number, step: number): number {
  let length = 0;
  while (pixels[(y + step * length) * width + x]) length++;
  return length;
}

/** The top and bottom of a stroke at one place, since it may slope. */
function thicknessAt(runs: Box[], x: number) {
  const here = runs.filter(({ left, right }) => left <= x && x < right);
  return { top: here[0]?.top ?? 0, bottom: here.at(-1)?.bottom ?? 0 };
}

function columnsOf(mask: Bitmap, { left, right, runs }: Box & { runs: Box[] }) {
  return Array.from({ length: right - left }, (_, at) => {
    const x = left + at;
    const { top, bottom } = thicknessAt(runs, x);
    // The first pixel on each side may be the stroke's own ragged edge.
    return { x, top, bottom, above: inkFrom(mask, x, top - 2, -1), below: inkFrom(mask, x, bottom + 1, 1) };
  });
}

type Column = ReturnType<typeof columnsOf>[number];

/** Letters stand out on both sides all along a strike. They do on one side only of an underline, or of a wire. */
function runsThroughLetters(columns: Column[], letter: number): boolean {
  const placesWithInk = (side: "above" | "below") =>
    columns.filter((column, at) => column[side] > 0 && !columns[at - 1]?.[side]).length;
  const fewest = Math.max(2, (0.6 * columns.length) / letter);
  const isTooTall = columns.some(({ above, below }) => Math.max(above, below) > 1.5 * letter);
  return placesWithInk("above") >= fewest && placesWithInk("below") >= fewest && !isTooTall;
}

/** Finds the lines that strike text through, and rubs them out between the strokes of its letters. */
export function takeOutStrikes({ mask, depth }: Ink, letter: number): Box[] {
  return levelStrokes(mask, 1.45 * letter, 0.22 * letter).filter((stroke) => {
    if (heightOf(stroke) > letter) return false;
    const columns = columnsOf(mask, stroke);
    if (!runsThroughLetters(columns, letter)) return false;
    for (const { x, top, bottom } of columns) {
      const across = { left: x, right: x + 1, top: top - 1, bottom: bottom + 1 };
      for (const bitmap of [mask, depth]) {
        const [over, under] = [top - 2, bottom + 1].map((y) => bitmap.pixels[y * bitmap.width + x] ?? 0);
        fill(bitmap, across, Math.min(over ?? 0, under ?? 0));
      }
    }
    return true;
  });
}

/** The share of a word's width that is struck. */
function struckShare(word: Box, strikes: Box[]): number {
  const isThrough = (strike: Box) => Math.abs(middleY(strike) - middleY(word)) < 0.22 * heightOf(word);
  const shared = (strike: Box) => Math.max(0, Math.min(strike.right, word.right) - Math.max(strike.left, word.left));
  return strikes.filter(isThrough).reduce((sum, strike) => sum + shared(strike), 0) / widthOf(word);
}

export function withStrikes(words: JudgedWord[], strikes: Box[]): JudgedWord[] {
  return words.map((word) => {
    const share = struckShare(word, strikes);
    if (word.verdict === "noise" || word.text === DOUBT || !(share > 0.25)) return word;
    if (share < 0.65) return doubted(word);
    // Rubbing out the line may take the bar that tells a 6 from a 0.
    const checked = /\d/.test(word.text) ? doubted(word) : word;
    return { ...checked, text: `~~${checked.text}~~` };
  });
}
