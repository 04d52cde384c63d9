// A form is filled in from what was read a while ago. Its write must not replace what others have written since.
import { hasScope } from "../../core/caller.js";
import type { CitedEdit, Shift } from "../../core/causes.js";
import { conflict, invalid } from "../../core/errors.js";
import { looksLikeId } from "../../core/ids.js";
import { distinct, groupBy, listed } from "../../core/lists.js";
import { quote } from "../../core/text.js";
import type { AnyRow, Edit } from "./edits.js";
import { cell, editsOf, ownerIdOf, rowOf } from "./edits.js";
import { changesById, citation } from "./history/changes.js";
import { differencesOf } from "./history/diff.js";
import { entriesSince, historyOf } from "./history/entries.js";
import type { Policy } from "./pipeline.js";
import type { Reader, Understood } from "./reader.js";
import { slotOf } from "./records.js";
import type { ReliedUnit } from "./schema.js";
import type { UnitOfWork } from "./unit-of-work.js";

/** Stands for the last change of a plant that has had none. */
const NO_CHANGE = "none";
const EDITS_SHOWN = 10;
const LINES_SHOWN = 20;

type LaterEntry = Awaited<ReturnType<typeof entriesSince>>[number];

export async function lastChangeOf(reader: Reader): Promise<string> {
  const last = await historyOf(reader).select("changeId").orderBy("seq", "desc").limit(1).executeTakeFirst();
  return last?.changeId ?? NO_CHANGE;
}

async function firstUnseenEntry(reader: Reader, seen: string): Promise<number> {
  if (seen === NO_CHANGE) return 0;
  const { lastSeq } = (await changesById(reader, [seen])).get(seen) ?? {};
  if (lastSeq == null) throw invalid(`Millwright-Seen ${quote(seen)} is not a change of this plant. Read it again`);
  return lastSeq + 1;
}

/** The rows that later work wrote, each as it was before that. Null where it was not there yet. */
function rowsAsSeen(later: LaterEntry[]): Map<string, Edit> {
  const firsts = new Map<string, Edit>();
  for (const edit of later.flatMap(({ edits }) => edits))
    if (!firsts.has(rowOf(edit).id)) firsts.set(rowOf(edit).id, edit);
  return firsts;
}

/** The ids of the rows in which this work would replace later work. */
function clashingRows({ schema, edits, allEdits }: UnitOfWork, later: LaterEntry[]): Set<string> {
  const asSeen = rowsAsSeen(later);
  const placesSeen = new Map(
    [...asSeen].flatMap(([id, { table, before }]) =>
      before ? [[`${table} ${slotOf(schema, table, before)}`, id]] : [],
    ),
  );
  const sums = schema.subjects.sumsReliedOnBy(allEdits);

  // Two withdrawals both hold, so a sum clashes only where this work relies on it.
  function clashingColumns(edit: Edit): string[] {
    const { roles } = schema.layout(edit.table);
    const isRelative = (column: string) => roles.get(column) === "sum" && edit.after !== null;
    return [
      ...schema.changedColumns(edit).filter((column) => !isRelative(column)),
      ...(sums.get(rowOf(edit).id) ?? []),
    ];
  }

  function clashOf(edit: Edit): string | undefined {
    const row: AnyRow = rowOf(edit);
    // It would bring back what has since been removed or renamed.
    if (!edit.before) return placesSeen.get(`${edit.table} ${slotOf(schema, edit.table, row)}`);
    const seen = asSeen.get(row.id)?.before;
    if (seen === undefined) return undefined;
    const differs = (column: string) => seen === null || cell(seen, column) !== cell(edit.before, column);
    return clashingColumns(edit).some(differs) ? row.id : undefined;
  }

  return new Set(distinct(edits.map(clashOf)));
}

/** Later work that stands in the way, and what it has changed the meaning of. */
interface Obstacle {
  entries: LaterEntry[];
  shift?: Shift;
}

const onlyOfRows = (later: LaterEntry[], ids: Set<string>) =>
  later
    .map((entry) => ({ ...entry, edits: entry.edits.filter((edit) => ids.has(rowOf(edit).id)) }))
    .filter(({ edits }) => edits.length > 0);

