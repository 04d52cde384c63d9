import { distance } from "fastest-levenshtein";

const LIGATURES: Record<string, string> = { œ: "oe", æ: "ae", ß: "ss" };

/** ASCII words with single spaces between them: most text, and it needs none of the slow Unicode steps. */
const isPlain = (text: string) => !/[^ -~]|^ | $| {2}/.test(text);

// The two half-width sound marks are letters until they are normalised.
const SURPLUS_MARK = /[\p{M}\uff9e\uff9f](?<=[\p{M}\uff9e\uff9f]{31})/gu;

/**
 * Normalising sorts each run of combining marks, in quadratic time. No language puts over 30 on one letter, so those
 * past the thirtieth are dropped.
 */
export const normalized = (text: string, form: "NFC" | "NFD" | "NFKC") =>
  text.replace(SURPLUS_MARK, "").normalize(form);

/** What "exact" and "unique" compare: no case, accents or extra spaces, but all of the punctuation. */
export function fold(text: string): string {
  if (isPlain(text)) return text.toLowerCase();
  return normalized(text.toLowerCase(), "NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .replace(/[œæß]/g, (letter) => LIGATURES[letter] ?? letter)
    .replace(/\s+/g, " ")
    .trim();
}

/** Folded runs of letters and digits. Unlike `fold`, it also reads `m²` as `m2` and `ﬁ` as `fi`. */
export const wordsOf = (text: string): string[] =>
  (isPlain(text)
    ? text.toLowerCase().match(/[a-z\d]+/g)
    : fold(normalized(text, "NFKC")).match(/[\p{L}\p{M}\p{N}]+/gu)) ?? [];

// Control, direction, zero-width and tag characters: a model reads what they hide from a person.
const HIDDEN =
  /(?![\t\n\r])\p{Cc}|[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]|[\u{e0100}-\u{e01ef}]/gu;

export function visibleText(text: string): string {
  const withNewlines = text.toWellFormed().replace(/\r\n|[\r\v\f]/g, "\n");
  return normalized(withNewlines.replace(HIDDEN, ""), "NFC");
}

export const clip = (text: string, length = 80) =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;

/** A caller's text, made short and safe to repeat in a message. */
export const quote = (text: string) => JSON.stringify(clip(text));

export const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Those that there are, as one text. */
export const sentences = (...said: (string | false | null | undefined)[]) =>
  said.filter(Boolean).join(" ") || undefined;

export const compareText = (a: string, b: string) => (a < b ? -1 : a > b ? 1 : 0);

/** Up to three of `known` that look like `wanted`, the closest first. */
export function nearMatches(wanted: string, known: Iterable<string>): string[] {
  const key = fold(wanted.slice(0, 200));
  return [...known]
    .map((name) => {
      const other = fold(name);
      const contained = Math.min(key.length, other.length) > 2 && (other.includes(key) || key.includes(other));
      return { name, contained, edits: distance(key, other) };
    })
    .filter(({ contained, edits }) => contained || edits <= Math.max(2, key.length / 4))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, 3)
    .map(({ name }) => name);
}

export const didYouMean = (names: string[]) => (names.length > 0 ? ` Did you mean ${names.join(", ")}?` : "");
