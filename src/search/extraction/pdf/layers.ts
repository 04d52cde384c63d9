import { boxAround, grown, heightOf, intersection, widthOf } from "../layout/boxes.js";
import { groupsOf } from "../layout/series.js";
import { isInvisibleText, type PageObject, switchObjects } from "./objects.js";
import type { Page } from "./page.js";

const MOST_PIXELS_ACROSS = 1000;
/** A drawing can have a form for each of thousands of symbols. */
const MOST_LAYERS = 400;

function leavesInk({ engine, handle, box: page }: Page, objects: PageObject[]): boolean {
  const box = intersection(grown(boxAround(objects), 1), page);
  const scale = Math.min(1, MOST_PIXELS_ACROSS / Math.max(widthOf(box), heightOf(box)));
  const pixels = (points: number) => Math.ceil(points * scale);
  const [width, height] = [pixels(widthOf(box)), pixels(heightOf(box))];
  const bitmap = width > 0 && height > 0 && engine._FPDFBitmap_Create(width, height, 1);
  if (!bitmap) return false;
  engine._FPDFBitmap_FillRect(bitmap, 0, 0, width, height, 0);
  switchObjects(engine, objects, true);
  engine._FPDF_RenderPageBitmap(
    bitmap,
    handle,
    -pixels(box.left),
    -pixels(box.top),
    pixels(page.right),
    pixels(page.bottom),
    0,
    0,
  );
  switchObjects(engine, objects, false);
  const start = engine._FPDFBitmap_GetBuffer(bitmap) / 4;
  const hasInk = engine.HEAPU32.subarray(start, start + width * height).some((pixel) => pixel !== 0);
  engine._FPDFBitmap_Destroy(bitmap);
  return hasInk;
}

/** PDFium does not tell which layers are hidden, but obeys them when it draws: so each is drawn alone, to see. */
export function withoutHiddenLayers(page: Page, objects: PageObject[]): PageObject[] {
  const { engine } = page;
  // A picture is slow to draw, and invisible text would prove nothing.
  const samples = objects.filter(
    (object) =>
      object.layer && (object.kind === "path" || (object.kind === "text" && !isInvisibleText(engine, object))),
  );
  if (samples.length === 0) return objects;
  const hasText = (members: PageObject[]) => Number(members.some(({ kind }) => kind === "text"));
  const layers = [...groupsOf(samples, ({ layer }) => layer).values()].sort((a, b) => hasText(b) - hasText(a));
  switchObjects(engine, objects, false);
  const hidden = layers
    .slice(0, MOST_LAYERS)
    .filter((members) => !leavesInk(page, members.slice(0, 1)) && !leavesInk(page, members));
  const hiddenLayers = new Set(hidden.map(([{ layer }]) => layer));
  const shown = objects.filter(({ layer }) => !hiddenLayers.has(layer));
  switchObjects(engine, shown, true);
  return shown;
}
