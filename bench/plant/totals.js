import { sql } from "kysely";
import { alternating, rounded, sized, timed } from "../support.js";

/** Each call beside the plainest SQL for its count and its value: in floating point on SQLite, and with no page of rows. */
export async function totalsBesideSql({ app, call }) {
  const { records } = app.store;
  const number = (column) => (records.engine === "postgres" ? `${column}::numeric` : column);
  const ofTenant = (table) => `${table}."tenantId" = '${app.tenant.id}'`;
  const joined = (table, column) => `join ${table} on ${ofTenant(table)} and ${table}.${column} = stock."ownerId"`;
  const grouped = (key, sums, from) =>
    `select ${key ?? "null"}, count(*), ${sums} from ${from} ${key ? "group by 1" : ""}`;
  const levels = (key, more = "") =>
    grouped(
      key,
      `sum(${number("quantity")} * ${number("entities.prix")})`,
      `stock ${joined("entities", "id")} ${more} where ${ofTenant("stock")}`,
    );
  const movements = (key) =>
    grouped(
      key,
      `sum(${number("delta")} * ${number('"unitPrice"')}), sum(${number("delta")})`,
      `movements where ${ofTenant("movements")} and "isVoid" = 0`,
    );

  const results = {};
  for (const [tool, groupBy, statement] of [
    ["list_stock", undefined, levels()],
    ["list_stock", "site", levels('stock."siteId"')],
    ["list_stock", "constructeur", levels('"constructeurId"', `${joined("supplies", '"ownerId"')} and rank = 0`)],
    ["list_movements", undefined, movements()],
    ["list_movements", "site", movements('"siteId"')],
    ["list_movements", "month", movements("substr(at, 1, 7)")],
    ["list_movements", "item", movements('"ownerId"')],
  ]) {
    const runs = {
      call: () => timed(() => call(tool, { groupBy })),
      sql: () => timed(() => records.read((db) => sql.raw(statement).execute(db))),
    };
    const times = await alternating(runs, sized(3, 1));
    results[`${tool}, by ${groupBy ?? "row"}`] = {
      call: rounded(times.call),
      sql: rounded(times.sql),
      ratio: rounded(times.call / times.sql),
    };
  }
  console.log(
    "Totals over the large plant's levels or movements, in ms, beside an aggregate written by hand (target: 2).",
  );
  console.table(results);
}
