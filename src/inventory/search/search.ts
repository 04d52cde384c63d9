import { invalid } from "../../core/errors.js";
import { distinct } from "../../core/lists.js";
import { fold, quote } from "../../core/text.js";
import { forKeys } from "../../store/bulk.js";
import type { Kind, SearchEntry } from "../../store/inventory-tables.js";
import {
  ENTRY_COLUMNS,
  type EntryQuery,
  entriesMatching,
  isAloneInIndex,
  type TokenQuery,
} from "../../store/token-index.js";
import type { Reader } from "../kernel/reader.js";
import { storedEntries } from "./entries.js";
import { synonymsOf } from "./glossary.js";
import { knownFragments, MOST_WORDS, type ParsedQuery, parseQuery, type Strictness, tokenQueries } from "./query.js";
import { ranked } from "./ranking.js";
import { surroundingsOf } from "./surroundings.js";
import { token, words } from "./words.js";

/** Ranking every match of a common word would take time that grows with the plant. */
const MOST_COUNTED = 1000;
const MOST_BY_PREFIX = 100;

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

type Narrow = (entries: EntryQuery) => EntryQuery;

/** Exact references and the starts of names come from ordinary indexes, so no cap can hide them. */
async function exactEntries(
  reader: Reader,
  text: string,
  kinds: readonly Kind[],
  narrow: Narrow,
): Promise<SearchEntry[]> {
  const key = fold(text);
  const ids = (await reader.rows("entities", "referenceKey", [key]))
    .filter(({ kind }) => kinds.includes(kind))
    .map(({ id }) => id);
  const named = await kinds
    .map((kind) => {
      const first = reader.db
        .selectFrom("entities")
        .select("id")
        .where("tenantId", "=", reader.tenantId)
        .where("kind", "=", kind)
        .where("nameKey", ">=", key)
        .where("nameKey", "<", `${key}\u{10ffff}`)
        .orderBy("nameKey")
        .orderBy("id")
        .limit(MOST_BY_PREFIX);
      return reader.db.selectFrom(first.as("first")).select("id");
    })
    .reduce((all, some) => all.unionAll(some))
    .execute();
  ids.push(...named.map(({ id }) => id));
  return entriesFor(reader, ids, narrow);
}

const entriesFor = ({ db, tenantId }: Reader, ids: string[], narrow: Narrow) =>
  forKeys(ids, (some) =>
    narrow(
      db
        .selectFrom("searchEntries")
        .select(ENTRY_COLUMNS)
        .where("tenantId", "=", tenantId)
        .where("entityId", "in", some),
    ).execute(),
  );

/** The same matching, among records that the caller already has. */
export async function searchAmong(reader: Reader, text: string, ids: string[]): Promise<string[]> {
  const entries = await entriesFor(reader, ids, (all) => all);
  async function pass(strictness: Strictness): Promise<string[]> {
    const query = await parseQuery(reader, text, strictness);
    return ranked(entries, text, query, await surroundingsOf(reader, text, query)).map(({ entityId }) => entityId);
  }
  let found = await pass("asTyped");
  for (const strictness of fallbacksFor(text)) if (found.length === 0) found = await pass(strictness);
  return found;
}

/** Searches the index within a tenant and some kinds. */
export async function matcherFor({ db, tenantId }: Reader, kinds: readonly Kind[]) {
  // Pieces are most of a plant. With no other tenant, their place narrows nothing, and reading it doubles the time.
  const isMostOfIndex = kinds.includes("piece") && (await isAloneInIndex(db, tenantId));
  const place = { any: kinds.map((kind) => token.place(tenantId, kind)) };
  return (tokens: TokenQuery, narrow: Narrow) =>
    isMostOfIndex
      ? entriesMatching(db, tenantId, tokens, (all) => narrow(all.where("kind", "in", kinds)))
      : entriesMatching(db, tenantId, { all: [tokens, place] }, narrow);
}

interface SearchOptions {
  narrow?: Narrow;
  most?: number;
  /** For a write, which takes whole words only, and sees the earlier steps of its batch. */
  isStrict?: boolean;
}

export async function searchEntries(
  reader: Reader,
  text: string,
  kinds: readonly Kind[],
  { narrow = (all) => all, most = MOST_COUNTED, isStrict = false }: SearchOptions = {},
): Promise<Found> {
  const matching = await matcherFor(reader, kinds);
  const candidates = new Map((await exactEntries(reader, text, kinds, narrow)).map((entry) => [entry.entityId, entry]));
  const counts = new Map<string, number>();

  /** Adds a search's matches to the candidates, and tells whether there were more. Both passes may ask for the same. */
  async function overflows(tokens: TokenQuery): Promise<boolean> {
    const key = JSON.stringify(tokens);
    if (!counts.has(key)) {
      const found = await matching(tokens, (all) => narrow(all).limit(most + 1));
      for (const entry of found) candidates.set(entry.entityId, entry);
      counts.set(key, found.length);
    }
    return Number(counts.get(key)) > most;
  }

  /** A reference has a thousand possible slips, and most queries are plainly not one. */
  async function mayBeReference(query: ParsedQuery): Promise<boolean> {
    const all = knownFragments(query);
    return all.length === 0 || (await matching({ all }, (entries) => entries.limit(1))).length > 0;
  }

  async function pass(strictness: Strictness): Promise<Found> {
    const forgiving = strictness === "forgiving";
    const query = await parseQuery(reader, text, strictness);
    const searches = tokenQueries(query).slice(forgiving ? -1 : 0);
    if (query.nearCodes.length > 0 && (await mayBeReference(query)))
      searches.unshift({ any: query.nearCodes.map(token.code) });
    let isCapped = false;
    for (const tokens of searches) isCapped ||= await overflows(tokens);
    const surroundings = isCapped ? undefined : await surroundingsOf(reader, text, query);
    for (const tokens of surroundings?.searches ?? []) isCapped = (await overflows(tokens)) || isCapped;
    for (const entry of isStrict ? await storedEntries(reader, reader.unindexedIds()) : [])
      if (kinds.includes(entry.kind)) candidates.set(entry.entityId, entry);
    const entries = ranked(candidates.values(), text, query, surroundings);
    return {
      entries: entries.slice(0, most),
      isCapped: isCapped || Boolean(surroundings?.isCapped) || entries.length > most,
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
