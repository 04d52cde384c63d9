import type { Kysely } from "kysely";
import { insertAll, insertRows } from "../bulk.js";
import { fitters } from "../database.js";
import type { AuditEntry, AuditHead, CallTables } from "../tables.js";
import { AUDIT_COLUMNS, auditHash } from "./format.js";

/** One for all tenants, since a group of entries commits together whoever they belong to. */
export const AUDIT_LOCK = "audit";

/** What is hashed must be what both engines give back: neither keeps a lone surrogate, and PostgreSQL refuses NUL. */
function storable(value: string | number | null | undefined, fitter = (text: string) => text) {
  if (typeof value === "string") return fitter(value.toWellFormed().replaceAll("\0", "\ufffd"));
  // PostgreSQL can be set to give only 15 digits of a double.
  return typeof value === "number" ? Math.round(value * 100) / 100 : null;
}

/** Adds one tenant's entries after its head, and moves the head. The head must have been read under `AUDIT_LOCK`. */
export async function appendEntries(db: Kysely<CallTables>, head: AuditHead, entries: AuditEntry[]): Promise<void> {
  let { size, hash } = head;
  const rows = entries.map((entry) => {
    const row = {} as Record<keyof AuditEntry | "position" | "hash", unknown>;
    for (const column of AUDIT_COLUMNS) row[column] = storable(entry[column], fitters.get(db));
    hash = auditHash(hash, ++size, row);
    return Object.assign(row, { position: size, hash });
  });
  await insertRows(db, "audit", rows);
  await insertAll(db, "auditHeads", [{ ...head, size, hash }], { updateBy: ["tenantId"] });
}