function otherUnits(units: ReliedUnit[], later: LaterEntry[]): Obstacle[] {
  const entriesOf = groupBy(later, ({ entityId }) => entityId);
  return units.flatMap(({ recordId, unitIn }) => {
    const entries = onlyOfRows(entriesOf.get(recordId) ?? [], new Set([recordId]));
    const versions = editsOf(
      entries.flatMap(({ edits }) => edits),
      "entities",
    );
    const [was, is] = [versions[0]?.before, versions.at(-1)?.after].map((record) => record && unitIn(record));
    return was && is && was.unit !== is.unit ? { entries, shift: { code: "OTHER_UNIT", ...is, was: was.unit } } : [];
  });
}

/** The units of this work's numbers that are no longer what they were after the change `seen`. */
export async function unitsChangedSince(work: UnitOfWork, seen: string): Promise<Shift[]> {
  const units = await work.schema.subjects.unitsReliedOn(work);
  const recordIds = distinct(units.map(({ recordId }) => recordId));
  const later = await entriesSince(work, recordIds, await firstUnseenEntry(work, seen));
  return distinct(otherUnits(units, later).map(({ shift }) => shift));
}

/** The id of a merged record leads to the one that was kept, whose values the caller has never seen. */
const merges = (followed: Understood[], later: LaterEntry[]): Obstacle[] =>
  followed.flatMap(({ given, id, name: into }) => {
    const last = later.findLast(({ entityId }) => entityId === given);
    return last
      ? { entries: [{ ...last, edits: [] }], shift: { code: "MERGED", name: last.entityName, into, ids: [given, id] } }
      : [];
  });

async function citedEdits(reader: Reader, entries: LaterEntry[]): Promise<CitedEdit[]> {
  const changes = await changesById(
    reader,
    entries.map(({ changeId }) => changeId),
  );
  return entries.flatMap(({ changeId, entityId, entityName, ...entry }) => {
    const change = changes.get(changeId);
    const diff = differencesOf(reader.schema, entry).slice(0, LINES_SHOWN);
    return change ? { ...citation(change), entityId, entityName, diff } : [];
  });
}

async function refusalOver(work: UnitOfWork, obstacles: Obstacle[]) {
  const bySeq = new Map(obstacles.flatMap(({ entries }) => entries.map((entry) => [entry.seq, entry])));
  const entries = [...bySeq.values()].sort((a, b) => a.seq - b.seq);
  const mayReadHistory = hasScope(work.caller, "tool", "get_entity_history");
  const edits = mayReadHistory ? await citedEdits(work, entries.slice(-EDITS_SHOWN)) : [];
  const shifts = distinct(obstacles.map(({ shift }) => shift)).slice(0, EDITS_SHOWN);
  const culprits = edits.map(({ entityName, actor, changeId }) => `"${entityName}" by ${actor} in ${changeId}`);
  const detail = mayReadHistory ? `: ${listed(culprits, entries.length)}` : "";
  return conflict(
    `Nothing was written, since this would replace what has changed since it was read${detail}. Read it again.`,
    { code: "CHANGED_SINCE", edits, total: entries.length, shifts, lastChange: await lastChangeOf(work) },
  );
}

/** Edits of other fields, of other rows, and changes that were taken back do not stand in the way. */
export const sparesUnseenWork: Policy = async ({ work, context }) => {
  const [seen, ...alsoSeen] = context.call.safeguards?.seen ?? [];
  if (seen === undefined || seen === (await lastChangeOf(work))) return;
  const units = await work.schema.subjects.unitsReliedOn(work);
  const followed = (work.understood.understood ?? []).filter(({ given }) => looksLikeId(given));
  const recordIds = distinct([
    ...work.edits.flatMap(({ before, after }) => distinct([before, after]).map(ownerIdOf)),
    ...units.map(({ recordId }) => recordId),
    ...followed.map(({ given }) => given),
  ]);
  const since = await entriesSince(work, recordIds, await firstUnseenEntry(work, seen));
  const later = since.filter(({ changeId }) => !alsoSeen.includes(changeId));
  const replaced = { entries: onlyOfRows(later, clashingRows(work, later)) };
  const obstacles = [...otherUnits(units, later), ...merges(followed, later), replaced];
  if (obstacles.some(({ entries }) => entries.length > 0)) throw await refusalOver(work, obstacles);
};

/** History cannot tell of a record that has only now come to match a bulk edit. The digest of a dry run can. */
export const keepsToPreview: Policy = async ({ context, isDryRun, digest }) => {
  const { safeguards } = context.call;
  if (isDryRun) return safeguards && { digest: digest() };
  if (safeguards?.digest === undefined || safeguards.digest === digest()) return;
  throw conflict("Nothing was written, since this would no longer do what its dry run showed. Run that again.", {
    code: "PREVIEW_OUTDATED",
  });
};
