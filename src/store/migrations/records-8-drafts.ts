import type { Migration } from "../migrate.js";

export const DRAFTS: Migration = () => [
  `alter table proposals add column cautions text not null default '[]'`,
  `alter table proposals add column "lastChange" text`,
];
