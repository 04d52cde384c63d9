import { wordsOf } from "../../core/text.js";

const LONGEST_WORD = 40;
export const LONGEST_CODE = 100;
export const SHORTEST_FRAGMENT = 3;
/** Three digits are in one reference in two hundred, and four are ten times rarer. */
const LONGEST_GRAM = 4;

/** One mark between digits. With several, as in 1.2.3, it is no decimal. */
const NUMBER_WITH_MARKS = /\d[\d.,]*/g;
const DECIMAL = /^(\d+)[.,](\d+)([.,]*)$/;
/** Stands for a decimal mark while a text is cut into words: a letter that no text has. */
const MARK = "\u{a4f8}";

function wordsWithDecimals(text: string): string[] {
  if (!/\d[.,]\d/.test(text)) return wordsOf(text);
  const marked = text.replace(NUMBER_WITH_MARKS, (number) => number.replace(DECIMAL, `$1${MARK}$2$3`));
  return wordsOf(marked).map((word) => word.replaceAll(MARK, "."));
}

const TIMES_SIGN = /(?<=\d ?)[×*](?= ?\d)/g;

/** Folded words, in which "5,5" and "5.5" are the one word "5.5", and "M8×20" is "m8x20". */
export const words = (text: string) =>
  wordsWithDecimals(text.replace(TIMES_SIGN, "x")).map((word) => word.slice(0, LONGEST_WORD).toWellFormed());

export const isDecimal = (word: string) => word.includes(".");

/** "photo-électrique" is also written as one word. */
export function joinedCompounds(text: string): string[] {
  if (!/[-‐‑]/.test(text)) return [];
  const compounds = text.split(/\s/).filter((chunk) => /\p{L}[-‐‑]\p{L}/u.test(chunk) && !hasDigit(chunk));
  return compounds.flatMap((chunk) => joinedPairs(words(chunk)));
}

/** Each word with the next. */
export const joinedPairs = (all: string[]) =>
  all.slice(1).map((word, index) => `${all[index]}${word}`.slice(0, LONGEST_WORD).toWellFormed());

/** A level's `bin` may list several. */
export const binsIn = (text: string) =>
  text
    .split(",")
    .map((bin) => bin.trim())
    .filter(Boolean);

/** A reference without its punctuation. */
export const codeOf = (text: string) => wordsOf(text).join("").slice(0, LONGEST_CODE).toWellFormed();

export const hasDigit = (text: string) => /\d/.test(text);

/** "400v" is "400" and "v". */
export const runsOf = (word: string): string[] => word.match(/[\d.]+|[^\d.]+/g) ?? [];

/** Gives singular and plural one form, in French and English alike. A stemmer would merge the names of different parts. */
export function singular(word: string): string {
  if (word.length <= 3 || hasDigit(word)) return word;
  const bare = word.replace(/(?<!s)s$|(?<=u)x$/, "");
  return bare.length <= 3 ? bare : bare.replace(/e$/, "").replace(/y$/, "i").replace(/au$/, "al");
}

const slicesOf = (letters: string[], length: number) =>
  letters.slice(length - 1).map((_, start) => letters.slice(start, start + length).join(""));

/** What the index holds of a code, so that any part of it finds it. */
export function gramsOf(code: string): string[] {
  const letters = [...code];
  return [...slicesOf(letters, SHORTEST_FRAGMENT), ...slicesOf(letters, LONGEST_GRAM)];
}

/** The rarest grams that a code must have to hold this fragment. None if it is too short. */
export function longestGramsOf(fragment: string): string[] {
  const letters = [...fragment];
  return slicesOf(letters, letters.length < LONGEST_GRAM ? SHORTEST_FRAGMENT : LONGEST_GRAM);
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

const spelled = (word: string) => word.replaceAll(".", "_");

/** The kinds of token in the index. */
export const token = {
  kind: (kind: string) => `k_${kind}`,
  nameWord: (word: string) => `n_${spelled(word)}`,
  word: (word: string) => `w_${spelled(word)}`,
  code: (code: string) => `c_${code}`,
  nameCode: (code: string) => `m_${code}`,
  related: (id: string) => `r_${id}`,
  binWord: (word: string) => `b_${spelled(word)}`,
  gram: (gram: string) => `g_${gram}`,
  /** Of the name of a site or a constructeur. Apart from those of parts, it has a short list. */
  surroundingWord: (word: string) => `a_${spelled(word)}`,
  stockedAt: (siteId: string) => `s_${siteId}`,
  /** The grams do not reach the end of its reference. */
  longReference: "x_long",
};

/** How many digits a token has of what was typed. Those of an id say nothing of how rare it is. */
export const digitsIn = (each: string) => (/^[rs]_/.test(each) ? 0 : each.replace(/\D/g, "").length);
