import { distance } from "fastest-levenshtein";

export const hasDigit = (text: string) => /\d/.test(text);

export function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Whether all of `short` is in `long`, in the same order. */
export function isSubsequence(short: ArrayLike<string>, long: ArrayLike<string>): boolean {
  let found = 0;
  for (let at = 0; at < long.length && found < short.length; at++) if (long[at] === short[found]) found++;
  return found === short.length;
}

function swapsTwoLetters(a: string, b: string): boolean {
  const at = sharedStart(a, b);
  return a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
}

/** One slip, or two in a long word that begins the same. Short words that differ by a letter are different words. */
export function isTypo(a: string, b: string): boolean {
  const longest = Math.max(a.length, b.length);
  if (longest < 5 || Math.abs(a.length - b.length) > 2) return false;
  if (a[0] !== b[0] && a[1] !== b[1]) return false;
  const allowed = longest >= 9 && sharedStart(a, b) >= 3 ? 2 : 1;
  return swapsTwoLetters(a, b) || distance(a, b) <= allowed;
}

/** The start of a word ("hydr"), or a few of its consonants ("rlt"). */
export function abbreviates(short: string, long: string): boolean {
  if (short[0] !== long[0] || short.length < 2 || long.length < short.length + 2) return false;
  if (long.startsWith(short)) return short.length >= 3;
  const hasFewVowels = short.length >= 5 || !/.[aeiou]./.test(short);
  return long.length >= 5 && hasFewVowels && isSubsequence(short, long);
}
