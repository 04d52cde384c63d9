import { distinct, firstOf, listed } from "../../../core/lists.js";
import { compareNames } from "../../../core/natural-order.js";
import { clip, quote } from "../../../core/text.js";
import { editsOf } from "../edits.js";
import type { MergeConflict } from "../merging.js";
import type { PendingChange } from "../pipeline.js";
import { affectedMachineIds, summaryOf } from "../summary.js";
import type { UnitOfWork } from "../unit-of-work.js";
import { lastChangeOf } from "../unseen-work.js";
import type { Risk } from "./risk-words.js";
import { type DraftEntry, wholeDiff } from "./whole-diff.js";

const MACHINES_SHOWN = 200;
const ERRORS_TOLD = 5;

/** What a reply may say that its diff does not. */
interface Remarks {
  warnings?: string[];
  /** The rows of a file that are left out. */
  errors?: { row: number; column: string | null; value: string | null; message: string }[];
  conflicts?: MergeConflict[];
  /** Those of a batch's steps. */
  results?: Remarks[];
}

/** A batch may hold several merges, so it names the record that goes. */
function conflictWarning(work: UnitOfWork, { field, of, kept, lost, from }: MergeConflict): string {
  const { name = from, reference } = work.editOf("entities", from)?.before ?? {};
  const item = reference ? `${name}, ${reference}` : name;
  return work.warning(
    `The merge of ${quote(item)} keeps ${JSON.stringify(kept)} as ${field}${of ? ` of ${of}` : ""}, and drops ${JSON.stringify(lost)}.`,
    { code: "MERGE_DROPS", item, field, of, kept, lost },
  );
}

function leftOutRows(errors: NonNullable<Remarks["errors"]>): string {
  const first = errors
    .slice(0, ERRORS_TOLD)
    .map(
      ({ row, column, value, message }) =>
        `row ${row}${column ? `, ${column}` : ""}: ${value ? `${quote(value)} ` : ""}${message}`,
    );
  const count = distinct(errors.map(({ row }) => row)).length;
  return `Rows that have errors, and are left out: ${count}. They are ${listed(first, errors.length, "; ")}.`;
}

function warningsIn(work: UnitOfWork, { warnings = [], errors = [], conflicts = [], results = [] }: Remarks): string[] {
  const leftOut = errors.length > 0 ? [leftOutRows(errors)] : [];
  return [
    ...leftOut,
    ...warnings,
    ...conflicts.map((conflict) => conflictWarning(work, conflict)),
    ...results.flatMap((result) => warningsIn(work, result)),
  ];
}

async function machinesOf(work: UnitOfWork) {
  const machines = await work.entitiesEvenDeleted((await affectedMachineIds(work)).slice(0, MACHINES_SHOWN));
  const shown = [...machines.values()].filter(({ kind }) => kind === "machine");
  const sites = await work.entitiesEvenDeleted(shown.map(({ siteId }) => siteId ?? "").filter(Boolean));
  return shown
    .sort((a, b) => compareNames(a.name, b.name))
    .map(({ id, name, reference, siteId }) => ({
      id: work.editOf("entities", id)?.before === null ? null : id,
      name,
      reference,
      site: siteId && sites.pathOf(siteId),
    }));
}

/**
 * It counts the records of the whole diff, where a history has no entry for a bare movement or for who loses a moved
 * row. The ids of new records are dropped, since the approved run makes others.
 */
async function provisionalSummary(work: UnitOfWork, entries: DraftEntry[]) {
  const { records, ...counts } = await summaryOf(work);
  return {
    ...counts,
    updated: entries.filter(({ action, continued }) => action === "update" && !continued).length,
    documentsDeleted: editsOf(work.allEdits, "documents").filter(({ after }) => !after).length,
    records: records.map((one) => (one.action === "create" ? { ...one, entityId: null } : one)),
  };
}

/** All that a person must see of a change, worked out while it is still there to be read. */
export async function draftOf({ work, context, reply, digest, demands }: PendingChange, risks: Risk[]) {
  const { reason } = Object(context.call.arguments);
  const entries = await wholeDiff(work);
  const { warnings } = firstOf("warnings", distinct([...warningsIn(work, reply), ...work.warnings]));
  return {
    askedAt: work.at,
    lastChange: await lastChangeOf(work),
    digest: digest(),
    needs: [...work.needs],
    demands: await demands(),
    risks,
    reason: typeof reason === "string" && reason !== "" ? clip(reason, 2000) : null,
    summary: await provisionalSummary(work, entries),
    machines: await machinesOf(work),
    warnings,
    cautions: warnings.map((warning) => work.cautionOf(warning)),
    entries,
  };
}

export type Draft = Awaited<ReturnType<typeof draftOf>>;

/** Carries a draft out of the transaction that it rolls back. */
export class Held {
  constructor(readonly draft: Draft) {}
}
