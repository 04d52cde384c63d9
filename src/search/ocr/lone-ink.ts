// A dot, a dash or a single figure is too little to pass for writing, but in a table it is the whole of a value.
import type { Box } from "../extraction/words.js";
import type { Bitmap } from "./bitmap.js";
import { type Blob, sizeOf } from "./blobs.js";
import { boxAround, grown, heightOf, holdsMiddle, middleY, widthOf } from "./boxes.js";
import { ruledPlaceOf, unruledPlaceOf } from "./cells.js";
import type { ReadLine } from "./engine.js";
import { readAlone } from "./read-alone.js";
import type { JudgedWord } from "./read-region.js";
import { cropped } from "./resample.js";
import { DOUBT } from "./verdicts.js";

export interface LevelPage {
  bitmap: Bitmap;
  rules: Box[];
  /** The usual size of a letter, in pixels. */
  letter: number;
}

/** In letters. Anything smaller is dust. */
const SMALLEST_MARK = 0.2;
/** With more unread shapes than this for each phrase, the page is a drawing or a photo, and only rules make a table. */
const CROWDED = 3;

const fullness = (blob: Blob) => blob.area / (widthOf(blob) * heightOf(blob));

/** A terminal or a contact of a diagram has a line that runs into it. */
function isOnWire(blob: Blob, { rules, letter }: LevelPage): boolean {
  const near = grown(blob, 0.3 * letter);
  const endsOf = ({ left, top, right, bottom }: Box) => [
    { left, top, right: left, bottom: top },
    { left: right, top: bottom, right, bottom },
  ];
  return rules.flatMap(endsOf).some((end) => holdsMiddle(near, end));
}

function textOf(blobs: Blob[], { bitmap, letter }: LevelPage, read: ReadLine): string {
  const box = boxAround(blobs);
  const proportion = widthOf(box) / heightOf(box);
  const isSolid = blobs.length === 1 && blobs.every((blob) => fullness(blob) > 0.66);
  if (isSolid && proportion > 1.8 && heightOf(box) < 0.3 * letter) return "-";
  const isDisc = blobs.every((blob) => fullness(blob) < 0.92 || sizeOf(blob) < 0.6 * letter);
  if (isSolid && isDisc && Math.abs(Math.log(proportion)) < 0.3 && sizeOf(box) > 0.3 * letter) return "•";
  const mayBeCharacter = blobs.length === 1 && heightOf(box) > 0.6 * letter && proportion < 1.2;
  const character = mayBeCharacter ? readAlone(cropped(bitmap, grown(box, 2)), read) : undefined;
  // A ring or a box would read as 0, and a stroke as 1.
  const likely = proportion > 0.25 && proportion < 0.8 ? /^[\dA-HJ-NPR-Zx]$/ : /^[2-7AHKMNV-Zx]$/;
  if (!character || !likely.test(character.text)) return DOUBT;
  return character.isConfirmed ? character.text : character.text + DOUBT;
}

/** Gives a word for the ink of each cell of a table that would otherwise be left blank. */
export function wordsForLoneInk(unread: Blob[], phrases: Box[], page: LevelPage, read: ReadLine): JudgedWord[] {
  const { rules, letter } = page;
  const isOnRule = (blob: Blob) => rules.some((rule) => holdsMiddle(grown(rule, 0.25 * letter), blob));
  const marks = unread.filter((blob) => sizeOf(blob) >= SMALLEST_MARK * letter && heightOf(blob) < 3 * letter);
  const isCrowded = marks.length > CROWDED * phrases.length;
  const taken = new Set<Blob>();
  return marks.flatMap((mark): JudgedWord[] => {
    if (taken.has(mark) || isOnRule(mark)) return [];
    const ruled = ruledPlaceOf(mark, phrases, rules, letter);
    const mayBeUnruled = !isCrowded && sizeOf(mark) > 0.3 * letter && !isOnWire(mark, page);
    const place = ruled ?? (mayBeUnruled ? unruledPlaceOf(mark, phrases, letter) : undefined);
    if (!place) return [];
    const blobs = marks.filter((blob) => !taken.has(blob) && holdsMiddle(place.cell, blob) && !isOnRule(blob));
    for (const blob of blobs) taken.add(blob);
    const box = boxAround(blobs);
    const isOnLabelLine = Math.abs(middleY(box) - middleY(place.label)) < 0.4 * letter;
    if (sizeOf(box) < 0.3 * letter && !isOnLabelLine) return [];
    const text = textOf(blobs, page, read);
    const line = isOnLabelLine ? place.label : grown({ ...box, top: middleY(box), bottom: middleY(box) }, 0.7 * letter);
    return [{ ...box, top: line.top, bottom: line.bottom, text, verdict: text.endsWith(DOUBT) ? "unsure" : "sure" }];
  });
}
