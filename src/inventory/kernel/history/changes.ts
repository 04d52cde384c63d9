import type { Caller } from "../../../core/caller.js";
import type { CitedChange } from "../../../core/causes.js";
import { byId } from "../../../core/lists.js";
import { clip, fold } from "../../../core/text.js";
import { forKeys, insertAll } from "../../../store/bulk.js";
import type { ChangeRow } from "../../../store/inventory-tables.js";
import type { Reader } from "../reader.js";
import type { UnitOfWork } from "../unit-of-work.js";

export const changesOf = ({ db, tenantId }: Reader) => db.selectFrom("changes").where("tenantId", "=", tenantId);

export const changesById = async (reader: Reader, ids: Iterable<string>) =>
  byId(await forKeys(ids, (some) => changesOf(reader).selectAll().where("id", "in", some).execute()));

export const citation = ({ id, at, actorName, tool }: ChangeRow): CitedChange => ({
  changeId: id,
  at,
  actor: actorName,
  tool,
});

export const idsUndoneBy = (change: Pick<ChangeRow, "undoes">): string[] => JSON.parse(change.undoes);

export async function recordChange(work: UnitOfWork, tool: string, approver?: Caller): Promise<void> {
  const { db, tenantId, changeId, at, caller } = work;
  await insertAll(db, "changes", [
    {
      tenantId,
      id: changeId,
      at,
      actorKind: caller.kind,
      actorId: caller.id,
      actorName: caller.name,
      actorKey: fold(caller.name),
      tool,
      needs: JSON.stringify(work.needs.size > 0 ? [...work.needs] : [tool]),
      reason: clip(work.reasons.join("; "), 2000) || null,
      undoes: JSON.stringify(work.undoes),
      undoneBy: null,
      approvedBy: approver?.name ?? null,
      approvedById: approver?.id ?? null,
    },
  ]);
}

/** `seq` is that of its first history entry. Clocks differ between servers, so it is what puts changes in order. */
export type PlacedChange = ChangeRow & { seq: number };
