import Big from "big.js";
import { newId } from "../../../core/ids.js";
import { distinct, filled, groupBy, listed } from "../../../core/lists.js";
import { clip, compareText, fold, quote } from "../../../core/text.js";
import type { Entity, Intervention } from "../../../store/inventory-tables.js";
import { editsOf, rowOf } from "../../kernel/edits.js";
import type { UnitOfWork, Update } from "../../kernel/unit-of-work.js";
import { type Problem, type ProblemCode, problemAt, refusalOf } from "../../sheets/problems.js";
import { startRoutines } from "../../subjects/meters/readings.js";
import type { LogRow, ParsedLog } from "./parse.js";
import { recordsOf } from "./records.js";

const SAMPLE_ROWS = 5;
/** A file's times have no zone, and a plant's may be this far ahead of UTC. */
const ZONE_SLACK_MS = 14 * 3_600_000;

interface Options {
  machine?: string;
  site?: string;
  dryRun?: boolean;
  skipInvalid?: boolean;
}

interface Planned {
  row: number;
  machine: Entity;
  fields: Omit<LogRow, "row" | "machine" | "site" | "item"> & { itemId?: string };
}

async function plan(work: UnitOfWork, { rows }: ParsedLog, options: Options) {
  const { machineNamed, partNamed } = recordsOf(work);
  const planned: Planned[] = [];
  const errors: Problem[] = [];
  const unknownParts = new Set<string>();
  const byNumber = new Map<string, Planned>();
  for (const { row, machine: named = options.machine, site = options.site, item, ...fields } of rows) {
    const refuse = (value: string | null, code: ProblemCode, message: string) =>
      errors.push(problemAt({ row, column: null, value }, code, message));
    const machine = named ? await machineNamed(named, site ?? "") : undefined;
    const part = item ? await partNamed(item) : undefined;
    if (item && !part) unknownParts.add(item);
    if (!machine) refuse(null, "WHICH_MACHINE", "names no machine. `machine` gives one for such rows");
    else if ("code" in machine) refuse(named ?? null, machine.code, machine.message);
    else if (Date.parse(fields.at) > Date.parse(work.at) + ZONE_SLACK_MS)
      refuse(fields.at.slice(0, 10), "BAD_CELL", "is in the future. Only what was done is imported");
    else {
      const text = item && !part ? `${fields.text} (${item})` : fields.text;
      const entry = { row, machine, fields: { ...fields, text, ...filled({ itemId: part?.id }) } };
      const number = fields.reference && `${machine.id} ${fold(fields.reference)}`;
      const twin = number ? byNumber.get(number) : undefined;
      if (twin)
        refuse(
          fields.reference ?? null,
          "ROWS_DISAGREE",
          `is already the number of row ${twin.row}. Give one row for each job, or leave the numbers out with \`map\``,
        );
      else planned.push(entry);
      if (number && !twin) byNumber.set(number, entry);
    }
  }
  const unknown = listed([...unknownParts].map(quote));
  return {
    planned,
    errors,
    warnings: unknown ? [`These are not one known part, and are kept in the text: ${unknown}.`] : [],
  };
}

function fallingMeters(planned: Planned[]): string[] {
  const read = planned.filter(({ fields }) => fields.meter).sort((a, b) => compareText(a.fields.at, b.fields.at));
  const falls = [...groupBy(read, ({ machine }) => machine.id).values()].flatMap((own) =>
    own.filter(({ fields }, index) => {
      const before = own[index - 1]?.fields;
      return before && before.at < fields.at && new Big(fields.meter ?? 0).lt(before.meter ?? 0);
    }),
  );
  const rows = listed(falls.map(({ row }) => String(row)));
  return rows ? [`A meter reads less than it did before, as if it had been replaced: row ${rows}.`] : [];
}

