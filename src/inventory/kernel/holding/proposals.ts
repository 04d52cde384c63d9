import type { Kysely, Updateable } from "kysely";
import { DAY_MS, now } from "../../../core/dates.js";
import { ToolError } from "../../../core/errors.js";
import { clip } from "../../../core/text.js";
import { type Channel, consoleLink } from "../../../core/tool.js";
import type { ProposalRow, ProposalStatus } from "../../../store/proposal-tables.js";
import type { RecordTables } from "../../../store/tables.js";

/** One tenant's part of the database. */
export interface TenantDb {
  db: Kysely<RecordTables>;
  tenantId: string;
}

export const daysFrom = (time: string, days: number) => new Date(Date.parse(time) + days * DAY_MS).toISOString();

export const proposalsOf = ({ db, tenantId }: TenantDb) => db.selectFrom("proposals").where("tenantId", "=", tenantId);

export const stillPending = (proposals: ReturnType<typeof proposalsOf>) =>
  proposals.where("status", "=", "pending").where("expiresAt", ">", now());

export const statusOf = ({ status, expiresAt }: ProposalRow): ProposalStatus =>
  status === "pending" && expiresAt <= now() ? "expired" : status;

export const linkTo = (channel: Channel, id: string) => consoleLink(channel, `proposals/${id}`);

export async function findProposal(among: ReturnType<typeof proposalsOf>, id: string): Promise<ProposalRow> {
  const proposal = await among.selectAll().where("id", "=", id).executeTakeFirst();
  if (proposal) return proposal;
  throw new ToolError("NOT_FOUND", `Proposal not found: ${clip(id)}.`);
}

export const callOf = ({ db, tenantId }: TenantDb, id: string) =>
  db.selectFrom("proposalCalls").where("tenantId", "=", tenantId).where("proposalId", "=", id);

export const entriesOfProposal = ({ db, tenantId }: TenantDb, id: string) =>
  db.selectFrom("proposalEntries").where("tenantId", "=", tenantId).where("proposalId", "=", id);

/** The change that has taken an applied proposal back, for as long as that stands. */
export async function undoneByOf({ db, tenantId }: TenantDb, { changeId }: ProposalRow): Promise<string | undefined> {
  if (changeId === null) return undefined;
  const change = db
    .selectFrom("changes")
    .select("undoneBy")
    .where("tenantId", "=", tenantId)
    .where("id", "=", changeId);
  return (await change.executeTakeFirst())?.undoneBy ?? undefined;
}

export function notPending(proposal: ProposalRow): ToolError {
  const { id, decidedBy, decidedAt, changeId, comment, expiresAt } = proposal;
  const status = statusOf(proposal);
  const state = {
    pending: "is pending",
    applied: `was already approved by ${decidedBy} at ${decidedAt}, as ${changeId}. It is not written again.`,
    rejected: `was rejected by ${decidedBy} at ${decidedAt}, and nothing was written.`,
    stale: `is stale, and nothing was written. ${comment}`,
    expired: `expired at ${expiresAt}, and nothing was written. Its caller can send it again, as a new proposal.`,
  }[status];
  // If a server died between an approval and its audit entry, the entry of the next attempt is the only one to name the change.
  const details = { proposalId: id, status, ...(changeId && { changeId }) };
  return new ToolError("CONFLICT", `The proposal ${id} ${state}`, { details });
}

export async function findPending(among: ReturnType<typeof proposalsOf>, id: string): Promise<ProposalRow> {
  const proposal = await findProposal(among, id);
  if (statusOf(proposal) !== "pending") throw notPending(proposal);
  return proposal;
}

/** Of two decisions, on any servers, the second finds no pending row to update, and is refused. */
export async function decide(tenant: TenantDb, id: string, decision: Updateable<ProposalRow>): Promise<void> {
  const { db, tenantId } = tenant;
  const decidedAt = now();
  const { numUpdatedRows } = await db
    .updateTable("proposals")
    .set({ ...decision, decidedAt })
    .where("tenantId", "=", tenantId)
    .where("id", "=", id)
    .where("status", "=", "pending")
    .where("expiresAt", ">", decidedAt)
    .executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n) throw notPending(await findProposal(proposalsOf(tenant), id));
  await db.deleteFrom("proposalChunks").where("tenantId", "=", tenantId).where("proposalId", "=", id).execute();
}
