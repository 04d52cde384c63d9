import { now } from "../../../core/dates.js";
import { conflict, type ToolError } from "../../../core/errors.js";
import { newId } from "../../../core/ids.js";
import { distinct } from "../../../core/lists.js";
import type { ToolContext } from "../../../core/tool.js";
import { insertAll } from "../../../store/bulk.js";
import type { ProposalRow } from "../../../store/proposal-tables.js";
import { countOf } from "../reader.js";
import { approvalRequired, PENDING_DAYS } from "./answers.js";
import type { Draft } from "./draft.js";
import { daysFrom, type Place, proposalsOf, stillPending } from "./proposals.js";
import { chunksOf, requestHashOf, requestOf } from "./request.js";

const MOST_PENDING = 100;
const KEPT_DAYS = 90;

async function refuseIfTooMany(place: Place, callerId: string): Promise<void> {
  if ((await countOf(stillPending(proposalsOf(place)).where("callerId", "=", callerId))) < MOST_PENDING) return;
  throw conflict(
    `Nothing was written or proposed: you have ${MOST_PENDING} proposals pending, which is the most. Ask a person to decide on them. apply_changes makes many writes one proposal.`,
  );
}

/** Drops old proposals, and the files of those that nobody decided on. */
async function sweep(place: Place): Promise<void> {
  const { db, tenantId } = place;
  const oldest = daysFrom(now(), -KEPT_DAYS);
  await db.deleteFrom("proposals").where("tenantId", "=", tenantId).where("createdAt", "<", oldest).execute();
  const expired = proposalsOf(place).select("id").where("status", "=", "pending").where("expiresAt", "<=", now());
  await db.deleteFrom("proposalChunks").where("tenantId", "=", tenantId).where("proposalId", "in", expired).execute();
}

/** Stores a held write, and gives what its caller is told. `tool` is the listed one whose scope the call took. */
export async function propose(place: Place, context: ToolContext, tool: string, draft: Draft): Promise<ToolError> {
  const { db, tenantId } = place;
  const { caller, call } = context;
  await refuseIfTooMany(place, caller.id);
  await sweep(place);

  const { sent, file } = requestOf(context);
  const proposal: ProposalRow = {
    tenantId,
    id: newId("prp"),
    status: "pending",
    createdAt: draft.askedAt,
    expiresAt: daysFrom(draft.askedAt, PENDING_DAYS),
    callerKind: caller.kind,
    callerId: caller.id,
    callerName: caller.name,
    tool: call.tool,
    requestHash: await requestHashOf(context),
    digest: draft.digest,
    needs: JSON.stringify(distinct([tool, ...draft.needs])),
    demands: JSON.stringify(draft.demands),
    risks: JSON.stringify(draft.risks),
    reason: draft.reason,
    fileName: file?.name ?? null,
    decidedAt: null,
    decidedBy: null,
    comment: null,
    changeId: null,
    summary: JSON.stringify(draft.summary),
    machines: JSON.stringify(draft.machines),
    warnings: JSON.stringify(draft.warnings),
  };
  const key = { tenantId, proposalId: proposal.id };
  await insertAll(db, "proposals", [proposal]);
  await insertAll(db, "proposalCalls", [{ ...key, arguments: JSON.stringify(sent), reply: null }]);
  await insertAll(
    db,
    "proposalEntries",
    draft.entries.map((entry, seq) => ({ ...key, seq, ...entry })),
  );
  let seq = 0;
  if (file)
    for await (const bytes of chunksOf(file)) await insertAll(db, "proposalChunks", [{ ...key, seq: seq++, bytes }]);
  return approvalRequired(proposal, context);
}
