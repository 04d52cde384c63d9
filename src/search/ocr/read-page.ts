import type { PageMarks } from "../extraction/words.js";
import { type Bitmap, MOST_PIXELS, upsideDown } from "./bitmap.js";
import { scaled } from "./boxes.js";
import { withoutClutter } from "./clutter.js";
import { openEngine } from "./engine.js";
import { withLeftovers } from "./leftovers.js";
import { type JudgedWord, readRegion } from "./read-region.js";
import { type Region, regionsOf } from "./regions.js";
import { straightened } from "./resample.js";
import { type Slant, slantOf } from "./slant.js";
import { withOrdinarySpaces } from "./spacing.js";
import { withStrikes } from "./strikes.js";
import { sideUp } from "./survey.js";

export interface PageReading {
  marks: PageMarks;
  /** The text of what lies at an angle to the rest, and so has no place among its lines. */
  stamps: string[];
  hasUnreadWriting: boolean;
  /** Counts of words. */
  sure: number;
  doubtful: number;
  /** The page was level and upright, so that its marks are where they were. */
  isInPlace: boolean;
  isCutShort: boolean;
}

/** The share of doubtful words above which the others are not to be trusted either. */
const POOR_READING = 0.15;

export const isPoor = ({ sure, doubtful }: PageReading) => doubtful > POOR_READING * (sure + doubtful);

/** In pixels. The engine gains nothing from larger letters, and punctuation is lost among smaller ones. */
const LETTER_SIZES = { least: 22, most: 40 };
const SMALL_PICTURE = 1000;
/** The usual letter of 10-point type, for a photo, which has no size of its own. */
const LETTER_POINTS = 6;

/** Roughly how many words there are in phrases that are too long to be anything but writing. */
const wordsLostIn = (regions: Region[]) =>
  regions.reduce((sum, { letters }) => sum + (letters.length >= 12 ? Math.round(letters.length / 5) : 0), 0);

const nothingRead = (doubtful = 0): PageReading => ({
  marks: { words: [], rules: [] },
  stamps: [],
  hasUnreadWriting: false,
  sure: 0,
  doubtful,
  isInPlace: true,
  isCutShort: false,
});

function scaleFor({ width, height }: Bitmap, { letter, degrees }: Slant): number {
  const wanted = Math.min(Math.max(letter, LETTER_SIZES.least), LETTER_SIZES.most) / letter;
  const emptyCorners = ((width ** 2 + height ** 2) * Math.abs(Math.sin((degrees * Math.PI) / 90))) / 2;
  const largest = Math.sqrt(MOST_PIXELS / (width * height + emptyCorners));
  // Resampling blurs a little, and is not worth it for a slight change.
  return Math.abs(Math.min(wanted, largest) - 1) < 0.03 ? 1 : Math.min(wanted, largest);
}

/** Stops at `deadline`, a time of `performance.now()`. */
export async function readPage(original: Bitmap, deadline: number, pixelsPerPoint?: number): Promise<PageReading> {
  const enlargement = Math.min(4, Math.ceil(SMALL_PICTURE / Math.max(original.width, original.height)));
  const bitmap = straightened(original, 0, enlargement);
  const slant = slantOf(bitmap);
  if (!slant) return nothingRead();

  const scale = scaleFor(bitmap, slant);
  const letter = slant.letter * scale;
  const level = straightened(bitmap, slant.degrees, scale);
  const read = await openEngine();
  const asItLies = regionsOf(level, letter);
  const side = sideUp(asItLies.regions, read);
  if (!side) return nothingRead(wordsLostIn(asItLies.regions));
  const isTurned = side === "wrong";
  const upright = isTurned ? upsideDown(level) : level;
  const { regions, rules, strikes, shapes } = isTurned ? regionsOf(upright, letter) : asItLies;

  const found: JudgedWord[][] = [];
  const unread: Region[] = [];
  let isCutShort = false;
  for (const region of regions.toSorted((a, b) => a.top - b.top)) {
    isCutShort = performance.now() > deadline;
    if (isCutShort) break;
    const words = withStrikes(readRegion(region, read), strikes);
    if (words.every(({ verdict }) => verdict === "noise")) unread.push(region);
    found.push(words);
  }
  const page = { bitmap: upright, rules, letter };
  const { phrases, ...beside } = withLeftovers(withoutClutter(found), isCutShort ? [] : shapes, page, read);
  const sure = phrases.flat().filter(({ verdict }) => verdict === "sure").length;
  const toPoints = pixelsPerPoint ? 1 / (pixelsPerPoint * enlargement * scale) : LETTER_POINTS / letter;
  const marks = {
    words: withOrdinarySpaces(phrases).map((word) => ({ ...scaled(word, toPoints), text: word.text })),
    rules: rules.map((rule) => scaled(rule, toPoints)),
  };
  return {
    marks,
    ...beside,
    sure,
    doubtful: marks.words.length - sure + wordsLostIn(unread),
    isInPlace: !isTurned && Math.abs(slant.degrees) < 0.5,
    isCutShort,
  };
}