/** A row is known by its number or else by its time and text, so a second import adds nothing twice. */
async function write(work: UnitOfWork, planned: Planned[]) {
  const stored = await work.rows(
    "interventions",
    "ownerId",
    planned.map(({ machine }) => machine.id),
  );
  const byNumber = groupBy(stored, ({ ownerId, reference }) => reference && `${ownerId} ${fold(reference)}`);
  const byContent = groupBy(stored, ({ ownerId, at, text }) => `${ownerId} ${at} ${text}`);
  const created: Intervention[] = [];
  const updates: Update<"interventions">[] = [];
  const addedRows = new Map<string, number>();
  for (const { row: number, machine, fields } of planned) {
    const { reference, at, text, meter, routine } = fields;
    const alike = byContent.get(`${machine.id} ${at} ${text}`) ?? [];
    const numbered = reference ? byNumber.get(`${machine.id} ${fold(reference)}`)?.[0] : undefined;
    const row = numbered ?? alike.find((other) => !reference || !other.reference);
    if (row && alike.includes(row)) alike.splice(alike.indexOf(row), 1);
    const columns = { ...fields, ...(routine && meter && { routineMeter: meter }) };
    // Stock has moved for parts that were added here since, at that time and at that cost.
    if (row) updates.push({ row, patch: row.parts ? { ...columns, at: row.at, partsCost: row.partsCost } : columns });
    else {
      const own = { id: newId("int"), ownerId: machine.id, createdAt: work.at };
      if (!reference) addedRows.set(`${machine.id} ${at}`, number);
      created.push(
        work.schema.completed("interventions", { kind: routine ? "preventive" : "breakdown", ...columns, ...own }),
      );
    }
  }
  await work.updateAll("interventions", updates);
  await work.insertAll("interventions", created);
  await startRoutines(
    work,
    planned.flatMap(({ machine, fields }) => (fields.meter ? machine.id : [])),
  );
  const overwritten = editsOf(work.edits, "interventions").filter(({ before }) => before);
  const updated = overwritten.length;
  const changes = overwritten
    .slice(0, 10)
    .map((edit) => `${rowOf(edit).reference ?? rowOf(edit).id} (${work.schema.changedColumns(edit).join(", ")})`);
  const matched = new Set(updates.map(({ row }) => row));
  const doubles = distinct(
    stored.map((row) => (matched.has(row) ? undefined : addedRows.get(`${row.ownerId} ${row.at}`))),
  );
  const warnings = distinct([
    updated > 0
      ? `The file overwrites what the log has, corrections included, for ${listed(changes, updated)}.`
      : undefined,
    doubles.length > 0
      ? `The log has another job on that machine at that time, which may be the same: row ${listed(doubles.map(String))}.`
      : undefined,
  ]);
  if (created.length > 0) work.needs.add("log_intervention");
  if (updated > 0) work.needs.add("update_intervention");
  return { created: created.length, updated, unchanged: updates.length - updated, warnings };
}

/** Writes a history's sound rows, or none if it has errors that are not to be skipped. It moves no stock. */
export async function importLog(work: UnitOfWork, log: ParsedLog, options: Options) {
  if (!options.machine && !log.columns.some(({ field }) => field === "machine"))
    throw refusalOf(
      "WHICH_MACHINE",
      "no column is clearly the machine. Name one with `map`, as COLUMN=machine, or give `machine` for all the rows",
    );
  const { planned, errors: unplaced, warnings } = await plan(work, log, options);
  const errors = [...log.errors, ...unplaced].sort((a, b) => a.row - b.row);
  const isRefused = errors.length > 0 && !options.skipInvalid && !options.dryRun;
  const counts = await write(work, isRefused ? [] : planned);
  const sampled = planned.slice(0, SAMPLE_ROWS).map(({ row, machine, fields }) => ({
    row,
    machine: distinct([machine.name, machine.reference]).join(", "),
    ...fields,
    text: clip(fields.text),
  }));
  return {
    rows: log.rowCount,
    ...counts,
    alsoCreated: {},
    skipped: log.rowCount - planned.length,
    warnings: [...log.warnings, ...warnings, ...counts.warnings, ...fallingMeters(planned)],
    ...(options.dryRun && { sample: { rows: sampled, updates: [] } }),
    errors,
  };
}
