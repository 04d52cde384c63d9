import type { Box } from "../extraction/words.js";
import { type Blob, SMALLEST_LETTER } from "./blobs.js";
import { boxAround, extend, grown, heightOf, holdsMiddle, middleY, sharedHeight, widthOf } from "./boxes.js";
import { Neighbours } from "./neighbours.js";

/** Words that follow each other closely on one line: a line of prose, a cell, a label. */
export interface Phrase extends Box {
  letters: Blob[];
  /** Accents, dots, commas and dashes. */
  marks: Blob[];
}

/** In heights of the line. A wider gap is between cells or columns. */
const WIDEST_SPACE = 1.3;

/** How well a blob continues a phrase. It is compared with the last few letters, since a line may bend. */
function fitOf(phrase: Phrase, blob: Blob): number {
  const end = boxAround(phrase.letters.slice(-4));
  const [lower, taller] = [Math.min(heightOf(end), heightOf(blob)), Math.max(heightOf(end), heightOf(blob))];
  const gap = blob.left - end.right;
  if (taller > 2.3 * lower || gap > WIDEST_SPACE * taller || sharedHeight(end, blob) < 0.6 * lower) return 0;
  return sharedHeight(end, blob) / taller;
}

function chained(letters: Blob[]): Phrase[] {
  const phrases: Phrase[] = [];
  const index = new Neighbours<Phrase>();
  for (const blob of letters.toSorted((a, b) => a.left - b.left)) {
    const candidates = index
      .near(grown(blob, 3 * heightOf(blob), 0))
      .map((phrase) => ({ phrase, fit: fitOf(phrase, blob) }));
    const [best] = candidates.filter(({ fit }) => fit > 0).sort((a, b) => b.fit - a.fit);
    const phrase: Phrase = best?.phrase ?? { ...boxAround([blob]), letters: [], marks: [] };
    if (!best) phrases.push(phrase);
    phrase.letters.push(blob);
    extend(phrase, blob);
    index.add(phrase, blob);
  }
  return phrases;
}

/** Joins phrases that only a dash or a colon kept apart, so that a range or a code is read whole. */
function rejoined(phrases: Phrase[]): Phrase[] {
  const joined: Phrase[] = [];
  const index = new Neighbours<Phrase>();
  for (const phrase of phrases.toSorted((a, b) => a.left - b.left)) {
    const before = index.near(grown(phrase, heightOf(phrase), 0)).find((other) => {
      const taller = Math.max(heightOf(other), heightOf(phrase));
      const isItsMark = heightOf(phrase) < 0.5 * taller && other.letters.length > 3 && phrase.letters.length === 1;
      if (isItsMark && holdsMiddle(grown(other, 0.2 * taller), phrase)) return true;
      return phrase.left - other.right < 0.8 * taller && sharedHeight(other, phrase) > 0.5 * taller;
    });
    if (before) {
      before.letters.push(...phrase.letters);
      before.marks.push(...phrase.marks);
      extend(before, phrase);
    } else joined.push(phrase);
    index.add(before ?? phrase, phrase);
  }
  return joined;
}

const isDot = (box: Box, line: number) => widthOf(box) > 0.12 * line && widthOf(box) < 1.5 * heightOf(box);

/** `letter` is the usual size of a letter on the page. */
export function phrasesOf(blobs: Blob[], letter: number): Phrase[] {
  const isMark = (blob: Blob) => heightOf(blob) < SMALLEST_LETTER;
  const chains = chained(blobs.filter((blob) => !isMark(blob))).sort((a, b) => heightOf(b) - heightOf(a));
  const phrases: Phrase[] = [];
  const index = new Neighbours<{ phrase: Phrase; body: Box; reach: Box }>();

  /** Gives punctuation and accents to the phrase that they are nearest to. */
  function attach(box: Box, marks: Blob[]): boolean {
    const [host] = index
      .near(box)
      .filter(({ body, reach }) => holdsMiddle(reach, box) && heightOf(box) < 0.6 * heightOf(body))
      .filter(({ body }) => widthOf(box) < 2 * heightOf(body))
      // A typewriter's colon stands far off, but a dash that far is a cell of its own, and a speck is nothing.
      .filter(({ body }) => holdsMiddle(grown(body, 1.2 * heightOf(body)), box) || isDot(box, heightOf(body)))
      .sort((a, b) => Math.abs(middleY(a.body) - middleY(box)) - Math.abs(middleY(b.body) - middleY(box)));
    if (!host) return false;
    host.phrase.marks.push(...marks);
    extend(host.phrase, box);
    return true;
  }

  for (const phrase of chains) {
    const mayBeMarks = phrase.letters.length <= 3 && heightOf(phrase) < 0.85 * letter;
    if (mayBeMarks && attach(phrase, phrase.letters)) continue;
    const body = boxAround([phrase]);
    const reach = grown(body, 1.7 * heightOf(body), 0.3 * heightOf(body));
    phrases.push(phrase);
    index.add({ phrase, body, reach }, reach);
  }
  for (const mark of blobs.filter(isMark)) attach(mark, [mark]);
  return rejoined(phrases);
}
