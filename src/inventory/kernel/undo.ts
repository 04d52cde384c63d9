import { z } from "zod";
import { at, conflict, ToolError } from "../../core/errors.js";
import { distinct, listed } from "../../core/lists.js";
import { clip } from "../../core/text.js";
import { declareTool } from "../../core/tool.js";
import { forKeys } from "../../store/bulk.js";
import type { ChangeRow } from "../../store/inventory-tables.js";
import { recordId } from "../search/find.js";
import { readEntry } from "./history-format.js";
import { changesById, historyOf } from "./history-tools.js";
import { makeChange } from "./pipeline.js";
import { Overtaken, revert } from "./reverting.js";
import { ownerIdOf } from "./rows.js";
import { BrokenRule, checkRules } from "./rules.js";
import { summaryOf } from "./summary.js";
import type { InventoryTool } from "./tool.js";
import { changedColumns, rowOf, type UnitOfWork } from "./unit-of-work.js";

const ENTRIES_AT_ONCE = 2000;

type Ordered = ChangeRow & { seq: number };

/** Newest first, whatever order they were named in. Clocks differ between servers, so the history's order decides. */
async function findChanges(work: UnitOfWork, ids: string[]): Promise<Ordered[]> {
  const found = await changesById(work, ids);
  const changes: Ordered[] = [];
  for (const id of distinct(ids)) {
    const change = found.get(id);
    if (!change)
      throw new ToolError("NOT_FOUND", `Change not found: ${clip(id)}. get_activity_log gives each changeId.`);
    const entry = await historyOf(work)
      .clearSelect()
      .select("seq")
      .where("changeId", "=", id)
      .limit(1)
      .executeTakeFirst();
    changes.push({ ...change, seq: entry?.seq ?? Number.MAX_SAFE_INTEGER });
  }
  return changes.sort((a, b) => b.seq - a.seq);
}

/** Undoing an undo makes what it undid stand again, and so on down the line. */
async function mark(work: UnitOfWork, id: string, undoneBy: string | null): Promise<void> {
  const { undoes } = await work.db
    .updateTable("changes")
    .set({ undoneBy })
    .where("tenantId", "=", work.tenantId)
    .where("id", "=", id)
    .returning("undoes")
    .executeTakeFirstOrThrow();
  const earlier: string[] = JSON.parse(undoes);
  for (const other of undoneBy ? earlier.reverse() : earlier) await mark(work, other, undoneBy ? null : id);
}

async function undoOne(work: UnitOfWork, id: string): Promise<void> {
  const undoneBy = (await changesById(work, [id])).get(id)?.undoneBy;
  if (undoneBy)
    throw conflict(`Cannot undo ${id}: it was already undone by ${undoneBy}. Undo that one to bring it back.`);
  const entries = await historyOf(work).clearSelect().select("seq").where("changeId", "=", id).execute();
  for (let start = 0; start < entries.length; start += ENTRIES_AT_ONCE) {
    const seqs = entries.slice(start, start + ENTRIES_AT_ONCE).map(({ seq }) => seq);
    const rows = await historyOf(work).where("seq", "in", seqs).execute();
    await revert(
      work,
      rows.flatMap((row) => readEntry(row).edits),
    );
  }
  await mark(work, id, work.changeId);
  work.undoes.push(id);
}

/** Says which later changes stand in the way. */
async function explained(work: UnitOfWork, rule: BrokenRule, undone: Ordered[]): Promise<ToolError> {
  const rowIds = new Set(rule.rows.map(({ id }) => id));
  const columns = rule instanceof Overtaken ? rule.columns : undefined;
  const since = Math.min(...undone.map(({ seq }) => seq));
  const later = await forKeys(rule.rows.map(ownerIdOf), (ids) =>
    historyOf(work).where("entityId", "in", ids).where("seq", ">", since).execute(),
  );
  const involved = later
    .filter((entry) => !undone.some(({ id }) => id === entry.changeId))
    .filter((entry) =>
      readEntry(entry).edits.some(
        (edit) =>
          rowIds.has(rowOf(edit).id) && (!columns || changedColumns(edit).some((column) => columns.includes(column))),
      ),
    )
    .sort((a, b) => b.seq - a.seq);
  const changes = await changesById(
    work,
    involved.map(({ changeId }) => changeId),
  );
  const blamed = distinct(involved.map(({ changeId }) => changes.get(changeId)))
    // A change and its undo cancel out.
    .filter(({ undoneBy, undoes }) => !undoneBy && !JSON.parse(undoes).some((id: string) => changes.has(id)))
    .map(({ id, tool, actorName, at }) => `${id} (${tool} by ${actorName}, ${at})`);
  const cause =
    blamed.length > 0 ? ` The cause is later work: ${listed(blamed)}. Add that to changeIds, or mend it by hand.` : "";
  return conflict(`Cannot undo, and nothing was changed. ${rule.message}${cause}`);
}

export const undoChange: InventoryTool = ({ records }) =>
  declareTool({
    name: "undo_change",
    description:
      "Takes back changes, as a new change that can itself be undone. If later work is in the way, it does nothing and names it. dryRun shows what it would do.",
    effect: "write",
    toolset: "edit",
    input: z.strictObject({ changeIds: z.array(recordId).min(1).max(500), dryRun: z.boolean().optional() }),
    execute: ({ changeIds, dryRun }, { caller, permitted }) =>
      makeChange(records, { caller, tool: "undo_change", dryRun }, async (work) => {
        const changes = await findChanges(work, changeIds);
        for (const { id, needs } of changes) {
          for (const tool of JSON.parse(needs) as string[])
            work.needs.add((await at(`undoing ${id}`, () => permitted(tool))).name);
        }
        try {
          for (const { id } of changes) await undoOne(work, id);
          await checkRules(work);
        } catch (error) {
          throw error instanceof BrokenRule ? await explained(work, error, changes) : error;
        }
        work.reasons.push(`Undoes ${listed(work.undoes)}`);
        return { summary: await summaryOf(work) };
      }),
  });
