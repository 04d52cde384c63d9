import type { Kysely } from "kysely";
import { distinct, groupBy } from "../../core/lists.js";
import type { ToolContext } from "../../core/tool.js";
import { checkDeferredConstraints } from "../../store/database.js";
import { metered } from "../../store/metered.js";
import type { Records } from "../../store/store.js";
import type { RecordTables } from "../../store/tables.js";
import { digestOf } from "./digest.js";
import type { Edit } from "./edits.js";
import { ownerIdOf, rowOf } from "./edits.js";
import { recordChange } from "./history/changes.js";
import type { Idempotency } from "./replays.js";
import { earlierReply, keepReply } from "./replays.js";
import { checkRules } from "./rules.js";
import type { Schema } from "./schema.js";
import type { Supervisor } from "./unit-of-work.js";
import { UnitOfWork } from "./unit-of-work.js";

/** A change that has run and breaks no rule, but is not committed. */
export interface PendingChange {
  work: UnitOfWork;
  context: ToolContext;
  isDryRun: boolean;
  digest(): string;
  /** Where its rows are, before and after. Null stands for what all sites share. */
  sites(): Promise<Set<string | null>>;
}

/** Whether this caller may do this to these rows. It refuses by throwing. */
export type Policy = (change: PendingChange) => void | Promise<void>;

/** Keeps something in step with the records, in their transaction. */
export type Projection = (work: UnitOfWork, edits: Edit[]) => Promise<void>;

export interface Kernel {
  records: Records;
  schema: Schema;
  policies: readonly Policy[];
  projections: readonly Projection[];
}

export interface ChangeOptions {
  /** The tool that history names. */
  tool: string;
  dryRun?: boolean;
  /** If it turns out to change nothing, it is not recorded, and has no id. */
  onlyIfChanged?: boolean;
  idempotency?: Idempotency;
}

/** All writes to one plant take turns. */
export const lockOf = (tenantId: string) => `inventory ${tenantId}`;

export type Changed<Reply> = Reply & { changeId: string | null };

/** A long write looks this often at whether its caller has been revoked, so as to free the lock early. */
const ACCESS_CHECK_MS = 250;

/** Carries a reply out of a transaction that must leave no trace. */
class RolledBack<Reply> {
  constructor(readonly reply: Reply) {}
}

/** A change that does the work of other tools takes their rights too. */
export const needsItsTools: Policy = ({ work, context }) => {
  for (const tool of work.needs) context.permitted(tool);
};

function supervisorOf({ caller, channel, progress, confirmAccess }: ToolContext): Supervisor {
  let checkedAt = performance.now();
  async function checkpoint() {
    if (performance.now() - checkedAt < ACCESS_CHECK_MS) return;
    await confirmAccess();
    checkedAt = performance.now();
  }
  return { caller, channel, progress, checkpoint };
}

async function sitesOf(work: UnitOfWork): Promise<Set<string | null>> {
  const edits = work.allEdits;
  const owners = await work.entitiesEvenDeleted(edits.map((edit) => ownerIdOf(rowOf(edit))));
  const sites = new Set<string | null>();
  for (const { table, before, after } of edits) {
    for (const row of distinct([before, after]))
      sites.add(work.schema.of(table).siteOf(row, owners.at(ownerIdOf(row))));
  }
  return sites;
}

async function applyPolicies(policies: readonly Policy[], work: UnitOfWork, context: ToolContext, isDryRun: boolean) {
  const digest = () => digestOf(work.schema, work.allEdits);
  for (const policy of policies) await policy({ work, context, isDryRun, digest, sites: () => sitesOf(work) });
}

/** Failing here would hide a write that is saved, and PostgreSQL's own upkeep does the same a minute later. */
async function tellPlanner(records: Records, edits: Edit[]): Promise<void> {
  const written = new Map<string, number>(
    [...groupBy(edits, ({ table }) => table)].map(([table, some]) => [table, some.length]),
  );
  for (const table of ["history", "searchEntries", "searchWords"]) written.set(table, written.get("entities") ?? 0);
  await records.refreshStatistics(written).catch(() => {});
}

/** The one way that the inventory changes: run, rules, policies, projections and commit, or nothing at all. */
export async function makeChange<Reply extends object>(
  { records, schema, policies, projections }: Kernel,
  context: ToolContext,
  { tool, dryRun = false, onlyIfChanged, idempotency }: ChangeOptions,
  run: (work: UnitOfWork) => Promise<Reply>,
): Promise<Changed<Reply>> {
  const { caller, budget } = context;

  async function transaction(db: Kysely<RecordTables>) {
    const work = new UnitOfWork(metered(db, budget), schema, supervisorOf(context));
    const earlier = idempotency && !dryRun && (await earlierReply(work, idempotency));
    if (earlier) throw new RolledBack(earlier);

    const result = { ...(await run(work)), ...work.understood };
    await checkRules(work);
    await applyPolicies(policies, work, context, dryRun);
    const { edits, allEdits } = work;
    if (dryRun || (onlyIfChanged && allEdits.length === 0)) throw new RolledBack({ ...result, changeId: null });

    const reply = { ...result, changeId: work.changeId };
    await recordChange(work, tool);
    for (const project of projections) await project(work, edits);
    if (idempotency) await keepReply(work, idempotency, reply);
    if (!budget) await checkDeferredConstraints(db);
    await context.confirmAccess();
    return { reply, allEdits };
  }

  try {
    // PostgreSQL does not make writers take turns, and two calls could each add half of a cycle.
    const lock = lockOf(caller.tenantId);
    const { reply, allEdits } = await records.write(transaction, { lock, mayBeLarge: !budget });
    await tellPlanner(records, allEdits);
    return reply;
  } catch (error) {
    if (error instanceof RolledBack) return error.reply;
    throw error;
  }
}
