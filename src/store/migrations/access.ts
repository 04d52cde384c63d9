import { now } from "../../core/dates.js";
import type { Migration } from "../migrate.js";
import type { AccessTables } from "../tables.js";

/** The first migration of the records makes these. They are in an order that their foreign keys accept. */
export const ACCESS_TABLES = [
  "settings",
  "tenants",
  "profiles",
  "tokens",
  "grants",
  "oauthEntries",
  "sessions",
  "projects",
] as const satisfies (keyof AccessTables)[];

const ownQuota: Migration = () => [`alter table tokens add column "ownQuota" integer not null default 0`];

const holding: Migration = () => [
  ...["tokens", "profiles"].flatMap((table) => [
    `alter table ${table} add column approval text not null default 'never'`,
    `alter table ${table} add column "maxRecords" integer not null default 50`,
  ]),
  "alter table profiles add column rate integer",
  `alter table tenants add column "frozenAt" text`,
  `alter table tenants add column "frozenBy" text`,
];

const DISABLED = `"profileId" in (select id from profiles where disabled = 1)`;

const companySignIn: Migration = () => [
  ...["issuer", "subject", "lapsesAt"].map((column) => `alter table profiles add column "${column}" text`),
  `create unique index profiles_by_subject on profiles ("tenantId", issuer, subject)`,
  `alter table grants add column "requestHash" text`,
  `create index grants_by_request on grants ("requestHash")`,
  // Disabling a profile used to leave these in place.
  `delete from sessions where ${DISABLED}`,
  `update grants set "revokedAt" = '${now()}' where "revokedAt" is null and ${DISABLED}`,
];

export const ACCESS_MIGRATIONS = [ownQuota, holding, companySignIn];
