// An import's reply, as text for a person.
import { isObject } from "../core/lists.js";
import { plural, quote, visibleText } from "../core/text.js";
import type { Difference } from "../inventory/kernel/history/diff.js";
import type { Problem } from "../inventory/sheets/problems.js";
import { table } from "./output.js";

interface Sample {
  rows: ({ row: number } & Record<string, unknown>)[];
  updates: { entityName: string; diff: Difference[]; diffTotal?: number }[];
}

interface PlacedFile {
  path: string;
  attachedTo: { type: string; name: string; reference?: string; path?: string; site?: string };
  by: string;
}

export interface ImportReply extends Record<"rows" | "created" | "updated" | "unchanged" | "skipped", number> {
  lines?: { created: number; updated: number };
  alsoCreated: Record<string, number>;
  records?: Record<"action" | "type" | "name" | "reference", string>[];
  mapping: Record<string, string>;
  sample?: Sample;
  files?: PlacedFile[];
  filesTotal?: number;
  warnings: string[];
  warningsTotal?: number;
  errors: Problem[];
  errorsTotal?: number;
  changeId: string | null;
  message?: string;
}

export interface Asked {
  as: string;
  dryRun?: boolean;
  skipInvalid?: boolean;
}

const andMore = (shown: number, total = shown) => (shown > 0 && total > shown ? `\nand ${total - shown} more` : "");

/** Text is quoted, so that a cell's own commas and line breaks do not read as ours. */
function valueText(value: unknown): string {
  if (value === null || value === undefined) return "none";
  if (Array.isArray(value)) return `[${value.map(valueText).join(", ")}]`;
  return isObject(value) ? `(${pairsText(value)})` : JSON.stringify(value);
}

const pairsText = (values: object) =>
  Object.entries(values)
    .map(([name, value]) => `${name} ${valueText(value)}`)
    .join(", ");

function sampleSections({ rows, updates }: Sample): string[] {
  const rowLines = rows.map(({ row, ...cells }) => `  Row ${row}: ${pairsText(cells)}`);
  const updateLines = updates.flatMap(({ entityName, diff, diffTotal }) => [
    `  ${entityName}`,
    ...diff.map(
      ({ field, of, before, after }) =>
        `    ${field}${of ? ` ${quote(of)}` : ""}: ${valueText(before)} -> ${valueText(after)}`,
    ),
    ...(diffTotal ? [`    and ${diffTotal - diff.length} more`] : []),
  ]);
  const titled = (title: string, lines: string[]) => (lines.length > 0 ? [title, ...lines].join("\n") : "");
  return [titled("The first rows, as understood:", rowLines), titled("The first updates:", updateLines)];
}

function tableSections({ mapping, records = [], sample, created, updated }: ImportReply, { dryRun }: Asked): string[] {
  const columns = Object.entries(mapping).map(([from, to]) => ({ from, to }));
  const listed = dryRun ? records : [];
  return [
    table(columns, ["from", "to"], ""),
    table(listed, ["action", "type", "name", "reference"], "") + andMore(listed.length, created + updated),
    ...(sample ? sampleSections(sample) : []),
  ];
}

function filesSection(files: PlacedFile[], total: number | undefined): string {
  const rows = files.map(({ path: file, attachedTo: { type, name, reference, path, site }, by }) => ({
    file,
    goesTo: `${type} ${path ?? name}${reference ? ` (${reference})` : ""}${site ? ` at ${site}` : ""}`,
    by: by === "default" ? "--site" : by,
  }));
  return table(rows, ["file", "goesTo", "by"], "") + andMore(files.length, total);
}

function problemLine({ row, column, value, message }: Problem, { as }: Asked): string {
  if (as === "documents") return `Error: ${JSON.stringify(value)} ${message}.`;
  return `Error: row ${row}${column ? `, column ${quote(column)}` : ""}${value ? `, ${quote(value)},` : ""} ${message}.`;
}

function outcomeOf(reply: ImportReply, { as, dryRun, skipInvalid }: Asked): string {
  const {
    rows,
    created,
    updated,
    unchanged,
    skipped,
    lines,
    alsoCreated,
    errors,
    errorsTotal = errors.length,
    changeId,
  } = reply;
  const noun = as === "documents" ? "file" : "row";
  const refusal =
    errorsTotal > 0 &&
    !skipInvalid &&
    `${plural(errorsTotal, "error")}: mend them, or leave those ${noun}s out with --skip-invalid.`;
  const counts = [
    `${plural(rows, noun)}: ${created} created, ${updated} updated, ${unchanged} unchanged, ${skipped} skipped.`,
    ...(lines ? [`Links and slots: ${lines.created} created, ${lines.updated} updated.`] : []),
    ...Object.entries(alsoCreated).map(([kinds, count]) => `New ${kinds}: ${count}.`),
  ];
  const ending = changeId
    ? `To take it back: millwright call undo_change '{"changeIds": ["${changeId}"]}'`
    : `${dryRun ? "This was a dry run. " : ""}Nothing was written.`;
  return [...(refusal && !dryRun ? [] : counts), refusal, ending].filter(Boolean).join("\n");
}

export function describeImport(reply: ImportReply, asked: Asked): string {
  const { files, warnings, errors } = reply;
  const sections = [
    ...(files ? [filesSection(files, reply.filesTotal)] : tableSections(reply, asked)),
    warnings.map((warning) => `Warning: ${warning}`).join("\n") + andMore(warnings.length, reply.warningsTotal),
    errors.map((problem) => problemLine(problem, asked)).join("\n") + andMore(errors.length, reply.errorsTotal),
    outcomeOf(reply, asked),
  ];
  return visibleText(sections.filter(Boolean).join("\n\n"));
}
