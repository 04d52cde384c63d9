import { because, ToolError } from "../../core/errors.js";
import { chunks, distinct, firstTwins, groupBy, listed, SHOWN } from "../../core/lists.js";
import { compareNames } from "../../core/natural-order.js";
import type { Entity, Kind, Rows } from "../../store/inventory-tables.js";
import type { AnyRow, Edit, OwnedTable, TableName } from "./edits.js";
import { cell, createdIn, editsOf, ownerIdOf, survivors } from "./edits.js";
import { mention } from "./kinds.js";
import type { Entities, Reader } from "./reader.js";
import type { Schema } from "./schema.js";
import type { UnitOfWork } from "./unit-of-work.js";

/** A state that the inventory must never be in. `rows` are those involved, by which their history can be found. */
export class BrokenRule extends ToolError {
  readonly rows: RowIdentity[];
  /** Where only some columns of those rows are at fault. */
  readonly columns: string[] | undefined;

  constructor(message: string, rows: RowIdentity[], columns?: string[]) {
    super("CONFLICT", message);
    this.rows = rows;
    this.columns = columns;
  }
}

export interface RowIdentity {
  id: string;
  ownerId?: string;
}

/** Checks what was written since the last check, whether a tool, an import or an undo wrote it. */
export async function checkRules(work: UnitOfWork): Promise<void> {
  const { schema } = work;
  const edits = work.takeUnchecked();
  const ofRecords = edits.filter(({ table }) => !schema.of(table).isLedger);
  await deletedAreUnused(work, ofRecords);
  for (const some of chunks(ofRecords, 5000)) await rowsAreSound(work, some);
  for (const table of schema.ownedTables) await onePerOwner(work, table, ofRecords);
  for (const table of schema.tables) {
    for (const rule of schema.of(table).rules.across) await rule(work, edits);
    await work.checkpoint();
  }
}

export const deletedIn = (edits: Edit[]) =>
  editsOf(edits, "entities").flatMap(({ before, after }) => (before && !after ? before : []));

/** The refusal to delete a record that these rows still need. */
export async function stillInUse(reader: Reader, deleted: Entity, rows: AnyRow[]): Promise<BrokenRule> {
  const userIds = distinct(rows.map(ownerIdOf)).filter((id) => id !== deleted.id);
  const users = [...(await reader.entities(userIds.slice(0, SHOWN))).values()];
  const reason =
    users.length > 0
      ? `it is used by ${listed(users.map(mention).sort(compareNames), userIds.length)}. Take it out of those first`
      : "more has since been added to it";
  return because(new BrokenRule(`Cannot delete ${mention(deleted)}: ${reason}.`, rows), {
    code: "IN_USE",
    users: users.map(({ id, name }) => ({ id, name })),
    total: userIds.length,
  });
}

export const needsDeleted = (ids: string[]) =>
  new BrokenRule(
    `It needs ${listed(ids)}, which was deleted.`,
    ids.map((id) => ({ id })),
  );

async function deletedAreUnused(work: UnitOfWork, edits: Edit[]): Promise<void> {
  const { schema } = work;
  const deleted = deletedIn(edits);
  const idsAmong = (kinds: readonly Kind[]) => deleted.filter(({ kind }) => kinds.includes(kind)).map(({ id }) => id);
  const uses: { targetId: unknown; row: AnyRow }[] = [];
  for (const table of deleted.length > 0 ? (["entities", ...schema.ownedTables] as const) : []) {
    const ownership = table === "entities" ? [] : [{ column: "ownerId", pointsAt: schema.of(table).owners }];
    for (const { column, pointsAt } of [...schema.layout(table).pointers, ...ownership]) {
      for (const row of await work.rowsBy(table, column, idsAmong(pointsAt)))
        uses.push({ targetId: cell(row, column), row });
    }
  }
  const usesOf = groupBy(uses, ({ targetId }) => targetId);
  const blocked = deleted.find(({ id }) => usesOf.has(id));
  if (!blocked) return;
  const rows = (usesOf.get(blocked.id) ?? []).map(({ row }) => row);
  throw await stillInUse(work, blocked, rows);
}

function faultOf(schema: Schema, table: TableName, row: AnyRow, known: Entities): string | undefined {
  const { noun, owners, rules } = schema.of(table);
  const owner = known.at(ownerIdOf(row));
  if (!owners.includes(owner.kind)) return `The ${mention(owner)} cannot have a ${noun}.`;
  for (const { column, pointsAt } of schema.layout(table).pointers) {
    const target = known.get(String(cell(row, column)));
    if (target && !pointsAt.includes(target.kind)) return `The ${column} of a ${noun} cannot be ${mention(target)}.`;
  }
  return rules.faultOf(row, known);
}

async function rowsAreSound(work: UnitOfWork, edits: Edit[]): Promise<void> {
  const { schema } = work;
  const written = edits.flatMap(({ table, after }) => (after ? { table, row: after } : []));
  const ids = distinct(written.flatMap(({ table, row }) => [ownerIdOf(row), ...schema.targetsOf(table, row)]));
  const known = await work.entitiesEvenDeleted(ids);
  const missing = ids.filter((id) => !known.has(id) || work.editOf("entities", id)?.after === null);
  if (missing.length > 0) throw needsDeleted(missing);
  for (const { table, row } of written) {
    const fault = faultOf(schema, table, row, known);
    if (fault) throw new BrokenRule(fault, [row]);
  }
}

async function onePerOwner<T extends OwnedTable>(work: UnitOfWork, table: T, edits: Edit[]): Promise<void> {
  const rule = work.schema.of(table).rules.onePerOwner;
  if (!rule) return;
  const keyOf = (row: Rows[T] | null) => {
    const key = row && rule.keyOf(row);
    return row && key !== null ? `${row.ownerId} ${key}` : null;
  };
  const newlyKeyed = survivors(
    editsOf(edits, table).filter(({ before, after }) => keyOf(after) !== null && keyOf(after) !== keyOf(before)),
    table,
  );
  if (newlyKeyed.length === 0) return;

  const created = createdIn(edits);
  const olderOwnerIds = newlyKeyed.map(({ ownerId }) => ownerId).filter((id) => !created.has(id));
  const stored = await work.rows(table, "ownerId", olderOwnerIds);
  const newKeys = new Set(newlyKeyed.map(keyOf));
  const rivals = stored.filter((row) => newKeys.has(keyOf(row)));
  const twins = firstTwins(rivals.concat(newlyKeyed.filter(({ ownerId }) => created.has(ownerId))), keyOf);
  if (!twins) return;
  const { ownerId } = twins[0];
  const owner = (await work.entities([ownerId])).at(ownerId);
  throw new BrokenRule(`The ${mention(owner)} would have more than one ${rule.what}.`, twins);
}
