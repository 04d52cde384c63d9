import type { Migration } from "../migrate.js";
import { columnTypes, PLANNER_STATISTICS } from "./dialect.js";
import { index, ownedTable, sparseIndex } from "./statements.js";

export const REPAIRS: Migration = (engine) => {
  const { key } = columnTypes(engine);
  return [
    ...ownedTable(key, "meters", `value text, at ${key} not null`),
    ...ownedTable(
      key,
      "routines",
      `name text not null, "nameKey" ${key} not null, "everyDays" integer, "everyMeter" text, instructions text,
      "lastDoneAt" ${key}, "lastDoneMeter" text, "statedAt" ${key}, "startMeter" text, "createdAt" ${key} not null`,
    ),
    ...ownedTable(
      key,
      "routineParts",
      `routine text not null, rank integer not null, "itemId" ${key} not null, quantity text not null`,
      "itemId",
    ),
    ...ownedTable(
      key,
      "interventions",
      `at ${key} not null, kind text not null, text text not null, words text not null, "by" text, "byKey" ${key},
      "itemId" ${key}, "downtimeMinutes" integer, "labourMinutes" integer, parts text, "partsCost" text,
      "otherCost" text, routine text, "routineKey" ${key}, "routineMeter" text, meter text, reference text,
      "createdAt" ${key} not null`,
    ),
    `drop index "interventions_by_ownerId"`,
    index("interventions", "ownerId", "at"),
    index("interventions", "at"),
    sparseIndex("interventions", "itemId", "at"),
    `create index meter_readings on interventions ("tenantId", "ownerId", at) where meter is not null`,
    `create index routines_done on interventions ("tenantId", "ownerId", "routineKey", at) where "routineKey" is not null`,
    `alter table movements add column "interventionId" ${key}`,
    ...(engine === "sqlite" ? PLANNER_STATISTICS : []),
  ];
};
