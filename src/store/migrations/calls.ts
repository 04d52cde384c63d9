import type { Kysely } from "kysely";
import { insertRows } from "../bulk.js";
import { AUDIT_COLUMNS, auditHash, NO_HASH } from "../chains/format.js";
import { rowsInOrder, type SealedEntry } from "../chains/rows.js";
import type { Migration } from "../migrate.js";
import type { CallTables, ChainHead } from "../tables.js";
import { columnTypes } from "./dialect.js";
import { index } from "./statements.js";

const first: Migration = (engine) => {
  const { key, serial } = columnTypes(engine);
  return [
    `create table audit (
      seq ${serial}, "timestamp" ${key} not null, "tenantId" ${key} not null, "projectId" text, "apiClientId" text,
      "profileId" text, "callerName" text not null, "toolName" text not null, status text not null, "errorCode" text,
      "durationMs" double precision not null, "changeId" text)`,
    `create index audit_by_time on audit ("tenantId", "timestamp")`,
    `create table "windowHits" (key ${key} not null, seq bigint not null, at bigint not null, primary key (key, seq))
      ${engine === "sqlite" ? "without rowid" : ""}`,
  ];
};

/** In the order that they were stored. */
async function hashEntries(db: Kysely<CallTables>): Promise<void> {
  const heads = new Map<string, ChainHead>();
  const seals: object[] = [];
  const listing = { table: "audit", columns: [...AUDIT_COLUMNS, "seq"], order: ["seq"] } as const;
  for await (const entry of rowsInOrder<SealedEntry, CallTables>(db, listing)) {
    const { tenantId, seq } = entry;
    const head = heads.get(tenantId) ?? { tenantId, size: 0, hash: NO_HASH };
    heads.set(tenantId, head);
    head.hash = auditHash(head.hash, ++head.size, entry);
    seals.push({ seq, position: head.size, hash: head.hash });
    if (seals.length === 1000) await insertRows(db, "auditSeals", seals.splice(0));
  }
  await insertRows(db, "auditSeals", seals);
  await insertRows(db, "auditHeads", [...heads.values()]);
}

const evidence: Migration<Kysely<CallTables>> = (engine) => {
  const { key } = columnTypes(engine);
  return [
    "alter table audit add column target text",
    "alter table audit add column position bigint not null default 0",
    "alter table audit add column hash text not null default ''",
    `create table "auditHeads" (
      "tenantId" ${key} not null primary key, size bigint not null, hash text not null,
      "prunedSize" bigint not null default 0, "prunedHash" text not null default '${NO_HASH}',
      "prunedBefore" text not null default '') ${engine === "sqlite" ? "without rowid" : ""}`,
    `create table "auditSeals" (seq bigint not null, position bigint not null, hash text not null)`,
    hashEntries,
    `update audit set position = seals.position, hash = seals.hash from "auditSeals" as seals where seals.seq = audit.seq`,
    `drop table "auditSeals"`,
    // Not unique: a row that someone slips in must be reported, and must not stop every call.
    index("audit", "position", "seq"),
  ];
};

/** What a backup or a transfer takes of this schema, in one snapshot. */
export const AUDIT_TABLES = ["audit", "auditHeads"] as const;

export const CALL_MIGRATIONS = [first, evidence];
