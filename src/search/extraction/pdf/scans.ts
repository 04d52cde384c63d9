import { sum } from "../../../core/lists.js";
import { areaOf, boxAround, grown, heightOf, holdsMiddle, widthOf } from "../layout/boxes.js";
import { runsOf } from "../layout/series.js";
import type { Box } from "../words.js";
import type { Drawing } from "./drawing.js";

/** As shares of the page. */
const LARGE_PICTURE = 0.22;
const MARGIN = 0.12;
/** More words than any stamp has. */
const WORDS_OF_A_PAGE = 40;

/** In points: the smallest label that holds a few words. */
const SMALLEST_LABEL = { long: 70, short: 14, area: 2000 };
/** As a share of the page's height: where a logo or a letterhead is. */
const LOGO_MARGIN = 0.11;
/** As a share of a picture's pixels: print has many sharp edges. */
const EDGES_OF_PRINT = 0.008;

type TextureAt = (place: Box) => { light: number; edges: number };

/** A scanner may store a page as strips or tiles. */
function joinedPictures(pictures: Box[]): Box[] {
  const near = (a: number, b: number) => Math.abs(a - b) < 3;
  const sorted = pictures.toSorted((a, b) => Math.round(a.top) - Math.round(b.top) || a.left - b.left);
  const strips = runsOf(
    sorted,
    (tile, before) => !(near(tile.top, before.top) && near(tile.bottom, before.bottom) && tile.left < before.right + 3),
  );
  const byColumn = strips.map(boxAround).sort((a, b) => Math.round(a.left) - Math.round(b.left) || a.top - b.top);
  return runsOf(byColumn, (strip, above) => !(near(strip.left, above.left) && strip.top < above.bottom + 3)).map(
    boxAround,
  );
}

/** A header, a footer or a stamp on a scan is real text too. The first two are at its edge; pixels tell the third. */
function isBackground(picture: Box, words: Box[], page: Box, looksPrinted: () => boolean): boolean {
  const inner = grown(page, -MARGIN * Math.min(widthOf(page), heightOf(page)));
  const over = words.filter((word) => holdsMiddle(picture, word) && holdsMiddle(inner, word));
  return over.length >= WORDS_OF_A_PAGE || (over.length > 0 && !looksPrinted());
}

/** A warning label, a nameplate or a screen is often a picture among the text. */
function mayHoldWriting(picture: Box, words: Box[], page: Box, textureAt: TextureAt): boolean {
  const sides = [widthOf(picture), heightOf(picture)];
  const { long, short, area } = SMALLEST_LABEL;
  if (Math.max(...sides) < long || Math.min(...sides) < short || areaOf(picture) < area) return false;
  const margin = LOGO_MARGIN * heightOf(page);
  const isInMargin =
    picture.bottom < page.top + margin ||
    picture.top > page.bottom - margin ||
    picture.right < page.left + MARGIN * widthOf(page) ||
    picture.left > page.right - MARGIN * widthOf(page);
  if (isInMargin) return false;
  const over = words.filter((word) => holdsMiddle(picture, word));
  // A few callouts do not make a background of it.
  const hasCallouts = over.length < WORDS_OF_A_PAGE && sum(over.map(areaOf)) < 0.05 * areaOf(picture);
  return over.length === 0 || (hasCallouts && textureAt(picture).edges > EDGES_OF_PRINT);
}

/** Letters drawn as outlines are many small figures of about one height, side by side in rows. */
function outlinedLetters(figures: Box[]): number {
  const rows = runsOf(
    figures.toSorted((a, b) => a.bottom - b.bottom),
    (figure, _, [first]) => figure.bottom - first.bottom > 1,
  );
  const runs = rows.flatMap((row) =>
    runsOf(
      row.sort((a, b) => a.left - b.left),
      (figure, before) => figure.left - before.right > 2 * heightOf(figure),
    ),
  );
  const isVaried = (run: Box[]) => new Set(run.map((figure) => Math.round(widthOf(figure) * 10))).size >= 3;
  return sum(runs.filter((run) => run.length >= 4 && isVaried(run)).map((run) => run.length));
}

/** Whether the page may have words that only OCR can read. `words` are those of its real text. */
export function needsOcr({ pictures, figures }: Drawing, words: Box[], page: Box, textureAt: TextureAt): boolean {
  function looksPrinted() {
    const { light, edges } = textureAt(page);
    return light > 0.7 && edges > EDGES_OF_PRINT;
  }
  const joined = joinedPictures(pictures);
  const isLabel = (picture: Box) =>
    areaOf(picture) < LARGE_PICTURE * areaOf(page) && mayHoldWriting(picture, words, page, textureAt);
  if (joined.some(isLabel)) return true;
  const areLarge = (boxes: Box[]) => sum(boxes.map(areaOf)) >= LARGE_PICTURE * areaOf(page);
  const sizeable = joined.filter((picture) => areaOf(picture) > 0.03 * areaOf(page));
  if (areLarge(sizeable) && areLarge(sizeable.filter((picture) => !isBackground(picture, words, page, looksPrinted))))
    return true;
  const letters = outlinedLetters(figures);
  return letters >= (words.length === 0 ? 10 : 25) && letters > Math.min(150, 2 * words.length);
}
