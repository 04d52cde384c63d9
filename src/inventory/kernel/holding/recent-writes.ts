import { accountOf } from "../../../core/caller.js";
import { distinct } from "../../../core/lists.js";
import { insertAll, isOneOf } from "../../../store/bulk.js";
import { type Edit, ownerIdOf, rowOf } from "../edits.js";
import { asSeenByOwners } from "../history/diff.js";
import type { Projection } from "../pipeline.js";
import { countOf } from "../reader.js";
import type { UnitOfWork } from "../unit-of-work.js";

const HOUR_MS = 3_600_000;

/** Enough of a large change to put any usual limit behind it, should its caller be given one within the hour. */
const USUALLY_NOTED = 1000;

const anHourBefore = ({ at }: UnitOfWork) => new Date(Date.parse(at) - HOUR_MS).toISOString();

/** A comment is how an agent speaks to people, so it is never held or counted. */
export const isNewComment = ({ table, before }: Edit) => table === "comments" && before === null;

const recordsChangedBy = ({ allEdits }: UnitOfWork) =>
  distinct(
    allEdits
      .filter((edit) => !isNewComment(edit))
      .flatMap(asSeenByOwners)
      .map((edit) => ownerIdOf(rowOf(edit))),
  );

/** Whether this change leaves its caller past so many records in the hour. It is asked under the tenant's write lock. */
export async function passesLimit(work: UnitOfWork, maxRecords: number): Promise<boolean> {
  const recordIds = recordsChangedBy(work);
  if (recordIds.length === 0 || recordIds.length > maxRecords) return recordIds.length > 0;
  const { db, tenantId, caller } = work;
  const others = db
    .selectFrom("recentWrites")
    .where("tenantId", "=", tenantId)
    .where("account", "=", accountOf(caller))
    .where("at", ">", anHourBefore(work))
    .where(({ not }) => not(isOneOf(db, "recordId", recordIds)));
  return recordIds.length + (await countOf(others)) > maxRecords;
}

export const noteRecentWrites: Projection = async (work) => {
  const { db, tenantId, caller, at, approved } = work;
  if (!caller.hold || approved) return;
  const recordIds = recordsChangedBy(work).slice(0, Math.max(caller.hold.maxRecords, USUALLY_NOTED) + 1);
  await db.deleteFrom("recentWrites").where("tenantId", "=", tenantId).where("at", "<=", anHourBefore(work)).execute();
  const rows = recordIds.map((recordId) => ({ tenantId, account: accountOf(caller), recordId, at }));
  await insertAll(db, "recentWrites", rows, { updateBy: ["tenantId", "account", "recordId"] });
};
