import { writeFile } from "node:fs/promises";
import { extname } from "node:path";
import { type Command, Option } from "commander";
import { invalid, messageOf } from "../core/errors.js";
import type { Download } from "../core/files.js";
import { plural } from "../core/text.js";
import { SUBJECTS } from "../inventory/sheets/fields.js";
import { type CommonOptions, callAsOperator, dataCommand, withApp } from "./options.js";
import { report } from "./output.js";

export function exportCommand(program: Command): void {
  dataCommand(
    program,
    "export <file>",
    "Write records or parts lists to a .xlsx or .csv file that imports back unchanged",
  )
    .addOption(new Option("--as <what>", "what to write; bom is a parts list").choices(SUBJECTS).makeOptionMandatory())
    .option("--machine <name>", "only this machine's parts list")
    .addOption(
      new Option("--locale <language>", "the Excel that a CSV is for (default: your system's language)").choices([
        "en",
        "fr",
      ]),
    )
    .action(
      (file: string, options: CommonOptions & { as: string; machine?: string; locale?: string }, command: Command) => {
        const format = extname(file).slice(1).toLowerCase();
        if (format !== "csv" && format !== "xlsx") command.error("error: the file's name must end in .xlsx or .csv");
        const {
          as,
          machine,
          locale = /^fr\b/.test(Intl.DateTimeFormat().resolvedOptions().locale) ? "fr" : "en",
        } = options;
        return withApp(options, async (app) => {
          const { content, rows } = await callAsOperator<Download & { rows: number }>(app, "export_table", {
            as,
            machine,
            format,
            locale,
          });
          await writeFile(file, content).catch((error) =>
            Promise.reject(invalid(`cannot write the file: ${messageOf(error)}`)),
          );
          report({ file, rows }, `Wrote ${plural(rows, "row")} to ${file}.`);
        });
      },
    );
}
