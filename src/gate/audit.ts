import { setTimeout as sleep } from "node:timers/promises";
import { type Kysely, sql } from "kysely";
import type { Budget } from "../core/budget.js";
import { MOST_SCANNED, OverBudget } from "../core/budget.js";
import { insertAll } from "../store/bulk.js";
import { inGroups } from "../store/group-commit.js";
import type { Calls } from "../store/store.js";
import type { AuditEntry, CallTables } from "../store/tables.js";

/** Gives the function that records an entry. It resolves once the entry is on disk. */
export const auditWriter = (calls: Calls) =>
  inGroups<AuditEntry, void>(async (entries) => {
    await calls.write((db) => insertAll(db, "audit", entries));
    return [];
  });

export interface AuditFilter {
  since?: string;
  until?: string;
  tool?: string;
  status?: AuditEntry["status"];
}

function entriesOf(db: Kysely<CallTables>, tenantId: string, { since, until, tool, status }: AuditFilter) {
  let query = db.selectFrom("audit").where("tenantId", "=", tenantId);
  if (since) query = query.where("timestamp", ">=", since);
  if (until) query = query.where("timestamp", "<=", until);
  if (tool) query = query.where("toolName", "=", tool);
  return status ? query.where("status", "=", status) : query;
}

/** A count, or a filter on the tool or the status, goes through every entry of its period. */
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
  if (budget && (filter.tool || filter.status)) await refuseLongPeriod(calls, tenantId, filter);
  const rows = await calls.read((db) =>
    entriesOf(db, tenantId, filter)
      .selectAll()
      .orderBy("timestamp", "desc")
      .orderBy("seq", "desc")
      .limit(filter.limit)
      .execute(),
  );
  return rows.map(({ seq, ...entry }) => entry);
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

const PRUNED_AT_ONCE = 5000;

/** In short transactions, since every call waits to write its own entry. Gives how many were removed. */
export async function pruneAudit(calls: Calls, tenantId: string, before: string): Promise<number> {
  let removed = 0;
  for (;;) {
    const { numDeletedRows } = await calls.write((db) =>
      db
        .deleteFrom("audit")
        .where(
          "seq",
          "in",
          entriesOf(db, tenantId, {}).select("seq").where("timestamp", "<", before).limit(PRUNED_AT_ONCE),
        )
        .executeTakeFirstOrThrow(),
    );
    removed += Number(numDeletedRows);
    if (numDeletedRows < PRUNED_AT_ONCE) return removed;
    // Another process asks for SQLite's lock on a timer, and must find it free.
    await sleep(30);
  }
}
