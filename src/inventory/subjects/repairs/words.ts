// How the words of a repair are stored and looked for. Stems are prefixes, so neither text needs a known language.
import { type SqlBool, sql } from "kysely";
import { distinct } from "../../../core/lists.js";
import { wordsOf } from "../../../core/text.js";
import { tokensOf } from "../../../search/tokens.js";
import { synonymsOf } from "../../search/glossary.js";
import { SMALL_WORDS } from "../../search/query.js";
import { hasDigit, singular } from "../../search/words.js";

const MOST_TERMS = 20;
const SHORTEST_PREFIX = 4;

const stemOf = (word: string) => singular(word.replace(/(?<=.{5})(?:ing|ed|ee|ees|er)$/, ""));

/** Each between spaces. `E217` is also found by `217`, and `tuyaux` by `tuyau`. */
export function searchableWords(text: string): string {
  const forms = tokensOf(text).flatMap((word) => {
    if (hasDigit(word)) return [word, /^[a-z]{1,3}(\d{2,})$/.exec(word)?.[1]];
    const stem = stemOf(word);
    return word.startsWith(stem) ? word : [word, stem];
  });
  return ` ${distinct(forms).join(" ")} `;
}

/** What must stand in `searchableWords` for each word of a query: a code or a short word whole, and otherwise its start. */
export function termsIn(query: string): string[] {
  const spelled = query.replace(/\b([A-Z]{1,3}) (?=\d{2})/g, "$1").split(/\s/);
  const terms = spelled.flatMap((chunk) => {
    const tokens = tokensOf(chunk);
    // The longest is the code with all its parts.
    if (hasDigit(chunk)) return tokens.length > 0 ? ` ${tokens.reduce((a, b) => (b.length > a.length ? b : a))} ` : [];
    const words = wordsOf(chunk).filter((word) => word.length > 1 && !SMALL_WORDS.has(word));
    return words.map((word) => (word.length < SHORTEST_PREFIX ? ` ${word} ` : ` ${stemOf(word)}`));
  });
  return distinct(terms).slice(0, MOST_TERMS);
}

/** For each term of a text, itself and the terms of its synonyms. */
export function termsWithSynonyms(text: string): (term: string) => string[] {
  const synonyms = new Map(wordsOf(text).map((word) => [termsIn(word)[0], synonymsOf(word).flatMap(termsIn)]));
  return (term) => distinct([term, ...(synonyms.get(term) ?? [])]);
}

export const withSynonyms = (text: string) =>
  `${text} ${distinct(wordsOf(text).flatMap((word) => synonymsOf(word).slice(1))).join(" ")}`;

/** Terms hold only letters, digits and spaces, so nothing in them needs escaping. */
export const hasTerm = (term: string) => sql<SqlBool>`words like ${`%${term}%`}`;
