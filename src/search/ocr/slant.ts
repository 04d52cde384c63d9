import type { Box } from "../extraction/words.js";
import { type Bitmap, inverted } from "./bitmap.js";
import { blobsOf, isOutline, SMALLEST_LETTER, sizeOf } from "./blobs.js";
import { grown, middleX, middleY, quantile } from "./boxes.js";
import { standsOut } from "./contrast.js";
import { inkOf } from "./ink.js";
import { Neighbours } from "./neighbours.js";

export interface Slant {
  /** How the lines run, clockwise from level. They may be upside down. */
  degrees: number;
  /** The usual size of a letter, in pixels. */
  letter: number;
}

interface Point {
  x: number;
  y: number;
}

const SAMPLED_LETTERS = 2500;
const radians = (degrees: number) => (degrees * Math.PI) / 180;

function sampleOf<Item>(items: Item[], most: number): Item[] {
  const step = Math.ceil(items.length / most);
  return items.filter((_, at) => at % step === 0);
}

/** Letters that have a neighbour of their size, and the direction in which the nearest lies. */
function pairedLetters(page: Bitmap) {
  const { mask } = inkOf(page);
  const largest = Math.max(page.width, page.height) / 5;
  const blobs = blobsOf(mask)
    .filter((blob) => sizeOf(blob) >= SMALLEST_LETTER && sizeOf(blob) < largest && !isOutline(blob))
    .filter((blob) => standsOut(page, blob, 0.7 * sizeOf(blob)));
  const index = new Neighbours<Box>();
  for (const blob of blobs) index.add(blob, blob);
  return sampleOf(blobs, SAMPLED_LETTERS).flatMap((blob) => {
    const size = sizeOf(blob);
    let nearest: Point | undefined;
    let distance = 1.5 * size;
    for (const other of index.near(grown(blob, size))) {
      const step = { x: middleX(other) - middleX(blob), y: middleY(other) - middleY(blob) };
      const isAlike = other !== blob && sizeOf(other) < 2 * size && size < 2 * sizeOf(other);
      if (isAlike && Math.hypot(step.x, step.y) < distance) [nearest, distance] = [step, Math.hypot(step.x, step.y)];
    }
    if (!nearest) return [];
    return [{ blob, mask, size, direction: Math.atan2(nearest.y, nearest.x) }];
  });
}

function inkPointsIn({ width, pixels }: Bitmap, box: Box): Point[] {
  const points: Point[] = [];
  for (let y = box.top; y < box.bottom; y++)
    for (let x = box.left; x < box.right; x++) if (pixels[y * width + x]) points.push({ x, y });
  return points;
}

/** How much the points bunch into lines, seen along a direction. */
function bunching(points: Point[], degrees: number, band: number, span: number): number {
  const cos = Math.cos(radians(degrees));
  const sin = Math.sin(radians(degrees));
  const bands = new Float32Array(Math.ceil((2 * span) / band) + 2);
  for (const { x, y } of points) {
    const place = (span + y * cos - x * sin) / band;
    const at = place | 0;
    bands[at] = (bands[at] ?? 0) + 1 - (place - at);
    bands[at + 1] = (bands[at + 1] ?? 0) + (place - at);
  }
  return bands.reduce((sum, count) => sum + count * count, 0);
}

function bestAround(middle: number, reach: number, step: number, score: (degrees: number) => number): number {
  let best = { degrees: middle, score: score(middle) };
  for (let degrees = middle - reach; degrees <= middle + reach; degrees += step) {
    const here = score(degrees);
    if (here > best.score) best = { degrees, score: here };
  }
  return best.degrees;
}

/** Undefined when nothing on the page looks like letters side by side. */
export function slantOf(page: Bitmap): Slant | undefined {
  const letters = [...pairedLetters(page), ...pairedLetters(inverted(page))];
  if (letters.length < 2) return undefined;
  // Each counts for its size, so that many specks do not outvote the few letters of a plate.
  const letter = quantile(
    letters.flatMap(({ size }) => Array<number>(Math.min(size, 60)).fill(size)),
    0.5,
  );
  // A letter's nearest neighbour is on its own line, which gives a rough direction that columns cannot mislead.
  const agreement = (degrees: number) =>
    letters.reduce(
      (sum, { direction, size }) => sum + Math.min(size, letter) * Math.cos(direction - radians(degrees)) ** 16,
      0,
    );
  const rough = bestAround(45, 90, 3, agreement);
  const points = sampleOf(
    letters.flatMap(({ mask, blob }) => sampleOf(inkPointsIn(mask, blob), 200)),
    60_000,
  );
  const score = (degrees: number) => bunching(points, degrees, Math.max(2, letter / 6), page.width + page.height);
  const degrees = bestAround(bestAround(rough, 12, 0.5, score), 0.5, 0.05, score);
  const square = Math.round(degrees / 90) * 90;
  // Turning blurs a little, and is not worth it for less than this.
  return { degrees: Math.abs(degrees - square) < 0.12 ? square + 0 : degrees, letter };
}
