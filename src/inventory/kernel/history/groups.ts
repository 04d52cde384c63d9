import { sql } from "kysely";
import { type FirstOf, filled, firstOf } from "../../../core/lists.js";
import { type Paging, pageOf, sliceOf } from "../../../core/paging.js";
import { clip, compareText } from "../../../core/text.js";
import { countOf, paged, type Reader } from "../reader.js";
import type { changesOf } from "./changes.js";
import { type Difference, differencesOf } from "./diff.js";
import { readEntry } from "./entries.js";
import type { EntryRows } from "./pages.js";

const RECORDS_SHOWN = 3;
const LINES_SHOWN = 4;

export interface Activity {
  changes: ReturnType<typeof changesOf>;
  /** Filtered on what they are, and not on their change. */
  entries: EntryRows;
  /** A count that found no gap, or movements that cancel out, leave no entry, and are still worth a row. */
  withBareMovements: boolean;
}

const ofItsChange = (entries: EntryRows) => entries.where("changeId", "=", sql.ref<string>("changes.id"));

function changesThatMatch({ db, tenantId }: Reader, { changes, entries, withBareMovements }: Activity) {
  const hasEntries = sql<boolean>`exists ${ofItsChange(entries).select("seq")}`;
  const movements = db
    .selectFrom("movements")
    .select("seq")
    .where("tenantId", "=", tenantId)
    .where("changeId", "=", sql.ref<string>("changes.id"));
  return changes.where(withBareMovements ? sql<boolean>`(${hasEntries} or exists ${movements})` : hasEntries);
}

const entryCountOf = ({ changes, entries }: Activity) => countOf(entries.where("changeId", "in", changes.select("id")));

async function contentsOf(reader: Reader, entries: EntryRows) {
  const counts = await entries
    .select(["action", sql<number>`count(*)`.as("count")])
    .groupBy("action")
    .execute();
  const [created = 0, updated = 0, deleted = 0] = ["create", "update", "delete"].map(
    (action) => counts.find((row) => row.action === action)?.count,
  );
  // With a plain "order by seq", a planner may walk the whole history to find them.
  const first = await entries
    .select(["entityType", "entityId", "entityName", "action", "edits"])
    .orderBy(sql`seq + 0`)
    .limit(RECORDS_SHOWN)
    .execute();
  // An agent asks for the diffs that it needs. A person reads them in passing.
  const diffOf = (edits: string): Partial<FirstOf<"diff", Difference>> =>
    reader.channel.isMcp
      ? {}
      : firstOf("diff", differencesOf(reader.schema, readEntry(reader.schema, { edits })), { shown: LINES_SHOWN });
  const records = first.map(({ edits, ...record }) => ({
    ...record,
    entityName: clip(record.entityName, 60),
    ...diffOf(edits),
  }));
  return { count: created + updated + deleted, created, updated, deleted, records };
}

export async function activityByChange(reader: Reader, activity: Activity, paging: Paging) {
  const anEntry = ofItsChange(activity.entries).select("seq").limit(1);
  const newestFirst = changesThatMatch(reader, activity)
    .selectAll()
    .orderBy("at", "desc")
    .orderBy(anEntry, "desc")
    .orderBy("id");
  const { rows, total } = await paged(newestFirst, paging);
  const items = [];
  for (const { id, at, actorName, actorKind, actorId, tool, reason, undoneBy, approvedBy } of rows) {
    const contents = await contentsOf(reader, activity.entries.where("changeId", "=", id));
    const about = {
      changeId: id,
      at,
      actor: clip(actorName, 60),
      ...(!reader.channel.isMcp && { actorKind, actorId }),
      tool,
      ...filled({ reason: reason && clip(reason), undoneBy, approvedBy }),
    };
    items.push({ group: { id, name: tool }, ...about, ...contents });
  }
  return { totals: { count: await entryCountOf(activity), changes: total }, ...pageOf(items, total, paging) };
}

export async function activityByActor(reader: Reader, activity: Activity, paging: Paging) {
  const entryCount = ofItsChange(activity.entries).select(sql`count(*)`.as("count"));
  const actors = await changesThatMatch(reader, activity)
    .select(({ fn }) => [
      "actorId",
      fn.max("actorName").as("name"),
      fn.max("actorKind").as("actorKind"),
      sql<number>`cast(sum(${entryCount}) as bigint)`.as("count"),
      sql<number>`count(*)`.as("changes"),
      fn.max("at").as("lastAt"),
    ])
    .groupBy("actorId")
    .execute();
  actors.sort((a, b) => b.count - a.count || compareText(a.actorId, b.actorId));
  const sumOf = (column: "count" | "changes") => actors.reduce((sum, actor) => sum + actor[column], 0);
  const items = sliceOf(actors, paging).map(({ actorId, name, ...sums }) => ({
    group: { id: actorId, name },
    ...sums,
  }));
  return { totals: { count: sumOf("count"), changes: sumOf("changes") }, ...pageOf(items, actors.length, paging) };
}
