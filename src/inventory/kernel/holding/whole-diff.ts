import { IDS } from "../../../core/ids.js";
import { chunks, distinct, SHOWN } from "../../../core/lists.js";
import type { Action, Entity } from "../../../store/inventory-tables.js";
import type { ProposalEntry } from "../../../store/proposal-tables.js";
import { digestOf, labelsOfNewRows } from "../digest.js";
import { actionOf, byRecord, type Edit, editsOf, rowOf } from "../edits.js";
import { asSeenByOwners, differencesOf } from "../history/diff.js";
import { ALL_KINDS, hasKind } from "../kinds.js";
import type { Entities } from "../reader.js";
import type { UnitOfWork } from "../unit-of-work.js";

const DELETIONS_FIRST: Action[] = ["delete", "update", "create"];
const RECORDS_AT_ONCE = 1000;

export type DraftEntry = Omit<ProposalEntry, "tenantId" | "proposalId" | "seq">;

const removesSomething = (edits: Edit[]) => edits.some(({ after }) => !after);

/** Deleted records, then those that lose something, such as a document or a link, then the rest. */
function inReadingOrder(groups: [string, Edit[]][]): [string, Edit[]][] {
  const rankOf = (edits: Edit[]) => 2 * DELETIONS_FIRST.indexOf(actionOf(edits)) + (removesSomething(edits) ? 0 : 1);
  return groups.toSorted(([, a], [, b]) => rankOf(a) - rankOf(b));
}

/** Wherever they stand in these rows: a log names its parts without pointing at them. */
const recordIdsIn = (edits: Edit[]) =>
  distinct(JSON.stringify(edits).match(IDS) ?? []).filter((id) => hasKind(id, ALL_KINDS));

/** Names repeat all over a plant, so a record comes with its reference, or a machine at least with its site. */
function fullName({ id, name, reference, siteId }: Entity, known: Entities): string {
  if (reference) return name.includes(reference) ? name : `${name} [${reference}]`;
  return siteId && known.has(siteId) ? `${name} [${known.pathOf(siteId)}]` : known.pathOf(id);
}

/** The item that each link holds, for the nameplates among these edits. */
async function itemsOfLinks(work: UnitOfWork, edits: Edit[]): Promise<Map<string, string>> {
  const linkIds = distinct(editsOf(edits, "fieldValues").map((edit) => rowOf(edit).linkId));
  const links = [...(await work.rows("lines", "id", linkIds)), ...editsOf(edits, "lines").map(rowOf)];
  return new Map(links.flatMap(({ id, itemId }) => (itemId ? [[id, itemId] as const] : [])));
}

async function entriesFor(work: UnitOfWork, groups: [string, Edit[]][], labels: Map<string, string>) {
  const all = groups.flatMap(([, edits]) => edits);
  const itemOfLink = await itemsOfLinks(work, all);
  const ids = [...recordIdsIn(all), ...itemOfLink.values()];
  const siteIds = [...(await work.entitiesEvenDeleted(ids)).values()].map(({ siteId }) => siteId);
  const known = await work.entitiesEvenDeleted(distinct([...ids, ...siteIds]));

  return groups.flatMap(([id, edits]): DraftEntry[] => {
    const linkIds = distinct(editsOf(edits, "fieldValues").map((edit) => rowOf(edit).linkId));
    const names = [...recordIdsIn(edits), ...linkIds].flatMap((named) => {
      const record = known.get(itemOfLink.get(named) ?? named);
      return record ? [[named, fullName(record, known)]] : [];
    });
    const diff = differencesOf(work.schema, { edits, names: Object.fromEntries(names) }, { isWhole: true });
    const [record, action] = [known.at(id), actionOf(edits)];
    const about = {
      action,
      entityType: record.kind,
      entityId: action === "create" ? null : id,
      entityName: known.pathOf(id),
      entityReference: record.reference,
      entitySite: record.siteId && known.pathOf(record.siteId),
      digest: digestOf(work.schema, edits, labels),
    };
    const [first = [], ...rest] = chunks(diff, SHOWN);
    return [first, ...rest].map((lines) => ({
      ...about,
      continued: lines === first ? 0 : 1,
      diff: JSON.stringify(lines),
    }));
  });
}

/** Every record that a change touches, with each line of its diff, unclipped. */
export async function wholeDiff(work: UnitOfWork): Promise<DraftEntry[]> {
  const { allEdits } = work;
  const labels = labelsOfNewRows(allEdits);
  const entries: DraftEntry[] = [];
  for (const groups of chunks(inReadingOrder(byRecord(allEdits.flatMap(asSeenByOwners))), RECORDS_AT_ONCE)) {
    for (const entry of await entriesFor(work, groups, labels)) entries.push(entry);
    await work.checkpoint();
  }
  return entries;
}
