import { conflict, invalid, ToolError } from "../../../core/errors.js";
import { listed } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import { changesOf, idsUndoneBy } from "../history/changes.js";
import type { UnitOfWork } from "../unit-of-work.js";

const MOST_CHANGES = 10_000;

/** A person's applications act under ids of their own, and under names such as "Camille (Claude)". */
async function applicationsNote(work: UnitOfWork, name: string, since: string): Promise<string | undefined> {
  const grants = await changesOf(work)
    .select(["actorId", "actorName"])
    .distinct()
    .where("at", ">=", since)
    .where("actorKind", "=", "grant")
    .where("undoneBy", "is", null)
    .execute();
  const own = grants.filter(({ actorName }) => fold(actorName).startsWith(`${fold(name)} (`));
  const named = own.map(({ actorId, actorName }) => `${actorName}, ${actorId}`).sort();
  if (named.length === 0) return undefined;
  return work.warning(
    `What this person's applications did is not undone, since each is an actor of its own: ${listed(named, named.length, "; ")}.`,
    { code: "APPLICATIONS_LEFT", names: own.map(({ actorName }) => actorName).sort() },
  );
}

async function findActor(work: UnitOfWork, actor: string, since: string) {
  const actors = await changesOf(work)
    .select(["actorId", "actorKind", "actorName"])
    .distinct()
    .where("at", ">=", since)
    .where((where) => where("actorKey", "=", fold(actor)).or("actorId", "=", actor))
    .orderBy("actorId")
    .execute();
  const [only] = actors;
  if (!only)
    throw new ToolError(
      "NOT_FOUND",
      `No change by ${quote(actor)} since ${since}. ${(await applicationsNote(work, actor, since)) ?? "get_activity_log with groupBy actor gives each name and id."}`,
    );
  if (actors.length === 1) return only;
  const ids = actors.map(({ actorId, actorKind }) => `${actorId} (${actorKind})`);
  throw invalid(`actor ${quote(actor)} is the name of several callers. Give one of their ids: ${listed(ids)}`);
}

/**
 * What one caller has done since a time, whether it still stands or not. An undo of its own changes of that time is left
 * out: taking it back would only bring back what must go too.
 */
export async function changeIdsBy(work: UnitOfWork, actor: string, since: string): Promise<string[]> {
  const { actorId, actorKind, actorName } = await findActor(work, actor, since);
  const note = actorKind === "profile" && (await applicationsNote(work, actorName, since));
  if (note) work.warnings.push(note);
  const changes = await changesOf(work)
    .select(["id", "undoes"])
    .where("at", ">=", since)
    .where("actorId", "=", actorId)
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
