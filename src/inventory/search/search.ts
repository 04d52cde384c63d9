import { invalid } from "../../core/errors.js";
import { distinct } from "../../core/lists.js";
import { quote } from "../../core/text.js";
import type { Kind, SearchEntry } from "../../store/inventory-tables.js";
import type { TokenQuery } from "../../store/token-index.js";
import type { Reader } from "../kernel/reader.js";
import { Candidates, type LookUp } from "./candidates.js";
import { storedEntries } from "./entries.js";
import { synonymsOf } from "./glossary.js";
import { entriesFor, exactEntries, type Matcher, matcherFor, type Narrow } from "./matching.js";
import { MOST_WORDS, parseQuery, type Strictness } from "./query.js";
import { ranked } from "./ranking.js";
import { surroundingsOf } from "./surroundings.js";
import { words } from "./words.js";

/** Ranking every match of a common word would take time that grows with the plant. */
const MOST_COUNTED = 1000;

export interface Found {
  entries: SearchEntry[];
  isCapped: boolean;
  /** When nothing matched as typed: how these differ. */
  notice?: string;
}

const NOTICES: Partial<Record<Strictness, string>> = {
  translated: "Nothing matches as typed. These have it in other words: check that they are what was meant.",
  forgiving: "Nothing matches as typed. These are one typo away: check that they are what was meant.",
};

const fallbacksFor = (text: string): Strictness[] =>
  words(text).some((word) => synonymsOf(word).length > 1) ? ["translated", "forgiving"] : ["forgiving"];

/** The same matching, among records that the caller already has. */
export async function searchAmong(reader: Reader, text: string, ids: string[]): Promise<string[]> {
  const entries = await entriesFor(reader, ids);
  async function pass(strictness: Strictness): Promise<string[]> {
    const query = await parseQuery(reader, text, strictness);
    return ranked(entries, query, await surroundingsOf(reader, text, query)).map(({ entityId }) => entityId);
  }
  let found = await pass("asTyped");
  for (const strictness of fallbacksFor(text)) if (found.length === 0) found = await pass(strictness);
  return found;
}

/** The records that a search is kept to, where that takes more than a condition. */
export interface Scope {
  keep(entries: SearchEntry[]): Promise<SearchEntry[]>;
  lookUp(match: Matcher, tokens: TokenQuery, limit: number): Promise<SearchEntry[]>;
}

const EVERYWHERE: Scope = {
  keep: async (entries) => entries,
  lookUp: (match, tokens, limit) => match(tokens, (all) => all.limit(limit)),
};

interface SearchOptions {
  narrow?: Narrow;
  scope?: Scope;
  most?: number;
  /** For a write, which takes whole words only, and sees the earlier steps of its batch. */
  isStrict?: boolean;
}

export async function searchEntries(
  reader: Reader,
  text: string,
  kinds: readonly Kind[],
  { narrow = (all) => all, scope = EVERYWHERE, most = MOST_COUNTED, isStrict = false }: SearchOptions = {},
): Promise<Found> {
  const ofKinds = matcherFor(reader, kinds);
  const narrowed: Matcher = (tokens, further) => ofKinds(tokens, (all) => further(narrow(all)));
  const lookUp: LookUp = (tokens, limit) => scope.lookUp(narrowed, tokens, limit);
  const candidates = new Candidates(lookUp, most);
  const exact = await exactEntries(reader, text, kinds, narrow, isStrict ? undefined : most);
  candidates.add(await scope.keep(exact.entries));

  async function pass(strictness: Strictness): Promise<Found> {
    const query = await parseQuery(reader, text, strictness);
    const surroundings = await surroundingsOf(reader, text, query);
    const isCapped = await candidates.gather(query, surroundings);
    const unindexed = isStrict ? await storedEntries(reader, reader.unindexedIds()) : [];
    candidates.add(unindexed.filter(({ kind }) => kinds.includes(kind)));
    const entries = ranked(candidates.byId.values(), query, surroundings);
    return {
      entries: entries.slice(0, most),
      isCapped: isCapped || exact.isCapped || entries.length > most,
      notice: entries.length > 0 ? NOTICES[strictness] : undefined,
    };
  }

  if (isStrict) return pass("whole");
  let found = await pass("asTyped");
  for (const strictness of fallbacksFor(text)) if (found.entries.length === 0) found = await pass(strictness);
  return found;
}

const MOST_MATCHED = 200_000;

/** For a total or a write, which must cover every match or be refused. */
export async function allMatching(reader: Reader, text: string, kinds: readonly Kind[]) {
  if (distinct(words(text)).length > MOST_WORDS) throw invalid(`query may have ${MOST_WORDS} words at most`);
  const { entries, isCapped, notice } = await searchEntries(reader, text, kinds, {
    most: MOST_MATCHED,
    isStrict: reader.isWriting,
  });
  if (isCapped) throw invalid(`query ${quote(text)} matches too many records. Give more words`);
  return { ids: entries.map(({ entityId }) => entityId), notice };
}
