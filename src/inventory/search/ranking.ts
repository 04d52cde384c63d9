import { compareText, fold } from "../../core/text.js";
import type { SearchEntry } from "../../store/inventory-tables.js";
import type { ParsedQuery, QueryWord } from "./query.js";
import type { Surroundings } from "./surroundings.js";
import { codeOf, isDecimal, runsOf, SHORTEST_FRAGMENT, singular, words } from "./words.js";

/** From 0, no match, to 1, a whole word of the name. */
function wordScore(word: QueryWord, nameWords: string[], otherWords: () => string[], codes: string): number {
  if (nameWords.includes(word.singular)) return 1;
  if (otherWords().includes(word.singular)) return 0.7;
  if (word.isOptional) return 0;
  const runs = runsOf(word.text).map(singular);
  if (runs.length > 1 && runs.every((run) => nameWords.includes(run) || otherWords().includes(run))) return 0.6;
  if (word.near.some((near) => nameWords.includes(near))) return 0.5;
  if (word.text.length >= SHORTEST_FRAGMENT && codes.includes(word.text)) return 0.4;
  return word.near.some((near) => otherWords().includes(near)) ? 0.3 : 0;
}

/** "m8x10" is whole in "M8 x 10", and not in "M10 x 8". */
function isWholeIn(word: QueryWord, name: string, known: string[]): boolean {
  const spaced = (text: string) => ` ${words(text).flatMap(runsOf).join(" ")} `;
  return [word.singular, ...word.near].some((form) => known.includes(form)) || spaced(name).includes(spaced(word.text));
}

/** The matches of one query have most of their words in common. */
function rememberingSingulars() {
  const known = new Map<string, string>();
  const singularOf = (word: string) => {
    const form = known.get(word) ?? singular(word);
    known.set(word, form);
    return form;
  };
  return (text: string) => text.split(" ").map(singularOf);
}

interface Asked {
  key: string;
  query: ParsedQuery;
  nearCodes: Set<string>;
  singulars(words: string): string[];
  surroundings?: Surroundings;
}

/** Zero for an entry that the index let through by chance, such as one with a fragment's trigrams out of order. */
function scoreOf(entry: SearchEntry, { key, query, nearCodes, singulars, surroundings }: Asked): number {
  const references = entry.codes.slice(0, entry.codes.indexOf(" |")).split(" ").filter(Boolean);
  if (entry.reference !== null && references[0] === query.code && references[0] === codeOf(entry.reference)) {
    return fold(entry.reference) === key ? 100 : 90;
  }
  if (query.code === "" && entry.reference !== null && fold(entry.reference) === key) return 100;
  if (references.includes(query.code)) return 80;
  const name = fold(entry.name);
  if (name === key) return 70;

  const nameWords = singulars(entry.nameWords);
  let others: string[] | undefined;
  const otherWords = () => {
    others ??= singulars(entry.otherWords);
    return others;
  };
  const isWhole = query.strictness === "whole";
  const scores = query.words.map((word) =>
    isWhole
      ? Number(isWholeIn(word, entry.name, [...nameWords, ...otherWords()]))
      : wordScore(word, nameWords, otherWords, entry.codes),
  );
  const hasAll = scores.length > 0 && scores.every((score, index) => score > 0 || query.words[index]?.isOptional);
  if (isWhole) return hasAll ? 1 : (surroundings?.scoreOf(entry, scores) ?? 0);
  // Without its mark, 12,5 is a part of 125 and of 1,25. Only in a reference may a mark mean nothing.
  const codes = query.words.some(({ text }) => isDecimal(text)) ? references.join(" ") : entry.codes;
  const isFragment = query.code.length >= SHORTEST_FRAGMENT && codes.includes(query.code);
  const own =
    (hasAll ? (10 * scores.reduce((sum, score) => sum + score)) / scores.length : 0) +
    (isFragment ? 2 : 0) +
    (isFragment && references.some((code) => code.startsWith(query.code)) ? 4 : 0) +
    (name.startsWith(key) ? 1 : 0) +
    (references.some((code) => nearCodes.has(code)) ? 1 : 0);
  // The least that a record's own words give is 1, so these come after all of them.
  return own > 0 || !surroundings ? own : surroundings.scoreOf(entry, scores);
}

/** Best first. Among equals, the shorter name has less in it that was not asked for. */
export function ranked(
  entries: Iterable<SearchEntry>,
  text: string,
  query: ParsedQuery,
  surroundings?: Surroundings,
): SearchEntry[] {
  const asked = {
    key: fold(text),
    query,
    nearCodes: new Set(query.nearCodes),
    singulars: rememberingSingulars(),
    surroundings,
  };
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
