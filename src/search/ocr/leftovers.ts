import type { Box } from "../extraction/words.js";
import type { Blob } from "./blobs.js";
import { boxAround, grown, holdsMiddle } from "./boxes.js";
import { isSolid } from "./clutter.js";
import type { ReadLine } from "./engine.js";
import { type LevelPage, wordsForLoneInk } from "./lone-ink.js";
import { Neighbours } from "./neighbours.js";
import type { JudgedWord } from "./read-region.js";
import { isScrapOf, stampsOf } from "./stamps.js";

function outside(boxes: Box[], blobs: Blob[]): Blob[] {
  const index = new Neighbours<Box>();
  for (const box of boxes) index.add(box, box);
  return blobs.filter((blob) => !index.near(blob).some((box) => holdsMiddle(box, blob)));
}

/** Goes back over the ink that is in none of the phrases, for stamps and for lone marks in tables. */
export function withLeftovers(found: JudgedWord[][], blobs: Blob[], page: LevelPage, read: ReadLine) {
  const written = found.filter((words) => words.length > 0);
  const known = written.filter((words) => words.some(isSolid)).map((words) => boxAround(words));
  const stamps = stampsOf(outside(known, blobs), known, page, read);
  const isScrap = (words: JudgedWord[]) =>
    !words.some(isSolid) && stamps.some((stamp) => stamp.text !== "" && isScrapOf(stamp, words));
  const phrases = written.filter((words) => !isScrap(words));
  const boxes = phrases.map((words) => boxAround(words));
  const accountedFor = [...boxes, ...stamps.flatMap(({ letters }) => letters)];
  const unread = outside(
    accountedFor.map((box) => grown(box, 0.4 * page.letter, 0.2 * page.letter)),
    blobs,
  );
  return {
    phrases: [...phrases, ...wordsForLoneInk(unread, boxes, page, read).map((word) => [word])],
    stamps: stamps.map(({ text }) => text).filter(Boolean),
    hasUnreadWriting: stamps.some(({ text }) => text === ""),
  };
}
