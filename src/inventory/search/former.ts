// Records that are gone, which history and the ledger still name.
import { sql } from "kysely";
import { looksLikeId } from "../../core/ids.js";
import { distinct, filled, groupBy } from "../../core/lists.js";
import { forKeys } from "../../store/bulk.js";
import type { Entity, Kind } from "../../store/inventory-tables.js";
import { editsOf } from "../kernel/edits.js";
import { historyOf, readEntry } from "../kernel/history/entries.js";
import type { Brief, Reader } from "../kernel/reader.js";
import { findAmong } from "./find.js";
import { sitesUnder } from "./sites.js";

/** These records' ids, and those of the records that were merged into them. */
export async function withFormerIds(reader: Reader, ids: string[]): Promise<string[]> {
  return [...ids, ...(await reader.rows("aliases", "ownerId", ids)).map(({ formerId }) => formerId)];
}

/** Gives the id that a record now goes by. */
export async function presentIds(reader: Reader, ids: Iterable<string | null>): Promise<(id: string) => string> {
  const keptIds = new Map(
    (await reader.rows("aliases", "formerId", ids)).map((alias) => [alias.formerId, alias.ownerId]),
  );
  return (id) => keptIds.get(id) ?? id;
}

const deletions = (reader: Reader) =>
  historyOf(reader).select(["seq", "edits"]).where("action", "=", sql.lit("delete"));

/** Each record as it was when it was last deleted. */
function deletedIn(reader: Reader, entries: { seq: number; edits: string }[]): Map<string, Entity> {
  const edits = entries.toSorted((a, b) => a.seq - b.seq).flatMap((entry) => readEntry(reader.schema, entry).edits);
  return new Map(distinct(editsOf(edits, "entities").map(({ before }) => before)).map((entity) => [entity.id, entity]));
}

export type LastKnown = Brief & { deleted?: true };

/** How a reply shows records that may have been merged or deleted since. */
export async function lastKnown(reader: Reader, given: (string | null)[]) {
  const presentId = await presentIds(reader, given);
  const ids = distinct(given).map(presentId);
  const live = await reader.entities(ids);
  const goneIds = ids.filter((id) => !live.has(id));
  const gone = deletedIn(
    reader,
    await forKeys(goneIds, (some) => deletions(reader).where("entityId", "in", some).execute()),
  );
  const record = (id: string) => gone.get(presentId(id)) ?? live.at(presentId(id));

  function brief(id: string): LastKnown;
  function brief(id: string | null): LastKnown | null;
  function brief(id: string | null): LastKnown | null {
    if (id === null) return null;
    const deleted = gone.get(presentId(id));
    return deleted ? { id: deleted.id, name: deleted.name, deleted: true } : live.brief(presentId(id));
  }
  return { record, brief };
}

/** Parts and machines have namesakes, which their references tell apart. */
export const withReference = (known: Awaited<ReturnType<typeof lastKnown>>, id: string) => ({
  ...known.brief(id),
  ...filled({ reference: known.record(id).reference }),
});

/** The ids under which the past of a record is kept. A deleted one is found by its id. */
export async function findPastIds(reader: Reader, kinds: readonly Kind[], text: string, argument: string) {
  const recorded = looksLikeId(text)
    ? await historyOf(reader).select("entityType").where("entityId", "=", text).limit(1).executeTakeFirst()
    : undefined;
  const isKnown = recorded && kinds.includes(recorded.entityType);
  const id = isKnown ? (await presentIds(reader, [text]))(text) : (await findAmong(reader, kinds, text, argument)).id;
  return withFormerIds(reader, [id]);
}

/** A site, those that lie in it, and those that did when they were deleted. */
export async function findPastSiteIds(reader: Reader, text: string): Promise<string[]> {
  const found = new Set(await sitesUnder(reader, await findPastIds(reader, ["site"], text, "siteId")));
  const deleted = deletedIn(reader, await deletions(reader).where("entityType", "=", sql.lit("site")).execute());
  const restored = await reader.entities(deleted.keys());
  const childrenOf = groupBy(deleted.values(), ({ parentId }) => parentId);
  for (const id of found)
    for (const child of childrenOf.get(id) ?? []) if (!restored.has(child.id)) found.add(child.id);
  return [...found];
}
