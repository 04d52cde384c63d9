import { type Kysely, sql } from "kysely";
import { sortKeyOf } from "../../core/natural-order.js";
import { insertRows } from "../bulk.js";
import type { Migration } from "../migrate.js";
import type { RecordTables } from "../tables.js";
import { columnTypes, PLANNER_STATISTICS } from "./dialect.js";

type Named = Record<"tenantId" | "id" | "name", string>;

async function workOutKeys(db: Kysely<RecordTables>): Promise<void> {
  let last: Omit<Named, "name"> | undefined = { tenantId: "", id: "" };
  while (last) {
    const { rows }: { rows: Named[] } = await sql<Named>`
      select "tenantId", id, name from entities where ("tenantId", id) > (${last.tenantId}, ${last.id})
      order by "tenantId", id limit 5000`.execute(db);
    const keys = rows.map(({ tenantId, id, name }) => ({ tenantId, id, sortKey: sortKeyOf(name) }));
    await insertRows(db, "sortKeys", keys);
    last = rows.at(-1);
  }
}

export const ORDER: Migration<Kysely<RecordTables>> = (engine) => {
  const { key } = columnTypes(engine);
  // SQLite follows this index even to filter on names, and would read every row. PostgreSQL has no room for both keys.
  const forFilters = engine === "sqlite" ? ', "nameKey"' : "";
  return [
    `alter table entities add column "sortKey" ${key} not null default ''`,
    `create table "sortKeys" ("tenantId" ${key} not null, id ${key} not null, "sortKey" ${key} not null)`,
    workOutKeys,
    `update entities set "sortKey" = keys."sortKey" from "sortKeys" as keys
      where keys."tenantId" = entities."tenantId" and keys.id = entities.id`,
    `drop table "sortKeys"`,
    `create index entities_in_order on entities ("tenantId", kind, "sortKey", id${forFilters})`,
    ...(engine === "sqlite" ? PLANNER_STATISTICS : ["analyze entities"]),
  ];
};
