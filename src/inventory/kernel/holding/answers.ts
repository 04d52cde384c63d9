import { isInPerson } from "../../../core/caller.js";
import { now } from "../../../core/dates.js";
import { ToolError } from "../../../core/errors.js";
import type { Approved, ToolContext } from "../../../core/tool.js";
import type { ProposalRow } from "../../../store/proposal-tables.js";
import { summaryOf } from "../summary.js";
import type { UnitOfWork } from "../unit-of-work.js";
import { summaryIn } from "./listing.js";
import {
  callOf,
  daysFrom,
  decide,
  findPending,
  findProposal,
  linkTo,
  proposalsOf,
  type TenantDb,
  undoneByOf,
} from "./proposals.js";
import { requestHashOf } from "./request.js";
import { RISKS, type Risk } from "./risk-words.js";

// What a held call is told, the first time and each time that it comes again.

export const PENDING_DAYS = 7;
const REPLAYED_DAYS = 1;

export function approvalRequired(
  { id, risks }: Pick<ProposalRow, "id" | "risks">,
  { caller, channel }: ToolContext,
): ToolError {
  const limit = ` (${caller.hold?.maxRecords})`;
  const because = JSON.parse(risks).map((risk: Risk) => RISKS[risk] + (risk === "manyRecords" ? limit : ""));
  const link = linkTo(channel, id);
  const where = link.url ?? `/#/proposals/${id} in Millwright's console, or "millwright proposal show ${id}"`;
  return new ToolError(
    "APPROVAL_REQUIRED",
    `Nothing was written. This waits for a person as proposal ${id}, because ${because.join(", and ")}. Pass this link to a person, who can approve or reject it: ${where} . Do not try another way: get_proposal tells what they decide.`,
    { details: { proposalId: id, ...link } },
  );
}

function rejection({ id, status, decidedBy, comment }: ProposalRow): ToolError {
  const said = comment ? ` Their comment: ${JSON.stringify(comment)}.` : "";
  return new ToolError(
    "CONFLICT",
    `Nothing was written: ${decidedBy} rejected this same call, as proposal ${id}.${said} Do not send it again.`,
    { details: { proposalId: id, status } },
  );
}

async function replay(tenant: TenantDb, { id, decidedBy, decidedAt }: ProposalRow): Promise<object> {
  const { reply } = await callOf(tenant, id).select("reply").executeTakeFirstOrThrow();
  const notice = `This is the reply to the same call, which ${decidedBy} approved at ${decidedAt}. Nothing more was written, and the records may have changed since. To do it a second time, send it as a step of apply_changes, with a new reason.`;
  return { ...JSON.parse(reply ?? "{}"), replayed: true, notice };
}

/**
 * The reply that this same call has had as a proposal, if any. Throws if that is pending or rejected. It holds for a
 * caller that is no longer held too, whose write would otherwise be made twice.
 */
export async function earlierAnswer(tenant: TenantDb, context: ToolContext): Promise<object | undefined> {
  const { caller, call } = context;
  if (call.approved) await findPending(proposalsOf(tenant), call.approved.proposalId);
  if (call.sent === undefined || isInPerson(caller)) return undefined;
  const time = now();
  const live = proposalsOf(tenant)
    .where("callerId", "=", caller.id)
    .where("createdAt", ">", daysFrom(time, -PENDING_DAYS - REPLAYED_DAYS))
    .where("tool", "=", call.tool)
    .where((where) =>
      where.or([
        where("status", "=", "pending").and("expiresAt", ">", time),
        where("status", "in", ["applied", "rejected"]).and("decidedAt", ">", daysFrom(time, -REPLAYED_DAYS)),
      ]),
    )
    .orderBy("createdAt", "desc")
    .limit(1);
  // Most callers have none, and are spared the hash of a large file.
  if (!(await live.select("id").executeTakeFirst())) return undefined;
  const same = await live
    .selectAll()
    .where("requestHash", "=", await requestHashOf(context))
    .executeTakeFirst();
  // The reply of a change that was undone would no longer be true.
  if (!same || (await undoneByOf(tenant, same))) return undefined;
  if (same.status === "applied") return replay(tenant, same);
  throw same.status === "pending" ? approvalRequired(same, context) : rejection(same);
}

/** In the transaction of the change itself, so that both commit or neither does. */
export async function markApplied(work: UnitOfWork, { proposalId, by }: Approved, reply: object): Promise<void> {
  const { db, tenantId, changeId } = work;
  const { records } = await summaryOf(work);
  const summary = JSON.stringify({ ...summaryIn(await findProposal(proposalsOf(work), proposalId)), records });
  await decide(work, proposalId, { status: "applied", decidedBy: by.name, changeId, summary });
  await db
    .updateTable("proposalCalls")
    .set({ reply: JSON.stringify(reply) })
    .where("tenantId", "=", tenantId)
    .where("proposalId", "=", proposalId)
    .execute();
}
