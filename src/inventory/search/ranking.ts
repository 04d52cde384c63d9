import { sum } from "../../core/lists.js";
import { compareText, fold } from "../../core/text.js";
import type { SearchEntry } from "../../store/inventory-tables.js";
import { isLabelOfName, isLabelOfValue, standsAsTyped } from "./labels.js";
import { hasPhrase, phraseOf } from "./phrases.js";
import type { ParsedQuery, QueryWord } from "./query.js";
import type { Surroundings } from "./surroundings.js";
import { codeOf, isDecimal, SHORTEST_FRAGMENT, singular } from "./words.js";

/** Whether some words, separated by spaces, hold one that has this singular. */
function holds(all: string, form: string): boolean {
  // A singular keeps the start of its word, but for the last letter. Most words need not be cut out.
  const stem = form.slice(0, -1) || form;
  for (let start = all.indexOf(stem); start >= 0; start = all.indexOf(stem, start + 1)) {
    if (start > 0 && all[start - 1] !== " ") continue;
    const end = all.indexOf(" ", start);
    if (singular(all.slice(start, end < 0 ? undefined : end)) === form) return true;
  }
  return false;
}

/** "0012" alone is a part of 4400/1234. But who types 4400/0012 knows where the punctuation is, and means another. */
function isInCodes({ text, isPunctuated }: QueryWord, entry: SearchEntry): boolean {
  const { nameWords, otherWords, fittedPhrases, codes } = entry;
  if (text.length < SHORTEST_FRAGMENT || !codes.includes(text)) return false;
  const holdsOrStarts = (own: string) => own.includes(text) || (own !== "" && text.startsWith(own));
  return !isPunctuated || `${nameWords} ${otherWords} ${fittedPhrases}`.split(" ").some(holdsOrStarts);
}

/** A label must have beside it what the query has. */
const isInPhrases = ({ phrase, uses }: QueryWord, phrases: string) =>
  uses ? uses.some((use) => standsAsTyped(phrases, use)) : hasPhrase(phrases, phrase);

/** "m8x10" is in "M8 x 10", and not in "M10 x 8". */
function isSpacedIn({ phrase }: QueryWord, { name, nameWords, phrases }: SearchEntry): boolean {
  const runs = phrase.split(" ");
  if (runs.length === 1) return false;
  const mayBeInName = runs.every((run) => nameWords.includes(run.slice(0, -1) || run));
  return hasPhrase(phrases, phrase) || (mayBeInName && hasPhrase(phraseOf(name), phrase));
}

/** From 0, no match, to 1, a whole word of the name. */
function wordScore(word: QueryWord, entry: SearchEntry): number {
  const { nameWords, otherWords, phrases, fittedPhrases } = entry;
  if (holds(nameWords, word.singular)) return 1;
  // "pompe 12" finds the pump PO-12, but "A-12" does not.
  const isInOwn = word.uses && word.isPunctuated ? isInPhrases(word, phrases) : holds(otherWords, word.singular);
  if (isInOwn || isInPhrases(word, fittedPhrases)) return 0.7;
  if (word.isOptional) return 0;
  if (isSpacedIn(word, entry)) return 0.6;
  if (word.near.some((near) => holds(nameWords, near))) return 0.5;
  if (isInCodes(word, entry)) return 0.4;
  return word.near.some((near) => holds(otherWords, near) || hasPhrase(fittedPhrases, near)) ? 0.3 : 0;
}

/** For a write, which goes by the record's own text and not by that of its fitted parts. */
function isWholeIn(word: QueryWord, entry: SearchEntry, { phrase }: ParsedQuery): boolean {
  const { name, nameWords, otherWords, phrases } = entry;
  if (word.uses?.length)
    return word.uses.every((use) => isLabelOfName(name, use, phrase) || isLabelOfValue(phrases, use, phrase));
  const isKnown = (form: string) => holds(nameWords, form) || holds(otherWords, form);
  return [word.singular, ...word.near].some(isKnown) || isSpacedIn(word, entry);
}

/** M2.5 and M25 have one code, and not the same numbers. */
const hasNumbersOf = ({ numbers }: ParsedQuery, { otherWords, fittedPhrases }: SearchEntry) =>
  numbers.every((number) => holds(otherWords, number) || hasPhrase(fittedPhrases, number));

export const hasAllInName = ({ nameWords }: SearchEntry, query: ParsedQuery) =>
  query.words.every((word) => word.isOptional || holds(nameWords, word.singular));

interface Asked {
  query: ParsedQuery;
  nearCodes: Set<string>;
  surroundings?: Surroundings;
}

/** Zero for an entry that the index let through by chance, such as one with a fragment's grams out of order. */
function scoreOf(entry: SearchEntry, { query, nearCodes, surroundings }: Asked): number {
  const { key } = query;
  const references = entry.codes.slice(0, entry.codes.indexOf(" |")).split(" ").filter(Boolean);
  const isWhole = query.strictness === "whole";
  if (query.code === "" && entry.reference !== null && fold(entry.reference) === key) return 100;
  if (references.includes(query.code)) {
    const isOwn = entry.reference !== null && codeOf(entry.reference) === query.code;
    if (isOwn && fold(entry.reference ?? "") === key) return 100;
    if (hasNumbersOf(query, entry)) return isOwn ? 90 : 80;
    if (!isWhole) return isOwn ? 85 : 75;
  }
  const name = fold(entry.name);
  if (name === key) return 70;

  const scores = query.words.map((word) => (isWhole ? Number(isWholeIn(word, entry, query)) : wordScore(word, entry)));
  const hasAll = scores.length > 0 && scores.every((score, index) => score > 0 || query.words[index]?.isOptional);
  if (isWhole) return hasAll ? 1 : (surroundings?.scoreOf(entry, scores) ?? 0);
  // Without its mark, 12,5 is a part of 125 and of 1,25. Only in a reference may a mark mean nothing.
  const codes = query.words.some(({ text }) => isDecimal(text)) ? references.join(" ") : entry.codes;
  const isFragment = query.code.length >= SHORTEST_FRAGMENT && codes.includes(query.code);
  // The punctuation of "1/2B" says more than its words, which many records have somewhere.
  const isAsPunctuated =
    isFragment && query.words.length > 1 && !key.includes(" ") && fold(entry.reference ?? "").includes(key);
  const own =
    (isAsPunctuated ? 10 : 0) +
    (hasAll ? (10 * sum(scores)) / scores.length : 0) +
    (isFragment ? 2 : 0) +
    (isFragment && references.some((code) => code.startsWith(query.code)) ? 4 : 0) +
    (name.startsWith(key) ? 1 : 0) +
    (references.some((code) => nearCodes.has(code)) ? 1 : 0);
  // The least that a record's own words give is 1, so these come after all of them.
  return own > 0 || !surroundings ? own : surroundings.scoreOf(entry, scores);
}

/** Best first. Among equals, the shorter name has less in it that was not asked for. */
export function ranked(entries: Iterable<SearchEntry>, query: ParsedQuery, surroundings?: Surroundings): SearchEntry[] {
  const asked = { query, nearCodes: new Set(query.nearCodes), surroundings };
  return [...entries]
    .map((entry) => ({ entry, score: scoreOf(entry, asked) }))
    .filter(({ score }) => score > 0)
    .sort(
      ({ entry: a, score: scoreA }, { entry: b, score: scoreB }) =>
        scoreB - scoreA ||
        a.name.length - b.name.length ||
        compareText(a.name, b.name) ||
        compareText(a.entityId, b.entityId),
    )
    .map(({ entry }) => entry);
}
