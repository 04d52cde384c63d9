import type { Kysely } from "kysely";
import { inSeconds, now } from "../core/dates.js";
import { newId, sha256 } from "../core/ids.js";
import type { Access } from "../store/store.js";
import type { AccessTables, GrantRow } from "../store/tables.js";

export const GRANT_SECONDS = 365 * 86_400;

export type NewGrant = Omit<GrantRow, "id" | "requestHash" | "createdAt" | "expiresAt" | "revokedAt">;

function expiryOf(createdAt: string, lapsesAt: string | null): string {
  const latest = new Date(Date.parse(createdAt) + GRANT_SECONDS * 1000).toISOString();
  return lapsesAt !== null && lapsesAt < latest ? lapsesAt : latest;
}

const activeGrants = (db: Kysely<AccessTables>) =>
  db.selectFrom("grants").selectAll().where("revokedAt", "is", null).where("expiresAt", ">", now());

const revokeAnswersTo = (db: Kysely<AccessTables>, requestHash: string) =>
  db
    .updateTable("grants")
    .set({ revokedAt: now() })
    .where("requestHash", "=", requestHash)
    .where("revokedAt", "is", null)
    .execute();

/**
 * Records a person's consent, and keeps the registered client for as long as that can last. An authorization request
 * has one active grant: the same answer given again, on any replica, finds it, and another answer replaces it.
 */
export function addGrant(access: Access, requestId: string, given: NewGrant): Promise<string> {
  const requestHash = sha256(requestId);
  return access.write(
    async (db) => {
      const { profileId, readOnly } = given;
      const same = await activeGrants(db)
        .where((where) => where.and({ requestHash, profileId, readOnly }))
        .executeTakeFirst();
      if (same) return same.id;
      await revokeAnswersTo(db, requestHash);

      const { lapsesAt } = await db
        .selectFrom("profiles")
        .select("lapsesAt")
        .where("id", "=", profileId)
        .executeTakeFirstOrThrow();
      const id = newId("grt");
      const createdAt = now();
      await db
        .insertInto("grants")
        .values({ ...given, id, requestHash, createdAt, expiresAt: expiryOf(createdAt, lapsesAt), revokedAt: null })
        .execute();
      await db
        .updateTable("oauthEntries")
        .set({ expiresAt: inSeconds(GRANT_SECONDS) })
        .where("idHash", "=", sha256(given.clientId))
        .where("model", "=", "Client")
        .execute();
      return id;
    },
    { lock: "oauth" },
  );
}

/** For a person who allowed a request and then refused it. */
export async function withdrawGrant(access: Access, requestId: string): Promise<void> {
  await access.write((db) => revokeAnswersTo(db, sha256(requestId)), { lock: "oauth" });
}

/** Puts off the expiry of those that are still active. */
export async function prolongGrants(db: Kysely<AccessTables>, profileId: string, lapsesAt: string): Promise<void> {
  for (const { id, createdAt } of await activeGrants(db).where("profileId", "=", profileId).execute())
    await db
      .updateTable("grants")
      .set({ expiresAt: expiryOf(createdAt, lapsesAt) })
      .where("id", "=", id)
      .execute();
}
