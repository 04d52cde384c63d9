import { boxAround, grown, heightOf, widthOf } from "../layout/boxes.js";
import type { Colour } from "../layout/colours.js";
import { range, shareOf } from "../layout/series.js";
import type { PageObject } from "./objects.js";
import type { Page } from "./page.js";
import { bitmapOf } from "./pixels.js";

const PIXELS_ACROSS = 48;
/** A small drawing is compared as this many dots each way, whatever its size. */
export const DOTS = 20;

export interface Dot {
  /** From 0 to 1, across and down. */
  x: number;
  y: number;
  isInked: boolean;
}

/** How a small drawing looks. */
export interface Ink {
  dots: Dot[];
  /** Its width over its height. */
  aspect: number;
  colour: Colour;
}

const partsOf = (pixel: number): Colour => [(pixel >> 16) & 0xff, (pixel >> 8) & 0xff, pixel & 0xff];
/** From 0 to 255: how far a pixel is from white paper. */
const darknessOf = (pixel: number) =>
  ((pixel >>> 24) / 255) * (255 - Math.min((pixel >> 16) & 0xff, (pixel >> 8) & 0xff, pixel & 0xff));

/** Pixels tell a shape however its producer built it. All the page's objects must have been switched off. */
export function inkOf(page: Page, objects: PageObject[]): Ink | undefined {
  const box = grown(boxAround(objects), 1);
  const { pixels, width } = bitmapOf(page, objects, 0, PIXELS_ACROSS / Math.max(widthOf(box), heightOf(box)));
  const darkest = pixels.reduce((most, pixel) => Math.max(most, darknessOf(pixel)), 0);
  const isWhite = darkest < 12;
  const isInked = (pixel = 0) => (isWhite ? pixel >>> 24 > 127 : darknessOf(pixel) > 0.3 * darkest);
  let [left, top, right, bottom, count] = [width, Infinity, 0, 0, 0];
  const total: Colour = [0, 0, 0];
  pixels.forEach((pixel, index) => {
    if (!isInked(pixel)) return;
    const [x, y] = [index % width, Math.floor(index / width)];
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x + 1), y + 1];
    if (darknessOf(pixel) < 0.7 * darkest) return;
    const [red, green, blue] = partsOf(pixel);
    total[0] += red;
    total[1] += green;
    total[2] += blue;
    count++;
  });
  if (count === 0) return;
  const [across, down] = [right - left, bottom - top];
  const steps = range(0, DOTS).map((step) => step / (DOTS - 1));
  const pixelAt = (x: number, y: number) =>
    pixels[(top + Math.round(y * (down - 1))) * width + left + Math.round(x * (across - 1))];
  const dots = steps.flatMap((y) => steps.map((x) => ({ x, y, isInked: isInked(pixelAt(x, y)) })));
  // A white tick is there to be seen on a dark cell. A white patch is not.
  if (isWhite && shareOf(dots, (dot) => dot.isInked) > 0.6) return;
  return { dots, aspect: across / down, colour: [total[0] / count, total[1] / count, total[2] / count] };
}

/** Allows for a dot's shift, as the same drawing falls on other pixels in another place. */
export function haveSameShape(a: Ink, b: Ink): boolean {
  const neighbours = [0, -1, 1, -DOTS, DOTS];
  const strays = (from: Ink, to: Ink) =>
    from.dots.filter(({ isInked }, index) => !neighbours.some((step) => to.dots[index + step]?.isInked === isInked))
      .length;
  return Math.abs(Math.log(a.aspect / b.aspect)) < 0.2 && strays(a, b) + strays(b, a) <= 4;
}
