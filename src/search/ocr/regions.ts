import type { Box } from "../extraction/words.js";
import { type Bitmap, inverted, newBitmap, rowsIn, shadeAt } from "./bitmap.js";
import { type Blob, blobsOf, isOutline } from "./blobs.js";
import { boxAround, grown, heightOf, holdsMiddle, transposedBox, widthOf } from "./boxes.js";
import { isOnEvenPaper, standsOut } from "./contrast.js";
import { inkOf } from "./ink.js";
import { edgesOfBand } from "./panels.js";
import { type Phrase, phrasesOf } from "./phrases.js";
import { takeOutRules } from "./rules.js";
import { takeOutStrikes } from "./strikes.js";

/** A phrase, cut out for the engine. */
export interface Region extends Phrase {
  /** Black on white, whatever it was on the page. */
  picture: Bitmap;
  /** It runs up or down the page. Its `letters` and `marks` are then of no use. */
  isSideways: boolean;
}

/** The pixels that a picture has on each side of its phrase. */
export const MARGIN = 2;

/** Text has paper above and below it. The gaps between letters, which look like text in the negative, have not. */
function hasPaperAround(page: Bitmap, phrase: Box): boolean {
  const inside = rowsIn(page, phrase);
  const middle = (shadeAt(0.03, inside) + shadeAt(0.97, inside)) / 2;
  const reach = Math.max(3, 0.5 * Math.min(heightOf(phrase), widthOf(phrase)));
  const above = rowsIn(page, { ...phrase, top: phrase.top - reach, bottom: phrase.top });
  const below = rowsIn(page, { ...phrase, top: phrase.bottom, bottom: phrase.bottom + reach });
  const isClear = [above, below].every((rows) => rows.length === 0 || shadeAt(0.45, rows) > middle);
  return isClear && standsOut(page, phrase, reach);
}

function cutOut(depth: Bitmap, phrase: Box): Bitmap {
  const rows = rowsIn(depth, grown(phrase, MARGIN));
  const picture = newBitmap(rows[0]?.length ?? 0, rows.length);
  const paper = shadeAt(0.3, rows);
  const gain = 255 / Math.max(1, shadeAt(0.99, rows) - paper);
  const shades = new Uint8ClampedArray(picture.pixels.buffer);
  rows.forEach((row, y) => {
    for (let x = 0; x < row.length; x++) shades[y * row.length + x] = 255 - ((row[x] ?? 0) - paper) * gain;
  });
  return picture;
}

/** Letters that stand alone in their rows, but are stacked too tightly to be a column of digits. */
function sidewaysPhrases(level: Phrase[], letter: number): Phrase[] {
  const loose = level
    .filter(({ letters }) => letters.length <= 2)
    .flatMap(({ letters, marks }) => [...letters, ...marks]);
  const isWord = ({ letters }: Phrase) => {
    const wide = letters.filter((blob) => heightOf(blob) > widthOf(blob));
    const covered = letters.reduce((sum, blob) => sum + widthOf(blob), 0);
    return letters.length >= 3 && wide.length > 0.6 * letters.length && covered > 0.5 * widthOf(boxAround(letters));
  };
  return phrasesOf(
    loose.map((blob) => ({ ...transposedBox(blob), area: blob.area })),
    letter,
  )
    .filter(isWord)
    .map((phrase) => ({ ...phrase, ...transposedBox(phrase) }));
}

function darkRegions(page: Bitmap, letter: number) {
  const ink = inkOf(page);
  const strikes = takeOutStrikes(ink, letter);
  const rules = takeOutRules(ink, letter);
  const isLarge = (blob: Blob) => heightOf(blob) > 2 * letter;
  const isPanel = (blob: Blob) => widthOf(blob) > heightOf(blob) && blob.area > 0.75 * widthOf(blob) * heightOf(blob);
  const shapes = blobsOf(ink.mask)
    .filter((blob) => heightOf(blob) < 12 * letter && widthOf(blob) < 12 * Math.max(heightOf(blob), 4))
    .filter((blob) => !(isLarge(blob) && (isPanel(blob) || isOutline(blob))))
    .filter((blob) => isOnEvenPaper(page, blob, Math.max(letter, 0.5 * heightOf(blob))));
  const blobs = shapes.filter((blob) => !isOutline(blob));
  const phrases = phrasesOf(blobs, letter).filter((phrase) => hasPaperAround(page, phrase));
  const sideways = sidewaysPhrases(phrases, letter);
  const level = phrases.filter(
    (phrase) =>
      heightOf(phrase) >= (phrase.letters.length > 2 ? 0.35 : 0.6) * letter &&
      !sideways.some((other) => holdsMiddle(other, phrase)),
  );
  const regions = [...level, ...sideways].map(
    (phrase, at): Region => ({ ...phrase, picture: cutOut(ink.depth, phrase), isSideways: at >= level.length }),
  );
  return { regions, rules, strikes, shapes };
}

/** Leaves out the holes of letters that are in `others`. */
function notWithin(regions: Region[], others: Region[]): Region[] {
  const encloses = (other: Region, region: Region) =>
    holdsMiddle(other, region) && widthOf(other) > widthOf(region) && other.letters.length > region.letters.length / 2;
  return regions.filter((region) => !others.some((other) => encloses(other, region)));
}

/** What may be text on a level page, dark on light or light on dark, and the rules that go with it. */
export function regionsOf(page: Bitmap, letter: number) {
  const dark = darkRegions(page, letter);
  const light = darkRegions(inverted(page), letter);
  const [onLight, onDark] = [notWithin(dark.regions, light.regions), notWithin(light.regions, dark.regions)];
  const count = (found: Region[]) => found.reduce((sum, { letters }) => sum + letters.length, 0);
  const bands = () => onDark.filter(({ letters }) => letters.length > 2).flatMap((text) => edgesOfBand(page, text));
  const isOnLight = count(onLight) >= count(onDark);
  const { strikes, shapes } = isOnLight ? dark : light;
  return {
    strikes,
    /** All the ink that may be a character or a mark, whether or not it is in a region. */
    shapes,
    regions: [...onLight, ...onDark],
    rules: isOnLight ? [...dark.rules, ...bands()] : light.rules,
  };
}
