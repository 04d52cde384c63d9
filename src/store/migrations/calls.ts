import type { Migration } from "../migrate.js";
import { columnTypes } from "./dialect.js";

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

const evidence: Migration = () => ["alter table audit add column target text"];

export const CALL_MIGRATIONS = [first, evidence];
