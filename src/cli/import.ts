import { stat } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { type Command, Option } from "commander";
import { invalid, ToolError } from "../core/errors.js";
import { IMPORTED } from "../inventory/sheets/fields.js";
import { withOptionsAs } from "../inventory/sheets/options.js";
import { type Asked, describeImport, type ImportReply } from "./import-report.js";
import { type CommonOptions, callAsOperator, dataCommand, repeated, withApp } from "./options.js";
import { note, report } from "./output.js";

interface ImportOptions extends CommonOptions, Asked {
  site?: string;
  encoding?: string;
  json?: boolean;
}

const flagOf = (option: string) => `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

const withFlags = (text: string) => withOptionsAs(text, flagOf);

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

export function importCommand(program: Command): void {
  dataCommand(
    program,
    "import <path>",
    "Import a CSV, TSV, XLSX, XLS or ODS file, or a folder of documents, as one change",
  )
    .addOption(
      new Option("--as <what>", "what it holds; bom is a parts list")
        .choices([...IMPORTED, "documents"])
        .makeOptionMandatory(),
    )
    .option("--machine <name>", "the machine that a parts list or a history is for")
    .option("--site <name>", "the site of new machines, of stock, or of documents whose path names none")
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
      `
Examples:
  millwright import parts.xlsx --as bom --machine "Conveyor 2" --site North --dry-run
  millwright import machines.xlsx --as machines --map Building=place --map Line=place
  millwright import history.csv --as interventions --dry-run
  millwright import manuals/ --as documents --site North --dry-run`,
    )
    .action(async (given: string, options: ImportOptions) => {
      const { home, tenant, json, ...args } = options;
      const { as, site, encoding, dryRun, skipInvalid, ...forTables } = args;
      const path = resolve(given);
      const unused = as === "documents" ? Object.keys(forTables).map(flagOf) : [];
      if (unused.length > 0) note(`Warning: a folder of documents has no use for ${unused.join(", ")}.`);
      const found = await stat(path).catch(() => undefined);
      if (as === "documents" ? !found?.isDirectory() : !found?.isFile())
        throw invalid(`${given} is not a ${as === "documents" ? "folder" : "file"} that can be read`);
      // Left alone, V8 lets garbage grow to three times what a large import keeps.
      setFlagsFromString("--heap-growing-percent=40");
      const importing = withApp(options, (app) =>
        as === "documents"
          ? callAsOperator<ImportReply>(app, "import_folder", { folder: path, site, encoding, dryRun, skipInvalid })
          : callAsOperator<ImportReply>(app, "import_file", { ...args, file: { name: basename(path), path } }),
      );
      const reply = await inOurWords(importing);
      report(reply, describeImport(reply, options));
      if (reply.errors.length > 0 && !skipInvalid) process.exitCode = 1;
    });
}
