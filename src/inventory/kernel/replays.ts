import { DAY_MS } from "../../core/dates.js";
import { conflict, keyReused } from "../../core/errors.js";
import { sha256 } from "../../core/ids.js";
import { quote } from "../../core/text.js";
import type { ToolContext } from "../../core/tool.js";
import { changesById } from "./history/changes.js";
import { requestHashOf } from "./holding/request.js";
import type { UnitOfWork } from "./unit-of-work.js";

export interface Idempotency {
  key: string;
  /** What must be the same for the key to mean the same call. */
  request: unknown;
  /** The first reply is not given again once its change has been undone. */
  mustStand?: boolean;
}

/** For a key that came with the request, and not among the tool's arguments. */
export async function idempotencyOf(context: ToolContext): Promise<Idempotency | undefined> {
  const key = context.call.safeguards?.key;
  return key === undefined ? undefined : { key, request: await requestHashOf(context), mustStand: true };
}

const hashOf = ({ request }: Idempotency) => sha256(JSON.stringify(request));

const oldestKept = ({ at }: UnitOfWork) => new Date(Date.parse(at) - DAY_MS).toISOString();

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
  if (!earlier) return undefined;
  const [key, reply] = [quote(idempotency.key), JSON.parse(earlier.reply)];
  const { changeId } = reply;
  if (idempotency.mustStand && (await changesById(work, [changeId])).get(changeId)?.undoneBy)
    throw conflict(`The call with the key ${key} made ${changeId}, which has since been undone. Use a new key.`, {
      code: "KEY_REUSED",
      changeId,
      isUndone: true,
    });
  if (earlier.requestHash !== hashOf(idempotency)) throw keyReused(key, changeId);
  return reply;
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
