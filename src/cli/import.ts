import { stat } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { type Command, Option } from "commander";
import { invalid, ToolError } from "../core/errors.js";
import { plural, quote, visibleText } from "../core/text.js";
import { SUBJECTS } from "../inventory/sheets/fields.js";
import type { Problem } from "../inventory/sheets/problems.js";
import { IMPORT_OPTIONS } from "../inventory/sheets/problems.js";
import { type CommonOptions, callAsOperator, dataCommand, repeated, withApp } from "./options.js";
import { report, table } from "./output.js";

interface ImportOptions extends CommonOptions {
  as: string;
  site?: string;
  dryRun?: boolean;
  skipInvalid?: boolean;
  json?: boolean;
}

interface ImportReply extends Record<"rows" | "created" | "updated" | "unchanged" | "skipped", number> {
  lines?: { created: number; updated: number };
  alsoCreated: Record<string, number>;
  records?: Record<"action" | "type" | "name" | "reference", string>[];
  mapping: Record<string, string>;
  warnings: string[];
  errors: Problem[];
  errorsTotal?: number;
  changeId: string | null;
  message?: string;
}

const flagOf = (option: string) => `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** The importer names an option as the tools do. */
const withFlags = (text: string) =>
  IMPORT_OPTIONS.reduce((worded, option) => worded.replaceAll(`\`${option}\``, flagOf(option)), text);

async function inOurWords(importing: Promise<ImportReply>): Promise<ImportReply> {
  const reply = await importing.catch((error) => {
    if (error instanceof ToolError) error.message = withFlags(error.message);
    throw error;
  });
  return {
    ...reply,
    ...(reply.message && { message: withFlags(reply.message) }),
    warnings: reply.warnings.map(withFlags),
    errors: reply.errors.map((problem) => ({ ...problem, message: withFlags(problem.message) })),
  };
}

function outcomeOf(reply: ImportReply, { as, dryRun, skipInvalid }: ImportOptions): string {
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
  const refusal =
    errorsTotal > 0 &&
    !skipInvalid &&
    `${plural(errorsTotal, "error")}: mend them, or leave those rows out with --skip-invalid.`;
  const counts = [
    `${plural(rows, as === "documents" ? "file" : "row")}: ${created} created, ${updated} updated, ${unchanged} unchanged, ${skipped} skipped.`,
    ...(lines ? [`Links and slots: ${lines.created} created, ${lines.updated} updated.`] : []),
    ...Object.entries(alsoCreated).map(([kinds, count]) => `New ${kinds}: ${count}.`),
  ];
  const ending = changeId
    ? `To take it back: millwright call undo_change '{"changeIds": ["${changeId}"]}'`
    : `${dryRun ? "This was a dry run. " : ""}Nothing was written.`;
  return [...(refusal && !dryRun ? [] : counts), refusal, ending].filter(Boolean).join("\n");
}

function describe(reply: ImportReply, options: ImportOptions): string {
  const mapping = Object.entries(reply.mapping).map(([from, to]) => ({ from, to }));
  const problemOf = ({ row, column, value, message }: Problem) =>
    `Error: row ${row}${column ? `, column ${quote(column)}` : ""}${value ? `, ${quote(value)},` : ""} ${message}.`;
  const records = (options.dryRun && reply.records) || [];
  const more = reply.created + reply.updated - records.length;
  const sections = [
    table(mapping, ["from", "to"], ""),
    table(records, ["action", "type", "name", "reference"], "") +
      (records.length > 0 && more > 0 ? `\nand ${more} more` : ""),
    reply.warnings.map((warning) => `Warning: ${warning}`).join("\n"),
    reply.errors.map(problemOf).join("\n"),
    outcomeOf(reply, options),
  ];
  return visibleText(sections.filter(Boolean).join("\n\n"));
}

export function importCommand(program: Command): void {
  dataCommand(program, "import <path>", "Import a CSV, TSV or XLSX file, or a folder of documents, as one change")
    .addOption(
      new Option("--as <what>", "what it holds; bom is a parts list")
        .choices([...SUBJECTS, "documents"])
        .makeOptionMandatory(),
    )
    .option("--machine <name>", "the machine that a parts list is for")
    .option("--site <name>", "the site of new machines, of stock, or of documents")
    .option("--sheet <name>", "the sheet, where a workbook has several")
    .option("--range <cells>", "the table with its header, such as A1:C9, where a sheet has several")
    .option("--map <column=field>", "send a column, by header or letter, to a field (repeatable)", repeated(String))
    .option("--encoding <name>", "for text that is not UTF-8, such as windows-1252")
    .addOption(
      new Option("--decimal <mark>", "what 1,234 and 1.234 use as their decimal mark").choices(["point", "comma"]),
    )
    .option("--create-model-types", "make the model types that rows name, if they are missing")
    .option("--keep-newer", "for an export: write only the cells that were changed in it")
    .option("--dry-run", "show what would happen, and write nothing")
    .option("--skip-invalid", "import the other rows when some have errors")
    .addHelpText(
      "after",
      '\nExample:\n  millwright import parts.xlsx --as bom --machine "Conveyor 2" --site North --dry-run',
    )
    .action(async (given: string, options: ImportOptions, command: Command) => {
      const { home, tenant, json, ...args } = options;
      const { as, site, dryRun, skipInvalid } = args;
      const path = resolve(given);
      if (as === "documents" && !site)
        command.error("error: --as documents needs --site, for the files that belong to no item");
      const found = await stat(path).catch(() => undefined);
      if (as === "documents" ? !found?.isDirectory() : !found?.isFile())
        throw invalid(`${given} is not a ${as === "documents" ? "folder" : "file"} that can be read`);
      // Left alone, V8 lets garbage grow to three times what a large import keeps.
      setFlagsFromString("--heap-growing-percent=40");
      const importing = withApp(options, (app) =>
        as === "documents"
          ? callAsOperator<ImportReply>(app, "import_folder", { folder: path, site, dryRun, skipInvalid })
          : callAsOperator<ImportReply>(app, "import_file", { ...args, file: { name: basename(path), path } }),
      );
      const reply = await inOurWords(importing);
      report(reply, describe(reply, options));
      if (reply.errors.length > 0 && !skipInvalid) process.exitCode = 1;
    });
}
