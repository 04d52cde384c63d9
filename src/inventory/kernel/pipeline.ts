import type { Caller } from "../../core/caller.js";
import { clip, fold } from "../../core/text.js";
import type { Progress } from "../../core/tool.js";
import type { Records } from "../../store/store.js";
import { updateSearchIndex } from "../search/entries.js";
import { tendBlobs } from "../subjects/documents/blobs.js";
import { writeHistory } from "./history-format.js";
import { earlierReply, type Idempotency, keepReply } from "./replays.js";
import { checkRules } from "./rules.js";
import { UnitOfWork } from "./unit-of-work.js";

export interface ChangeRequest {
  caller: Caller;
  tool: string;
  dryRun?: boolean;
  /** If it turns out to change nothing, it is not recorded, and has no id. */
  onlyIfChanged?: boolean;
  idempotency?: Idempotency;
  progress?: Progress;
}

/** Carries a reply out of a transaction that must leave no trace. */
class RolledBack<Reply> {
  constructor(readonly reply: Reply) {}
}

/** Runs `edit` as one change: checked, in the history and in the search index, or not at all. */
export async function makeChange<Reply extends object>(
  records: Records,
  { caller, tool, dryRun, onlyIfChanged, idempotency, progress }: ChangeRequest,
  edit: (work: UnitOfWork) => Promise<Reply>,
): Promise<Reply & { changeId: string | null }> {
  try {
    return await records.write(
      async (db) => {
        const work = new UnitOfWork(db, caller, progress);
        const earlier = idempotency && !dryRun && (await earlierReply(work, idempotency));
        if (earlier) throw new RolledBack(earlier);
        const result = await edit(work);
        await checkRules(work);
        if (dryRun || (onlyIfChanged && work.edits.length === 0)) throw new RolledBack({ ...result, changeId: null });
        const reply = { ...result, changeId: work.changeId };
        await save(work, tool);
        if (idempotency) await keepReply(work, idempotency, reply);
        return reply;
      },
      // PostgreSQL does not make writers take turns, and two calls could each add half of a cycle.
      { lock: `inventory ${caller.tenantId}` },
    );
  } catch (error) {
    if (error instanceof RolledBack) return error.reply;
    throw error;
  }
}

async function save(work: UnitOfWork, tool: string): Promise<void> {
  const { db, tenantId, changeId, at, caller, edits } = work;
  await db
    .insertInto("changes")
    .values({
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
    })
    .execute();
  work.progress("Writing the history");
  await writeHistory(work, edits);
  work.progress("Indexing for search");
  await updateSearchIndex(work, edits);
  await tendBlobs(work, edits);
}
