import { filled } from "../../core/lists.js";
import type { Entity, Rows } from "../../store/inventory-tables.js";
import type { ColumnOf, OwnedTable, TableName } from "./edits.js";
import { repointColumn, slotOf } from "./records.js";
import type { Merge } from "./table.js";
import type { UnitOfWork } from "./unit-of-work.js";

/** A value that a merge did not keep. */
export interface MergeConflict {
  field: string;
  of?: string;
  kept: unknown;
  lost: unknown;
  /** The id of the record that had it. */
  from: string;
}

/** What `kept` takes from `old`: the columns that it lacks. Where they disagree, it keeps its own. */
export function reconciled<T extends TableName>(
  merge: Merge,
  [kept, old]: [Rows[T], Rows[T]],
  columns: readonly ColumnOf<T>[],
  of: string | null,
  shown = (_column: string, value: unknown) => value,
): Partial<Rows[T]> {
  const patch: Partial<Rows[T]> = {};
  for (const column of columns) {
    if (old[column] === null || old[column] === kept[column]) continue;
    if (kept[column] === null) patch[column] = old[column];
    else merge.overrule(column, of, shown(column, kept[column]), shown(column, old[column]));
  }
  return patch;
}

/** Rows keep their ids as they pass to another owner. */
export function moveRows<T extends OwnedTable>(work: UnitOfWork, table: T, rows: Rows[T][], ownerId: string) {
  const name: OwnedTable = table;
  return work.updateAll(
    name,
    rows.map((row) => ({ row, patch: { ownerId } })),
  );
}

/** The usual `merge`: every row moves, unless the kept record has its twin. */
export const movingAll = (table: OwnedTable) =>
  async function merge(work: UnitOfWork, { kept, old }: Merge): Promise<void> {
    const slotUnderKept = (row: Rows[OwnedTable]) => slotOf(work.schema, table, { ...row, ownerId: kept.id });
    const taken = new Set((await work.owned(table, [kept.id])).map(slotUnderKept));
    const rows = await work.owned(table, [old.id]);
    await work.remove(
      table,
      rows.filter((row) => taken.has(slotUnderKept(row))),
    );
    await moveRows(
      work,
      table,
      rows.filter((row) => !taken.has(slotUnderKept(row))),
      kept.id,
    );
  };

/** Puts one record into another, in every table, by their descriptions alone. */
export async function mergeRecord(work: UnitOfWork, keptId: string, oldId: string): Promise<MergeConflict[]> {
  const { schema } = work;
  work.acts.add("merges");
  const conflicts: MergeConflict[] = [];
  const present = async (id: string): Promise<Entity> => (await work.entitiesEvenDeleted([id])).at(id);
  const old = await present(oldId);
  const overrule: Merge["overrule"] = (field, of, kept, lost) =>
    void conflicts.push({ field, ...filled({ of }), kept, lost, from: oldId });

  for (const table of schema.tables)
    await schema.of(table).merge?.(work, { kept: await present(keptId), old, overrule });
  const kept = await present(keptId);
  for (const table of ["entities", ...schema.ownedTables] as const) {
    for (const { column, pointsAt } of schema.layout(table).pointers)
      if (pointsAt.includes(old.kind)) await repointColumn(work, table, column, old, kept);
  }
  await work.touch([kept]);
  await work.remove("entities", [old]);
  return conflicts;
}
