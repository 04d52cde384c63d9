import { inSeconds, now } from "../core/dates.js";
import { sha256 } from "../core/ids.js";
import { insertAll } from "../store/bulk.js";
import type { Access } from "../store/store.js";

/** How long a client that registered is kept if nobody grants it anything. */
const UNUSED_CLIENT_SECONDS = 7 * 86_400;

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
    return entry && { ...JSON.parse(entry.payload), jti: id, ...(entry.consumed && { consumed: true }) };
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
