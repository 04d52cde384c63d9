import type { Migration } from "../migrate.js";
import { columnTypes, PLANNER_STATISTICS } from "./dialect.js";
import { index } from "./statements.js";

export const PROPOSALS: Migration = (engine) => {
  const { key, bytes } = columnTypes(engine);
  const ofProposal = `"tenantId" ${key} not null, "proposalId" ${key} not null`;
  const goesWithIt = `foreign key ("tenantId", "proposalId") references proposals ("tenantId", id) on delete cascade`;
  return [
    `alter table changes add column "approvedBy" text`,
    `alter table changes add column "approvedById" text`,
    `create table proposals (
      "tenantId" ${key} not null, id ${key} not null, status ${key} not null, "createdAt" ${key} not null,
      "expiresAt" ${key} not null, "callerKind" text not null, "callerId" ${key} not null, "callerName" text not null,
      tool text not null, "requestHash" text not null, digest text not null, needs text not null, risks text not null,
      demands text not null, reason text, "fileName" text, "decidedAt" ${key}, "decidedBy" text, comment text, "changeId" text,
      summary text not null, machines text not null, warnings text not null, primary key ("tenantId", id))`,
    index("proposals", "createdAt"),
    index("proposals", "status", "expiresAt"),
    index("proposals", "callerId", "createdAt"),
    `create table "proposalCalls" (
      ${ofProposal}, arguments text not null, reply text, primary key ("tenantId", "proposalId"), ${goesWithIt})`,
    `create table "proposalEntries" (
      ${ofProposal}, seq integer not null, action text not null, "entityType" text not null, "entityId" text,
      "entityName" text not null, "entityReference" text, "entitySite" text, digest text not null,
      continued integer not null, diff text not null,
      primary key ("tenantId", "proposalId", seq), ${goesWithIt})`,
    `create table "proposalChunks" (
      ${ofProposal}, seq integer not null, bytes ${bytes} not null,
      primary key ("tenantId", "proposalId", seq), ${goesWithIt})`,
    `create table "recentWrites" (
      "tenantId" ${key} not null, account ${key} not null, "recordId" ${key} not null, at ${key} not null,
      primary key ("tenantId", account, "recordId"))`,
    index("recentWrites", "at"),
    ...(engine === "sqlite" ? PLANNER_STATISTICS : []),
  ];
};
