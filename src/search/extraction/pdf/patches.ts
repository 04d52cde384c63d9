import { BoxIndex } from "../layout/box-index.js";
import { areaOf, grown } from "../layout/boxes.js";
import type { Shape } from "./drawing.js";
import { colourOf, type PageObject, switchObjects } from "./objects.js";
import type { Page } from "./page.js";
import { bitmapOf } from "./pixels.js";

const MOST_PATCHES = 50;
const OPAQUE_WHITE = 0xffffffff;

/** White pictures, and white shapes in a group, that lie over text. Only drawing them tells that they are opaque. */
export function whitePatchesOf(page: Page, objects: PageObject[]): Shape[] {
  const { engine } = page;
  const mayBePatch = (object: PageObject) =>
    object.kind === "picture"
      ? areaOf(object) < 0.1 * areaOf(page.box)
      : object.kind === "path" && object.isInTransparentForm && colourOf(engine, object.handle, "Fill").isWhite;
  const candidates = objects.filter(mayBePatch);
  const texts = new BoxIndex(candidates.length > 0 ? objects.filter(({ kind }) => kind === "text") : []);
  const overText = candidates.filter((patch) =>
    texts.touching(grown(patch, -1)).some(({ order }) => order < patch.order),
  );
  if (overText.length === 0) return [];
  switchObjects(engine, objects, false);
  const patches = overText.slice(0, MOST_PATCHES).filter((patch) => {
    const { pixels } = bitmapOf(page, [patch], 0);
    // The drawing has a blank margin of a point.
    const inside = (pixels.length * areaOf(patch)) / areaOf(grown(patch, 1.5));
    return pixels.filter((pixel) => pixel === OPAQUE_WHITE).length > 0.85 * inside;
  });
  switchObjects(engine, objects, true);
  return patches;
}
