import { setTimeout as sleep } from "node:timers/promises";
import type { Caller } from "../core/caller.js";
import { now } from "../core/dates.js";
import { conflict } from "../core/errors.js";
import { AUDIT_LOCK, appendEntries } from "../store/chains/append.js";
import { checkAudit } from "../store/chains/check-audit.js";
import { auditHead } from "../store/chains/heads.js";
import { RECEIPT_TOOL, receiptTarget } from "../store/chains/prune-receipts.js";
import type { SealedEntry } from "../store/chains/rows.js";
import type { Mark } from "../store/chains/walk.js";
import type { Calls } from "../store/store.js";
import type { AuditEntry } from "../store/tables.js";

const PRUNED_AT_ONCE = 5000;

export interface Pruned {
  removed: number;
  /** Old entries that stay, because a newer one comes before them in the chain. */
  stayed: number;
}

/** Where each step ends, in the longest prefix that is all older than `before`, and any damage that would go with it. */
async function planPrune(calls: Calls, tenantId: string, before: string) {
  const cuts: Mark[] = [];
  let [count, stayed, isInPrefix] = [0, 0, true];
  function onEntry({ timestamp, position, hash }: SealedEntry) {
    const isOld = timestamp < before;
    isInPrefix &&= isOld;
    if (isInPrefix) cuts[Math.floor(count++ / PRUNED_AT_ONCE)] = { size: position, hash };
    else if (isOld) stayed++;
  }
  // The whole chain, since a new receipt would also vouch for whatever is already missing from its start.
  const { head, walk } = await calls.snapshot((db) => checkAudit(db, tenantId, { onEntry }));
  const end = cuts.at(-1) ?? { size: head.prunedSize, hash: head.prunedHash };
  const damagedAt = walk.soundBelow <= end.size ? walk.soundBelow : undefined;
  if (damagedAt !== undefined && cuts.length === 0) cuts.push(end);
  return { cuts, stayed, damagedAt };
}

const receiptOf = ({ tenantId, name, profileId }: Caller, target: string): AuditEntry => ({
  timestamp: now(),
  tenantId,
  projectId: null,
  apiClientId: null,
  profileId: profileId ?? null,
  callerName: name,
  toolName: RECEIPT_TOOL,
  status: "success",
  errorCode: null,
  durationMs: 0,
  changeId: null,
  target,
});

/** The rows go, and their receipt comes, in one transaction: a prune that is killed leaves a whole chain. */
function removeUpTo(calls: Calls, caller: Caller, cut: Mark, before: string, damagedAt?: number): Promise<number> {
  return calls.write(
    async (db) => {
      const head = await auditHead(db, caller.tenantId);
      // Another prune may have gone further meanwhile.
      if (head.prunedSize > cut.size) return 0;
      const prunedBefore = before > head.prunedBefore ? before : head.prunedBefore;
      const pruned = { ...head, prunedSize: cut.size, prunedHash: cut.hash, prunedBefore };
      await appendEntries(db, pruned, [receiptOf(caller, receiptTarget(pruned, damagedAt))]);
      const { numDeletedRows } = await db
        .deleteFrom("audit")
        .where("tenantId", "=", caller.tenantId)
        .where("position", "<=", cut.size)
        .executeTakeFirstOrThrow();
      return Number(numDeletedRows);
    },
    { lock: AUDIT_LOCK },
  );
}

/** In short transactions, since every call waits to write its own entry. */
export async function pruneAudit(
  calls: Calls,
  caller: Caller,
  { before, force }: { before: string; force?: boolean },
): Promise<Pruned> {
  const { cuts, stayed, damagedAt } = await planPrune(calls, caller.tenantId, before);
  if (damagedAt !== undefined && !force) {
    throw conflict(
      `The audit's chain is broken at entry ${damagedAt}, and pruning would erase the trace. Nothing was removed. ` +
        "Run millwright audit verify, keep a backup, then prune with --force.",
    );
  }
  let removed = 0;
  for (const [step, cut] of cuts.entries()) {
    // Another process asks for SQLite's lock on a timer, and must find it free.
    if (step > 0) await sleep(30);
    removed += await removeUpTo(calls, caller, cut, before, damagedAt);
  }
  return { removed, stayed };
}
