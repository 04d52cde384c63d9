import { chunks, filled } from "../../../core/lists.js";
import { forKeys, insertAll } from "../../../store/bulk.js";
import type { HistoryRow } from "../../../store/inventory-tables.js";
import type { AnyRow, Edit, NewRow, TableName } from "../edits.js";
import { actionOf, byRecord } from "../edits.js";
import type { Projection } from "../pipeline.js";
import type { Reader } from "../reader.js";
import type { Schema } from "../schema.js";
import type { UnitOfWork } from "../unit-of-work.js";

/** History outlives migrations, so each entry says how it was written. Format 1 is older than the stock ledger. */
export const HISTORY_FORMAT = 2;

interface Stored {
  /** Rows without their null columns. */
  edits: { table: TableName; before: NewRow<AnyRow> | null; after: NewRow<AnyRow> | null }[];
  /** The names that the records pointed at had then: they may since have been renamed or deleted. */
  names: Record<string, string>;
}

/** What a change did to one record and to the rows that it owns. */
export interface Entry extends Pick<HistoryRow, "entityType" | "entityId" | "entityName" | "action"> {
  edits: Edit[];
  names: Stored["names"];
}

export const historyOf = ({ db, tenantId }: Reader) => db.selectFrom("history").where("tenantId", "=", tenantId);

/** The entries of these records from `seq` on, oldest first. */
export async function entriesSince(reader: Reader, recordIds: Iterable<string>, seq: number) {
  const entries = await forKeys(recordIds, (ids) =>
    historyOf(reader)
      .select(["seq", "changeId", "entityId", "entityName", "edits"])
      .where("entityId", "in", ids)
      .where("seq", ">=", seq)
      .execute(),
  );
  return entries.sort((a, b) => a.seq - b.seq).map((entry) => ({ ...entry, ...readEntry(reader.schema, entry) }));
}

export async function entriesOf(work: UnitOfWork, groups: [string, Edit[]][]): Promise<Entry[]> {
  const { schema } = work;
  const targetsIn = (edits: Edit[]) =>
    edits.flatMap(({ table, before, after }) => [
      ...schema.targetsOf(table, before),
      ...schema.targetsOf(table, after),
    ]);
  const known = await work.entitiesEvenDeleted(groups.flatMap(([ownerId, edits]) => [ownerId, ...targetsIn(edits)]));
  return groups.map(([entityId, edits]) => ({
    action: actionOf(edits),
    entityType: known.at(entityId).kind,
    entityId,
    entityName: known.at(entityId).name,
    edits,
    names: Object.fromEntries(targetsIn(edits).map((id) => [id, known.pathOf(id)])),
  }));
}

export const writeHistory: Projection = async (work, all) => {
  const { db, tenantId, changeId } = work;
  work.progress("Writing the history");
  for (const groups of chunks(byRecord(all), 1000)) {
    const rows = (await entriesOf(work, groups)).map(({ edits, names, ...about }): HistoryRow => {
      const compact = edits.map(({ table, before, after }) => ({
        table,
        before: before && filled(before),
        after: after && filled(after),
      }));
      return { tenantId, changeId, ...about, format: HISTORY_FORMAT, edits: JSON.stringify({ edits: compact, names }) };
    });
    await insertAll(db, "history", rows);
    await work.checkpoint();
  }
};

export function readEntry(schema: Schema, row: Pick<HistoryRow, "edits">): Pick<Entry, "edits" | "names"> {
  const { edits, names }: Stored = JSON.parse(row.edits);
  return {
    edits: edits.map(({ table, before, after }) => ({
      table,
      before: before && schema.completed(table, before),
      after: after && schema.completed(table, after),
    })),
    names,
  };
}
