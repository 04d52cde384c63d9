export const ROLES = ["ROLE_VIEWER", "ROLE_TECHNICIEN", "ROLE_GESTIONNAIRE", "ROLE_ADMIN"] as const;
export type Role = (typeof ROLES)[number];

export const APPROVALS = ["never", "risky", "always"] as const;
export type Approval = (typeof APPROVALS)[number];

/** Which of a caller's writes wait for a person. */
export interface Hold {
  approval: Approval;
  /** Under `risky`, the distinct records that it may change in an hour without approval. */
  maxRecords: number;
}

export interface Caller {
  /** A grant is an application that a person signed in to, by OAuth. */
  kind: "token" | "profile" | "grant" | "operator";
  /** The id of that token, profile or grant, or `operator`. */
  id: string;
  /** The person behind a profile or a grant. */
  profileId?: string;
  name: string;
  tenantId: string;
  role: Role;
  scopes: readonly string[];
  readOnly: boolean;
  /** Calls a minute for each tool; null without a quota. */
  rate: number | null;
  /** Whether its calls are counted apart from those of the tenant's other tokens. */
  ownQuota?: boolean;
  /** None for a person in the console and for the local operator, whom nothing holds or freezes. */
  hold?: Hold;
  /** Whether its tenant's freeze stops it. */
  isFrozen?: boolean;
}

/** In the console, or at the command line. Whoever else calls may be a program, even with a person's password. */
export const isInPerson = ({ kind, hold }: Caller) => kind === "operator" || (kind === "profile" && !hold);

export const isInConsole = (caller: Caller) => caller.kind === "profile" && isInPerson(caller);

export const isHeld = ({ hold }: Caller) => hold !== undefined && hold.approval !== "never";

/** A profile's grants share one quota and one count of records, or a new grant would start afresh. */
export const accountOf = ({ id, profileId }: Caller) => profileId ?? id;

export const ALL_SCOPES = ["tool:*", "project:*"];

export const hasRole = (role: Role, needed: Role) => ROLES.indexOf(role) >= ROLES.indexOf(needed);

export const hasScope = ({ scopes }: Caller, dimension: "tool" | "project", name: string) =>
  scopes.includes(`${dimension}:*`) || scopes.includes(`${dimension}:${name}`);

export const SITE_SCOPE = "site:";

export const isSiteScope = (scope: string) => scope.startsWith(SITE_SCOPE);

/** The sites that a caller's writes are confined to. With none, it is not confined. */
export const siteIdsOf = ({ scopes }: Pick<Caller, "scopes">) =>
  scopes.filter(isSiteScope).map((scope) => scope.slice(SITE_SCOPE.length));

export const isConfined = ({ scopes }: Pick<Caller, "scopes">) => scopes.some(isSiteScope);

/** Whoever can open the database. */
export const localOperator = (tenantId: string): Caller => ({
  kind: "operator",
  id: "operator",
  name: "operator",
  tenantId,
  role: "ROLE_ADMIN",
  scopes: ALL_SCOPES,
  readOnly: false,
  rate: null,
});
