import { filled, firstOf } from "../../../core/lists.js";
import { type Paging, pageOf } from "../../../core/paging.js";
import { paged, type Reader } from "../reader.js";
import { changesById } from "./changes.js";
import { differencesOf } from "./diff.js";
import type { historyOf } from "./entries.js";
import { readEntry } from "./entries.js";

export async function entriesPage(reader: Reader, query: ReturnType<typeof historyOf>, paging: Paging) {
  const { rows, total } = await paged(query.selectAll().orderBy("seq", "desc"), paging);
  const changes = await changesById(
    reader,
    rows.map(({ changeId }) => changeId),
  );
  const items = rows.map((row) => {
    const { changeId, action, entityType, entityId, entityName } = row;
    const change = changes.get(changeId);
    if (!change) throw new Error(`The history names ${changeId}, which does not exist.`);
    const { at, actorName: actor, actorKind, actorId, tool, reason, undoneBy } = change;
    const diff = differencesOf(reader.schema, readEntry(reader.schema, row));
    return {
      changeId,
      at,
      actor,
      actorKind,
      actorId,
      tool,
      action,
      entityType,
      entityId,
      entityName,
      ...filled({ reason, undoneBy }),
      ...firstOf("diff", diff),
    };
  });
  return pageOf(items, total, paging);
}
