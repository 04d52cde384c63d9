import { inSeconds, now } from "../core/dates.js";
import { sha256 } from "../core/ids.js";
import { insertAll } from "../store/bulk.js";
import type { Access } from "../store/store.js";

/** How long a client that registered is kept if nobody grants it anything. */
const UNUSED_CLIENT_SECONDS = 7 * 86_400;

/** How long a refresh token still works after its first use: a client's parallel calls each refresh with it. */
const REUSE_SECONDS = 30;

type Payload = Record<string, unknown>;

const textOrNull = (value: unknown) => (typeof value === "string" ? value : null);

/** The OAuth library's storage for one of its models, such as AccessToken. No secret can be read back from it. */
export class OAuthEntries {
  constructor(
    readonly access: Access,
    readonly model: string,
  ) {}

  #keyOf(id: string) {
    return { idHash: sha256(id), model: this.model };
  }

  async upsert(id: string, { jti, ...payload }: Payload, seconds = UNUSED_CLIENT_SECONDS): Promise<void> {
    if (typeof payload.client_secret === "string") payload.client_secret = sha256(payload.client_secret);
    const key = this.#keyOf(id);
    const entry = {
      ...key,
      payload: JSON.stringify(payload),
      grantId: textOrNull(payload.grantId),
      audience: textOrNull(payload.aud),
      consumed: 0 as const,
      expiresAt: inSeconds(seconds),
    };
    await this.access.write(
      async (db) => {
        await db
          .deleteFrom("oauthEntries")
          .where((where) => where.and(key).or("expiresAt", "<", now()))
          .execute();
        await insertAll(db, "oauthEntries", [entry]);
      },
      { lock: "oauth" },
    );
  }

  async find(id: string): Promise<Payload | undefined> {
    const entry = await this.access.read((db) =>
      db
        .selectFrom("oauthEntries")
        .selectAll()
        .where((where) => where.and(this.#keyOf(id)))
        .where("expiresAt", ">", now())
        .executeTakeFirst(),
    );
    if (!entry) return undefined;
    const { reusableUntil = "", ...payload } = JSON.parse(entry.payload);
    return { ...payload, jti: id, ...(entry.consumed && reusableUntil <= now() && { consumed: true }) };
  }

  /**
   * Consumes a refresh token, with effect in a short while that only its first use sets. False if it was revoked.
   *
   * Each use gives a new token, and nobody knows which one the client keeps. So they all hold until a later refresh
   * shows it, and the others are consumed then. Otherwise a stolen one would start a line that never meets the client's.
   */
  rotate(id: string): Promise<boolean> {
    return this.access.write(
      async (db) => {
        const entries = db.selectFrom("oauthEntries").selectAll().where("model", "=", this.model);
        const used = await entries.where("idHash", "=", sha256(id)).executeTakeFirst();
        if (!used || used.consumed) return Boolean(used);
        const unused = await entries.where("grantId", "=", used.grantId).where("consumed", "=", 0).execute();
        for (const { idHash, payload: stored } of unused) {
          const payload = JSON.parse(stored);
          const isJustIssued = payload.iat > Date.now() / 1000 - REUSE_SECONDS;
          if (isJustIssued && idHash !== used.idHash) continue;
          await db
            .updateTable("oauthEntries")
            .set({ consumed: 1, payload: JSON.stringify({ ...payload, reusableUntil: inSeconds(REUSE_SECONDS) }) })
            .where((where) => where.and({ idHash, model: this.model }))
            .execute();
        }
        return true;
      },
      { lock: "oauth" },
    );
  }

  /** False if another request, on any replica, used it first. */
  async consume(id: string): Promise<boolean> {
    const { numUpdatedRows } = await this.access.write((db) =>
      db
        .updateTable("oauthEntries")
        .set({ consumed: 1 })
        .where((where) => where.and({ ...this.#keyOf(id), consumed: 0 }))
        .executeTakeFirst(),
    );
    return numUpdatedRows > 0n;
  }

  async destroy(id: string): Promise<void> {
    await this.access.write(async (db) => {
      await db
        .deleteFrom("oauthEntries")
        .where((where) => where.and(this.#keyOf(id)))
        .execute();
      if (this.model === "Grant")
        await db
          .updateTable("grants")
          .set({ revokedAt: now() })
          .where("id", "=", id)
          .where("revokedAt", "is", null)
          .execute();
    });
  }

  async revokeByGrantId(grantId: string): Promise<void> {
    await this.access.write((db) =>
      db.deleteFrom("oauthEntries").where("grantId", "=", grantId).where("model", "=", this.model).execute(),
    );
  }
}
