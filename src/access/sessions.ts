import { now } from "../core/dates.js";
import { newSecret, sha256 } from "../core/ids.js";
import type { Access } from "../store/store.js";

/** A long shift. */
export const SESSION_SECONDS = 12 * 3600;

/** Gives the secret of a new sign-in to the console. Only its hash is stored. */
export async function openSession(access: Access, profileId: string): Promise<string> {
  const secret = newSecret();
  const expiresAt = new Date(Date.now() + SESSION_SECONDS * 1000).toISOString();
  await access.write(async (db) => {
    await db.deleteFrom("sessions").where("expiresAt", "<=", now()).execute();
    await db
      .insertInto("sessions")
      .values({ secretHash: sha256(secret), profileId, expiresAt })
      .execute();
  });
  return secret;
}

export async function closeSession(access: Access, secret: string): Promise<void> {
  await access.write((db) => db.deleteFrom("sessions").where("secretHash", "=", sha256(secret)).execute());
}
