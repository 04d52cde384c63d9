import { chunks, filled, groupBy } from "../../core/lists.js";
import { insertAll } from "../../store/bulk.js";
import type { Action, HistoryRow, Rows } from "../../store/inventory-tables.js";
import { cell, completed, type NewRow, ownerIdOf, POINTERS, type TableName } from "./rows.js";
import { type Edit, rowOf, type UnitOfWork } from "./unit-of-work.js";

/** History outlives migrations, so each entry says how it was written. */
const FORMAT = 1;

interface Stored {
  /** Rows without their null columns. */
  edits: { table: TableName; before: object | null; after: object | null }[];
  /** The names that the records pointed at had then: they may since have been renamed or deleted. */
  names: Record<string, string>;
}

const pointersIn = (edits: Edit[]) =>
  edits.flatMap(({ table, before, after }) =>
    POINTERS[table].flatMap((column) =>
      [cell(before, column), cell(after, column)].filter((id) => typeof id === "string"),
    ),
  );

/** What a change did to one record and to the rows that it owns. */
export interface Entry extends Pick<HistoryRow, "entityType" | "entityId" | "entityName" | "action"> {
  edits: Edit[];
  names: Stored["names"];
}

/** The edits, by the id of the record that they belong to. */
export const byRecord = (edits: Edit[]) => [...groupBy(edits, (edit) => ownerIdOf(rowOf(edit)))];

export function actionOf(edits: Edit[]): Action {
  const own = edits.find(({ table }) => table === "entities");
  return own?.before === null ? "create" : own?.after === null ? "delete" : "update";
}

export async function entriesOf(work: UnitOfWork, groups: [string, Edit[]][]): Promise<Entry[]> {
  const written = (id: string) => work.latest("entities", id) ?? work.original("entities", id);
  const mentioned = groups.flatMap(([ownerId, edits]) => [ownerId, ...pointersIn(edits)]);
  const others = await work.entities(mentioned.filter((id) => !written(id)));
  const entity = (id: string) => written(id) ?? others.at(id);
  return groups.map(([entityId, edits]) => ({
    action: actionOf(edits),
    entityType: entity(entityId).kind,
    entityId,
    entityName: entity(entityId).name,
    edits,
    names: Object.fromEntries(pointersIn(edits).map((id) => [id, entity(id).name])),
  }));
}

export async function writeHistory(work: UnitOfWork, all: Edit[]): Promise<void> {
  const { db, tenantId, changeId } = work;
  for (const groups of chunks(byRecord(all), 1000)) {
    const rows = (await entriesOf(work, groups)).map(({ edits, names, ...about }): HistoryRow => {
      const compact = edits.map(({ table, before, after }) => ({
        table,
        before: before && filled(before),
        after: after && filled(after),
      }));
      return {
        tenantId,
        changeId,
        ...about,
        format: FORMAT,
        edits: JSON.stringify({ edits: compact, names } satisfies Stored),
      };
    });
    await insertAll(db, "history", rows);
  }
}

export function readEntry({ edits: json }: Pick<HistoryRow, "edits">): { edits: Edit[]; names: Stored["names"] } {
  const { edits, names } = JSON.parse(json) as Stored;
  const whole = (table: TableName, row: object | null) => row && completed(table, row as NewRow<Rows[TableName]>);
  return {
    edits: edits.map(({ table, before, after }) => ({
      table,
      before: whole(table, before),
      after: whole(table, after),
    })),
    names,
  };
}
