import { boxAround, grown, heightOf, intersection, widthOf } from "../layout/boxes.js";
import { type PageObject, switchObjects } from "./objects.js";
import type { Page } from "./page.js";

const MOST_PIXELS_ACROSS = 1000;

/** Draws `objects` on `background`, a pixel a point, as ARGB. All the page's objects must have been switched off. */
export function pixelsOf({ engine, handle, box: page }: Page, objects: PageObject[], background: number): Uint32Array {
  const box = intersection(grown(boxAround(objects), 1), page);
  const scale = Math.min(1, MOST_PIXELS_ACROSS / Math.max(widthOf(box), heightOf(box)));
  const scaled = (points: number) => Math.ceil(points * scale);
  const [width, height] = [scaled(widthOf(box)), scaled(heightOf(box))];
  const bitmap = width > 0 && height > 0 && engine._FPDFBitmap_Create(width, height, 1);
  if (!bitmap) return new Uint32Array();
  engine._FPDFBitmap_FillRect(bitmap, 0, 0, width, height, background);
  switchObjects(engine, objects, true);
  const [x, y] = [-scaled(box.left), -scaled(box.top)];
  engine._FPDF_RenderPageBitmap(bitmap, handle, x, y, scaled(page.right), scaled(page.bottom), 0, 0);
  switchObjects(engine, objects, false);
  const start = engine._FPDFBitmap_GetBuffer(bitmap) / 4;
  const pixels = engine.HEAPU32.slice(start, start + width * height);
  engine._FPDFBitmap_Destroy(bitmap);
  return pixels;
}

/** Whether the page's pictures are mostly paper, with the many sharp edges of print. */
export function picturesLookPrinted(page: Page, objects: PageObject[]): boolean {
  switchObjects(page.engine, objects, false);
  const pictures = objects.filter(({ kind }) => kind === "picture");
  const pixels = pixelsOf(page, pictures, 0xffffffff);
  let [light, edges, before] = [0, 0, 255];
  for (const pixel of pixels) {
    const green = (pixel >> 8) & 0xff;
    if (green > 170) light++;
    if (Math.abs(green - before) > 50) edges++;
    before = green;
  }
  return light > 0.7 * pixels.length && edges > 0.008 * pixels.length;
}
