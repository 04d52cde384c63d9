import { sql } from "kysely";
import { LRUCache } from "lru-cache";
import { MOST_SCANNED, OverBudget } from "../../core/budget.js";
import type { Reader } from "./reader.js";

// A plant that has just grown is scanned on the event loop for at most this long.
const largePlants = new LRUCache<string, boolean>({ max: 10_000, ttl: 1000 });

async function hasLargeTable({ db, tenantId, schema }: Reader): Promise<boolean> {
  for (const table of ["history", ...schema.tables] as const) {
    const past = sql`select 1 from ${sql.id(table)} where "tenantId" = ${tenantId} limit 1 offset ${MOST_SCANNED}`;
    if ((await past.execute(db)).rows.length > 0) return true;
  }
  return false;
}

/** A budget stops a call between two statements. One statement that reads a whole large plant must not even start. */
export async function refuseLargeScan(reader: Reader): Promise<void> {
  const { tenantId } = reader;
  const isLarge = largePlants.get(tenantId) ?? (await hasLargeTable(reader));
  if (!largePlants.has(tenantId)) largePlants.set(tenantId, isLarge);
  if (isLarge) throw new OverBudget();
}
