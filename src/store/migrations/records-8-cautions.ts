import type { Migration } from "../migrate.js";

export const CAUTIONS: Migration = () => [`alter table proposals add column cautions text not null default '[]'`];
