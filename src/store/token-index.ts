import { type Kysely, type SelectQueryBuilder, sql } from "kysely";
import { forKeys, insertAll } from "./bulk.js";
import { engineOf } from "./database.js";
import type { SearchEntry } from "./inventory-tables.js";
import type { RecordTables } from "./tables.js";

// The inventory's inverted index: FTS5 on SQLite, GIN on PostgreSQL. Tokens hold only letters, digits and "_", and
// neither engine analyses them, so both find the same entries.

type Db = Kysely<RecordTables>;

export type TokenQuery = string | { all: TokenQuery[] } | { any: TokenQuery[] };

const SYNTAX = { sqlite: { quote: '"', all: " AND ", any: " OR " }, postgres: { quote: "'", all: " & ", any: " | " } };

function written(query: TokenQuery, syntax: (typeof SYNTAX)["sqlite"]): string {
  if (typeof query === "string") return syntax.quote + query + syntax.quote;
  const [parts, operator] = "all" in query ? [query.all, syntax.all] : [query.any, syntax.any];
  return `(${parts.map((part) => written(part, syntax)).join(operator)})`;
}

// Seeing a limit, the planner would bet on an early end to a scan, and lose when the words are rare together. And it
// takes a long list of alternatives for most of the table, which would be worth compiling and sharing out.
const PLAIN_INDEX_SCAN = sql`set local enable_seqscan = off; set local jit = off;
  set local max_parallel_workers_per_gather = 0`;

export const ENTRY_COLUMNS = [
  "tenantId",
  "entityId",
  "kind",
  "name",
  "reference",
  "nameWords",
  "otherWords",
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
  const text = written(query, SYNTAX[engine]);
  if (engine === "postgres") await PLAIN_INDEX_SCAN.execute(db);
  const source =
    engine === "postgres"
      ? sql<SearchEntry>`(select * from "searchEntries" where tokens @@ ${text}::tsquery)`
      : sql<SearchEntry>`(select "searchEntries".* from "searchTokens"
          cross join "searchEntries" on seq = "searchTokens".rowid where "searchTokens" match ${text})`;
  const entries = db
    .selectFrom(source.as("searchEntries"))
    .select(ENTRY_COLUMNS)
    // Callers put the tenant in the query. This is a second lock, written so that no planner starts from it.
    .where(sql`"tenantId" || ''`, "=", tenantId);
  return narrow(entries as unknown as EntryQuery).execute();
}

export async function isAloneInIndex(db: Db, tenantId: string): Promise<boolean> {
  const tenants = db.selectFrom("searchEntries").select("tenantId").limit(1);
  const [ends] = await db
    .selectNoFrom([tenants.orderBy("tenantId").as("first"), tenants.orderBy("tenantId", "desc").as("last")])
    .execute();
  return ends?.first === tenantId && ends.last === tenantId;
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
