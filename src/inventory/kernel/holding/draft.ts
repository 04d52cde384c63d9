import { looksLikeId } from "../../../core/ids.js";
import { chunks, distinct, firstOf, isObject, SHOWN } from "../../../core/lists.js";
import { clip, compareText } from "../../../core/text.js";
import type { Action } from "../../../store/inventory-tables.js";
import type { ProposalEntry } from "../../../store/proposal-tables.js";
import { actionOf, byRecord, type Edit } from "../edits.js";
import { type Difference, differencesOf } from "../history/diff.js";
import { entriesOf } from "../history/entries.js";
import type { PendingChange } from "../pipeline.js";
import { affectedMachineIds, summaryOf } from "../summary.js";
import type { UnitOfWork } from "../unit-of-work.js";
import type { Risk } from "./risk-words.js";

const DELETIONS_FIRST: Action[] = ["delete", "update", "create"];
const RECORDS_AT_ONCE = 1000;
const MACHINES_SHOWN = 200;

type DraftEntry = Omit<ProposalEntry, "tenantId" | "proposalId" | "seq">;

const removesSomething = (edits: Edit[]) => edits.some(({ after }) => !after);

/** Deleted records, then those that lose something, such as a document or a link, then the rest. */
function inReadingOrder(groups: [string, Edit[]][]): [string, Edit[]][] {
  const rankOf = (edits: Edit[]) => 2 * DELETIONS_FIRST.indexOf(actionOf(edits)) + (removesSomething(edits) ? 0 : 1);
  return groups.toSorted(([, a], [, b]) => rankOf(a) - rankOf(b));
}

/** A log names parts by ids that are no pointers, and a person cannot approve an id. */
async function withItemsNamed(work: UnitOfWork, diffs: Difference[][]): Promise<void> {
  const sides = diffs.flat().flatMap(({ before, after }) => [before, after].filter(isObject));
  const naming = sides.filter(({ itemId }) => looksLikeId(String(itemId)));
  const items = await work.entitiesEvenDeleted(naming.map(({ itemId }) => String(itemId)));
  for (const side of naming) {
    side.item = items.get(String(side.itemId))?.name ?? side.itemId;
    delete side.itemId;
  }
}

async function wholeDiff(work: UnitOfWork): Promise<DraftEntry[]> {
  const rows: DraftEntry[] = [];
  for (const groups of chunks(inReadingOrder(byRecord(work.allEdits)), RECORDS_AT_ONCE)) {
    const entries = await entriesOf(work, groups);
    const records = await work.entitiesEvenDeleted(groups.map(([id]) => id));
    const diffs = entries.map((entry) => differencesOf(work.schema, entry, Number.POSITIVE_INFINITY));
    await withItemsNamed(work, diffs);
    for (const [index, { action, entityType, entityId, entityName }] of entries.entries()) {
      const about = { action, entityType, entityName, entityReference: records.at(entityId).reference };
      const [first = [], ...rest] = chunks(diffs[index] ?? [], SHOWN);
      for (const lines of [first, ...rest]) {
        const continued = lines === first ? 0 : 1;
        rows.push({
          ...about,
          entityId: action === "create" ? null : entityId,
          continued,
          diff: JSON.stringify(lines),
        });
      }
    }
    await work.checkpoint();
  }
  return rows;
}

async function machinesOf(work: UnitOfWork) {
  const machines = await work.entitiesEvenDeleted((await affectedMachineIds(work)).slice(0, MACHINES_SHOWN));
  const shown = [...machines.values()].filter(({ kind }) => kind === "machine");
  const sites = await work.entitiesEvenDeleted(shown.map(({ siteId }) => siteId ?? "").filter(Boolean));
  return shown
    .sort((a, b) => compareText(a.name, b.name))
    .map(({ id, name, reference, siteId }) => ({
      id: work.editOf("entities", id)?.before === null ? null : id,
      name,
      reference,
      site: siteId && sites.pathOf(siteId),
    }));
}

/** The ids of its new records are dropped, since the approved run makes others. */
async function provisionalSummary(work: UnitOfWork) {
  const { records, ...counts } = await summaryOf(work);
  return { ...counts, records: records.map((one) => (one.action === "create" ? { ...one, entityId: null } : one)) };
}

/** All that a person must see of a change, worked out while it is still there to be read. */
export async function draftOf({ work, context, reply, digest, demands }: PendingChange, risks: Risk[]) {
  const { reason } = Object(context.call.arguments);
  const { warnings = [] }: { warnings?: string[] } = reply;
  return {
    askedAt: work.at,
    digest: digest(),
    needs: [...work.needs],
    demands: await demands(),
    risks,
    reason: typeof reason === "string" && reason !== "" ? clip(reason, 2000) : null,
    summary: await provisionalSummary(work),
    machines: await machinesOf(work),
    warnings: firstOf("warnings", distinct([...warnings, ...work.warnings])).warnings,
    entries: await wholeDiff(work),
  };
}

export type Draft = Awaited<ReturnType<typeof draftOf>>;

/** Carries a draft out of the transaction that it rolls back. */
export class Held {
  constructor(readonly draft: Draft) {}
}
