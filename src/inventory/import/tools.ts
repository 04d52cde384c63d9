import { z } from "zod";
import { invalid, messageOf, systemCodeOf } from "../../core/errors.js";
import { localFile } from "../../core/files.js";
import { line, name } from "../../core/inputs.js";
import { filled, firstOf, SHOWN } from "../../core/lists.js";
import { fold, quote } from "../../core/text.js";
import type { ToolContext } from "../../core/tool.js";
import type { Kernel } from "../kernel/pipeline.js";
import { makeChange } from "../kernel/pipeline.js";
import { inventoryTool, readPlant } from "../kernel/tool.js";
import { FIELDS, hasField, IMPORTED, LOG_FIELDS, type Reading, type Subject } from "../sheets/fields.js";
import { type Outline, withOutline } from "../sheets/outline.js";
import type { Problem } from "../sheets/problems.js";
import { refusalOf } from "../sheets/problems.js";
import { structureOf } from "../subjects/model-structure.js";
import { modelTypes } from "../subjects/model-types/tools.js";
import type parseOrRefuse from "./interventions/parse.js";
import type readOrRefuse from "./parse/sheet.js";
import type { Source } from "./parse/sheet.js";

/** A person who is mending a file wants more of its problems than a conversation has room for. */
const SHOWN_FOR_A_FILE = 10_000;

const switches = { dryRun: z.boolean().optional(), skipInvalid: z.boolean().optional() };

const tableInput = z.strictObject({
  as: z.enum(IMPORTED),
  machine: name.optional(),
  site: name.optional(),
  map: z
    .union([z.record(z.string(), line()), z.array(line(1000)).max(1000)])
    .optional()
    .describe("Column to field"),
  decimal: z.enum(["point", "comma"]).optional(),
  range: line().optional().describe("Such as A1:C9"),
  sheet: line().optional(),
  encoding: line().optional(),
  createModelTypes: z.boolean().optional(),
  keepNewer: z.boolean().optional().describe("For an export: writes only the cells changed in it"),
  ...switches,
});

function pairsOf(map: z.output<typeof tableInput>["map"] = []): Reading["map"] {
  if (!Array.isArray(map)) return Object.entries(map);
  return map.map((entry) => {
    const [, column, field] = /^(.+?)=(field:.*|[^=]*)$/.exec(entry) ?? [];
    if (column === undefined || field === undefined)
      throw refusalOf("WHICH_COLUMN", `\`map\` takes COLUMN=FIELD, not ${quote(entry)}`);
    return [column.trim(), field.trim()];
  });
}

type TableImport = z.output<typeof tableInput>;

/** By its header, or by its letter where the header does not tell it from another. */
function mappingOf(columns: { header: string; letter: string; field: string | null }[]) {
  const mapped = columns.filter(({ field }) => field);
  const isOnly = (header: string) => header && mapped.filter((column) => column.header === header).length === 1;
  return Object.fromEntries(mapped.map(({ header, letter, field }) => [isOnly(header) ? header : letter, field]));
}

const reasonFor = (source: Source, as: string) =>
  `Import of ${"file" in source ? source.file.name : "a table"} as ${as}`;

async function importHistory(
  kernel: Kernel,
  source: Source,
  args: TableImport,
  context: ToolContext,
  outline: Outline,
) {
  const { sheet, range, encoding, decimal, dryRun } = args;
  // A workbook's sheet is chosen as for a list of machines, whose codes a history has.
  const reading: Reading = {
    as: "machines",
    sheet,
    range,
    encoding,
    decimal,
    map: pairsOf(args.map),
    customFields: [],
    numberFields: [],
    modelTypes: [],
  };
  context.progress("Reading the table");
  const { runIsolatedOrRefuse } = await import("../../search/isolation/run.js");
  const parser = new URL("./interventions/parse.js", import.meta.url);
  const { log, outline: found } = await runIsolatedOrRefuse<Awaited<ReturnType<typeof parseOrRefuse>>>(parser, {
    source,
    reading,
  });
  Object.assign(outline, found);
  if ("code" in log) throw refusalOf(log.code, log.message);
  const { importLog } = await import("./interventions/importing.js");
  const reply = await makeChange(
    kernel,
    context,
    { tool: "import_table", dryRun, onlyIfChanged: true },
    async (work) => {
      work.reasons.push(reasonFor(source, args.as));
      return { ...(await importLog(work, log, args)), mapping: mappingOf(log.columns) };
    },
  );
  return { ...reply, columns: log.columns, fields: LOG_FIELDS };
}

/** Fills in `outline` once the table is read. */
const importTable = (
  kernel: Kernel,
  source: Source,
  { as, ...args }: TableImport,
  context: ToolContext,
  outline: Outline = {},
) =>
  as === "interventions"
    ? importHistory(kernel, source, { ...args, as }, context, outline)
    : importRecords(kernel, source, { ...args, as }, context, outline);

