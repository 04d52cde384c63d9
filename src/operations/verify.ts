import { now } from "../core/dates.js";
import { invalid } from "../core/errors.js";
import { plural, quote } from "../core/text.js";
import { type AuditCheck, checkAudit } from "../store/chains/check-audit.js";
import { checkChanges } from "../store/chains/check-changes.js";
import type { Mark, Problem } from "../store/chains/walk.js";
import type { Store } from "../store/store.js";
import type { Checkpoint } from "./checkpoint.js";

export interface Verdict {
  ok: boolean;
  tenantId: string;
  audit: Mark;
  changes: Mark;
  lastEntryAt?: string;
  /** The first entries that a prune removed, with the last prune's time and author. */
  pruned: { size: number; before: string; at: string; by: string; oldestLeft?: string } | null;
  /** How many entries of each chain were compared with the checkpoint. */
  covered: { audit: number; changes: number } | null;
  /** The first ones of each chain. */
  problems: Problem[];
  problemCount: number;
  warnings: string[];
}

function prunedPart({ head, receipt, first }: AuditCheck): Verdict["pruned"] {
  if (!receipt) return null;
  const { prunedSize: size, prunedBefore: before } = head;
  return { size, before, at: receipt.timestamp, by: receipt.callerName, oldestLeft: first?.timestamp };
}

/** Anyone who opens the database can also seal a receipt, so one must agree with what the checkpoint knows. */
function challengePrunes({ head, walk, receipt, forced }: AuditCheck, { audit, lastEntryAt }: Checkpoint): void {
  const removedLastEntry = audit.size > 0 && audit.size <= head.prunedSize;
  if (receipt && removedLastEntry && lastEntryAt && lastEntryAt >= head.prunedBefore) {
    const claim = `a prune of what is older than ${quote(String(head.prunedBefore))}`;
    const message = `Entry ${audit.size}, of ${quote(lastEntryAt)}, is missing, and ${claim} cannot have removed it.`;
    walk.report("shortened", audit.size, message);
  }
  if (forced && forced.position > audit.size) {
    const message = `Entry ${forced.position} records that a damaged part was pruned by force since the checkpoint.`;
    walk.report("altered", forced.position, message);
  }
}

function* warningsOf({ head, receipt, forced }: AuditCheck, checkpoint?: Checkpoint): Generator<string> {
  if (forced) yield `The prune of ${forced.timestamp} was forced over a damaged part: see entry ${forced.position}.`;
  if (!checkpoint) {
    yield "Without --checkpoint, a chain that was rebuilt passes too.";
    return;
  }
  const { audit, problemCount } = checkpoint;
  if (problemCount) yield `The chains had ${plural(problemCount, "problem")} already when the checkpoint was made.`;
  if (!receipt || audit.size === 0) return;
  if (audit.size <= head.prunedSize)
    yield "All that the checkpoint covers of the audit has been pruned: it proves nothing about the audit any more.";
  if (receipt.position > audit.size)
    yield "The last prune came after the checkpoint, which cannot vouch for it. Make sure that it was meant.";
}

/** Reads each chain whole, as of one instant, and writes nothing. */
export async function verifyChains(store: Store, tenantId: string, checkpoint?: Checkpoint): Promise<Verdict> {
  if (checkpoint && checkpoint.tenantId !== tenantId) {
    throw invalid(
      `the checkpoint is of another tenant: ${quote(checkpoint.tenantId)}, not ${tenantId}. Check --tenant and --home`,
    );
  }
  const audit = await store.calls.snapshot((db) => checkAudit(db, tenantId, { checkpoint: checkpoint?.audit }));
  const changes = await store.records.snapshot((db) => checkChanges(db, tenantId, checkpoint?.changes));
  if (checkpoint) challengePrunes(audit, checkpoint);
  const problemCount = audit.walk.problemCount + changes.walk.problemCount;
  return {
    ok: problemCount === 0,
    tenantId,
    audit: { size: audit.head.size, hash: audit.head.hash },
    changes: { size: changes.head.size, hash: changes.head.hash },
    lastEntryAt: audit.last?.timestamp,
    pruned: prunedPart(audit),
    covered: checkpoint
      ? { audit: Math.max(checkpoint.audit.size - audit.head.prunedSize, 0), changes: checkpoint.changes.size }
      : null,
    problems: [...audit.walk.problems, ...changes.walk.problems],
    problemCount,
    warnings: [...warningsOf(audit, checkpoint)],
  };
}

/** A checkpoint of broken chains says so. It still shows what is done to them afterwards. */
export function checkpointOf({ tenantId, audit, changes, lastEntryAt, problemCount }: Verdict): Checkpoint {
  return { tenantId, at: now(), audit, changes, lastEntryAt, ...(problemCount > 0 && { problemCount }) };
}
