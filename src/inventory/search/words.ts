import { wordsOf } from "../../core/text.js";

const LONGEST_WORD = 40;
export const SHORTEST_FRAGMENT = 3;

export const words = (text: string) => wordsOf(text).map((word) => word.slice(0, LONGEST_WORD).toWellFormed());

/** A reference without its punctuation. */
export const codeOf = (text: string) => wordsOf(text).join("").slice(0, 100).toWellFormed();

export const hasDigit = (text: string) => /\d/.test(text);

/** "400v" is "400" and "v". */
export const runsOf = (word: string): string[] => word.match(/\d+|\D+/g) ?? [];

/** Gives singular and plural one form, in French and English alike. A stemmer would merge the names of different parts. */
export function singular(word: string): string {
  if (word.length <= 3 || hasDigit(word)) return word;
  const bare = word.replace(/(?<!s)s$|(?<=u)x$/, "");
  return bare.length <= 3 ? bare : bare.replace(/e$/, "").replace(/y$/, "i").replace(/au$/, "al");
}

export function trigramsOf(code: string): string[] {
  const letters = [...code];
  return letters
    .slice(SHORTEST_FRAGMENT - 1)
    .map((_, start) => letters.slice(start, start + SHORTEST_FRAGMENT).join(""));
}

/** Everything one typo away: a letter missing, added, replaced or swapped with the next. */
export function typosOf(word: string, alphabet: string): string[] {
  const typos = new Set<string>();
  for (let cut = 0; cut <= word.length; cut++) {
    const [head, tail] = [word.slice(0, cut), word.slice(cut)];
    typos.add(head + tail.slice(1));
    typos.add(head + tail.slice(1, 2) + tail.slice(0, 1) + tail.slice(2));
    for (const letter of alphabet) typos.add(head + letter + tail).add(head + letter + tail.slice(1));
  }
  return [...typos].filter((typo) => typo.isWellFormed());
}

/** The kinds of token in the index. */
export const token = {
  place: (tenantId: string, kind: string) => `t_${tenantId}_${kind}`,
  nameWord: (word: string) => `n_${word}`,
  word: (word: string) => `w_${word}`,
  code: (code: string) => `c_${code}`,
  trigram: (trigram: string) => `g_${trigram}`,
};
