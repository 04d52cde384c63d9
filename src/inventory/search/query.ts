import { distinct } from "../../core/lists.js";
import { fold } from "../../core/text.js";
import { forKeys } from "../../store/bulk.js";
import type { TokenQuery } from "../../store/token-index.js";
import type { Reader } from "../kernel/reader.js";
import { synonymsOf } from "./glossary.js";
import { isLabel, type LabelUse, usesOf } from "./labels.js";
import { phraseOfWords } from "./phrases.js";
import {
  codeOf,
  hasDigit,
  isDecimal,
  joinedPairs,
  longestGramsOf,
  runsOf,
  singular,
  token,
  typosOf,
  words,
} from "./words.js";

export const MOST_WORDS = 12;
export const SHORTEST_START = 2;
const MOST_COMPLETIONS = 40;
const LETTERS = "abcdefghijklmnopqrstuvwxyz";
/** They count for the order when they are there, and are not missed when they are not. */
export const SMALL_WORDS = new Set("a au aux d de des du en et l la le les pour un une and for of the".split(" "));

export interface QueryWord {
  text: string;
  singular: string;
  phrase: string;
  /** Only a label has them. */
  uses?: LabelUse[];
  isOptional: boolean;
  /** Typed against another word, with only punctuation between. */
  isPunctuated: boolean;
  /** The singulars of longer words that it starts or makes with a neighbour, and of its synonyms or typos, if those are taken. */
  near: string[];
}

/** "whole" takes no start or piece of a word, so that a write to M8x10 spares M8x100. "translated" takes a synonym too, and "forgiving" a typo. */
export type Strictness = "whole" | "asTyped" | "translated" | "forgiving";

export interface ParsedQuery {
  strictness: Strictness;
  /** The whole query, folded. */
  key: string;
  words: QueryWord[];
  /** The whole query read as one reference. */
  code: string;
  phrase: string;
  numbers: string[];
  /** References one typo away from it, when forgiving. */
  nearCodes: string[];
}

export async function nearWords({ db, tenantId }: Reader, text: string, forgiving: boolean): Promise<string[]> {
  if (text.length < SHORTEST_START || hasDigit(text)) return [];
  const known = db.selectFrom("searchWords").select("word").where("tenantId", "=", tenantId);
  const found = await known
    .where("word", ">", text)
    .where("word", "<", `${text}\u{10ffff}`)
    .orderBy("word")
    .limit(MOST_COMPLETIONS)
    .execute();
  if (forgiving && text.length > 2) {
    const typos = distinct([text, singular(text)]).flatMap((form) => typosOf(form, LETTERS));
    found.push(...(await forKeys(typos, (some) => known.where("word", "in", some).execute())));
  }
  // The vocabulary holds singulars too, and taking the singular of one again can change it.
  return distinct(found.flatMap(({ word }) => [word, singular(word)]));
}

/** "photo électrique" may be "photoélectrique". Gives each word the known ones that it makes with a neighbour. */
async function compoundsIn({ db, tenantId }: Reader, texts: string[]): Promise<(index: number) => string[]> {
  const pairs = joinedPairs(texts).map(singular);
  const known = db.selectFrom("searchWords").select("word").where("tenantId", "=", tenantId);
  const candidates = pairs.filter((pair) => !hasDigit(pair));
  const found = new Set(
    (await forKeys(candidates, (some) => known.where("word", "in", some).execute())).map(({ word }) => word),
  );
  return (index) => pairs.slice(Math.max(0, index - 1), index + 1).filter((pair) => found.has(pair));
}

export async function parseQuery(reader: Reader, query: string, strictness: Strictness): Promise<ParsedQuery> {
  const forgiving = strictness === "forgiving";
  const typed = words(query);
  const texts = distinct(typed).slice(0, MOST_WORDS);
  const hasOthers = texts.some((text) => !SMALL_WORDS.has(text));
  const punctuated = query
    .split(/\s/)
    .map(words)
    .filter(({ length }) => length > 1)
    .flat();
  const parsed: QueryWord[] = [];
  const compoundsAt = await compoundsIn(reader, texts);
  for (const [index, text] of texts.entries()) {
    const uses = isLabel(text) ? usesOf(text, query) : undefined;
    // A write to "ligne A" must spare line B.
    const isNeededLabel = strictness === "whole" && Boolean(uses?.length);
    const isOptional = hasOthers && SMALL_WORDS.has(text) && !isNeededLabel;
    const near = isOptional || strictness === "whole" ? [] : await nearWords(reader, text, forgiving);
    if (strictness === "translated") near.push(...synonymsOf(text).slice(1).map(singular));
    parsed.push({
      text,
      singular: singular(text),
      phrase: phraseOfWords([text]),
      uses,
      isOptional,
      isPunctuated: punctuated.includes(text),
      near: isOptional ? [] : [...near, ...compoundsAt(index)],
    });
  }
  const code = codeOf(query);
  const mayBeMistyped = forgiving && hasDigit(code) && code.length >= 5 && code.length <= 24;
  return {
    strictness,
    key: fold(query),
    words: parsed,
    code,
    phrase: phraseOfWords(typed),
    numbers: typed.flatMap(runsOf).filter(hasDigit),
    nearCodes: mayBeMistyped ? typosOf(code, `${LETTERS}0123456789`) : [],
  };
}

/** The way to find what holds this code, unless it is too short to have one. */
export function fragment(code: string): TokenQuery[] {
  const grams = isDecimal(code) ? [] : distinct(longestGramsOf(code));
  return grams.length > 0 ? [{ all: grams.map(token.gram) }] : [];
}

function inRuns(word: string): TokenQuery[] {
  const runs = runsOf(word);
  // The x of 120x45 is in most names, so it is slow to look up and narrows nothing. The ranking still asks for it.
  const telling = runs.length > 2 ? runs.filter((run, index) => run !== "x" || index === 0) : runs;
  return runs.length > 1 ? [{ all: telling.map((run) => token.word(singular(run))) }] : [];
}

export const loosely = (word: QueryWord): TokenQuery => ({
  any: [...distinct([word.singular, ...word.near]).map(token.word), ...fragment(word.text), ...inRuns(word.text)],
});

/** The ways in which a query can match a record's own text, the most exact first. */
export function tokenQueries({ words: all, code }: ParsedQuery) {
  const needed = all.filter(({ isOptional }) => !isOptional);
  if (needed.length === 0) return undefined;
  const asOneFragment = all[0]?.text === code ? [] : fragment(code);
  return {
    asReference: token.code(code),
    asOneFragment,
    inName: { all: needed.map((word) => token.nameWord(word.singular)) },
    anywhere: { any: [{ all: needed.map(loosely) }, ...asOneFragment] },
  };
}

/** What a reference must hold for the query to be a slip of it: the words that are spelt as the plant spells them. */
export const knownFragments = ({ words: all }: ParsedQuery): TokenQuery[] =>
  all.filter((word) => word.near.includes(word.singular)).flatMap((word) => fragment(word.text));
