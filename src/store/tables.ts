import type { Generated } from "kysely";
import type { Hold, Role } from "../core/caller.js";
import type { InventoryTables } from "./inventory-tables.js";
import type { ProposalTables } from "./proposal-tables.js";

// On both engines: booleans are 0 and 1, JSON and decimals are text, times are ISO text.
export type Flag = 0 | 1;
export type Status = "active" | "suspended";

export interface TenantRow {
  id: string;
  name: string;
  nameKey: string;
  status: Status;
  frozenAt: string | null;
  frozenBy: string | null;
  createdAt: string;
}

export interface ProfileRow extends Hold {
  id: string;
  tenantId: string;
  name: string;
  nameKey: string;
  /** Empty for a person who signs in through the company's provider. */
  passwordHash: string;
  /** Who that provider says the person is. These three are null for a profile with a password. */
  issuer: string | null;
  subject: string | null;
  /** When the provider's last word stops counting, and the profile's sessions and grants with it. */
  lapsesAt: string | null;
  role: Role;
  scopes: string;
  disabled: Flag;
  /** That of its grants together. */
  rate: number | null;
  createdAt: string;
}

export interface TokenRow extends Hold {
  id: string;
  tenantId: string;
  name: string;
  tokenHash: string;
  role: Role;
  scopes: string;
  readOnly: Flag;
  rate: number;
  ownQuota: Flag;
  expiresAt: string | null;
  revokedAt: string | null;
  createdAt: string;
}

/** What a person let an application do by OAuth. */
export interface GrantRow {
  id: string;
  tenantId: string;
  profileId: string;
  clientId: string;
  /** The application's, as it gave it. */
  name: string;
  returnsTo: string;
  /** Of the authorization request that it answers. */
  requestHash: string | null;
  readOnly: Flag;
  expiresAt: string;
  revokedAt: string | null;
  createdAt: string;
}

/** A client, code or token of the OAuth library. Its id is the secret, so only a hash of it is kept. */
export interface OAuthEntry {
  model: string;
  idHash: string;
  payload: string;
  grantId: string | null;
  audience: string | null;
  consumed: Flag;
  expiresAt: string;
}

export interface ProjectRow {
  id: string;
  tenantId: string;
  slug: string;
  root: string;
  status: Status;
  createdAt: string;
}

export type RecordTables = InventoryTables & ProposalTables & { changeHeads: ChainHead };

export interface AccessTables {
  settings: { name: string; value: string };
  tenants: TenantRow;
  profiles: ProfileRow;
  tokens: TokenRow;
  grants: GrantRow;
  oauthEntries: OAuthEntry;
  /** Sign-ins to the console. */
  sessions: { secretHash: string; profileId: string; expiresAt: string };
  projects: ProjectRow;
}

export const AUDIT_STATUSES = ["success", "refused", "error"] as const;

export interface AuditEntry {
  timestamp: string;
  tenantId: string;
  projectId: string | null;
  apiClientId: string | null;
  profileId: string | null;
  callerName: string;
  toolName: string;
  status: (typeof AUDIT_STATUSES)[number];
  errorCode: string | null;
  durationMs: number;
  changeId: string | null;
  /** What was administered, signed in to or decided, usually by its id. */
  target: string | null;
}

/** Where a tenant's chain ends: how many entries it has ever had, and the hash of the last. */
export interface ChainHead {
  tenantId: string;
  size: number;
  hash: string;
}

/** Also where it starts: how many entries were pruned, the hash of the last, and a time that they all came before. */
export interface AuditHead extends ChainHead {
  prunedSize: number;
  prunedHash: string;
  prunedBefore: string;
}

export interface CallTables {
  /** `position` counts from 1 within a tenant. */
  audit: AuditEntry & { seq: Generated<number>; position: number; hash: string };
  auditHeads: AuditHead;
  /** The last minute's calls and wrong passwords. `seq` counts up within a key. */
  windowHits: { key: string; seq: number; at: number };
}
