import { distinct, groupBy, listed } from "../../core/lists.js";
import type { Entity } from "../../store/inventory-tables.js";
import type { Edit } from "../kernel/edits.js";
import { editsOf, ownerIdOf, rowOf } from "../kernel/edits.js";
import { hasKind, mention, nounOf } from "../kernel/kinds.js";
import { sharedItemsIn } from "../kernel/summary.js";
import type { UnitOfWork } from "../kernel/unit-of-work.js";
import type { Problem } from "../sheets/problems.js";
import type { SheetRow } from "../sheets/rows.js";
import { linesAbove, reachable } from "../subjects/structure/graph.js";
import { isLink } from "../subjects/structure/lines.js";
import { compareWithExport } from "./newer/comparing.js";
import { overwriteWarnings } from "./overwrites.js";
import type { ParsedSheet } from "./parse/sheet.js";
import { matchRows, rowsNamingRecords } from "./plan/matching.js";
import { mergeRows, type Planned } from "./plan/merging.js";
import { lookalikes } from "./plan/names.js";
import { tellNamesakesApart } from "./plan/namesakes.js";
import { arrange, holdingsOf } from "./plan/parts-list.js";
import { withLinkApart } from "./plan/planned-rows.js";
import { type Destination, Planning } from "./plan/planning.js";
import { sampleOf } from "./sample.js";
import { writeHoldings } from "./write/holdings.js";
import { writeRecords } from "./write/records.js";

async function plan(planning: Planning, given: SheetRow[]) {
  const { rows, holderOf } =
    planning.to.as === "bom"
      ? await arrange(planning, given)
      : { rows: given, holderOf: new Map<SheetRow, SheetRow>() };
  const targetOf = await matchRows(planning, rows, new Set(holderOf.values()));
  const { planned, drafts } = await mergeRows(planning, distinct(targetOf.values()));
  const holdings = holdingsOf(planning, holderOf, (row) => {
    const target = targetOf.get(row);
    return target && planned.get(target)?.entity;
  });
  const records = [...planned.values()];
  const isListed = new Set(records.map(({ entity }) => entity));
  const needed = [...planning.sites.drafts.filter((site) => !isListed.has(site)), ...drafts];
  return { planning, records, holdings, needed };
}

/** The rows that have no problem, and that are not inside an assembly that has one. */
function soundRows<Row extends SheetRow>(rows: Row[], errors: Problem[]): Row[] {
  const unsound = new Set(errors.map(({ row }) => row));
  const childrenOf = groupBy(unsound.size > 0 ? rows : [], ({ parent }) => parent);
  for (const number of unsound) for (const { row } of childrenOf.get(number) ?? []) unsound.add(row);
  return rows.filter(({ row }) => !unsound.has(row));
}

/** What is settled once, whichever rows turn out to have problems. */
async function prepare(work: UnitOfWork, table: ParsedSheet, to: Destination) {
  const doubtful = table.rows.filter(({ looksLike }) => looksLike);
  const known = await rowsNamingRecords(await Planning.start(work, to, table, doubtful), doubtful);
  const parents = new Set(table.rows.map(({ parent }) => parent));
  const notData = new Set(doubtful.filter((row) => !known.has(row) && !parents.has(row.row)));

  const planning = await Planning.start(work, to, table, []);
  for (const { row, looksLike } of notData) planning.warnings.push(`Row ${row} is left out, as ${looksLike}.`);
  const data = table.rows.filter((row) => !notData.has(row)).map(withLinkApart);
  const readable = await tellNamesakesApart(planning, await compareWithExport(planning, data));
  return { readable, notData: notData.size, errors: planning.errors, warnings: planning.warnings };
}

function unnamedWarnings({ labels }: ParsedSheet, records: Planned[]): string[] {
  const unnamed = labels.name ? [] : records.filter(({ existing, rows }) => !existing && !rows[0].name);
  const numbers = listed(unnamed.map(({ rows }) => String(rows[0].row)));
  return unnamed.length > 0
    ? [`No column gives the name, so a new record is named by its reference: row ${numbers}.`]
    : [];
}

/** The tools that would have made these edits by hand. */
const toolsFor = (work: UnitOfWork, edits: Edit[]) =>
  distinct(
    edits.map((edit) => work.schema.of(edit.table).toolFor(edit, work.editOf("entities", ownerIdOf(rowOf(edit))))),
  );

