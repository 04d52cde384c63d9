import type { Caller } from "../core/caller.js";
import type { Action, Kind } from "./inventory-tables.js";

export const PROPOSAL_STATUSES = ["pending", "applied", "rejected", "stale", "expired"] as const;
export type ProposalStatus = (typeof PROPOSAL_STATUSES)[number];

/** A write that waits for a person, or that has had its answer. */
export interface ProposalRow {
  tenantId: string;
  id: string;
  /** `expired` is never stored: it is `pending` past `expiresAt`. */
  status: Exclude<ProposalStatus, "expired">;
  createdAt: string;
  expiresAt: string;
  callerKind: Caller["kind"];
  callerId: string;
  callerName: string;
  /** The tool that was called, which may be an unlisted one. */
  tool: string;
  /** Of its arguments and its file: what makes a later call the same call. */
  requestHash: string;
  digest: string;
  /** JSON: the tools whose scopes it takes to make this write. */
  needs: string;
  /** JSON: what else it takes, such as the right to write at its sites. */
  demands: string;
  /** JSON: why it is held. */
  risks: string;
  /** The caller's own words. */
  reason: string | null;
  /** Set when a file came with the call. */
  fileName: string | null;
  decidedAt: string | null;
  decidedBy: string | null;
  comment: string | null;
  changeId: string | null;
  /** JSON, as a dry run gives it. */
  summary: string;
  /** JSON: the first of the machines affected. */
  machines: string;
  /** JSON: those that its reply would have had. */
  warnings: string;
  /** JSON: what each of those says, as data. Empty for a proposal that was made in format 4. */
  cautions: string;
  /** The plant's last change when it was asked. Null for a proposal that was made in format 4. */
  lastChange: string | null;
}

/** Apart from the proposal, since both may be large and no list needs them. */
export interface ProposalCall {
  tenantId: string;
  proposalId: string;
  /** JSON: the arguments as they were sent, less the file. */
  arguments: string;
  /** JSON: the reply, once it is applied. */
  reply: string | null;
}

/** What a proposal would do to one record. A long diff goes on in the next rows. */
export interface ProposalEntry {
  tenantId: string;
  proposalId: string;
  seq: number;
  action: Action;
  entityType: Kind;
  /** A new record has none yet. */
  entityId: string | null;
  entityName: string;
  entityReference: string | null;
  /** A machine's. */
  entitySite: string | null;
  /** Of this record's part in the change, which tells where a stale proposal differs. */
  digest: string;
  continued: 0 | 1;
  /** JSON. */
  diff: string;
}

export interface ProposalTables {
  proposals: ProposalRow;
  proposalCalls: ProposalCall;
  proposalEntries: ProposalEntry;
  proposalChunks: { tenantId: string; proposalId: string; seq: number; bytes: Uint8Array };
  /** The records that each token, or each profile's programs, changed without approval in the last hour. */
  recentWrites: { tenantId: string; account: string; recordId: string; at: string };
}
