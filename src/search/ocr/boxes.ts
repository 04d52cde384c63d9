import { boxAround, heightOf, holdsMiddle, middleX, middleY, widthOf } from "../extraction/layout/boxes.js";
import type { Box } from "../extraction/words.js";

export { boxAround, heightOf, holdsMiddle, middleX, middleY, widthOf };

/** Negative for a gap. */
export const sharedHeight = (a: Box, b: Box) => Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);

export const grown = (box: Box, x: number, y = x): Box => ({
  left: box.left - x,
  top: box.top - y,
  right: box.right + x,
  bottom: box.bottom + y,
});

export const scaled = (box: Box, by: number): Box => ({
  left: box.left * by,
  top: box.top * by,
  right: box.right * by,
  bottom: box.bottom * by,
});

export const transposedBox = (box: Box): Box => ({
  left: box.top,
  top: box.left,
  right: box.bottom,
  bottom: box.right,
});

export function extend(box: Box, over: Box) {
  box.left = Math.min(box.left, over.left);
  box.top = Math.min(box.top, over.top);
  box.right = Math.max(box.right, over.right);
  box.bottom = Math.max(box.bottom, over.bottom);
}

export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? 0;