async function sharingWarnings(work: UnitOfWork, records: Planned[]): Promise<string[]> {
  const changed = new Set(sharedItemsIn(work).filter((id) => hasKind(id, ["composant"])));
  const lines = await linesAbove(work, changed);
  const own = new Set(records.map(({ entity }) => entity.id));
  const shared = reachable(
    lines.flatMap((line) => (isLink(line) && !own.has(line.ownerId) ? line.ownerId : [])),
    lines,
  );
  return records
    .filter(({ entity }) => changed.has(entity.id) && shared.has(entity.id))
    .map(({ entity }) => `The ${mention(entity)} changes for the other machines that share it too.`);
}

function quantityWarnings({ labels }: ParsedSheet, rows: SheetRow[]): string[] {
  if (!labels.quantity) return ["No column gives the quantity, so each row counts as one. `map` names one."];
  const uncounted = rows.flatMap(({ row, quantity, type, isUnfitted }) =>
    quantity || isUnfitted || type === "machine" ? [] : String(row),
  );
  return uncounted.length > 0 ? [`A new line with no quantity counts as one: row ${listed(uncounted)}.`] : [];
}

function tally(edits: Edit[], records: Planned[], needed: Entity[], { as }: Destination) {
  const lines = editsOf(edits, "lines").filter(({ after }) => after?.itemId);
  const touched = new Set([
    ...edits.map((edit) => ownerIdOf(rowOf(edit))),
    ...lines.flatMap(({ before }) => before?.itemId ?? []),
  ]);
  const created = records.filter(({ existing }) => !existing).length;
  const updated = records.filter(({ existing }) => existing && touched.has(existing.id)).length;
  const addedLines = lines.filter(({ before }) => !before?.itemId).length;
  const alsoCreated = [...groupBy(needed, ({ kind }) => kind)].map(
    ([kind, some]) => [`${nounOf(kind)}s`, some.length] as const,
  );
  return {
    created,
    updated,
    unchanged: records.length - created - updated,
    ...(as === "bom" && { lines: { created: addedLines, updated: lines.length - addedLines } }),
    alsoCreated: Object.fromEntries(alsoCreated),
    records: records
      .filter(({ entity }) => touched.has(entity.id))
      .slice(0, 20)
      .map(({ existing, entity: { kind, name, reference } }) => ({
        action: existing ? "update" : "create",
        type: kind,
        name,
        reference,
      })),
  };
}

/** Writes a table's sound rows, or none if it has errors and `despiteErrors` is false. Notes the scopes that it took. */
export async function importRows(work: UnitOfWork, table: ParsedSheet, to: Destination, despiteErrors: boolean) {
  const { readable, ...prepared } = await prepare(work, table, to);
  let errors = table.errors.concat(prepared.errors);
  let rows: SheetRow[];
  let result: Awaited<ReturnType<typeof plan>>;
  // Leaving a row out changes what the others mean, so the plan is made again until it has no problem.
  do {
    rows = soundRows(readable, errors);
    work.progress(`Matching ${rows.length} rows`);
    result = await plan(await Planning.start(work, to, table, rows), rows);
    errors = errors.concat(result.planning.errors);
  } while (result.planning.errors.length > 0);

  const { records, holdings, needed } =
    errors.length > 0 && !despiteErrors ? { records: [], holdings: [], needed: [] } : result;
  const drafts = [...result.needed, ...result.records.flatMap(({ existing, entity }) => (existing ? [] : entity))];
  const alike = await lookalikes(work, drafts);
  const freed = await writeRecords(work, records, needed);
  await writeHoldings(work, holdings);
  const { edits } = work;
  for (const tool of toolsFor(work, edits)) work.needs.add(tool);

  return {
    rows: table.rows.length - prepared.notData,
    ...tally(edits, records, needed, to),
    skipped: table.rows.length - rows.length + table.skipped,
    warnings: [
      ...(to.as === "bom" ? quantityWarnings(table, rows) : []),
      ...(to.createModelTypes && to.as === "machines"
        ? ["Machines have no model type, so `createModelTypes` makes none."]
        : []),
      ...table.warnings,
      ...prepared.warnings,
      ...unnamedWarnings(table, result.records),
      ...result.planning.warnings,
      ...(await overwriteWarnings(result.planning, records, edits)),
      ...alike,
      ...freed,
      ...(to.as === "bom" ? await sharingWarnings(work, records) : []),
    ],
    ...(to.dryRun && { sample: await sampleOf(work, rows, edits) }),
    errors: errors.toSorted((a, b) => a.row - b.row),
  };
}
