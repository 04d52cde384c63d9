import { BoxIndex } from "../layout/box-index.js";
import { grown, heightOf, holdsMiddle, middleY } from "../layout/boxes.js";
import { BLACK, colourName } from "../layout/colours.js";
import type { Box } from "../words.js";
import type { Drawing } from "./drawing.js";
import { inkOf } from "./ink.js";
import { type PageObject, switchObjects } from "./objects.js";
import type { Page } from "./page.js";
import { type Look, namesOf } from "./sign-names.js";
import { type Cluster, clustersOf } from "./sign-pieces.js";
import { boxed, shapeName } from "./sign-shapes.js";

/** As a share of the page's height: where a logo is. */
const MARGIN = 0.08;
const MOST_SIGNS = 1500;
/** Signs repeat. So many that all differ are the scattered parts of a drawing. */
const SAMPLE = 60;
const MOST_KINDS_IN_SAMPLE = 35;

export const TOO_MANY_SIGNS = "It has too many small drawings, and not all were read.";

/** A drawn tick, dot, check box or icon. */
export interface Sign extends Cluster {
  text: string;
}

function lookOf(page: Page, objects: PageObject[]): Look | undefined {
  const ink = inkOf(page, objects);
  if (!ink) return;
  const shape = shapeName(ink);
  // A thin outline is grey or black as its producer pleases.
  if (shape && "○☐".includes(shape) && colourName(ink.colour) === "grey")
    return { ink: { ...ink, colour: BLACK }, shape };
  if (shape || objects.length === 1) return { ink, shape };
  // A tick may run out of its box, which is drawn first.
  const shapeOf = (some: PageObject[]) => {
    const part = inkOf(page, some);
    return part && shapeName(part);
  };
  return { ink, shape: shapeOf(objects.slice(0, 1)) === "☐" ? boxed(shapeOf(objects.slice(1))) : undefined };
}

/** `words` are where the page has text: what is drawn around or over a word is not a sign of its own. */
export function signsOf(page: Page, objects: PageObject[], drawing: Drawing, words: Box[]) {
  const [written, covers] = [new BoxIndex(words), new BoxIndex(drawing.covers)];
  const isOnWord = (cluster: Box) =>
    written.touching(cluster).some((word) => holdsMiddle(word, cluster) || holdsMiddle(cluster, word));
  const isCovered = (cluster: Cluster) =>
    covers
      .touching(cluster)
      .some(
        (cover) => holdsMiddle(grown(cover, -1), cluster) && cluster.objects.every(({ order }) => order < cover.order),
      );
  const clusters = (words.length > 0 ? clustersOf(objects, drawing, page.box) : []).filter(
    (cluster) => !isOnWord(cluster) && !isCovered(cluster),
  );
  if (clusters.length === 0) return { signs: [], areAllRead: true };
  const margin = MARGIN * heightOf(page.box);
  const isInMargin = (box: Box) => middleY(box) < page.box.top + margin || middleY(box) > page.box.bottom - margin;
  switchObjects(page.engine, objects, false);
  const looksOf = (some: Cluster[]) =>
    some.flatMap((cluster) => {
      const look = lookOf(page, cluster.objects);
      return look ? { cluster, look } : [];
    });
  const sample = looksOf(clusters.slice(0, SAMPLE));
  const isDrawing = new Set(namesOf(sample.map(({ look }) => look))).size > MOST_KINDS_IN_SAMPLE;
  const seen = isDrawing ? [] : [...sample, ...looksOf(clusters.slice(SAMPLE, MOST_SIGNS))];
  switchObjects(page.engine, objects, true);
  const names = namesOf(seen.map(({ look }) => look));
  const signs = seen.map(({ cluster, look }, index): Sign => {
    const text = names[index] ?? "";
    const isEmblem = !look.shape || cluster.objects.some(({ kind }) => kind === "picture");
    const isLogo = isEmblem && isInMargin(cluster) && names.indexOf(text) === names.lastIndexOf(text);
    return { ...cluster, text, isFree: cluster.isFree && !isLogo };
  });
  return { signs, areAllRead: !isDrawing && clusters.length <= MOST_SIGNS };
}
