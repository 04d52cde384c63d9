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
import { cursorOf, type Place } from "./audit-cursor.js";
import { CONSOLE_TARGET } from "./audit-entry.js";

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
  hideConsole?: boolean;
  /** Only what is listed after this entry. */
  after?: Place;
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

/** One bound on the time: of two, SQLite might seek to the farther. */
function isBeforeEnd({ until, after }: AuditFilter) {
  if (after && (!until || after.timestamp <= until))
    return sql<SqlBool>`"timestamp" <= ${after.timestamp} and ("timestamp" < ${after.timestamp} or seq < ${after.seq})`;
  return until ? sql<SqlBool>`"timestamp" <= ${until}` : sql<SqlBool>`true`;
}

function entriesOf(db: Kysely<CallTables>, tenantId: string, filter: AuditFilter) {
  const { since, tool, status, caller, hideConsole } = filter;
  let query = db.selectFrom("audit").where("tenantId", "=", tenantId).where(isBeforeEnd(filter));
  if (since) query = query.where("timestamp", ">=", since);
  if (tool) query = query.where("toolName", "=", tool);
  if (caller) query = query.where(isCaller(caller));
  if (hideConsole) query = query.where(sql<SqlBool>`(target is null or target <> ${CONSOLE_TARGET})`);
  return status ? query.where("status", "=", status) : query;
}

const newestFirst = (query: ReturnType<typeof entriesOf>) => query.orderBy("timestamp", "desc").orderBy("seq", "desc");

const entryOf = ({ seq, position, hash, ...entry }: SealedEntry): AuditEntry => entry;

/** A count, or a filter on anything but the time, goes through every entry of its period. */
async function refuseLongPeriod(calls: Calls, tenantId: string, { since, until, after }: AuditFilter): Promise<void> {
  const past = await calls.read((db) =>
    entriesOf(db, tenantId, { since, until, after })
      .select("timestamp")
      .limit(1)
      .offset(MOST_SCANNED)
      .executeTakeFirst(),
  );
  if (past) throw new OverBudget();
}

/** Newest first. When there are more, `next` says where they start. */
export async function readAuditPage(
  calls: Calls,
  tenantId: string,
  filter: AuditFilter & { limit: number },
  budget?: Budget,
): Promise<{ items: AuditEntry[]; next?: string }> {
  const { limit, tool, status, caller, hideConsole } = filter;
  budget?.spend(limit);
  if (budget && (tool || status || caller || hideConsole)) await refuseLongPeriod(calls, tenantId, filter);
  const rows = await calls.read((db) =>
    newestFirst(entriesOf(db, tenantId, filter))
      .selectAll()
      .limit(limit + 1)
      .execute(),
  );
  const shown = rows.slice(0, limit);
  const last = shown.at(-1);
  return { items: shown.map(entryOf), ...(last && rows.length > limit && { next: cursorOf(last) }) };
}

export const readAudit = async (calls: Calls, tenantId: string, filter: AuditFilter & { limit: number }) =>
  (await readAuditPage(calls, tenantId, filter)).items;

const SCANNED_A_PAGE = 500;

/** The matches among the next entries of the period, and where those end. However rare a match, the scan is short. */
async function nextMatches(db: Kysely<CallTables>, tenantId: string, filter: AuditFilter) {
  const { since, until, after } = filter;
  const rest = (some: AuditFilter) => newestFirst(entriesOf(db, tenantId, some));
  const end = await rest({ since, until, after })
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
  let { after } = filter;
  do {
    const { rows, end } = await calls.read((db) => nextMatches(db, tenantId, { ...filter, after }));
    if (rows.length > 0) yield rows.slice(0, left).map(entryOf);
    left -= rows.length;
    after = end;
    await setImmediate();
  } while (after && left > 0);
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
