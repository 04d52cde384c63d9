import type { Box } from "../extraction/words.js";
import { type Bitmap, fill, newBitmap, transposed } from "./bitmap.js";
import { type Blob, blobsOf, forEachRun } from "./blobs.js";
import { grown, heightOf, middleX, middleY, transposedBox, widthOf } from "./boxes.js";
import type { Ink } from "./ink.js";

interface Stroke extends Blob {
  runs: Box[];
}

const thicknessOf = (stroke: Blob) => stroke.area / widthOf(stroke);

/** The thin level strokes of a mask that are at least `shortest` long. */
export function levelStrokes(mask: Bitmap, shortest: number, thickest: number): Stroke[] {
  const long = newBitmap(mask.width, mask.height);
  for (let y = 0; y < mask.height; y++)
    forEachRun(mask, y, (left, right) => {
      if (right - left >= shortest) long.pixels.fill(1, y * mask.width + left, y * mask.width + right);
    });
  return blobsOf(long)
    .filter((blob) => thicknessOf(blob) <= thickest)
    .map((blob) => {
      const runs: Box[] = [];
      for (let y = blob.top; y < blob.bottom; y++)
        forEachRun(long, y, (left, right) => {
          if (left >= blob.left && right <= blob.right) runs.push({ left, top: y, right, bottom: y + 1 });
        });
      return { ...blob, runs };
    });
}

const touches = (rule: Box, x: number, y: number) => {
  const { left, top, right, bottom } = grown(rule, 4);
  return left <= x && x <= right && top <= y && y <= bottom;
};

/** A rule that wanders has a thick box, which would pass for a panel. */
function thinned(rule: Box): Box {
  if (widthOf(rule) > heightOf(rule)) return { ...rule, top: middleY(rule) - 1, bottom: middleY(rule) + 1 };
  return { ...rule, left: middleX(rule) - 1, right: middleX(rule) + 1 };
}

/** Finds the lines of tables, frames and wires, and rubs them out: they would be read as l, 1 or a minus sign. */
export function takeOutRules({ mask, depth }: Ink, letter: number): Box[] {
  const isLong = (stroke: Blob) => widthOf(stroke) >= Math.max(4.5 * letter, 16 * thicknessOf(stroke));
  const level = levelStrokes(mask, 3 * letter, letter / 2).filter(isLong);
  // The side of a cell may be no taller than a letter of a title, but it joins two rules.
  const joinsRules = (side: Box) =>
    [side.left, side.right].every((y) => level.some((rule) => touches(rule, middleY(side), y)));
  const upright = levelStrokes(transposed(mask), 1.8 * letter, letter / 2).filter(
    (stroke) => isLong(stroke) || joinsRules(stroke),
  );
  const runs = [...level.flatMap(({ runs }) => runs), ...upright.flatMap(({ runs }) => runs.map(transposedBox))];
  for (const run of runs) {
    fill(mask, grown(run, 1), 0);
    fill(depth, grown(run, 2), 0);
  }
  return [...level, ...upright.map(transposedBox)].map(thinned);
}