async function importRecords(
  kernel: Kernel,
  source: Source,
  args: TableImport & { as: Subject },
  context: ToolContext,
  outline: Outline,
) {
  const { as, sheet, range, encoding, decimal, dryRun, skipInvalid } = args;
  const types = hasField(as, "modelType")
    ? await readPlant(kernel, context, (reader) => modelTypes(reader).execute())
    : [];
  const definitions = types.flatMap((type) => structureOf(type).customFields);
  const customFields = definitions.map((field) => field.name);
  const numberFields = definitions.flatMap((field) => (field.type === "number" ? fold(field.name) : []));
  const reading: Reading = {
    as,
    sheet,
    range,
    encoding,
    decimal,
    customFields,
    numberFields,
    modelTypes: args.createModelTypes ? "any" : types.map((type) => fold(type.name)),
    map: pairsOf(args.map),
  };
  context.progress("Reading the table");
  const { runIsolatedOrRefuse } = await import("../../search/isolation/run.js");
  const [{ table, outline: found }, { importRows }] = await Promise.all([
    runIsolatedOrRefuse<Awaited<ReturnType<typeof readOrRefuse>>>(new URL("./parse/sheet.js", import.meta.url), {
      source,
      reading,
    }),
    import("./importing.js"),
  ]);
  Object.assign(outline, found);
  if (args.machine && as !== "bom") throw refusalOf("WRONG_SUBJECT", "`machine` is for a parts list, imported as bom");
  if ("code" in table) throw refusalOf(table.code, table.message);

  const options = { tool: "import_table", dryRun, onlyIfChanged: true };
  const reply = await makeChange(kernel, context, options, async (work) => {
    const result = await importRows(work, table, args, Boolean(skipInvalid || dryRun));
    work.reasons.push(reasonFor(source, as));
    return { ...result, mapping: mappingOf(table.columns) };
  });
  return { ...reply, columns: table.columns, fields: FIELDS[as] };
}

function shortened<Reply extends { warnings: string[]; errors: Problem[] }>(
  reply: Reply,
  args: { skipInvalid?: boolean },
  shown: number,
) {
  const { warnings, errors } = reply;
  const message = "Nothing is written while rows have errors. Mend them, or leave them out with `skipInvalid`.";
  return {
    ...(errors.length > 0 && !args.skipInvalid && { message }),
    ...reply,
    ...firstOf("warnings", warnings, { shown }),
    ...firstOf("errors", errors, { shown }),
  };
}

const WRITING = { effect: "write", toolset: "edit", idempotent: true, usesWorker: "always" } as const;

export const importTools = [
  inventoryTool({
    name: "import_table",
    description:
      "Imports CSV text as one change. Usual French and English headers map by themselves; bom is a machine's parts list, with level and quantity, and interventions an old system's history. Rows match records by id, reference or name. dryRun gives a sample of what it understood: try it first.",
    ...WRITING,
    input: z.strictObject({ csv: z.string(), ...tableInput.shape }),
    async execute({ csv, ...args }, context, services) {
      const { columns, fields, ...reply } = await importTable(services, { csv }, args, context);
      return shortened(reply, args, SHOWN);
    },
  }),

  inventoryTool({
    name: "import_file",
    description: "Imports a CSV, TSV, XLSX, XLS or ODS file as one change.",
    ...WRITING,
    unlisted: { scope: "import_table" },
    input: tableInput.extend({ file: localFile }),
    async execute({ file, ...args }, context, services) {
      const outline: Outline = {};
      const reply = await importTable(services, { file }, args, context, outline).catch((error) => {
        throw withOutline(error, outline);
      });
      const { sheets, sheet } = outline;
      return { ...shortened(reply, args, SHOWN_FOR_A_FILE), ...filled({ sheets, sheet }) };
    },
  }),

  inventoryTool({
    name: "import_folder",
    description: "Attaches a folder of files as one change. Only the command line calls it.",
    ...WRITING,
    unlisted: { scope: "import_table" },
    input: z.strictObject({ folder: z.string(), site: name.optional(), encoding: line().optional(), ...switches }),
    async execute(args, context, services) {
      const { importFolder } = await import("./folder/importing.js");
      const { files, ...reply } = await importFolder(services, args, context).catch((error) => {
        throw error instanceof RangeError || /^E(NOENT|NOTDIR|ACCES)$/.test(systemCodeOf(error))
          ? invalid(messageOf(error))
          : error;
      });
      return { ...shortened(reply, args, SHOWN_FOR_A_FILE), ...firstOf("files", files, { shown: SHOWN_FOR_A_FILE }) };
    },
  }),
];
