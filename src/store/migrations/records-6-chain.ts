import { type Kysely, sql } from "kysely";
import { insertRows } from "../bulk.js";
import { changeHash, NO_HASH } from "../chains/format.js";
import { changesInOrder } from "../chains/rows.js";
import type { Migration } from "../migrate.js";
import type { RecordTables } from "../tables.js";
import { columnTypes, PLANNER_STATISTICS } from "./dialect.js";
import { index } from "./statements.js";

/** History gives the order, since clocks differ. Changes that have none come first, by their time. */
const PLACE_CHANGES = `update changes set position = placed.position, "lastSeq" = placed."lastSeq"
  from (
    select "tenantId", id, "lastSeq", row_number() over (partition by "tenantId" order by "lastSeq", at, id) as position
    from (
      select changes."tenantId", id, at, coalesce(max(seq), 0) as "lastSeq"
      from changes left join history on history."tenantId" = changes."tenantId" and "changeId" = id
      group by changes."tenantId", id, at) as ended) as placed
  where placed."tenantId" = changes."tenantId" and placed.id = changes.id`;

async function hashChanges(db: Kysely<RecordTables>): Promise<void> {
  const { rows: tenants } = await sql<{ tenantId: string }>`select distinct "tenantId" from changes`.execute(db);
  for (const { tenantId } of tenants) {
    const head = { tenantId, size: 0, hash: NO_HASH };
    const seals: object[] = [];
    for await (const { change, historyHash } of changesInOrder(db, tenantId, () => {})) {
      head.hash = changeHash(head.hash, ++head.size, change, historyHash);
      seals.push({ tenantId, id: change.id, hash: head.hash });
      if (seals.length === 1000) await insertRows(db, "changeSeals", seals.splice(0));
    }
    await insertRows(db, "changeSeals", seals);
    await insertRows(db, "changeHeads", [head]);
  }
}

export const CHAIN: Migration<Kysely<RecordTables>> = (engine) => {
  const { key } = columnTypes(engine);
  return [
    "alter table changes add column position bigint not null default 0",
    `alter table changes add column "lastSeq" bigint not null default 0`,
    "alter table changes add column hash text not null default ''",
    `create table "changeHeads" ("tenantId" ${key} not null primary key, size bigint not null, hash text not null)`,
    PLACE_CHANGES,
    index("changes", "position", "id"),
    `create table "changeSeals" ("tenantId" ${key} not null, id ${key} not null, hash text not null)`,
    hashChanges,
    `update changes set hash = seals.hash from "changeSeals" as seals
      where seals."tenantId" = changes."tenantId" and seals.id = changes.id`,
    `drop table "changeSeals"`,
    ...(engine === "sqlite" ? PLANNER_STATISTICS : []),
  ];
};
