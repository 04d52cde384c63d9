import { filled, fitting, SHOWN } from "../../../core/lists.js";
import { AGENT_CHARACTERS, type Paging, pageOf, USUAL_LIMIT } from "../../../core/paging.js";
import { clip } from "../../../core/text.js";
import type { HistoryRow } from "../../../store/inventory-tables.js";
import { paged, type Reader } from "../reader.js";
import { changesById } from "./changes.js";
import { differencesOf } from "./diff.js";
import type { historyOf } from "./entries.js";
import { readEntry } from "./entries.js";

export type EntryRows = ReturnType<typeof historyOf>;

async function wholeEntries(reader: Reader, rows: HistoryRow[]) {
  const changes = await changesById(
    reader,
    rows.map(({ changeId }) => changeId),
  );
  return rows.map((row) => {
    const { changeId, action, entityType, entityId, entityName } = row;
    const change = changes.get(changeId);
    if (!change) throw new Error(`The history names ${changeId}, which does not exist.`);
    const { at, actorName: actor, actorKind, actorId, tool, reason, undoneBy, approvedBy } = change;
    const diff = differencesOf(reader.schema, readEntry(reader.schema, row));
    const about = { changeId, at, actor, actorKind, actorId, tool, action, entityType, entityId, entityName };
    return { ...about, ...filled({ reason, undoneBy, approvedBy }), diff };
  });
}

type WholeEntry = Awaited<ReturnType<typeof wholeEntries>>[number];

/** `offset` lines of its diff are skipped. The rest is cut to `characters`, and so are its texts when that is little. */
function cut({ diff, ...entry }: WholeEntry, offset: number, characters: number) {
  const rest = diff.slice(offset, offset + SHOWN);
  const { diff: shown } = fitting("diff", rest, characters);
  const longest = Math.max(60, characters);
  const texts = {
    actor: clip(entry.actor, longest),
    entityName: clip(entry.entityName, longest),
    reason: entry.reason && clip(entry.reason, longest),
  };
  const end = offset + shown.length;
  return {
    ...entry,
    ...filled(texts),
    diff: shown,
    ...(shown.length < diff.length && { diffTotal: diff.length }),
    ...(end < diff.length && { nextOffset: end }),
  };
}

/** Over MCP, the longest diffs give way until the page fits. */
export async function entriesPage(reader: Reader, query: EntryRows, paging: Paging, offset = 0) {
  const { rows, total } = await paged(query.selectAll().orderBy("seq", "desc"), paging);
  const entries = await wholeEntries(reader, rows);
  const room = reader.channel.isMcp
    ? AGENT_CHARACTERS * Math.max(1, paging.limit / USUAL_LIMIT)
    : Number.POSITIVE_INFINITY;
  let items = entries.map((entry) => cut(entry, offset, room));
  for (let share = room; share > 1 && JSON.stringify(items).length > room; ) {
    share = Math.floor(share * 0.7);
    items = entries.map((entry) => cut(entry, offset, share));
  }
  return pageOf(items, total, paging);
}
