import type { Word } from "../extraction/words.js";
import { grown, heightOf, quantile } from "./boxes.js";

/** In sizes of type. */
const ORDINARY_SPACE = 0.28;
const isPlainWord = ({ text }: Word) => /^\p{Ll}{2}/u.test(text);

/**
 * Boxes of ink are narrower than boxes of type, and a typewriter's spaces are wide enough to pass for the gaps of a
 * table. This widens the words of a page until the spaces in its sentences are ordinary ones.
 */
export function withOrdinarySpaces(phrases: Word[][]): Word[] {
  const spaces = phrases.flatMap((words) =>
    words.flatMap((word, at) => {
      const next = words[at + 1];
      return next && isPlainWord(word) && isPlainWord(next) ? [(next.left - word.right) / heightOf(word)] : [];
    }),
  );
  const excess = spaces.length < 5 ? 0 : Math.max(0, quantile(spaces, 0.5) - ORDINARY_SPACE);
  return phrases.flat().map((word) => ({ ...grown(word, 0.55 * excess * heightOf(word), 0), text: word.text }));
}
