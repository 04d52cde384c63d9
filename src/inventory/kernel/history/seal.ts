import { chunks } from "../../../core/lists.js";
import { insertAll } from "../../../store/bulk.js";
import { CHANGE_COLUMNS, changeHash, HISTORY_COLUMNS, HistoryHash } from "../../../store/chains/format.js";
import { changeHead } from "../../../store/chains/heads.js";
import { prepared } from "../../../store/prepared.js";
import type { Projection } from "../pipeline.js";
import type { UnitOfWork } from "../unit-of-work.js";
import { changesOf } from "./changes.js";
import { historyOf } from "./entries.js";

async function hashHistory(work: UnitOfWork): Promise<{ lastSeq: number; historyHash: string }> {
  const { db, tenantId, changeId } = work;
  const keys = await prepared(db, "history keys", [tenantId, changeId], () =>
    historyOf(work).select("seq").where("changeId", "=", changeId),
  );
  const seqs = keys.map(({ seq }) => seq).sort((a, b) => a - b);
  const hash = new HistoryHash();
  // By primary key alone: PostgreSQL has no statistics on these rows yet, and might read them all for each page.
  for (const some of chunks(seqs, 100)) {
    const rows = await prepared(db, `history page of ${some.length}`, some, () =>
      db.selectFrom("history").select(HISTORY_COLUMNS).where("seq", "in", some).orderBy("seq"),
    );
    for (const row of rows) hash.add(row);
    await work.checkpoint();
  }
  return { lastSeq: seqs.at(-1) ?? 0, historyHash: hash.finish() };
}

/**
 * Adds the change to its tenant's chain, so it comes after all that writes the change or its history. It hashes the
 * rows as the database gives them back, which is how they will be verified.
 */
export const sealChange: Projection = async (work) => {
  const { db, tenantId, changeId } = work;
  const { lastSeq, historyHash } = await hashHistory(work);
  const [change] = await prepared(db, "change to seal", [tenantId, changeId], () =>
    changesOf(work).select(CHANGE_COLUMNS).where("id", "=", changeId),
  );
  if (!change) throw new Error(`The change ${changeId} must be recorded before it is sealed.`);
  const head = await changeHead(db, tenantId);
  const position = head.size + 1;
  const hash = changeHash(head.hash, position, { ...change, lastSeq }, historyHash);
  await prepared(db, "seal change", [position, lastSeq, hash, tenantId, changeId], () =>
    db
      .updateTable("changes")
      .set({ position, lastSeq, hash })
      .where("tenantId", "=", tenantId)
      .where("id", "=", changeId),
  );
  await insertAll(db, "changeHeads", [{ tenantId, size: position, hash }], { updateBy: ["tenantId"] });
};
