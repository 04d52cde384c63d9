import type { Box } from "../extraction/words.js";

export const widthOf = (box: Box) => box.right - box.left;

export const heightOf = (box: Box) => box.bottom - box.top;

export const middleX = (box: Box) => (box.left + box.right) / 2;

export const middleY = (box: Box) => (box.top + box.bottom) / 2;

/** Negative for a gap. */
export const sharedWidth = (a: Box, b: Box) => Math.min(a.right, b.right) - Math.max(a.left, b.left);

export const sharedHeight = (a: Box, b: Box) => Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);

export const holdsMiddleOf = (box: Box, other: Box) =>
  box.left <= middleX(other) &&
  middleX(other) <= box.right &&
  box.top <= middleY(other) &&
  middleY(other) <= box.bottom;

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

export function around(boxes: Box[]): Box {
  const all = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const box of boxes) extend(all, box);
  return all;
}

export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? 0;

const SQUARE = 64;

/** Finds what lies near a box without looking at the whole page, which may have a hundred thousand specks. */
export class BoxIndex<Item> {
  readonly #squares = new Map<number, Item[]>();

  add(item: Item, box: Box) {
    for (const square of squaresUnder(box)) {
      const items = this.#squares.get(square);
      if (items) items.push(item);
      else this.#squares.set(square, [item]);
    }
  }

  near(box: Box): Item[] {
    return [...new Set(squaresUnder(box).flatMap((square) => this.#squares.get(square) ?? []))];
  }
}

function squaresUnder(box: Box): number[] {
  const squares: number[] = [];
  for (let row = Math.floor(box.top / SQUARE); row * SQUARE <= box.bottom; row++)
    for (let column = Math.floor(box.left / SQUARE); column * SQUARE <= box.right; column++)
      squares.push(row * 4096 + column);
  return squares;
}
