import { setImmediate } from "node:timers/promises";
import { type Kysely, type SqlBool, sql } from "kysely";
import type { Budget } from "../core/budget.js";
import { MOST_SCANNED, OverBudget } from "../core/budget.js";
import { groupBy } from "../core/lists.js";
import { AUDIT_LOCK, appendEntries } from "../store/chains/append.js";
import { auditHead } from "../store/chains/heads.js";
import type { SealedEntry } from "../store/chains/rows.js";
import { inGroups } from "../store/group-commit.js";
import type { Calls } from "../store/store.js";
import type { AuditEntry, CallTables } from "../store/tables.js";

async function sealAll(db: Kysely<CallTables>, entries: AuditEntry[]): Promise<void> {
  for (const [tenantId, own] of groupBy(entries, (entry) => entry.tenantId))
    await appendEntries(db, await auditHead(db, tenantId), own);
}

/** Gives the function that records an entry. It resolves once the entry is on disk, in its tenant's chain. */
export const auditWriter = (calls: Calls) =>
  inGroups<AuditEntry, void>(async (entries) => {
    await calls.write((db) => sealAll(db, entries), { lock: AUDIT_LOCK });
    return [];
  });

export interface AuditFilter {
  since?: string;
  until?: string;
  tool?: string;
  status?: AuditEntry["status"];
  /** A name in any case, or the id of a token, a grant or a profile. */
  caller?: string;
}

export const USUAL_LIMIT = 100;

function isCaller(caller: string) {
  // SQLite's `lower` leaves accented letters as they are, so both of their cases are tried.
  const names = [caller, caller.toLowerCase(), caller.toUpperCase()].map((name) => sql`lower(${name})`);
  // A person's applications are named as in "Camille (Claude)".
  const prefixes = names.map((name) => sql`${name} || ' ('`);
  const start = sql`lower(substr("callerName", 1, length(cast(${caller} as text)) + 2))`;
  const isTheirGrant = sql`"apiClientId" like 'grt%' and ${start} in (${sql.join(prefixes)})`;
  return sql<SqlBool>`(lower("callerName") in (${sql.join(names)}) or ${caller} in ("apiClientId", "profileId") or ${isTheirGrant})`;
}

function entriesOf(db: Kysely<CallTables>, tenantId: string, filter: AuditFilter) {
  const { since, until, tool, status, caller } = filter;
  let query = db.selectFrom("audit").where("tenantId", "=", tenantId);
  if (since) query = query.where("timestamp", ">=", since);
  if (until) query = query.where("timestamp", "<=", until);
  if (tool) query = query.where("toolName", "=", tool);
  if (caller) query = query.where(isCaller(caller));
  return status ? query.where("status", "=", status) : query;
}

const newestFirst = (query: ReturnType<typeof entriesOf>) => query.orderBy("timestamp", "desc").orderBy("seq", "desc");

const entryOf = ({ seq, position, hash, ...entry }: SealedEntry): AuditEntry => entry;

/** A count, or a filter on the tool, the status or the caller, goes through every entry of its period. */
async function refuseLongPeriod(calls: Calls, tenantId: string, { since, until }: AuditFilter): Promise<void> {
  const past = await calls.read((db) =>
    entriesOf(db, tenantId, { since, until }).select("timestamp").limit(1).offset(MOST_SCANNED).executeTakeFirst(),
  );
  if (past) throw new OverBudget();
}

/** Newest first. */
export async function readAudit(
  calls: Calls,
  tenantId: string,
  filter: AuditFilter & { limit: number },
  budget?: Budget,
): Promise<AuditEntry[]> {
  budget?.spend(filter.limit);
  if (budget && (filter.tool || filter.status || filter.caller)) await refuseLongPeriod(calls, tenantId, filter);
  const rows = await calls.read((db) =>
    newestFirst(entriesOf(db, tenantId, filter))
      .selectAll()
      .limit(filter.limit)
      .execute(),
  );
  return rows.map(entryOf);
}

type Place = Pick<SealedEntry, "timestamp" | "seq">;

const SCANNED_A_PAGE = 500;

/** The matches among the next entries of the period, and where those end. However rare a match, the scan is short. */
async function pageAfter(db: Kysely<CallTables>, tenantId: string, filter: AuditFilter, start?: Place) {
  // One bound on each side: of two, SQLite might seek to the farther.
  const until = start?.timestamp ?? filter.until;
  const isAfterStart = start ? sql<SqlBool>`("timestamp" < ${until} or seq < ${start.seq})` : sql<SqlBool>`true`;
  const rest = (some: AuditFilter) => newestFirst(entriesOf(db, tenantId, { ...some, until })).where(isAfterStart);
  const end = await rest({ since: filter.since })
    .select(["timestamp", "seq"])
    .limit(1)
    .offset(SCANNED_A_PAGE - 1)
    .executeTakeFirst();
  const matches = end
    ? rest({ ...filter, since: end.timestamp }).where(
        sql<SqlBool>`("timestamp" > ${end.timestamp} or seq >= ${end.seq})`,
      )
    : rest(filter);
  return { rows: await matches.selectAll().execute(), end };
}

/** Newest first, and all of them unless there is a limit. Other calls have their turn between two pages. */
export async function* auditPages(calls: Calls, tenantId: string, filter: AuditFilter & { limit?: number }) {
  let left = filter.limit ?? Number.POSITIVE_INFINITY;
  let start: Place | undefined;
  do {
    const { rows, end } = await calls.read((db) => pageAfter(db, tenantId, filter, start));
    if (rows.length > 0) yield rows.slice(0, left).map(entryOf);
    left -= rows.length;
    start = end;
    await setImmediate();
  } while (start && left > 0);
}

export async function countCalls(calls: Calls, tenantId: string, filter: AuditFilter, budget?: Budget) {
  if (budget) await refuseLongPeriod(calls, tenantId, filter);
  const hour = sql<string>`substr("timestamp", 1, 13)`;
  const rows = await calls.read((db) =>
    entriesOf(db, tenantId, filter)
      .select(({ fn }) => [hour.as("hour"), "status", fn.countAll<number>().as("count")])
      .groupBy([hour, "status"])
      .orderBy(hour)
      .execute(),
  );
  return rows.map((row) => ({ ...row, hour: `${row.hour}:00:00Z` }));
}
