import { sql } from "kysely";
import { conflict } from "../core/errors.js";
import type { Progress } from "../core/tool.js";
import { Reader } from "../inventory/kernel/reader.js";
import { indexWholeTenant } from "../inventory/search/entries.js";
import { copyTable, tablesOf } from "../store/copy.js";
import type { Store } from "../store/store.js";

/** A database that was only opened has these rows, and is still empty. */
const OF_A_NEW_DATABASE = ["settings", "tenants"];

/** Copies everything from SQLite into an empty store of either engine, whole or not at all. Gives the rows of each table. */
export function transfer(source: Store, target: Store, progress: Progress): Promise<Record<string, number>> {
  return source.records.snapshot((from) =>
    target.records.write(
      async (to) => {
        const tables = (await tablesOf(from)).filter((table) => table !== "audit");
        for (const table of tables.filter((name) => name !== "settings")) {
          const { rows } = await sql`select 1 from ${sql.id(table)} limit 2`.execute(to);
          if (rows.length > (table === "tenants" ? 1 : 0))
            throw conflict(`The destination is not empty: it has ${table}. Nothing was changed. Give an empty one.`);
        }
        for (const table of OF_A_NEW_DATABASE) await sql`delete from ${sql.id(table)}`.execute(to);

        const rows: Record<string, number> = {};
        for (const table of tables) rows[table] = await copyTable(from, to, table, progress);
        for (const { id } of await to.selectFrom("tenants").select("id").execute())
          await indexWholeTenant(new Reader(to, id), progress);
        // The audit commits first. If the records then fail, the next attempt finds them empty and replaces it.
        rows.audit = await target.calls.write(async (calls) => {
          await calls.deleteFrom("audit").execute();
          return source.calls.read((audit) => copyTable(audit, calls, "audit", progress));
        });
        return rows;
      },
      { lock: "transfer" },
    ),
  );
}
