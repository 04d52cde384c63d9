import type { Migration } from "../migrate.js";
import { PLANNER_STATISTICS } from "./dialect.js";
import { FIRST_ACCESS } from "./records-1-access.js";
import { FIRST_INVENTORY } from "./records-1-inventory.js";
import { STORE } from "./records-2-store.js";
import { READING } from "./records-3-reading.js";
import { REPAIRS } from "./records-4-repairs.js";
import { PROPOSALS } from "./records-5-proposals.js";
import { CHAIN } from "./records-6-chain.js";
import { ORDER } from "./records-7-order.js";
import { DRAFTS } from "./records-8-drafts.js";
import { PHRASES } from "./records-9-phrases.js";

const first: Migration = (engine) => [
  ...FIRST_ACCESS(engine),
  ...FIRST_INVENTORY(engine),
  ...(engine === "sqlite" ? PLANNER_STATISTICS : []),
];

export const RECORD_MIGRATIONS = [first, STORE, READING, REPAIRS, PROPOSALS, CHAIN, ORDER, DRAFTS, PHRASES];
