import { boxAround, grown, heightOf, holdsMiddle, widthOf } from "./boxes.js";
import type { JudgedWord } from "./read-region.js";
import { DOUBT, lettersOf } from "./verdicts.js";

/** Noise for each phrase that was read, above which the page is a photo or a drawing. */
const CLUTTERED = 0.15;

const isSolid = ({ text, verdict }: JudgedWord) => verdict === "sure" && lettersOf(text).length >= 3;
const isNoise = (words: JudgedWord[]) => words.every(({ verdict }) => verdict === "noise");

/**
 * Among the many shapes of a photo or a drawing, a few read as a letter or a digit by chance: there, a phrase is kept
 * only if a solid word of its size is nearby. On a clean page, what could not be read among such words is written as
 * a doubt, or a blotted value would pass for an empty cell.
 */
export function withoutClutter(phrases: JudgedWord[][]): JudgedWord[][] {
  const written = phrases.filter((words) => !isNoise(words));
  const noise = phrases.filter((words) => words.length > 0 && isNoise(words));
  const solid = written.flat().filter(isSolid);
  const hasCompany = (word: JudgedWord) => {
    const size = heightOf(word);
    const vicinity = grown(word, 25 * size, 2 * size);
    return solid.some((other) => holdsMiddle(vicinity, other) && Math.abs(Math.log2(heightOf(other) / size)) < 0.6);
  };
  if (noise.length > CLUTTERED * written.length) return written.filter((words) => words.some(hasCompany));
  const unread = noise
    .map((words): JudgedWord => ({ ...boxAround(words), text: DOUBT, verdict: "illegible" }))
    .filter((word) => widthOf(word) > 0.8 * heightOf(word) && hasCompany(word));
  return [...written, ...unread.map((word) => [word])];
}
