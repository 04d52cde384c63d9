import { wordsOf } from "../../core/text.js";
import { COMPANY_SUFFIXES, TRADES } from "./glossary.js";
import type { Likeness } from "./listing.js";
import { hasDigit, isTypo } from "./spelling.js";

const MOST_WORDS = 12;

/** The words that name the firm itself: "rubix", of "RUBIX FRANCE S.A.S.". */
export function companyWords(name: string): string[] {
  const withoutDottedInitials = name.slice(0, 200).replace(/(?<=\b[a-z])\.(?=[a-z]\b)/gi, "");
  const words = wordsOf(withoutDottedInitials);
  const telling = words.filter((word) => !COMPANY_SUFFIXES.has(word));
  return (telling.length > 0 ? telling : words).slice(0, MOST_WORDS);
}

export function companyKeys(words: string[]): string[] {
  const joined = words.join("");
  const trigrams = Array.from({ length: Math.min(joined.length - 2, 24) }, (_, at) => joined.slice(at, at + 3));
  return [`=${joined}`, `^${words[0]}`, ...words, ...trigrams];
}

/** Firms' names are short and many, so a slip is believed only in a word of some length. */
const isMisspelt = (a: string, b: string) => Math.max(a.length, b.length) >= 6 && !hasDigit(a + b) && isTypo(a, b);

export function compareCompanies(a: string[], b: string[]): Likeness | undefined {
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  if (short.length === 0) return undefined;
  if (a.join("") === b.join("")) return { score: 0.95, why: "Same name, but for spelling, legal form or country" };
  if (a.toSorted().join(" ") === b.toSorted().join(" ")) return { score: 0.88, why: "Same words in another order" };

  const changed = short.map((word, at) => [word, long[at] ?? ""]).filter(([ours, theirs]) => ours !== theirs);
  const [ours = "", theirs = ""] = changed[0] ?? [];
  if (changed.length > 1 || (changed.length === 1 && !isMisspelt(ours, theirs))) return undefined;
  const typo = `"${ours}" and "${theirs}" may be one word`;
  if (short.length === long.length) return { score: 0.8, why: `Nearly the same name; ${typo}` };

  const namesAFirm = short.some((word) => word.length > 1 && !TRADES.has(word));
  if (!namesAFirm || long.slice(short.length).some(hasDigit)) return undefined;
  const why = "One name begins with the other";
  return changed.length === 0 ? { score: 0.78, why } : { score: 0.6, why: `${why}; ${typo}` };
}
