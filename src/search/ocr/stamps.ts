// A stamp such as CANCELLED outweighs the rest of its page, and is seldom level with it.
import type { Box } from "../extraction/words.js";
import { type Bitmap, fill, rowsIn, shadeAt, upsideDown } from "./bitmap.js";
import type { Blob } from "./blobs.js";
import { grown, holdsMiddle, middleY, sharedHeight } from "./boxes.js";
import type { ReadLine } from "./engine.js";
import type { LevelPage } from "./lone-ink.js";
import { type JudgedWord, readRegion } from "./read-region.js";
import { regionsOf } from "./regions.js";
import { cropped, straightened } from "./resample.js";
import { type StrayLine, strayLinesOf } from "./stray-lines.js";
import { sideUp } from "./survey.js";
import { lettersOf } from "./verdicts.js";

export interface Stamp {
  letters: Blob[];
  /** Empty when it looks like writing, but could not be read. */
  text: string;
}

const FRAME_SIDE = /^[|[\]](\[\?\])?$/;
const MOST_STAMPS = 6;
/** In pixels. */
const LETTER_SIZE = 30;
const LEAST_DEGREES = 4;
/** Fewer shapes than this may be in line by chance. */
const PLAINLY_WRITING = 7;

/** Holes, terminals and hatching come in a size or two, and the letters of a word in many. */
function looksLikeWriting(letters: Blob[]): boolean {
  let [weights, last] = [0, 0];
  for (const area of letters.map(({ area }) => area).sort((a, b) => a - b))
    if (area > 1.1 * last) [weights, last] = [weights + 1, area];
  return letters.length >= PLAINLY_WRITING && weights >= 3;
}

/** The line alone and level, without the words that it was stamped over. */
function levelled(line: StrayLine, page: Bitmap, known: Box[]): Bitmap {
  const { left, top, right, bottom } = grown(line, line.letter);
  const area = { left: Math.max(0, left), top: Math.max(0, top), right, bottom };
  const picture = cropped(page, area);
  const paper = shadeAt(0.5, rowsIn(page, area));
  for (const word of known)
    fill(
      picture,
      {
        left: word.left - area.left,
        right: word.right - area.left,
        top: word.top - area.top,
        bottom: word.bottom - area.top,
      },
      paper,
    );
  return straightened(picture, line.degrees, LETTER_SIZE / line.letter);
}

function textOf(picture: Bitmap, read: ReadLine): string {
  const longOnes = (bitmap: Bitmap) =>
    regionsOf(bitmap, LETTER_SIZE).regions.filter(({ letters }) => letters.length > 1);
  const asItLies = longOnes(picture);
  const regions = sideUp(asItLies, read) === "wrong" ? longOnes(upsideDown(picture)) : asItLies;
  const words = regions
    .sort((a, b) => (sharedHeight(a, b) > 0.5 * LETTER_SIZE ? a.left - b.left : middleY(a) - middleY(b)))
    .flatMap((region) => readRegion(region, read))
    .filter(({ verdict, text }) => verdict !== "noise" && !FRAME_SIDE.test(text));
  const isWriting = words.some(({ text, verdict }) => verdict === "sure" && lettersOf(text).length >= 4);
  return isWriting ? words.map(({ text }) => text).join(" ") : "";
}

/** `blobs` is the ink that is not part of the `known` words. */
export function stampsOf(blobs: Blob[], known: Box[], { bitmap, letter }: LevelPage, read: ReadLine): Stamp[] {
  return strayLinesOf(blobs, 0.7 * letter)
    .filter(({ degrees }) => Math.abs(degrees) >= LEAST_DEGREES && Math.abs(degrees) <= 90 - LEAST_DEGREES)
    .slice(0, MOST_STAMPS)
    .map((line) => ({ letters: line.letters, text: textOf(levelled(line, bitmap, known), read) }))
    .filter(({ letters, text }) => text !== "" || looksLikeWriting(letters));
}

/** Whether a phrase is what the level reading made of a few letters of a stamp. */
export const isScrapOf = ({ letters }: Stamp, words: JudgedWord[]) =>
  words.every((word) => letters.some((blob) => holdsMiddle(word, blob)));
