import { isFault, ToolError } from "../../../core/errors.js";
import type { ToolContext } from "../../../core/tool.js";
import type { ProposalRow } from "../../../store/proposal-tables.js";
import type { Records } from "../../../store/store.js";
import { unmetDemand } from "../demands.js";
import type { Kernel } from "../pipeline.js";
import type { Reader } from "../reader.js";
import { readPlant } from "../tool.js";
import { withSent } from "./files.js";
import { needsOf, proposalView } from "./listing.js";
import { decide, findProposal, notPending, proposalsOf, statusOf } from "./proposals.js";

/** Deciding takes the rights of the write itself. */
export async function authorizeDecision(reader: Reader, context: ToolContext, proposal: ProposalRow): Promise<void> {
  for (const tool of needsOf(proposal)) context.permitted(tool);
  const refusal = await unmetDemand(reader, context, context.caller, JSON.parse(proposal.demands));
  if (refusal) throw refusal;
}

export async function authorizeApproval(reader: Reader, context: ToolContext, proposal: ProposalRow): Promise<void> {
  await authorizeDecision(reader, context, proposal);
  if (proposal.callerId !== context.caller.id) return;
  throw new ToolError(
    "FORBIDDEN_ROLE",
    "Permission denied: this proposal was made with your password, so someone else must approve it.",
  );
}

const pendingFor = (kernel: Kernel, context: ToolContext, id: string, authorize: typeof authorizeDecision) =>
  readPlant(kernel, context, async (reader) => {
    const proposal = await findProposal(proposalsOf(reader), id);
    await authorize(reader, context, proposal);
    if (statusOf(proposal) !== "pending") throw notPending(proposal);
    return proposal;
  });

const reread = (records: Records, { tenantId, id }: ProposalRow) =>
  records.read((db) => findProposal(proposalsOf({ db, tenantId }), id));

export async function reject(kernel: Kernel, context: ToolContext, id: string, comment: string | undefined) {
  const { tenantId, name: decidedBy } = context.caller;
  const { records } = kernel;
  const proposal = await pendingFor(kernel, context, id, authorizeDecision);
  await records.write((db) =>
    decide({ db, tenantId }, id, { status: "rejected", decidedBy, comment: comment || null }),
  );
  return proposalView(await reread(records, proposal), context.channel);
}

/** Runs the write again, as its caller. Gives why it cannot be applied, unless that may pass by itself. */
async function refusalToApply(
  records: Records,
  context: ToolContext,
  proposal: ProposalRow,
): Promise<string | undefined> {
  const { id, tool, callerKind, callerId, digest, createdAt } = proposal;
  const approved = { proposalId: id, digest, askedAt: createdAt, by: context.caller };
  try {
    await withSent(records, proposal, (sent) =>
      context.runApproved({ tool, sent, caller: { kind: callerKind, id: callerId } }, approved),
    );
    // It ran to no change, as when its idempotencyKey has been used since.
    return statusOf(await reread(records, proposal)) === "pending" ? "It has nothing left to change." : undefined;
  } catch (error) {
    if (!(error instanceof ToolError) || isFault(error) || error.details.refused === "approver") throw error;
    if (error.code === "FROZEN")
      throw new ToolError("FROZEN", "The inventory is frozen, so the proposal stays pending. Unfreeze it first.");
    const isOfRights = /^(AUTH|TOKEN|FORBIDDEN)_/.test(error.code);
    return isOfRights ? `${proposal.callerName} may no longer make this write. ${error.message}` : error.message;
  }
}

export async function approve(kernel: Kernel, context: ToolContext, id: string, digest: string) {
  const { tenantId, name: decidedBy } = context.caller;
  const { records } = kernel;
  const proposal = await pendingFor(kernel, context, id, authorizeApproval);
  if (digest !== proposal.digest)
    throw new ToolError(
      "CONFLICT",
      `That digest is not the one of ${id}, which stays pending. Read the proposal again.`,
    );

  const refusal = await refusalToApply(records, context, proposal);
  if (refusal === undefined) return proposalView(await reread(records, proposal), context.channel);
  const comment = /[.?]$/.test(refusal) ? refusal : `${refusal}.`;
  await records.write((db) => decide({ db, tenantId }, id, { status: "stale", decidedBy, comment }));
  throw notPending(await reread(records, proposal));
}
