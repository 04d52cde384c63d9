// The ways to an entry: by tokens, by id, and by the ordinary indexes of names and references.
import { fold } from "../../core/text.js";
import { forKeys } from "../../store/bulk.js";
import type { Kind, SearchEntry } from "../../store/inventory-tables.js";
import { ENTRY_COLUMNS, type EntryQuery, entriesMatching, type TokenQuery } from "../../store/token-index.js";
import { countOf, type Reader } from "../kernel/reader.js";
import { fragment, SHORTEST_START } from "./query.js";
import { widened } from "./widening.js";
import { codeOf, hasDigit, token, words } from "./words.js";

const MOST_BY_PREFIX = 100;
const MOST_BY_FRAGMENT = 1000;

export type Narrow = (entries: EntryQuery) => EntryQuery;

export type Matcher = (tokens: TokenQuery, narrow: Narrow) => Promise<SearchEntry[]>;

/** Searches the index within a tenant and some kinds. */
export function matcherFor({ db, tenantId }: Reader, kinds: readonly Kind[]): Matcher {
  // Most records are pieces, so their list is long to read and narrows little.
  if (kinds.includes("piece"))
    return (tokens, narrow) => entriesMatching(db, tenantId, tokens, (all) => narrow(all.where("kind", "in", kinds)));
  return (tokens, narrow) => entriesMatching(db, tenantId, { all: [tokens, { any: kinds.map(token.kind) }] }, narrow);
}

const entriesOf = ({ db, tenantId }: Reader) =>
  db.selectFrom("searchEntries").select(ENTRY_COLUMNS).where("tenantId", "=", tenantId);

export const entriesFor = (reader: Reader, ids: string[]) =>
  forKeys(ids, (some) => entriesOf(reader).where("entityId", "in", some).execute());

/** The index finds "Vis 1000" by "Vis 100" and by "Vi", but not by "Vis 1". */
function isFoundByTokens(start: string): boolean {
  const last = words(start).at(-1) ?? "";
  return hasDigit(last) ? fragment(last).length > 0 : last.length >= SHORTEST_START;
}

/**
 * The starts of references and of names come from ordinary indexes, so that a common word cannot hide them.
 * Names that no token would find are taken up to `most`.
 */
export async function exactEntries(
  reader: Reader,
  text: string,
  kinds: readonly Kind[],
  narrow: Narrow,
  most?: number,
) {
  const { db, tenantId } = reader;
  const key = fold(text);
  const wantsAll = most !== undefined && !isFoundByTokens(text);
  const ids = db.selectFrom("entities").select("id").where("tenantId", "=", tenantId);
  function starting(among: typeof ids, column: "nameKey" | "referenceKey", limit: number) {
    const range = among.where(column, ">=", key).where(column, "<", `${key}\u{10ffff}`);
    return db.selectFrom(range.orderBy(column).orderBy("id").limit(limit).as("first")).select("id");
  }
  const named = kinds
    .map((kind) => starting(ids.where("kind", "=", kind), "nameKey", wantsAll ? most + 1 : MOST_BY_PREFIX))
    .reduce((all, some) => all.unionAll(some));
  const exact = named.unionAll(starting(ids, "referenceKey", MOST_BY_PREFIX));
  return {
    entries: await narrow(entriesOf(reader).where("entityId", "in", exact).where("kind", "in", kinds)).execute(),
    isCapped: wantsAll && (await countOf(db.selectFrom(named.as("named")))) > most,
  };
}

/** Holds every record whose reference contains the text. Undefined where the index cannot tell, or they are many. */
export async function mayHoldInReference(reader: Reader, kind: Kind, text: string): Promise<string[] | undefined> {
  // Other letters can be respelled in a code by what stands beside them.
  const isAscii = !/[^ -~]/.test(fold(text));
  const [grams] = isAscii ? fragment(codeOf(fold(text))) : [];
  if (!grams) return undefined;
  const match = matcherFor(reader, [kind]);
  const entries = await match({ any: [widened(grams), token.longReference] }, (all) => all.limit(MOST_BY_FRAGMENT + 1));
  return entries.length > MOST_BY_FRAGMENT ? undefined : entries.map(({ entityId }) => entityId);
}
