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

export const ACCESS_MIGRATIONS = [ownQuota];
