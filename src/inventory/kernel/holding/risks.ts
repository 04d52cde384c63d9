import type { Hold } from "../../../core/caller.js";
import { changesById } from "../history/changes.js";
import type { UnitOfWork } from "../unit-of-work.js";
import { isNewComment, passesLimit } from "./recent-writes.js";
import type { Risk } from "./risk-words.js";

async function undoesOthers(work: UnitOfWork): Promise<boolean> {
  const undone = await changesById(work, work.undoes);
  return [...undone.values()].some(({ actorId }) => actorId !== work.caller.id);
}

/** Empty for a change that may go ahead. */
export async function risksOf(work: UnitOfWork, { approval, maxRecords }: Hold): Promise<Risk[]> {
  if (approval === "never") return [];
  const { allEdits, acts, undoes } = work;
  if (undoes.length === 0 && allEdits.length > 0 && allEdits.every(isNewComment)) return [];

  const risks: Risk[] = [...acts];
  if (allEdits.some(({ table, after }) => !after && (table === "entities" || table === "documents")))
    risks.unshift("deletes");
  if (await undoesOthers(work)) risks.push("undoesOthers");
  if (approval === "always") risks.push("always");
  else if (await passesLimit(work, maxRecords)) risks.push("manyRecords");
  return risks;
}
