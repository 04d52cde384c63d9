import { now } from "../../../core/dates.js";
import { conflict, ToolError } from "../../../core/errors.js";
import { chunksOfFile } from "../../../core/files.js";
import { newId } from "../../../core/ids.js";
import { distinct } from "../../../core/lists.js";
import type { ToolContext } from "../../../core/tool.js";
import { insertAll } from "../../../store/bulk.js";
import type { ProposalRow } from "../../../store/proposal-tables.js";
import type { Records } from "../../../store/store.js";
import { countOf } from "../reader.js";
import { confirmWrite, lockOf } from "../supervision.js";
import { approvalRequired, earlierAnswer, PENDING_DAYS } from "./answers.js";
import type { Draft } from "./draft.js";
import { daysFrom, proposalsOf, stillPending, type TenantDb } from "./proposals.js";
import { requestHashOf, requestOf } from "./request.js";

const MOST_PENDING = 100;
const KEPT_DAYS = 90;

async function refuseIfTooMany(tenant: TenantDb, callerId: string): Promise<void> {
  if ((await countOf(stillPending(proposalsOf(tenant)).where("callerId", "=", callerId))) < MOST_PENDING) return;
  throw conflict(
    `Nothing was written or proposed: you have ${MOST_PENDING} proposals pending, which is the most. Ask a person to decide on them. apply_changes makes many writes one proposal.`,
  );
}

/** Drops old proposals, and the files of those that nobody decided on. */
async function sweep(tenant: TenantDb): Promise<void> {
  const { db, tenantId } = tenant;
  const oldest = daysFrom(now(), -KEPT_DAYS);
  await db.deleteFrom("proposals").where("tenantId", "=", tenantId).where("createdAt", "<", oldest).execute();
  const expired = proposalsOf(tenant).select("id").where("status", "=", "pending").where("expiresAt", "<=", now());
  await db.deleteFrom("proposalChunks").where("tenantId", "=", tenantId).where("proposalId", "in", expired).execute();
}

/** Stores a held write, and gives what its caller is told. `tool` is the listed one whose scope the call took. */
async function propose(tenant: TenantDb, context: ToolContext, tool: string, draft: Draft): Promise<ToolError> {
  const { db, tenantId } = tenant;
  const { caller, call } = context;
  await refuseIfTooMany(tenant, caller.id);
  await sweep(tenant);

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
    cautions: JSON.stringify(draft.cautions),
    lastChange: draft.lastChange,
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
    for await (const bytes of chunksOfFile(file.path))
      await insertAll(db, "proposalChunks", [{ ...key, seq: seq++, bytes }]);
  return approvalRequired(proposal, context);
}

/** In a transaction of its own, since that of the write is rolled back. The same call may have come in between. */
export async function hold(records: Records, context: ToolContext, tool: string, draft: Draft): Promise<object> {
  const { tenantId } = context.caller;
  const answer = await records.write(
    async (db) => {
      const tenant = { db, tenantId };
      const given = (await earlierAnswer(tenant, context)) ?? (await propose(tenant, context, tool, draft));
      await confirmWrite(context, false);
      return given;
    },
    { lock: lockOf(tenantId), mayBeLarge: !context.budget },
  );
  if (answer instanceof ToolError) throw answer;
  return answer;
}
