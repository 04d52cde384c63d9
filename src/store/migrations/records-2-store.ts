import { type QueryExecutorProvider, sql } from "kysely";
import { isCalendarDate, now } from "../../core/dates.js";
import type { Migration } from "../migrate.js";
import { columnTypes, PLANNER_STATISTICS } from "./dialect.js";
import { index, ownedTable, sparseIndex } from "./statements.js";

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

export const STORE: Migration = (engine) => {
  const { key } = columnTypes(engine);
  const addColumns = (table: string, ...columns: string[]) =>
    columns.map((column) => `alter table "${table}" add column ${column}`);
  const owned = (table: string, columns: string, ...pointers: string[]) => ownedTable(key, table, columns, ...pointers);

  return [
    // SQLite cannot add a foreign key of two columns to a table, so the kernel's rules alone hold these pointers.
    ...addColumns("entities", `"parentId" ${key}`, `status ${key}`, `"replacedById" ${key}`),
    ...["parentId", "status", "replacedById"].map((column) => sparseIndex("entities", column)),
    ...addColumns("supplies", "role text", "prix text", `"packSize" text`, `"leadTimeDays" integer`),
    ...addColumns("fieldValues", `"linkId" ${key}`),
    sparseIndex("fieldValues", "linkId"),
    ...addColumns("stock", "maximum text", `"onOrder" text`, "shortfall text", `"binKey" ${key}`),
    ...addColumns("searchEntries", `"relatedIds" text not null default ''`, "bins text not null default ''"),
    ...owned("substitutes", `rank integer not null, "substituteId" ${key} not null`, "substituteId"),
    ...owned(
      "aliases",
      `"formerId" ${key} not null, name text not null, "nameKey" ${key} not null, reference text, "referenceKey" ${key}`,
    ),
    ...["formerId", "nameKey", "referenceKey"].map((column) => index("aliases", column)),
    `create index deleted_sites on history ("tenantId", action) where "entityType" = 'site' and action = 'delete'`,

    `create table movements (
      "tenantId" ${key} not null, id ${key} not null, "ownerId" ${key} not null, "siteId" ${key} not null,
      seq bigint not null, "changeId" ${key}, at ${key} not null, kind text not null, origin text not null,
      "isVoid" integer not null default 0, delta text not null, counted text, ordered text, "unitPrice" text,
      "machineId" ${key}, "constructeurId" ${key}, note text, "reversesId" ${key}, "offsetsId" ${key},
      primary key ("tenantId", id))`,
    `insert into movements ("tenantId", id, "ownerId", "siteId", seq, at, kind, origin, delta, "unitPrice")
      select stock."tenantId", 'mov_' || substr(stock.id, 5), "ownerId", stock."siteId",
        row_number() over (partition by stock."tenantId" order by stock.id), '${now()}', 'opening', 'earlier', quantity, prix
      from stock join entities on entities."tenantId" = stock."tenantId" and entities.id = "ownerId"`,
    ...["seq", "changeId"].map((column) => index("movements", column)),
    index("movements", "at", "seq"),
    index("movements", "ownerId", "at"),
    ...["machineId", "constructeurId"].map((column) => sparseIndex("movements", column)),

    // So that a machine's last link is found without reading the others.
    `drop index "lines_by_ownerId"`,
    index("lines", "ownerId", "rank"),

    freeUnreadableValues,
    // An undo could also put a piece back into a free slot that had since been marked for a product.
    `update lines set type = ${KIND_OF_HELD} where "requirementId" is null and type <> ${KIND_OF_HELD}`,
    ...(engine === "sqlite" ? PLANNER_STATISTICS : ["analyze movements"]),
  ];
};
