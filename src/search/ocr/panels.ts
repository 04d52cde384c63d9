import type { Box } from "../extraction/words.js";
import { type Bitmap, rowsIn, shadeAt } from "./bitmap.js";
import { heightOf } from "./boxes.js";

/** The top and bottom edges of the dark band behind light text. They set a table's header apart, as rules would. */
export function edgesOfBand(page: Bitmap, text: Box): Box[] {
  const inside = rowsIn(page, text);
  const middle = (shadeAt(0.03, inside) + shadeAt(0.97, inside)) / 2;
  const isDark = (x: number, y: number) =>
    x >= 0 && x < page.width && (page.pixels[y * page.width + x] ?? 255) < middle;
  const stepsWhile = (holds: (step: number) => boolean) => {
    let step = 0;
    while (holds(step)) step++;
    return step;
  };
  const above = stepsWhile((step) => isDark(text.left, text.top - 2 - step));
  const below = stepsWhile((step) => isDark(text.left, text.bottom + 1 + step));
  if (Math.min(above, below) < 2 || above + below > 4 * heightOf(text)) return [];
  const clearRow = text.top - 2 - (above >> 1);
  const left = text.left - stepsWhile((step) => isDark(text.left - step, clearRow));
  const right = text.left + stepsWhile((step) => isDark(text.left + step, clearRow));
  return [text.top - 2 - above, text.bottom + 1 + below].map((y) => ({ left, right, top: y - 1, bottom: y + 1 }));
}
