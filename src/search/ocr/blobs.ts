import type { Box } from "../extraction/words.js";
import type { Bitmap } from "./bitmap.js";
import { extend, heightOf, widthOf } from "./boxes.js";

/** Ink that is all of a piece: a letter, an accent, a drawing. */
export interface Blob extends Box {
  area: number;
}

interface Piece extends Blob {
  joined?: Piece;
}

interface Run {
  left: number;
  right: number;
  piece: Piece;
}

/** In pixels. Anything smaller is a speck, an accent or punctuation. */
export const SMALLEST_LETTER = 6;

function wholeOf(piece: Piece): Piece {
  let whole = piece;
  while (whole.joined) whole = whole.joined;
  if (piece !== whole) piece.joined = whole;
  return whole;
}

function join(whole: Piece, part: Piece) {
  if (whole === part) return;
  extend(whole, part);
  whole.area += part.area;
  part.joined = whole;
}

/** Calls `visit` for each unbroken stretch of ink in a row. */
export function forEachRun({ width, pixels }: Bitmap, y: number, visit: (left: number, right: number) => void) {
  const row = pixels.subarray(y * width, (y + 1) * width);
  for (let left = row.indexOf(1); left >= 0; ) {
    let right = left + 1;
    while (right < width && row[right] === 1) right++;
    visit(left, right);
    left = row.indexOf(1, right);
  }
}

export function blobsOf(mask: Bitmap): Blob[] {
  const blobs: Blob[] = [];
  let above: Run[] = [];
  for (let y = 0; y <= mask.height; y++) {
    const runs: Run[] = [];
    let first = 0;
    forEachRun(mask, y, (left, right) => {
      let piece: Piece = { left, top: y, right, bottom: y + 1, area: right - left, joined: undefined };
      while ((above[first]?.right ?? Infinity) < left) first++;
      for (let at = first, run = above[at]; run && run.left <= right; run = above[++at]) {
        const touched = wholeOf(run.piece);
        join(touched, piece);
        piece = touched;
      }
      runs.push({ left, right, piece });
    });
    const ended = above.map(({ piece }) => wholeOf(piece)).filter(({ bottom, area }) => bottom === y && area > 2);
    for (const blob of new Set(ended)) blobs.push(blob);
    above = runs;
  }
  return blobs;
}

export const sizeOf = (blob: Box) => Math.max(widthOf(blob), heightOf(blob));

/** Frames, wires and outlines cover little of their box. */
export const isOutline = (blob: Blob) => blob.area < 0.11 * widthOf(blob) * heightOf(blob);
