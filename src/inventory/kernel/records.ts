import { z } from "zod";
import { conflict } from "../../core/errors.js";
import { newIdLike } from "../../core/ids.js";
import type { Entity, Rows } from "../../store/inventory-tables.js";
import type { AnyRow, Edit, OwnedTable, TableName } from "./edits.js";
import { ownerIdOf, rowOf } from "./edits.js";
import { mention } from "./kinds.js";
import type { Schema } from "./schema.js";
import type { UnitOfWork } from "./unit-of-work.js";

// What can be done to a whole record, in every table, by their descriptions alone.

export const stampOf = ({ version, createdAt, updatedAt }: Entity) => ({ version, createdAt, updatedAt });

export const expectedVersion = z.int().optional();

export function checkVersion(entity: Entity, expected: number | undefined): void {
  if (expected === undefined || expected === entity.version) return;
  throw conflict(
    `The ${mention(entity)} is at version ${entity.version}, not ${expected}: it changed at ${entity.updatedAt}. Read it again, then retry.`,
  );
}

/** Takes what the record owns with it. Whether something still uses it is for the rules to say. */
export async function deleteRecord(work: UnitOfWork, entity: Entity): Promise<void> {
  const { schema } = work;
  for (const table of schema.tables) await schema.of(table).beforeDelete?.(work, entity);
  for (const table of schema.ownedTables) await work.remove(table, await work.owned(table, [entity.id]));
  await work.remove("entities", [entity]);
}

/** Gives a new version to the records that own these rows, where the rows are a part of it. */
export async function touchOwners(work: UnitOfWork, table: TableName, rows: AnyRow[]): Promise<void> {
  if (table === "entities" || work.schema.of(table).role !== "versioned") return;
  await work.touch([...(await work.entities(rows.map(ownerIdOf))).values()]);
}

/** Tells apart the rows that one owner may have side by side. */
export function slotOf<T extends TableName>(schema: Schema, table: T, row: Rows[T]): string {
  const key = schema.of(table).rules.onePerOwner?.keyOf(row) ?? null;
  return key === null ? row.id : `${ownerIdOf(row)} ${key}`;
}

async function cloneRows<T extends OwnedTable>(work: UnitOfWork, table: T, original: Entity, copy: Entity) {
  const { clone } = work.schema.of(table);
  if (!clone) return;
  const rows = await work.owned(table, [original.id]);
  const withoutTwins = new Map(rows.map((row) => [slotOf(work.schema, table, row), row])).values();
  const copies = [...withoutTwins].flatMap((row) => {
    const differences = clone(row, work.at);
    return differences ? { ...row, ...differences, id: newIdLike(row.id), ownerId: copy.id } : [];
  });
  await work.insertAll(table, copies);
}

export async function cloneOwnedRows(work: UnitOfWork, original: Entity, copy: Entity): Promise<void> {
  for (const table of work.schema.ownedTables) await cloneRows(work, table, original, copy);
}

export async function repointColumn(work: UnitOfWork, table: TableName, column: string, old: Entity, next: Entity) {
  const { schema } = work;
  const patch = { [column]: next.id };
  const uses = await work.rowsBy(table, column, [old.id]);
  const rivals = schema.of(table).rules.onePerOwner ? await work.rowsBy(table, column, [next.id]) : [];
  const taken = new Set(rivals.map((row) => slotOf(schema, table, row)));
  const isRedundant = (row: AnyRow) => taken.has(slotOf(schema, table, { ...row, ...patch }));
  await work.remove(table, uses.filter(isRedundant));
  await work.updateAll(
    table,
    uses.filter((row) => !isRedundant(row)).map((row) => ({ row, patch })),
  );
  await touchOwners(work, table, uses);
  return uses.length;
}

/** Points every use of a record at another, and counts them. A row that would then be there twice is dropped. */
export async function repoint(work: UnitOfWork, old: Entity, next: Entity): Promise<number> {
  work.acts.add("replaces");
  let count = 0;
  for (const table of work.schema.tables) {
    for (const { column, pointsAt, follows } of work.schema.layout(table).pointers) {
      if (follows && pointsAt.includes(old.kind)) count += await repointColumn(work, table, column, old, next);
    }
  }
  return count;
}

/** The tool that makes this edit of a record by hand. */
export const recordTool = (edit: Edit<"entities">) => `${edit.before ? "update" : "create"}_${rowOf(edit).kind}`;
