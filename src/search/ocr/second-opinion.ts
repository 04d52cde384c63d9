import type { Bitmap } from "./bitmap.js";
import type { Reading, ReadLine } from "./engine.js";

export interface Compared extends Reading {
  /** What the other language's model read in the same place, if that was something else. */
  rival?: { text: string; confidence: number };
  /** Both models read it alike. */
  isConfirmed?: boolean;
}

const PLAINLY_RIGHT = 90;

export const hasDigit = (text: string) => /\d/.test(text);

/** KM1 may have been read as KMI. */
const mayBeCode = (text: string) => /\d|\p{Lu}[\p{Lu}l]/u.test(text);
const unaccented = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "");
const joined = (readings: Reading[]) => readings.map(({ text }) => text).join("");
const lowestConfidence = (readings: Reading[]) => Math.min(...readings.map(({ confidence }) => confidence));

/** Groups the words of two readings of a line by the stretch that they cover: one may split what the other joins. */
function stretches(french: Reading[], english: Reading[]) {
  const groups: { french: Reading[]; english: Reading[]; right: number }[] = [];
  for (const word of [...french, ...english].sort((a, b) => a.left - b.left)) {
    let group = groups.at(-1);
    if (!group || word.left >= group.right - 2) {
      group = { french: [], english: [], right: word.right };
      groups.push(group);
    }
    (french.includes(word) ? group.french : group.english).push(word);
    group.right = Math.max(group.right, word.right);
  }
  return groups;
}

function better(french: Reading[], english: Reading[]): Compared[] {
  if (french.length === 0 || english.length === 0)
    return [...french, ...english].map((word) => ({ ...word, rival: { text: "", confidence: 50 } }));
  const [inFrench, inEnglish] = [lowestConfidence(french), lowestConfidence(english)];
  const isAlike = unaccented(joined(french)) === unaccented(joined(english));
  // The English model has no accents but é, so it cannot speak against one.
  const hasAccent = unaccented(joined(french)) !== joined(french);
  const prefersFrench = inFrench + (hasAccent ? (isAlike ? 40 : 10) : 0) >= inEnglish;
  const [chosen, other] = prefersFrench ? [french, english] : [english, french];
  if (isAlike) return chosen.map((word) => ({ ...word, isConfirmed: true }));
  return chosen.map((word) => ({ ...word, rival: { text: joined(other), confidence: lowestConfidence(other) } }));
}

/** Reads a line in French, which is the faster model, and again in English if it has a figure or a doubtful word. */
export function readTwice(line: Bitmap, read: ReadLine): Compared[] {
  const french = read(line, "fra");
  const isPlain = french.every(({ text, confidence }) => confidence >= PLAINLY_RIGHT && !mayBeCode(text));
  if (french.length > 0 && isPlain) return french;
  return stretches(french, read(line, "eng")).flatMap((group) => better(group.french, group.english));
}
