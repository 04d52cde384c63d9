import { conflict, invalid, ToolError } from "../../../core/errors.js";
import { listed } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import { changesOf, idsUndoneBy } from "../history/changes.js";
import type { Reader } from "../reader.js";

const MOST_CHANGES = 10_000;

async function findActor(reader: Reader, actor: string, since: string): Promise<string> {
  const actors = await changesOf(reader)
    .select(["actorId", "actorKind"])
    .distinct()
    .where("at", ">=", since)
    .where((where) => where("actorKey", "=", fold(actor)).or("actorId", "=", actor))
    .orderBy("actorId")
    .execute();
  const [only] = actors;
  if (!only)
    throw new ToolError(
      "NOT_FOUND",
      `No change by ${quote(actor)} since ${since}. get_activity_log with groupBy actor gives each name and id.`,
    );
  if (actors.length === 1) return only.actorId;
  const ids = actors.map(({ actorId, actorKind }) => `${actorId} (${actorKind})`);
  throw invalid(`actor ${quote(actor)} is the name of several callers. Give one of their ids: ${listed(ids)}`);
}

/**
 * What one caller has done since a time, whether it still stands or not. An undo of its own changes of that time is left
 * out: taking it back would only bring back what must go too.
 */
export async function changeIdsBy(reader: Reader, actor: string, since: string): Promise<string[]> {
  const changes = await changesOf(reader)
    .select(["id", "undoes"])
    .where("at", ">=", since)
    .where("actorId", "=", await findActor(reader, actor, since))
    .limit(MOST_CHANGES + 1)
    .execute();
  if (changes.length > MOST_CHANGES)
    throw conflict(
      `That is over ${MOST_CHANGES} changes, the most for one undo. Give a later since, then an earlier one.`,
    );
  const own = new Set(changes.map(({ id }) => id));
  const touchingOwn = changes.filter((change) => idsUndoneBy(change).some((id) => own.has(id)));
  // One that also undid others' changes must be taken back, which is sure to work only if every step since is too.
  const isMixed = touchingOwn.some((change) => idsUndoneBy(change).some((id) => !own.has(id)));
  if (!isMixed) for (const { id } of touchingOwn) own.delete(id);
  return [...own];
}
