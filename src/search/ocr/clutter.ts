import { boxAround, grown, heightOf, holdsMiddle, widthOf } from "./boxes.js";
import type { JudgedWord } from "./read-region.js";
import { DOUBT, lettersOf } from "./verdicts.js";

/** Noise for each phrase that was read, above which the page is a photo or a drawing. */
const CLUTTERED = 0.15;

export const isSolid = ({ text, verdict }: JudgedWord) => verdict === "sure" && lettersOf(text).length >= 3;
/** What the engine most often makes of a texture. */
const isSyllable = (words: JudgedWord[]) => words.length === 1 && /^\p{Ll}{1,3}(\[\?\])?$/u.test(words[0]?.text ?? "");
const isNoise = (words: JudgedWord[]) => words.every(({ verdict }) => verdict === "noise");

/**
 * Among the many shapes of a photo or a drawing, a few read as a letter or a digit by chance: there, a phrase is kept
 * only if a solid word of its size is nearby. What could not be read on the line of such a word is written as
 * a doubt, or a blotted value would pass for an empty cell.
 */
export function withoutClutter(phrases: JudgedWord[][]): JudgedWord[][] {
  const written = phrases.filter((words) => !isNoise(words));
  const noise = phrases.filter((words) => words.length > 0 && isNoise(words));
  const solid = written
    .filter((words) => !isSyllable(words))
    .flat()
    .filter(isSolid);
  const hasCompany = (word: JudgedWord, linesAway: number) => {
    const size = heightOf(word);
    const vicinity = grown(word, 25 * size, linesAway * size);
    return solid.some((other) => holdsMiddle(vicinity, other) && Math.abs(Math.log2(heightOf(other) / size)) < 0.6);
  };
  const isCluttered = noise.length > CLUTTERED * written.length;
  const kept = isCluttered
    ? written.filter((words) => words.some((word) => hasCompany(word, isSyllable(words) ? 0.5 : 2)))
    : written;
  const unread = noise
    .map((words): JudgedWord => ({ ...boxAround(words), text: DOUBT, verdict: "illegible" }))
    .filter((word) => widthOf(word) > (isCluttered ? 1.5 : 0.8) * heightOf(word) && hasCompany(word, 0));
  return [...kept, ...unread.map((word) => [word])];
}
