import { type Caller, hasScope } from "../../../core/caller.js";
import { now } from "../../../core/dates.js";
import type { Channel } from "../../../core/tool.js";
import { isOneOf } from "../../../store/bulk.js";
import type { ProposalRow, ProposalStatus } from "../../../store/proposal-tables.js";
import type { Kernel } from "../pipeline.js";
import { countOf } from "../reader.js";
import type { Draft } from "./draft.js";
import { linkTo, proposalsOf, statusOf, stillPending, type TenantDb } from "./proposals.js";
import type { Risk } from "./risk-words.js";

type Proposals = ReturnType<typeof proposalsOf>;

export const needsOf = ({ needs }: Pick<ProposalRow, "needs">): string[] => JSON.parse(needs);

/** A diff shows what the history would. Without that scope, a person sees only the writes that their scopes cover. */
export async function openTo(tenant: TenantDb, caller: Caller): Promise<Proposals> {
  const all = proposalsOf(tenant);
  if (hasScope(caller, "tool", "get_activity_log")) return all;
  const kinds = await all.select("needs").distinct().execute();
  const covered = kinds.filter((kind) => needsOf(kind).every((tool) => hasScope(caller, "tool", tool)));
  return all.where(
    isOneOf(
      tenant.db,
      "needs",
      covered.map(({ needs }) => needs),
    ),
  );
}

export function withStatus(proposals: Proposals, status: ProposalStatus | undefined): Proposals {
  if (status === "pending") return stillPending(proposals);
  if (status === "expired") return proposals.where("status", "=", "pending").where("expiresAt", "<=", now());
  return status ? proposals.where("status", "=", status) : proposals;
}

export async function pendingCount({ records }: Kernel, caller: Caller): Promise<number> {
  if (caller.kind !== "profile") return 0;
  return records.snapshot(async (db) => {
    const proposals = await openTo({ db, tenantId: caller.tenantId }, caller);
    return countOf(stillPending(proposals));
  });
}

export const summaryIn = ({ summary }: ProposalRow): Draft["summary"] => JSON.parse(summary);

/** A proposal as a person sees it in a list. `reason` is its caller's word, and the rest is the server's. */
export function proposalView(proposal: ProposalRow, channel: Channel) {
  const { id, createdAt, expiresAt, tool, reason, fileName, digest, decidedAt, decidedBy, comment, changeId } =
    proposal;
  const risks: Risk[] = JSON.parse(proposal.risks);
  const { records, recordsTotal, ...counts } = summaryIn(proposal);
  return {
    id,
    status: statusOf(proposal),
    createdAt,
    expiresAt,
    caller: { kind: proposal.callerKind, id: proposal.callerId, name: proposal.callerName },
    tool,
    risks,
    summary: counts,
    digest,
    reason,
    fileName,
    decidedAt,
    decidedBy,
    comment,
    changeId,
    ...linkTo(channel, id),
  };
}
