import { BoxIndex } from "../layout/box-index.js";
import { heightOf, middleY, overlapX } from "../layout/boxes.js";
import type { Word } from "../words.js";
import type { Sign } from "./signs.js";

/** A sign that is level with some words is read on their line. Any other is read only if a cell holds it. */
export function signsAmong(words: Word[], signs: Sign[]): { words: Word[]; icons: Sign[] } {
  const index = new BoxIndex(signs.length > 0 ? words : []);
  const placed: Word[] = [];
  const icons = signs.filter((sign) => {
    const y = middleY(sign);
    const level = sign.isFree ? index.touching({ left: -Infinity, right: Infinity, top: y, bottom: y }) : [];
    const [nearest] = level.sort((a, b) => overlapX(b, sign) - overlapX(a, sign));
    if (!nearest || heightOf(sign) > 2.5 * heightOf(nearest)) return true;
    placed.push({ text: sign.text, left: sign.left, right: sign.right, top: nearest.top, bottom: nearest.bottom });
    return false;
  });
  return { words: placed, icons };
}
