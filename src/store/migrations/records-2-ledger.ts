import { type QueryExecutorProvider, sql } from "kysely";
import { isCalendarDate, now } from "../../core/dates.js";
import type { Migration } from "../migrate.js";
import { columnTypes, PLANNER_STATISTICS } from "./dialect.js";

const READABLE: Record<string, (value: string) => boolean> = {
  number: (value) => /^-?\d+(\.\d+)?$/.test(value) && !/^-?0\d/.test(value),
  boolean: (value) => value === "true" || value === "false",
  date: isCalendarDate,
};

/** In format 1, an undo could put a text back into a field that had become a number. It becomes a free field. */
async function freeUnreadableValues(db: QueryExecutorProvider): Promise<void> {
  type Value = Record<"tenantId" | "id" | "type" | "value", string>;
  let last: Partial<Value> | undefined = { tenantId: "", id: "" };
  while (last) {
    const { rows }: { rows: Value[] } = await sql<Value>`
      select "tenantId", id, type, value from "fieldValues" where ("tenantId", id) > (${last.tenantId}, ${last.id})
      order by "tenantId", id limit 5000`.execute(db);
    for (const { tenantId, id } of rows.filter(({ type, value }) => READABLE[type]?.(value) === false)) {
      await sql`update "fieldValues" set "fieldId" = null, type = 'text', unit = null
        where "tenantId" = ${tenantId} and id = ${id}`.execute(db);
    }
    last = rows.at(-1);
  }
}

const KIND_OF_HELD = `(select kind from entities where entities."tenantId" = lines."tenantId" and entities.id = "itemId")`;

export const LEDGER: Migration = (engine) => {
  const { key } = columnTypes(engine);
  return [
    `create table movements (
      "tenantId" ${key} not null, id ${key} not null, "ownerId" ${key} not null, "siteId" ${key} not null,
      seq bigint not null, "changeId" ${key}, at ${key} not null, kind text not null, origin text not null,
      delta text not null, counted text, "unitPrice" text, "machineId" ${key}, note text, "reversesId" ${key},
      primary key ("tenantId", id))`,
    `insert into movements ("tenantId", id, "ownerId", "siteId", seq, at, kind, origin, delta, "unitPrice")
      select stock."tenantId", 'mov_' || substr(stock.id, 5), "ownerId", stock."siteId",
        row_number() over (partition by stock."tenantId" order by stock.id), '${now()}', 'opening', 'earlier', quantity, prix
      from stock join entities on entities."tenantId" = stock."tenantId" and entities.id = "ownerId"`,
    `create index movements_by_seq on movements ("tenantId", seq)`,
    `create index "movements_by_ownerId" on movements ("tenantId", "ownerId")`,
    `create index "movements_by_changeId" on movements ("tenantId", "changeId")`,

    // So that a machine's last link is found without reading the others.
    `drop index "lines_by_ownerId"`,
    `create index "lines_by_ownerId" on lines ("tenantId", "ownerId", rank)`,

    freeUnreadableValues,
    // An undo could also put a piece back into a free slot that had since been marked for a product.
    `update lines set type = ${KIND_OF_HELD} where "requirementId" is null and type <> ${KIND_OF_HELD}`,
    ...(engine === "sqlite" ? PLANNER_STATISTICS : ["analyze movements"]),
  ];
};
