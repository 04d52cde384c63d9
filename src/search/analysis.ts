import { stemmer as englishStem } from "@orama/stemmers/english";
import { stemmer as frenchStem } from "@orama/stemmers/french";
import { stopwords as englishStops } from "@orama/stopwords/english";
import { stopwords as frenchStops } from "@orama/stopwords/french";
import { wordsOf } from "../core/text.js";
import { tokensOf } from "./tokens.js";

export type Language = "en" | "fr";

const MOST_QUERY_TERMS = 100;

// Splitting the lists into words also gives the stumps of elisions: the "l" of "l'huile", the "don" of "don't".
const STOP_WORDS: Record<Language, Set<string>> = {
  en: new Set([...englishStops.flatMap(wordsOf), "a"]),
  // The list has "fût" as a verb. In a plant it is a drum of oil.
  fr: new Set(
    [...frenchStops.flatMap(wordsOf), "comment", "quoi", "quand", "dont", "jusqu", "lorsqu"].filter(
      (word) => word !== "fut",
    ),
  ),
};

const STEMMERS: Record<Language, (word: string) => string> = {
  en: englishStem,
  // Accents are folded first, as people leave them out. The stemmer then keeps the "e" of "vérifiée", and reads
  // "tuyaux" as the plural of "tuyal".
  fr: (word) =>
    frenchStem(word)
      .replace(/(?<=...)e+$/, "")
      .replace(/(?<=..)au$/, "al"),
};

const stemCaches: Record<Language, Map<string, string>> = { en: new Map(), fr: new Map() };

function stem(word: string, language: Language): string {
  if (word.length < 3 || /[^a-z]/.test(word)) return word;
  const cache = stemCaches[language];
  let found = cache.get(word);
  if (found === undefined) {
    if (cache.size > 100_000) cache.clear();
    found = STEMMERS[language](word);
    cache.set(word, found);
  }
  return found;
}

/** Above zero for French, by whose stop words a text uses more. Accents settle it for a parts list, which has few. */
function frenchness(text: string): number {
  const sample = text.slice(0, 20_000);
  let french = (sample.match(/[éèêàçùôîœ]/gi)?.length ?? 0) / 3;
  for (const word of wordsOf(sample)) {
    if (word.length > 1) french += Number(STOP_WORDS.fr.has(word)) - Number(STOP_WORDS.en.has(word));
  }
  return french;
}

export const languageOf = (text: string): Language => (frenchness(text) > 0 ? "fr" : "en");

/** Undefined for a few words that could be either. */
export const plainLanguageOf = (text: string) => (Math.abs(frenchness(text)) >= 1 ? languageOf(text) : undefined);

const stems = (tokens: string[], language: Language) =>
  tokens.filter((token) => !STOP_WORDS[language].has(token)).map((token) => stem(token, language));

export const termsOf = (text: string, language: Language) => stems(tokensOf(text), language);

/** A name in camel case that the pages have is not also looked for by its parts, which would count it three times. */
async function withKnownNamesWhole(
  query: string,
  languages: readonly Language[],
  isIndexed: (term: string) => Promise<boolean>,
) {
  const known = new Set<string>();
  const names = (query.match(/\p{L}+/gu) ?? []).filter((word) => /\p{Ll}\p{Lu}/u.test(word)).slice(0, MOST_QUERY_TERMS);
  for (const name of names)
    for (const term of languages.flatMap((language) => termsOf(name.toLowerCase(), language)))
      if (await isIndexed(term)) known.add(name);
  return query.replace(/\p{L}+/gu, (word) => (known.has(word) ? word.toLowerCase() : word));
}

/**
 * Each word is stemmed in every language that the pages use, unless the query's own language is plain and its stem is
 * in the index: among French pages, the English stem of a French word looks rare, and would outweigh the rest.
 */
export async function queryTerms(
  query: string,
  pageLanguages: readonly Language[],
  isIndexed: (term: string) => Promise<boolean>,
): Promise<string[]> {
  const own = languageOf(query);
  const isPlain = pageLanguages.length > 1 && frenchness(query) !== 0;
  const tokens = tokensOf(await withKnownNamesWhole(query, pageLanguages, isIndexed))
    .filter((token) => !STOP_WORDS[own].has(token))
    .slice(0, MOST_QUERY_TERMS);
  // "24 V" should find "24V", and "P 101" should find "P101".
  const glued = tokens.flatMap((token, index) => {
    const pair = `${token} ${tokens[index + 1]}`;
    return /^(\d+ [a-z]{1,3}|[a-z]{1,3} \d+)$/.test(pair) ? pair.replace(" ", "") : [];
  });
  const terms = new Set(glued);
  for (const token of tokens) {
    const languages = isPlain && (await isIndexed(stem(token, own))) ? [own] : pageLanguages;
    for (const term of languages.flatMap((language) => stems([token], language))) terms.add(term);
  }
  return [...terms];
}
