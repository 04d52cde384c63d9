// No transaction spans the credentials and the records. A mark stands from the commit of the first until that of the second.
import type { Kysely } from "kysely";
import { ToolError } from "../core/errors.js";
import { insertAll } from "./bulk.js";
import type { Store } from "./store.js";
import type { AccessTables } from "./tables.js";

const MARK = "unfinishedTransfer";

export const markUnfinished = (db: Kysely<AccessTables>) =>
  insertAll(db, "settings", [{ name: MARK, value: "" }], "skip");

export const isUnfinished = async (db: Kysely<AccessTables>) =>
  Boolean(await db.selectFrom("settings").select("name").where("name", "=", MARK).executeTakeFirst());

export async function markFinished({ access }: Store): Promise<void> {
  await access.write((db) => db.deleteFrom("settings").where("name", "=", MARK).execute());
}

/** Working credentials beside no records would pass for an empty plant. */
export async function refuseUnfinishedTransfer(store: Store): Promise<void> {
  if (!(await store.access.read(isUnfinished))) return;
  const anyChange = await store.records.read((db) => db.selectFrom("changes").select("id").limit(1).executeTakeFirst());
  if (anyChange) return markFinished(store);
  throw new ToolError("UNAVAILABLE", "A restore or a transfer into this database did not finish. Run it again.");
}
