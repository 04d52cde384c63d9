// Migrations seal with this, and checkpoints hold its hashes, so what it gives must never change.
// A new column needs a new format beside this one. docs/audit.md describes it for auditors.
import { createHash, hash } from "node:crypto";

/** The hash of a chain that has no entry. */
export const NO_HASH = "0".repeat(64);

export const AUDIT_COLUMNS = [
  "tenantId",
  "timestamp",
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
] as const;

/** Without `undoneBy`, which an undo rewrites. */
export const CHANGE_COLUMNS = [
  "tenantId",
  "id",
  "at",
  "actorKind",
  "actorId",
  "actorName",
  "actorKey",
  "tool",
  "needs",
  "reason",
  "undoes",
  "approvedBy",
  "approvedById",
  "lastSeq",
] as const;

export const HISTORY_COLUMNS = [
  "tenantId",
  "seq",
  "changeId",
  "entityType",
  "entityId",
  "entityName",
  "action",
  "format",
  "edits",
] as const;

type Values<Columns extends readonly string[]> = Record<Columns[number], unknown>;

// A JSON array keeps its fields apart, and tells null from "null" and 1 from "1".
const hashOf = (values: unknown[]) => hash("sha256", JSON.stringify(values));

export const auditHash = (previous: string, position: number, entry: Values<typeof AUDIT_COLUMNS>) =>
  hashOf([previous, position, ...AUDIT_COLUMNS.map((column) => entry[column])]);

export const changeHash = (
  previous: string,
  position: number,
  change: Values<typeof CHANGE_COLUMNS>,
  historyHash: string,
) => hashOf([previous, position, ...CHANGE_COLUMNS.map((column) => change[column]), historyHash]);

/** Takes the history of one change a row at a time, in the order of `seq`. */
export class HistoryHash {
  readonly #hash = createHash("sha256");

  add(row: Values<typeof HISTORY_COLUMNS>): void {
    this.#hash.update(`${JSON.stringify(HISTORY_COLUMNS.map((column) => row[column]))}\n`);
  }

  finish(): string {
    return this.#hash.digest("hex");
  }
}
