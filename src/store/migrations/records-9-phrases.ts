import type { Migration } from "../migrate.js";

/** They are filled when the index is rebuilt. */
export const PHRASES: Migration = () => [
  `alter table "searchEntries" add column phrases text not null default ''`,
  `alter table "searchEntries" add column "fittedPhrases" text not null default ''`,
];
