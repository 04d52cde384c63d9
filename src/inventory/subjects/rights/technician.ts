import { sql } from "kysely";
import { groupBy } from "../../../core/lists.js";
import type { Demands } from "../../kernel/demands.js";
import { type Edit, editsOf, ownerIdOf, rowOf, type TableName } from "../../kernel/edits.js";
import { changesOf } from "../../kernel/history/changes.js";
import { historyOf } from "../../kernel/history/entries.js";
import { mention } from "../../kernel/kinds.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";

/** What a technician's tools may write. A reading also starts the routines that were waiting for one. */
const TABLES: readonly TableName[] = [
  "stock",
  "movements",
  "meters",
  "interventions",
  "routines",
  "comments",
  "documents",
];

export async function beyondTechnician(work: UnitOfWork): Promise<string | null> {
  const edit: Edit | undefined = work.allEdits.find(({ table }) => !TABLES.includes(table));
  if (!edit) return null;
  const ownerId = ownerIdOf(rowOf(edit));
  const owner = work.editOf("entities", ownerId)?.before ?? (await work.entitiesEvenDeleted([ownerId])).at(ownerId);
  return `change ${owner.kind === "machine" ? "more than the meter of " : ""}${mention(owner)}`;
}

/** Who logged the interventions that a change corrects or removes. Their `by` is only what someone typed. */
export async function interventionAuthors(work: UnitOfWork): Promise<Demands["authors"]> {
  const corrected = editsOf(work.allEdits, "interventions").flatMap(({ before }) => before ?? []);
  const authors: Demands["authors"] = [];
  for (const [createdAt, interventions] of groupBy(corrected, (intervention) => intervention.createdAt)) {
    // An intervention bears the time of the change that made it. Two changes rarely share one.
    const changes = await changesOf(work).select(["id", "actorId"]).where("at", "=", createdAt).execute();
    for (const { id } of changes.length > 1 ? interventions : interventions.slice(0, 1)) {
      const author = changes.length > 1 ? await theOneThatMade(work, changes, id) : changes[0];
      authors.push({ actorId: author?.actorId ?? null, what: `change ${id}, which someone else logged` });
    }
  }
  return authors;
}

async function theOneThatMade<Change extends { id: string }>(work: UnitOfWork, changes: Change[], rowId: string) {
  const entry = await historyOf(work)
    .select("changeId")
    .where(
      "changeId",
      "in",
      changes.map(({ id }) => id),
    )
    .where("edits", "like", `%"id":"${rowId}"%`)
    .orderBy(sql`seq + 0`)
    .limit(1)
    .executeTakeFirst();
  return changes.find(({ id }) => id === entry?.changeId);
}
