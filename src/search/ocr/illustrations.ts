// Pictures among real text are read one by one: each has its own slant, and a photo would drown a label beside it.
import { areaOf, intersection, touches } from "../extraction/layout/boxes.js";
import type { PageObject } from "../extraction/pdf/objects.js";
import type { Box } from "../extraction/words.js";
import { fill } from "./bitmap.js";
import { boxAround, grown, heightOf, holdsMiddle, scaled, widthOf } from "./boxes.js";
import { withoutGuesses } from "./photos.js";
import { type PageReading, readPage } from "./read-page.js";
import type { Rendered } from "./render.js";
import { cropped } from "./resample.js";

export interface Illustrations {
  areas: Box[];
  /** Something else on the page may be writing, such as text drawn as outlines. */
  hasOtherInk: boolean;
}

const MOST_PICTURES = 200;
const MOST_AREAS = 12;
/** In points. A smaller picture may be a word in a line, and is read with what is around it. */
const SMALLEST_SIDE = 20;
const THICKEST_RULE = 2;
/** The share of the page above which a picture is a scan of it. */
const SCAN = 0.6;

const shortSide = (box: Box) => Math.min(widthOf(box), heightOf(box));

/** One picture is often stored in strips. */
function joined(boxes: Box[]): Box[] {
  let areas: Box[] = [];
  for (const box of boxes) {
    const touched = areas.filter((area) => touches(grown(box, 1), area));
    areas = [...areas.filter((area) => !touched.includes(area)), boxAround([box, ...touched])];
  }
  return areas.length < boxes.length ? joined(areas) : areas;
}

/** Undefined when the page is better read whole. `shown` is what it has besides its real text. */
export function illustrationsOf(shown: PageObject[], sheet: Box): Illustrations | undefined {
  const pictures = shown.filter(({ kind }) => kind === "picture");
  if (pictures.length > MOST_PICTURES) return undefined;
  const areas = joined(pictures)
    .map((area) => intersection(area, sheet))
    .filter((area) => shortSide(area) >= SMALLEST_SIDE)
    .sort((a, b) => a.top - b.top || a.left - b.left);
  const isScan = areas.some((area) => areaOf(area) > SCAN * areaOf(sheet));
  if (areas.length === 0 || areas.length > MOST_AREAS || isScan) return undefined;
  const isInside = (object: Box) =>
    areas.some((area) => holdsMiddle(area, object) && areaOf(object) < 1.2 * areaOf(area));
  return { areas, hasOtherInk: shown.some((object) => shortSide(object) > THICKEST_RULE && !isInside(object)) };
}

function movedTo({ left, top }: Box, reading: PageReading): PageReading {
  const moved = <Mark extends Box>(mark: Mark): Mark => ({
    ...mark,
    left: mark.left + left,
    right: mark.right + left,
    top: mark.top + top,
    bottom: mark.bottom + top,
  });
  return { ...reading, marks: { words: reading.marks.words.map(moved), rules: reading.marks.rules.map(moved) } };
}

/** Paints each picture out of `bitmap` once it is read. */
export async function readOneByOne({ areas, hasOtherInk }: Illustrations, rendered: Rendered, deadline: number) {
  const { bitmap, pixelsPerPoint } = rendered;
  const readings: PageReading[] = [];
  for (const area of areas) {
    const box = scaled(area, pixelsPerPoint);
    const picture = cropped(bitmap, box);
    const reading = await readPage(picture, deadline, pixelsPerPoint);
    readings.push(movedTo(area, withoutGuesses(reading, picture)));
    fill(bitmap, box, 255);
  }
  return hasOtherInk ? [await readPage(bitmap, deadline, pixelsPerPoint), ...readings] : readings;
}
