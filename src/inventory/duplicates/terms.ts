import { fold, normalized } from "../../core/text.js";
import { FAMILY_OF_VARIANT, FILLERS, UNITS, USUAL_WORDS } from "./glossary.js";

/** What plurals, synonyms and the spellings of a number have in common. */
export interface Stem {
  text: string;
  /** How many names have it. */
  holders: number;
  /** How much it tells of a part. */
  weight: number;
}

/** A run of letters, or one number. "6205-2RS" has three. */
export interface Term {
  text: string;
  stem: Stem;
  isNumber: boolean;
  unit: string | undefined;
  variantFamily: number | undefined;
}

export interface Phrase {
  terms: Term[];
  /** What comes before each term: a space, "-" for any punctuation, or "+" for nothing. */
  gaps: string;
  /** The terms with nothing between them, which is the same however a code is punctuated. */
  joined: string;
}

// A fraction (1/2), a decimal (5,5, but not in 3.842.990), a whole number, or letters.
const TERM = /\d\/\d{1,2}(?![\d/]|[.,]\d)|(?<!\d[.,]?)\d{1,9}[.,]\d{1,3}(?![.,]?\d)|\d+|ø|[\p{L}\p{M}]+/gu;
const LONGEST_TERM = 40;

function stemOfNumber(text: string): string {
  const isShort = text.length <= 3 || text.includes(".");
  return isShort && !text.includes("/") ? String(Number(text)) : text;
}

function stemOfWord(text: string): string {
  const singular = text.length > 3 ? text.replace(/(?<!s)s$|(?<=au)x$/, "") : text;
  const usual = USUAL_WORDS.get(text) ?? USUAL_WORDS.get(singular);
  return usual ?? UNITS.get(singular) ?? singular;
}

function spelledAlike(text: string): string {
  const folded = fold(/[^ -ÿ]|[²³]/.test(text) ? normalized(text, "NFKC") : text);
  return folded
    .replace(/(?<=\d(?:mm)?) ?[x×*] ?(?=\d)/g, "x")
    .replace(/(?<= \d{1,2}) (?=\d\d0 ?(?:tr|rpm|mm|w)\b)/g, "") // 1 500 tr/min
    .replace(/(?<=\d ?)v(?=(?:ac|dc|ca|cc)\b)/g, "v ") // 24VDC
    .replace(/(?<=\d{3}[ -]?)2z\b/g, "zz"); // Two spellings of a bearing's shields
}

/** Reads texts into terms. Equal terms are one object, so that they are stored once and compared at a glance. */
export class Vocabulary {
  readonly stems = new Map<string, Stem>();
  readonly #terms = new Map<string, Term>();

  read(text: string): Phrase {
    const source = spelledAlike(text);
    const terms: Term[] = [];
    const gaps: string[] = [];
    let end = -1;
    TERM.lastIndex = 0;
    for (let match = TERM.exec(source); match; match = TERM.exec(source)) {
      const gap = end < 0 || source.lastIndexOf(" ", match.index) >= end ? " " : match.index > end ? "-" : "+";
      const standsAlone = gap === " " && source[TERM.lastIndex] === " ";
      // "Roulement à billes", but neither "16 A courbe C" nor "forme A".
      const isPreposition =
        match[0] === "a" && !terms.at(-1)?.isNumber && /[a-z]/.test(source[TERM.lastIndex + 1] ?? "");
      if (standsAlone && (isPreposition || FILLERS.has(match[0]))) continue;
      end = TERM.lastIndex;
      terms.push(this.#termOf(match[0]));
      gaps.push(gap);
    }
    return { terms: terms.slice(), gaps: gaps.join(""), joined: terms.map((term) => term.text).join("") };
  }

  #termOf(written: string): Term {
    const known = this.#terms.get(written);
    if (known) return known;
    const text = written.slice(0, LONGEST_TERM).replace(",", ".");
    const isNumber = /^\d/.test(text);
    const stemText = isNumber ? stemOfNumber(text) : stemOfWord(text);
    const stem = this.stems.get(stemText) ?? { text: stemText, holders: 0, weight: 1 };
    const term = {
      text,
      stem,
      isNumber,
      unit: UNITS.get(text) ?? UNITS.get(stemText),
      variantFamily: FAMILY_OF_VARIANT.get(stemText),
    };
    this.stems.set(stemText, stem);
    this.#terms.set(written, term);
    return term;
  }
}

/** From a first term up to, but not including, another. */
export interface Span {
  from: number;
  to: number;
}

/** The run of whole terms that spells `text`, whatever separates them. */
export function spanSpelling({ terms, joined }: Phrase, text: string): Span | undefined {
  let [from, offset] = [0, 0];
  for (let at = joined.indexOf(text); at >= 0; at = joined.indexOf(text, at + 1)) {
    while (offset < at) offset += terms[from++]?.text.length ?? 1;
    if (offset > at) continue;
    let [to, length] = [from, 0];
    while (length < text.length) length += terms[to++]?.text.length ?? 1;
    if (length === text.length) return { from, to };
  }
  return undefined;
}
