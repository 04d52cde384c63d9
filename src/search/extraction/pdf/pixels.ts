import { boxAround, grown, heightOf, holdsMiddle, intersection, widthOf } from "../layout/boxes.js";
import type { Box } from "../words.js";
import { type PageObject, switchObjects } from "./objects.js";
import type { Page } from "./page.js";

const MOST_PIXELS_ACROSS = 1000;

/** Draws `objects` on `background`, as ARGB. All the page's objects must have been switched off. */
export function bitmapOf(
  { engine, handle, box: page }: Page,
  objects: PageObject[],
  background: number,
  pixelsPerPoint = 1,
) {
  const box = intersection(grown(boxAround(objects), 1), page);
  const scale = Math.min(pixelsPerPoint, MOST_PIXELS_ACROSS / Math.max(widthOf(box), heightOf(box)));
  const scaled = (points: number) => Math.ceil(points * scale);
  const [width, height] = [scaled(widthOf(box)), scaled(heightOf(box))];
  const bitmap = width > 0 && height > 0 && engine._FPDFBitmap_Create(width, height, 1);
  if (!bitmap) return { pixels: new Uint32Array(), width: 0 };
  engine._FPDFBitmap_FillRect(bitmap, 0, 0, width, height, background);
  switchObjects(engine, objects, true);
  const [x, y] = [-scaled(box.left), -scaled(box.top)];
  engine._FPDF_RenderPageBitmap(bitmap, handle, x, y, scaled(page.right), scaled(page.bottom), 0, 0);
  switchObjects(engine, objects, false);
  const start = engine._FPDFBitmap_GetBuffer(bitmap) / 4;
  const pixels = engine.HEAPU32.slice(start, start + width * height);
  engine._FPDFBitmap_Destroy(bitmap);
  return { pixels, width };
}

/** The shares of the pictures at `place` that are as light as paper, and that are sharp edges. */
export function textureOf(page: Page, objects: PageObject[], place: Box) {
  switchObjects(page.engine, objects, false);
  const pictures = objects.filter((object) => object.kind === "picture" && holdsMiddle(place, object));
  const { pixels } = bitmapOf(page, pictures, 0xffffffff);
  let [light, edges, before] = [0, 0, 255];
  for (const pixel of pixels) {
    const green = (pixel >> 8) & 0xff;
    if (green > 170) light++;
    if (Math.abs(green - before) > 50) edges++;
    before = green;
  }
  return { light: light / pixels.length, edges: edges / pixels.length };
}
