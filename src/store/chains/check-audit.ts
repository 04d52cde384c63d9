import type { Kysely } from "kysely";
import { quote } from "../../core/text.js";
import type { AuditHead, CallTables } from "../tables.js";
import { auditHash } from "./format.js";
import { auditHead } from "./heads.js";
import { isReceipt, vouchesFor, wasForced } from "./prune-receipts.js";
import { entriesInOrder, type SealedEntry } from "./rows.js";
import { ChainWalk, EMPTY_CHAIN, type Mark } from "./walk.js";

export interface AuditCheck {
  head: AuditHead;
  walk: ChainWalk;
  first?: SealedEntry;
  last?: SealedEntry;
  /** That of the prune which left the chain as it starts now. */
  receipt?: SealedEntry;
  /** The latest receipt of a prune that removed a damaged part. */
  forced?: SealedEntry;
}

const labelOf = ({ seq, toolName, callerName, timestamp }: SealedEntry) =>
  `${quote(String(toolName))} by ${quote(String(callerName))} at ${quote(String(timestamp))} (seq ${seq})`;

/** `db` must be a snapshot, or calls and prunes that go on would look like tampering. */
export async function checkAudit(
  db: Kysely<CallTables>,
  tenantId: string,
  { checkpoint, onEntry }: { checkpoint?: Mark; onEntry?(entry: SealedEntry): void } = {},
): Promise<AuditCheck> {
  const head = await auditHead(db, tenantId);
  const isPruned = head.prunedSize !== 0;
  const start = isPruned ? { size: head.prunedSize, hash: head.prunedHash } : EMPTY_CHAIN;
  const walk = new ChainWalk("audit", start, head, checkpoint);
  const check: AuditCheck = { head, walk };

  for await (const entry of entriesInOrder(db, tenantId)) {
    const { position, hash } = entry;
    const label = () => labelOf(entry);
    if (!walk.step({ position, hash, label, hashAfter: (previous) => auditHash(previous, position, entry) })) continue;
    // The database gives `seq` after the hash is made, and lists use it to order the entries of one millisecond.
    if (check.last && entry.seq < check.last.seq)
      walk.report("altered", position, `Entry ${position} is stored ahead of the one before it: ${label()}.`);
    check.first ??= entry;
    check.last = entry;
    if (isReceipt(entry) && vouchesFor(entry, head)) check.receipt = entry;
    if (isReceipt(entry) && wasForced(entry)) check.forced = entry;
    onEntry?.(entry);
  }
  walk.finish();

  if (isPruned && !check.receipt) {
    const message = `Entries 1 to ${Number(head.prunedSize)} are missing, and no prune in the chain vouches for that.`;
    walk.report("shortened", 1, message);
  }
  return check;
}
