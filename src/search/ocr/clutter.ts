import { grown, heightOf, holdsMiddle } from "./boxes.js";
import type { JudgedWord } from "./read-region.js";
import { lettersOf } from "./verdicts.js";

const isSolid = ({ text, verdict }: JudgedWord) => verdict === "sure" && lettersOf(text).length >= 3;
const isNoise = (words: JudgedWord[]) => words.every(({ verdict }) => verdict === "noise");

/**
 * Among the many shapes of a photo or a drawing, a few read as a letter or a digit by chance. On a page where much was
 * noise, a phrase with no solid word is kept only if there is one of its size nearby.
 */
export function withoutClutter(phrases: JudgedWord[][]): JudgedWord[][] {
  const written = phrases.filter((words) => !isNoise(words));
  const isCluttered = phrases.length - written.length > 0.5 * written.length;
  if (!isCluttered) return written;
  const solid = written.flat().filter(isSolid);
  const hasCompany = (word: JudgedWord) => {
    const size = heightOf(word);
    const vicinity = grown(word, 12 * size, 2 * size);
    return solid.some((other) => holdsMiddle(vicinity, other) && Math.abs(Math.log2(heightOf(other) / size)) < 0.6);
  };
  return written.filter((words) => words.some(hasCompany));
}
