import { type Kysely, type SelectQueryBuilder, sql } from "kysely";
import { sha256 } from "../core/ids.js";
import { distinct } from "../core/lists.js";
import { forKeys, insertAll } from "./bulk.js";
import { engineOf } from "./database.js";
import type { SearchEntry } from "./inventory-tables.js";
import type { RecordTables } from "./tables.js";

// The inventory's inverted index: FTS5 on SQLite, GIN on PostgreSQL. Tokens hold only letters, digits and "_", and
// neither engine analyses them, so both find the same entries.

type Db = Kysely<RecordTables>;

export type TokenQuery =
  string | { all: TokenQuery[] } | { any: TokenQuery[] } | { of: TokenQuery; without: TokenQuery };

const SYNTAX = {
  sqlite: { quote: '"', all: " AND ", any: " OR ", without: " NOT " },
  postgres: { quote: "'", all: " & ", any: " | ", without: " & !" },
};

/** It starts each token, so that a tenant reads no other's lists. Two that share one are only slower for it. */
const tagOf = (tenantId: string) => sha256(tenantId).slice(0, 4);

function written(whole: TokenQuery, tag: string, syntax: (typeof SYNTAX)["sqlite"]): string {
  function write(query: TokenQuery): string {
    if (typeof query === "string") return syntax.quote + tag + query + syntax.quote;
    if ("without" in query) return `(${write(query.of)}${syntax.without}${write(query.without)})`;
    const [parts, operator] = "all" in query ? [query.all, syntax.all] : [query.any, syntax.any];
    return `(${parts.map(write).join(operator)})`;
  }
  return write(whole);
}

/** Keeps an entry under PostgreSQL's limit of 1 MB for a tsvector. */
const MOST_TOKEN_BYTES = 800_000;

/** An entry's tokens, as they are stored. Where they are too many, the last are left out. */
export function storedTokens(tenantId: string, tokens: string[]): string {
  const tag = tagOf(tenantId);
  const all = tag + distinct(tokens).join(` ${tag}`);
  if (all.length * 4 < MOST_TOKEN_BYTES) return all;
  const kept = Buffer.from(all).subarray(0, MOST_TOKEN_BYTES).toString();
  return kept.length < all.length ? kept.slice(0, kept.lastIndexOf(" ")) : all;
}

// Seeing a limit, the planner would bet on an early end to a scan, and lose when the words are rare together. And it
// takes a long list of alternatives for most of the table, which would be worth compiling and sharing out. With
// its usual memory, the list of a common word's rows would be cut down to pages, each then read whole.
const PLAIN_INDEX_SCAN = sql`set local enable_seqscan = off; set local jit = off;
  set local max_parallel_workers_per_gather = 0; set local work_mem = '32MB'`;

/** Each transaction has a builder of its own. */
const setForIndexScans = new WeakSet<Db>();

export const ENTRY_COLUMNS = [
  "tenantId",
  "entityId",
  "kind",
  "name",
  "reference",
  "nameWords",
  "otherWords",
  "phrases",
  "fittedPhrases",
  "codes",
  "relatedIds",
  "bins",
] as const;

export type EntryQuery = SelectQueryBuilder<RecordTables, "searchEntries", SearchEntry>;

/** The entries that match, in no order: with a limit, a common word then costs no more than a rare one. */
export async function entriesMatching(
  db: Db,
  tenantId: string,
  query: TokenQuery,
  narrow: (entries: EntryQuery) => EntryQuery,
): Promise<SearchEntry[]> {
  const engine = engineOf(db);
  const text = written(query, tagOf(tenantId), SYNTAX[engine]);
  if (engine === "postgres" && !setForIndexScans.has(db)) {
    await PLAIN_INDEX_SCAN.execute(db);
    setForIndexScans.add(db);
  }
  const source =
    engine === "postgres"
      ? sql<SearchEntry>`(select * from "searchEntries" where tokens @@ ${text}::tsquery)`
      : sql<SearchEntry>`(select "searchEntries".* from "searchTokens"
          cross join "searchEntries" on seq = "searchTokens".rowid where "searchTokens" match ${text})`;
  const entries = db
    .selectFrom(source.as("searchEntries"))
    .select(ENTRY_COLUMNS)
    // A tag does not prove the tenant. This does, and is written so that no planner starts from it.
    .where(sql`"tenantId" || ''`, "=", tenantId);
  return narrow(entries as unknown as EntryQuery).execute();
}

export async function removeEntries(db: Db, tenantId: string, entityIds: string[]): Promise<void> {
  await forKeys(entityIds, async (ids) => {
    const removed = await db
      .deleteFrom("searchEntries")
      .where("tenantId", "=", tenantId)
      .where("entityId", "in", ids)
      .returning("seq")
      .execute();
    if (engineOf(db) === "sqlite" && removed.length > 0) {
      await sql`delete from "searchTokens" where rowid in (${sql.join(removed.map(({ seq }) => seq))})`.execute(db);
    }
    return [];
  });
}

/** Quicker than one by one, and it leaves no dead rows for searches to step over. */
export async function removeAllEntries(db: Db): Promise<void> {
  if (engineOf(db) === "postgres") return void (await sql`truncate "searchEntries"`.execute(db));
  await db.deleteFrom("searchEntries").execute();
  await sql`insert into "searchTokens" ("searchTokens") values ('delete-all')`.execute(db);
}

export async function addEntries(db: Db, entries: (SearchEntry & { tokens: string })[]): Promise<void> {
  if (engineOf(db) === "postgres") return insertAll(db, "searchEntries", entries);
  const last = await db.selectFrom("searchEntries").select("seq").orderBy("seq", "desc").limit(1).executeTakeFirst();
  const first = (last?.seq ?? 0) + 1;
  await insertAll(
    db,
    "searchEntries",
    entries.map(({ tokens, ...entry }, index) => ({ ...entry, seq: first + index })),
  );
  await insertAll(
    db.withTables<{ searchTokens: { rowid: number; tokens: string } }>(),
    "searchTokens",
    entries.map(({ tokens }, index) => ({ rowid: first + index, tokens })),
  );
}
