import { areaOf, boxAround, heightOf, holdsMiddle, middleY, widthOf } from "../layout/boxes.js";
import { runsOf, sum } from "../layout/series.js";
import type { Box } from "../words.js";
import type { Drawing } from "./drawing.js";

/** As shares of the page. */
const LARGE_PICTURE = 0.22;
const MARGIN = 0.12;
/** The share of a picture that real text must cover for the picture to be only its background. */
const TEXT_ON_BACKGROUND = 0.02;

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

/** A stamp, a header or a footer on a scan is real text too, but there is little of it away from the edges. */
function isBackground(picture: Box, words: Box[], page: Box): boolean {
  const margin = MARGIN * heightOf(page);
  const over = words.filter(
    (word) => holdsMiddle(picture, word) && middleY(word) > margin && middleY(word) < page.bottom - margin,
  );
  const isWholePage = areaOf(picture) > 0.7 * areaOf(page);
  if (!isWholePage) return over.length >= 8 || sum(over.map(areaOf)) > TEXT_ON_BACKGROUND * areaOf(picture);
  return over.length >= 10;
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
export function needsOcr({ pictures, figures }: Drawing, words: Box[], page: Box): boolean {
  const large = joinedPictures(pictures).filter((picture) => areaOf(picture) > 0.03 * areaOf(page));
  const backgrounds = large.filter((picture) => isBackground(picture, words, page));
  const bare = large.filter((picture) => !backgrounds.includes(picture));
  if (sum(bare.map(areaOf)) >= LARGE_PICTURE * areaOf(page)) return true;
  const letters = outlinedLetters(figures);
  return letters >= (words.length === 0 ? 10 : 25) && letters > Math.min(150, 2 * words.length);
}
