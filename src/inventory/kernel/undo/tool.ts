import { z } from "zod";
import { at, conflict, invalid, ToolError } from "../../../core/errors.js";
import { moment, name } from "../../../core/inputs.js";
import { chunks, distinct, type FirstOf, firstOf, listed, warningsOf } from "../../../core/lists.js";
import { clip } from "../../../core/text.js";
import type { ToolContext } from "../../../core/tool.js";
import type { PlacedChange } from "../history/changes.js";
import { changesById } from "../history/changes.js";
import { HISTORY_FORMAT, historyOf, readEntry } from "../history/entries.js";
import { makeChange } from "../pipeline.js";
import type { Reader } from "../reader.js";
import { BrokenRule, checkRules } from "../rules.js";
import { summaryOf } from "../summary.js";
import type { UndoneChange } from "../table.js";
import { inventoryTool } from "../tool.js";
import type { UnitOfWork } from "../unit-of-work.js";
import { withBlame } from "./blame.js";
import { changeIdsBy } from "./by-actor.js";
import { Past } from "./past.js";
import { revert } from "./reverting.js";
import { Standing } from "./standing.js";

const ENTRIES_AT_ONCE = 2000;
const NO_ENTRY = Number.MAX_SAFE_INTEGER;

/** Newest first, whatever order they were named in. */
async function findChanges(reader: Reader, ids: string[]): Promise<PlacedChange[]> {
  const found = await changesById(reader, ids);
  const changes: PlacedChange[] = [];
  for (const id of distinct(ids)) {
    const change = found.get(id);
    if (!change)
      throw new ToolError("NOT_FOUND", `Change not found: ${clip(id)}. get_activity_log gives each changeId.`);
    const [first] = await entryNumbers(reader, id);
    changes.push({ ...change, seq: first ?? NO_ENTRY });
  }
  return newestFirst(changes);
}

/** A change that edited no record, such as a count that found no gap, has only its time to be placed by. */
function newestFirst(changes: PlacedChange[]): PlacedChange[] {
  const ordered = changes.filter(({ seq }) => seq !== NO_ENTRY).sort((a, b) => b.seq - a.seq);
  for (const change of changes.filter(({ seq }) => seq === NO_ENTRY)) {
    const older = ordered.findIndex((other) => other.at < change.at);
    ordered.splice(older < 0 ? ordered.length : older, 0, change);
  }
  return ordered;
}

/** Sorted here, or a planner may walk the whole history in order to find them. */
async function entryNumbers(reader: Reader, changeId: string): Promise<number[]> {
  const entries = await historyOf(reader).select("seq").where("changeId", "=", changeId).execute();
  return entries.map(({ seq }) => seq).sort((a, b) => a - b);
}

async function undoOne(work: UnitOfWork, changeId: string, standing: Standing): Promise<void> {
  const { schema } = work;
  const nowStanding = await standing.markUndone(changeId);
  const undone: UndoneChange = { edits: [], format: HISTORY_FORMAT, nowStanding };
  for (const seqs of chunks(await entryNumbers(work, changeId), ENTRIES_AT_ONCE)) {
    const entries = await historyOf(work).select(["format", "edits"]).where("seq", "in", seqs).orderBy("seq").execute();
    const edits = entries.flatMap((entry) => readEntry(schema, entry).edits);
    await revert(work, edits);
    undone.format = entries[0]?.format ?? undone.format;
    for (const edit of edits) if (schema.of(edit.table).undo.settle) undone.edits.push(edit);
  }
  for (const table of schema.tables) await schema.of(table).undo.settle?.(work, undone);
  work.undoes.push(changeId);
}

/** `isOfActor` says that the changes were not named one by one, so those that no longer stand are passed over. */
async function undoAll(work: UnitOfWork, changes: PlacedChange[], isOfActor: boolean): Promise<void> {
  const standing = new Standing(work);
  const past = new Past(
    work,
    changes.map(({ seq }) => seq),
  );
  try {
    for (const { id } of changes) if (!isOfActor || (await standing.stands(id))) await undoOne(work, id, standing);
    await checkRules(work);
    for (const table of work.schema.tables) await work.schema.of(table).undo.finish?.(work, past);
    await checkRules(work);
  } catch (error) {
    const advice = `${isOfActor ? "Undo that first" : "Add that to changeIds"}, or mend it by hand.`;
    throw error instanceof BrokenRule ? await withBlame(work, error, changes, advice) : error;
  }
}

const input = z.strictObject({
  changeIds: z.array(name).min(1).max(500).optional(),
  actor: name.optional(),
  since: moment("start").optional(),
  dryRun: z.boolean().optional(),
});
type Arguments = z.output<typeof input>;

async function idsToUndo(work: UnitOfWork, { changeIds, actor, since }: Arguments): Promise<string[]> {
  if (changeIds && !actor && !since) return changeIds;
  if (!changeIds && actor && since) return changeIdsBy(work, actor, since);
  throw invalid("changeIds is required, or else actor with since in its place");
}

async function undo(work: UnitOfWork, args: Arguments, { permitted }: ToolContext) {
  const changes = await findChanges(work, await idsToUndo(work, args));
  for (const { id, needs } of changes) {
    const tools: string[] = JSON.parse(needs);
    for (const tool of tools) work.needs.add((await at(`undoing ${id}`, () => permitted(tool))).name);
  }
  await undoAll(work, changes, args.actor !== undefined);
  if (work.undoes.length === 0)
    throw conflict(`Nothing to undo: none of that actor's changes since ${args.since} still stands.`, {
      code: "NOTHING_TO_UNDO",
    });
  work.reasons.push(`Undoes ${listed(work.undoes)}`);
  const undone: Partial<FirstOf<"undone", string>> = args.actor ? firstOf("undone", work.undoes) : {};
  return { summary: await summaryOf(work), ...undone, ...warningsOf(work.warnings) };
}

export const undoChange = inventoryTool({
  name: "undo_change",
  role: "ROLE_TECHNICIEN",
  description:
    "Takes back changeIds, or all that one actor did since a time, as a new change that can itself be undone. If later work is in the way, it does nothing and names it. dryRun shows what it would do.",
  effect: "write",
  toolset: "edit",
  usesWorker: "whenLarge",
  input,
  execute: (args, context, services) =>
    makeChange(services, context, { tool: "undo_change", dryRun: args.dryRun }, (work) => undo(work, args, context)),
});
