import type { Box } from "../extraction/words.js";

const SQUARE = 64;

/** Finds what lies near a box of pixels, among items that are added as they are found. */
export class Neighbours<Item> {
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
