import { BoxIndex } from "../layout/box-index.js";
import { areaOf, holdsMiddle } from "../layout/boxes.js";
import { groupsOf } from "../layout/series.js";
import type { Fill } from "../layout/sheet.js";
import type { Box, Word } from "../words.js";
import { type Notes, takeAnnotations } from "./annotations.js";
import { type Drawing, drawingOf } from "./drawing.js";
import { withoutGarbage } from "./garbage.js";
import { boxThrough, levelling, reversed } from "./geometry.js";
import { type Glyph, glyphsOf } from "./glyphs.js";
import { withoutHiddenLayers } from "./layers.js";
import { objectsOf } from "./objects.js";
import type { Pdf } from "./open.js";
import { withAccentsJoined, withoutOverprints } from "./overprints.js";
import { type Page, withPage } from "./page.js";
import { whitePatchesOf } from "./patches.js";
import { textureOf } from "./pixels.js";
import { needsOcr } from "./scans.js";
import { type Sign, signsOf, TOO_MANY_SIGNS } from "./signs.js";
import { wordsOf } from "./spell.js";
import { markStrikes } from "./strikes.js";

export interface PageContent {
  box: Box;
  /** By the angle at which they run, each on the page as it is once turned to level them. */
  words: Map<number, Word[]>;
  /** Those of form fields and annotations. These and the rules are on the page as it is displayed. */
  values: Word[];
  rules: Box[];
  signs: Sign[];
  /** What could not be read, as sentences. */
  problems: string[];
  fills: Fill[];
  ocr?: "waiting" | "done";
}

/** Invisible text is what a scanner recognised when it lies on a picture of the page, and is left out otherwise. */
function withScannerText(glyphs: Glyph[], { pictures }: Drawing, page: Box) {
  const visible = glyphs.filter(({ setting }) => !setting.isInvisible);
  if (visible.length === glyphs.length) {
    // Some scanners put ordinary text under the picture instead.
    const scan = pictures.findLast((picture) => areaOf(picture) > 0.85 * areaOf(page));
    const under = scan ? glyphs.filter(({ setting }) => setting.object.order < scan.order) : [];
    return { seen: glyphs, isRecognised: under.length > Math.max(100, glyphs.length / 2) };
  }
  const index = new BoxIndex(pictures.filter((picture) => areaOf(picture) > 0.002 * areaOf(page)));
  const isOnPicture = ({ setting: { object } }: Glyph) => index.touching(object).length > 0;
  const seen = glyphs.filter((glyph) => !glyph.setting.isInvisible || isOnPicture(glyph));
  return { seen, isRecognised: seen.length > visible.length };
}

function contentOfLoaded(page: Page, notes: Notes): PageContent {
  const { box } = page;
  const objects = withoutHiddenLayers(page, objectsOf(page));
  const drawing = drawingOf(page.engine, objects);
  drawing.covers.push(...whitePatchesOf(page, objects));
  const { seen, isRecognised } = withScannerText(glyphsOf(page, objects, drawing), drawing, box);
  const { glyphs, hadGarbage } = withoutGarbage(seen);
  const rules = new Set(drawing.rules);
  const words = new Map<number, Word[]>();
  const shown: Box[] = [];
  for (const [angle, alike] of groupsOf(glyphs, ({ setting }) => setting.angle)) {
    const toLevel = levelling(angle, box);
    const letters = withAccentsJoined(withoutOverprints(alike));
    if (angle % 90 === 0)
      for (const strike of markStrikes(letters, drawing, notes.struck, toLevel)) rules.delete(strike);
    const levelRules = angle % 90 === 0 ? [...rules].map((rule) => boxThrough(toLevel, rule)) : [];
    const level = wordsOf(letters, new BoxIndex(levelRules));
    words.set(angle, level);
    const back = reversed(toLevel);
    for (const word of level) shown.push(boxThrough(back, word));
  }
  const values = notes.values.filter((value) => value.text.trim() !== "" && holdsMiddle(box, value));
  const { signs, areAllRead } = signsOf(page, objects, drawing, isRecognised ? [] : [...shown, ...values]);
  // The sides of a check box divide nothing.
  const inSigns = new Set(signs.flatMap((sign) => sign.objects.map(({ order }) => order)));
  const isWaiting =
    hadGarbage || (!isRecognised && needsOcr(drawing, shown, box, (place) => textureOf(page, objects, place)));
  return {
    box,
    words,
    values,
    rules: [...rules].filter(({ order }) => !inSigns.has(order)),
    signs,
    problems: areAllRead ? [] : [TOO_MANY_SIGNS],
    fills: drawing.fills.filter(({ order }) => !inSigns.has(order)),
    ocr: isWaiting ? "waiting" : isRecognised ? "done" : undefined,
  };
}

export function contentOf(pdf: Pdf, index: number): PageContent {
  const content = withPage(pdf, index, (page) => {
    const known = pdf.notes.get(index);
    const { notes, isChanged } = known ? { notes: known, isChanged: false } : takeAnnotations(pdf, page);
    pdf.notes.set(index, notes);
    return isChanged ? undefined : contentOfLoaded(page, notes);
  });
  return content ?? contentOf(pdf, index);
}
