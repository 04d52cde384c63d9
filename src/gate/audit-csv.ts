import type { Download } from "../core/files.js";
import type { Calls } from "../store/store.js";
import type { AuditEntry } from "../store/tables.js";
import { type AuditFilter, auditPages } from "./audit.js";

const COLUMNS: (keyof AuditEntry)[] = [
  "timestamp",
  "tenantId",
  "projectId",
  "apiClientId",
  "profileId",
  "callerName",
  "toolName",
  "status",
  "errorCode",
  "durationMs",
  "changeId",
  "target",
];

async function* linesOf(pages: AsyncIterable<AuditEntry[]>): AsyncGenerator<Uint8Array> {
  const { stringify } = await import("csv-stringify/sync");
  // Quoted for semicolons too, so that French Excel cannot start a cell, and a formula, in the middle of a text.
  const options = { record_delimiter: "windows", quoted_match: /[,;\t\r\n]/, escape_formulas: true } as const;
  yield Buffer.from(stringify([COLUMNS], { ...options, bom: true }));
  for await (const entries of pages) yield Buffer.from(stringify(entries, { ...options, columns: COLUMNS }));
}

/** Entries are read as the file is, so it has no size ahead of time. */
export const auditCsv = (calls: Calls, tenantId: string, filter: AuditFilter & { limit?: number }): Download => ({
  name: "audit.csv",
  mediaType: "text/csv",
  content: linesOf(auditPages(calls, tenantId, filter)),
});
