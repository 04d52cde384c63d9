import type { Kysely } from "kysely";
import { prepared } from "../prepared.js";
import type { AuditHead, CallTables, ChainHead, RecordTables } from "../tables.js";
import { NO_HASH } from "./format.js";

export async function auditHead(db: Kysely<CallTables>, tenantId: string): Promise<AuditHead> {
  const [head] = await prepared(db, "audit head", [tenantId], () =>
    db.selectFrom("auditHeads").selectAll().where("tenantId", "=", tenantId),
  );
  return head ?? { tenantId, size: 0, hash: NO_HASH, prunedSize: 0, prunedHash: NO_HASH, prunedBefore: "" };
}

export async function changeHead(db: Kysely<RecordTables>, tenantId: string): Promise<ChainHead> {
  const [head] = await prepared(db, "change head", [tenantId], () =>
    db.selectFrom("changeHeads").selectAll().where("tenantId", "=", tenantId),
  );
  return head ?? { tenantId, size: 0, hash: NO_HASH };
}
