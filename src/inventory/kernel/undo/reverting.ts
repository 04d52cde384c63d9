import { byId, distinct, groupBy } from "../../../core/lists.js";
import type { AnyRow, Edit, TableName } from "../edits.js";
import { cell, rowOf } from "../edits.js";
import type { Reader } from "../reader.js";
import { touchOwners } from "../records.js";
import { BrokenRule } from "../rules.js";
import type { UnitOfWork, Update } from "../unit-of-work.js";

function described({ schema }: Reader, table: TableName, row: AnyRow): string {
  const name = cell(row, "name");
  return `The ${schema.of(table).noun} ${name ? `"${name}" ` : ""}(${row.id})`;
}

/** The columns that must still be as the edit left them. */
function guardedColumns({ schema }: Reader, edit: Edit): string[] {
  if (!edit.before) return schema.layout(edit.table).compared;
  const changed = schema.changedColumns(edit);
  const groups: readonly (readonly string[])[] = schema.of(edit.table).undo.together;
  return distinct([...changed, ...groups.filter((group) => group.some((column) => changed.includes(column))).flat()]);
}

/** It compares values, so later work that was itself undone is no obstacle. */
function refuseIfOvertaken(reader: Reader, edit: Edit, present: AnyRow | undefined): void {
  const { table, after } = edit;
  const row = present ?? rowOf(edit);
  if (!after && present) throw new BrokenRule(`${described(reader, table, row)} is already back.`, [row]);
  if (after && !present) throw new BrokenRule(`${described(reader, table, row)} has since been deleted.`, [row]);
  if (!after) return;
  const disputed = guardedColumns(reader, edit).filter((column) => cell(row, column) !== cell(after, column));
  if (disputed.length === 0) return;
  const message = `${described(reader, table, row)} has since had its ${disputed.join(", ")} changed.`;
  throw new BrokenRule(message, [row], disputed);
}

/** A restored record keeps its id and creation time, and its version goes on from where it was. */
function restored(work: UnitOfWork, row: AnyRow): AnyRow {
  if (!("version" in row)) return row;
  const latest = Math.max(row.version, work.editOf("entities", row.id)?.before?.version ?? 0);
  return { ...row, version: latest + 1, updatedAt: work.at };
}

/** Gives the rows concerned, as they were recorded and as they were found: a merge may have moved them since. */
async function revertTable(work: UnitOfWork, table: TableName, recorded: Edit[]): Promise<AnyRow[]> {
  const { adapt } = work.schema.of(table).undo;
  const ids = recorded.map((edit) => rowOf(edit).id);
  const present = byId(await work.rows(table, "id", ids));
  const updates: Update<TableName>[] = [];
  const removed: AnyRow[] = [];
  const inserted: AnyRow[] = [];
  for (const asRecorded of recorded) {
    const row = present.get(rowOf(asRecorded).id);
    const edit = adapt ? adapt(asRecorded, row) : asRecorded;
    if (!edit) continue;
    const { before } = edit;
    refuseIfOvertaken(work, edit, row);
    if (row && before) {
      const columns = work.schema.changedColumns(edit);
      updates.push({ row, patch: Object.fromEntries(columns.map((column) => [column, cell(before, column)])) });
    } else if (row) removed.push(row);
    else if (before) inserted.push(restored(work, before));
  }
  await work.updateAll(table, updates);
  await work.remove(table, removed);
  await work.insertAll(table, inserted);
  return [...present.values(), ...recorded.map(rowOf)];
}

/** Takes these edits back. The rules are for the caller to check, once all that goes together is taken back. */
export async function revert(work: UnitOfWork, edits: Edit[]): Promise<void> {
  const reverted = new Map<TableName, AnyRow[]>();
  for (const [table, some] of groupBy(edits, (edit) => edit.table))
    reverted.set(table, await revertTable(work, table, some));
  for (const [table, rows] of reverted) await touchOwners(work, table, rows);
}
