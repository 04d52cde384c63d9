import { groupsOf } from "../layout/series.js";
import { isInvisibleText, type PageObject, switchObjects } from "./objects.js";
import type { Page } from "./page.js";
import { bitmapOf } from "./pixels.js";

/** A drawing can have a form for each of thousands of symbols. */
const MOST_LAYERS = 400;

const leavesInk = (page: Page, objects: PageObject[]) => bitmapOf(page, objects, 0).pixels.some((pixel) => pixel !== 0);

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
