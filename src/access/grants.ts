import { inSeconds, now } from "../core/dates.js";
import { newId, sha256 } from "../core/ids.js";
import type { Access } from "../store/store.js";
import type { GrantRow } from "../store/tables.js";

export const GRANT_SECONDS = 365 * 86_400;

export type NewGrant = Omit<GrantRow, "id" | "createdAt" | "expiresAt" | "revokedAt">;

/** Records a person's consent, and keeps the registered client for as long as that lasts. */
export async function addGrant(access: Access, given: NewGrant): Promise<string> {
  const row: GrantRow = {
    ...given,
    id: newId("grt"),
    createdAt: now(),
    expiresAt: inSeconds(GRANT_SECONDS),
    revokedAt: null,
  };
  await access.write(async (db) => {
    await db.insertInto("grants").values(row).execute();
    await db
      .updateTable("oauthEntries")
      .set({ expiresAt: row.expiresAt })
      .where("idHash", "=", sha256(row.clientId))
      .where("model", "=", "Client")
      .execute();
  });
  return row.id;
}
