import type { Box } from "../words.js";
import { touches } from "./boxes.js";

const SQUARE = 32;
/** Whatever lies beyond shares the last squares, so that no box, however large, fills many. */
const SQUARES_ACROSS = 80;

const squareOf = (position: number) => Math.max(0, Math.min(SQUARES_ACROSS - 1, Math.floor(position / SQUARE)));

/** Finds what touches a box without looking at the whole page. */
export class BoxIndex<Item extends Box> {
  private readonly squares = new Map<number, Item[]>();

  constructor(items: Item[]) {
    for (const item of items)
      for (let y = squareOf(item.top); y <= squareOf(item.bottom); y++)
        for (let x = squareOf(item.left); x <= squareOf(item.right); x++) {
          const square = this.squares.get(y * SQUARES_ACROSS + x);
          if (square) square.push(item);
          else this.squares.set(y * SQUARES_ACROSS + x, [item]);
        }
  }

  touching(box: Box): Item[] {
    if (this.squares.size === 0) return [];
    const found: Item[] = [];
    const [firstX, lastX, firstY, lastY] = [
      squareOf(box.left),
      squareOf(box.right),
      squareOf(box.top),
      squareOf(box.bottom),
    ];
    for (let y = firstY; y <= lastY; y++)
      for (let x = firstX; x <= lastX; x++)
        for (const item of this.squares.get(y * SQUARES_ACROSS + x) ?? []) {
          if (!touches(item, box)) continue;
          const isFirstSharedSquare =
            (x === firstX || x === squareOf(item.left)) && (y === firstY || y === squareOf(item.top));
          if (isFirstSharedSquare) found.push(item);
        }
    return found;
  }
}
