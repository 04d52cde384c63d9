import { conflict } from "../../core/errors.js";
import { sha256 } from "../../core/ids.js";
import { quote } from "../../core/text.js";
import type { UnitOfWork } from "./unit-of-work.js";

const KEPT_MS = 24 * 3_600_000;

export interface Idempotency {
  key: string;
  /** What must be the same for the key to mean the same call. */
  request: unknown;
}

const hashOf = ({ request }: Idempotency) => sha256(JSON.stringify(request));

const oldestKept = ({ at }: UnitOfWork) => new Date(Date.parse(at) - KEPT_MS).toISOString();

/** Read under the tenant's write lock, so two calls with one key cannot both run. */
export async function earlierReply(work: UnitOfWork, idempotency: Idempotency): Promise<object | undefined> {
  const earlier = await work.db
    .selectFrom("replays")
    .select(["requestHash", "reply"])
    .where("tenantId", "=", work.tenantId)
    .where("callerId", "=", work.caller.id)
    .where("key", "=", idempotency.key)
    .where("at", ">=", oldestKept(work))
    .executeTakeFirst();
  if (!earlier || earlier.requestHash === hashOf(idempotency)) return earlier && JSON.parse(earlier.reply);
  throw conflict(
    `The idempotencyKey ${quote(idempotency.key)} was used for other steps in the last 24 hours. Use a new key.`,
  );
}

export async function keepReply(work: UnitOfWork, idempotency: Idempotency, reply: object): Promise<void> {
  const { db, tenantId, caller, at } = work;
  await db.deleteFrom("replays").where("tenantId", "=", tenantId).where("at", "<", oldestKept(work)).execute();
  await db
    .insertInto("replays")
    .values({
      tenantId,
      callerId: caller.id,
      key: idempotency.key,
      requestHash: hashOf(idempotency),
      reply: JSON.stringify(reply),
      at,
    })
    .execute();
}
