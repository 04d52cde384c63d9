import type { Kysely } from "kysely";
import { isInConsole } from "../../core/caller.js";
import type { Caution } from "../../core/cautions.js";
import { frozen } from "../../core/errors.js";
import { groupBy } from "../../core/lists.js";
import type { ToolContext } from "../../core/tool.js";
import { checkDeferredConstraints } from "../../store/database.js";
import { metered } from "../../store/metered.js";
import type { Records } from "../../store/store.js";
import type { RecordTables } from "../../store/tables.js";
import type { Demands } from "./demands.js";
import { digestOf } from "./digest.js";
import type { Edit } from "./edits.js";
import { recordChange } from "./history/changes.js";
import { earlierAnswer, markApplied } from "./holding/answers.js";
import { Held } from "./holding/draft.js";
import { hold } from "./holding/proposing.js";
import type { Idempotency } from "./replays.js";
import { earlierReply, idempotencyOf, keepReply } from "./replays.js";
import { checkRules } from "./rules.js";
import type { Schema } from "./schema.js";
import { confirmWrite, lockOf, supervisorOf } from "./supervision.js";
import { UnitOfWork } from "./unit-of-work.js";

/** A change that has run and breaks no rule, but is not committed. */
export interface PendingChange {
  work: UnitOfWork;
  context: ToolContext;
  reply: object;
  isDryRun: boolean;
  /** It changes nothing, and will leave no trace. */
  isDropped: boolean;
  digest(): string;
  demands(): Promise<Demands>;
}

/** Whether this caller may do this to these rows. It refuses by throwing, and what it gives joins a dry run's reply. */
export type Policy = (change: PendingChange) => Promise<object | undefined> | undefined;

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

export type Changed<Reply> = Reply & {
  changeId: string | null;
  wouldNeedApproval?: boolean;
  replayed?: true;
  cautions?: (Caution | null)[];
};

/** Carries a reply out of a transaction that must leave no trace. */
class RolledBack<Reply> {
  constructor(readonly reply: Reply) {}
}

/** A change that does the work of other tools takes their rights too. */
export const needsItsTools: Policy = ({ work, context }) => {
  for (const tool of work.needs) context.permitted(tool);
};

async function applyPolicies(policies: readonly Policy[], change: Omit<PendingChange, "digest" | "demands">) {
  const { work, context } = change;
  let known: Promise<Demands> | undefined;
  function demands() {
    known ??= work.schema.subjects.demandsOf(work, context);
    return known;
  }
  const pending = { ...change, digest: () => digestOf(work.schema, work.allEdits), demands };
  const notes = {};
  for (const policy of policies) Object.assign(notes, await policy(pending));
  return notes;
}

/** The console is also told what each of a reply's warnings says, in their order. */
function withCautions<Reply extends object>(work: UnitOfWork, reply: Reply): Reply {
  const { warnings }: { warnings?: string[] } = reply;
  if (!isInConsole(work.caller) || !warnings) return reply;
  return { ...reply, cautions: warnings.map((warning) => work.cautionOf(warning)) };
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
  { tool, dryRun = false, onlyIfChanged, idempotency: ownIdempotency }: ChangeOptions,
  run: (work: UnitOfWork) => Promise<Reply>,
): Promise<Changed<Reply>> {
  const { caller, budget } = context;
  // Before the lock, which another write may hold for long.
  if (caller.isFrozen && !dryRun) throw frozen();
  // A dry run uses up no key. With a request's key that a write has used, it would preview that write a second time.
  const idempotency = (dryRun ? undefined : ownIdempotency) ?? (await idempotencyOf(context));

  async function transaction(db: Kysely<RecordTables>) {
    const work = new UnitOfWork(metered(db, budget), schema, supervisorOf(context, dryRun));
    const earlier =
      (dryRun ? undefined : await earlierAnswer(work, context)) ??
      (idempotency && (await earlierReply(work, idempotency)));
    if (earlier) throw new RolledBack(earlier);

    const result = withCautions(work, { ...(await run(work)), ...work.understood });
    await checkRules(work);
    await work.restoreIdleVersions();
    const { edits, allEdits } = work;
    const isDropped = Boolean(onlyIfChanged) && allEdits.length === 0;
    const notes = await applyPolicies(policies, { work, context, reply: result, isDryRun: dryRun, isDropped });
    if (dryRun || isDropped) throw new RolledBack({ ...result, ...notes, changeId: null });

    const reply = { ...result, changeId: work.changeId };
    await recordChange(work, tool, work.approved?.by);
    for (const project of projections) await project(work, edits);
    if (idempotency) await keepReply(work, idempotency, reply);
    if (work.approved) await markApplied(work, work.approved, reply);
    if (!budget) await checkDeferredConstraints(db);
    await confirmWrite(context, false);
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
    // What comes back from there is the reply of this same call, applied meanwhile.
    if (error instanceof Held) return (await hold(records, context, tool, error.draft)) as Changed<Reply>;
    throw error;
  }
}
