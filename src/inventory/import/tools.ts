import { z } from "zod";
import { invalid, messageOf, systemCodeOf } from "../../core/errors.js";
import { type Download, localFile } from "../../core/files.js";
import { line, name } from "../../core/inputs.js";
import { firstOf, SHOWN } from "../../core/lists.js";
import { quote } from "../../core/text.js";
import { declareTool, type ToolContext } from "../../core/tool.js";
import type { Records } from "../../store/store.js";
import { makeChange } from "../kernel/pipeline.js";
import { Reader } from "../kernel/reader.js";
import type { InventoryTool } from "../kernel/tool.js";
import { FIELDS, hasField, kindOf, type Reading, SUBJECTS } from "../sheets/fields.js";
import { mediaTypeOf } from "../subjects/documents/attaching.js";
import { structureOf } from "../subjects/model-structure.js";
import type { ParsedSheet, Source } from "./parse/sheet.js";

/** A person who is mending a file wants more of its problems than a conversation has room for. */
const SHOWN_FOR_A_FILE = 10_000;

const switches = { dryRun: z.boolean().optional(), skipInvalid: z.boolean().optional() };

const tableInput = z.strictObject({
  as: z.enum(SUBJECTS),
  machine: name.optional(),
  site: name.optional(),
  map: z
    .union([z.record(z.string(), line()), z.array(line(1000)).max(1000)])
    .optional()
    .describe("Column to field"),
  decimal: z.enum(["point", "comma"]).optional(),
  ...switches,
});

function pairsOf(map: z.output<typeof tableInput>["map"] = []): Reading["map"] {
  if (!Array.isArray(map)) return Object.entries(map);
  return map.map((entry) => {
    const [, column, field] = /^(.+?)=(field:.*|[^=]*)$/.exec(entry) ?? [];
    if (column === undefined || field === undefined) throw invalid(`map takes COLUMN=FIELD, not ${quote(entry)}`);
    return [column.trim(), field.trim()];
  });
}

async function isolated<Value>(module: string, input: unknown): Promise<Value> {
  const { ParseFailure, runIsolated } = await import("../../search/isolation/run.js");
  return runIsolated<Value>(new URL(module, import.meta.url), input).catch((error) => {
    throw error instanceof ParseFailure ? invalid(error.message) : error;
  });
}

type TableImport = z.output<typeof tableInput> & Pick<Reading, "sheet" | "range" | "encoding">;

async function importTable(records: Records, source: Source, args: TableImport, context: ToolContext) {
  const { caller, permitted, progress } = context;
  const { as, sheet, range, encoding, decimal, dryRun, skipInvalid } = args;
  if (args.machine && as !== "bom") throw invalid("machine is for a parts list, imported as bom");
  const modelTypes = hasField(as, "modelType")
    ? await records.read((db) =>
        new Reader(db, caller.tenantId).from("entities").where("kind", "=", "model_type").execute(),
      )
    : [];
  const customFields = modelTypes.flatMap((type) => structureOf(type).customFields.map((field) => field.name));
  const reading: Reading = { as, sheet, range, encoding, decimal, customFields, map: pairsOf(args.map) };
  progress("Reading the table");
  const [table, { importRows }] = await Promise.all([
    isolated<ParsedSheet>("./parse/sheet.js", { source, reading }),
    import("./importing.js"),
  ]);
  const mapped = table.columns.filter(({ field }) => field);
  const isOnly = (header: string) => header && mapped.filter((column) => column.header === header).length === 1;
  const mapping = Object.fromEntries(
    mapped.map(({ header, letter, field }) => [isOnly(header) ? header : letter, field]),
  );

  const request = { caller, tool: "import_table", dryRun, onlyIfChanged: true, progress };
  const reply = await makeChange(records, request, async (work) => {
    const result = await importRows(work, table, args, Boolean(skipInvalid || dryRun));
    for (const tool of work.needs) permitted(tool);
    work.reasons.push(`Import of ${"file" in source ? source.file.name : "a table"} as ${as}`);
    return { ...result, mapping };
  });
  return { ...reply, columns: table.columns, fields: FIELDS[as] };
}

function shortened<Reply extends { warnings: string[]; errors: object[] }>(
  reply: Reply,
  args: { skipInvalid?: boolean },
  shown: number,
) {
  const { warnings, errors } = reply;
  const message = "Nothing is written while rows have errors. Mend them, or leave them out with skipInvalid.";
  return {
    ...(errors.length > 0 && !args.skipInvalid && { message }),
    ...reply,
    ...firstOf("warnings", warnings, shown),
    ...firstOf("errors", errors, shown),
  };
}

const WRITING = { effect: "write", toolset: "edit", idempotent: true } as const;

export const sheetTools: InventoryTool[] = [
  ({ records }) =>
    declareTool({
      name: "import_table",
      description:
        "Imports CSV text as one change. Usual French and English headers map by themselves; bom is a machine's parts list, with level and quantity. Rows match records by id, reference or name. Try dryRun first.",
      ...WRITING,
      input: z.strictObject({ csv: z.string(), ...tableInput.shape }),
      async execute({ csv, ...args }, context) {
        const { columns, fields, ...reply } = await importTable(records, { csv }, args, context);
        return shortened(reply, args, SHOWN);
      },
    }),

  ({ records }) =>
    declareTool({
      name: "import_file",
      description: "Imports a CSV, TSV or XLSX file as one change.",
      ...WRITING,
      unlisted: { scope: "import_table" },
      input: tableInput.extend({
        file: localFile,
        sheet: line().optional(),
        range: line().optional(),
        encoding: line().optional(),
      }),
      execute: async ({ file, ...args }, context) =>
        shortened(await importTable(records, { file }, args, context), args, SHOWN_FOR_A_FILE),
    }),

  ({ records }) =>
    declareTool({
      name: "import_folder",
      description: "Attaches a folder of files as one change. Only the command line calls it.",
      ...WRITING,
      unlisted: { scope: "import_table" },
      input: z.strictObject({ folder: z.string(), site: name, ...switches }),
      async execute(args, context) {
        const { importFolder } = await import("./folder.js");
        const reply = await importFolder(records, args, context).catch((error) => {
          throw error instanceof RangeError || /^E(NOENT|NOTDIR|ACCES)$/.test(systemCodeOf(error))
            ? invalid(messageOf(error))
            : error;
        });
        return shortened(reply, args, SHOWN_FOR_A_FILE);
      },
    }),

  ({ records }) =>
    declareTool({
      name: "export_table",
      description: "Gives records, or the parts lists of machines, as a file that imports back unchanged.",
      effect: "read",
      toolset: "browse",
      unlisted: { scope: null },
      input: z.strictObject({
        as: z.enum(SUBJECTS),
        machine: name.optional(),
        format: z.enum(["xlsx", "csv"]).default("xlsx"),
        locale: z.enum(["en", "fr"]).default("en").describe("For CSV: fr writes semicolons and decimal commas"),
      }),
      async execute({ as, machine, format, locale }, { caller, permitted }): Promise<Download & { rows: number }> {
        if (machine && as !== "bom") throw invalid("machine is for a parts list, exported as bom");
        const flat = [`list_${as}`, `get_${kindOf(as)}`, ...(hasField(as, "stock") ? ["list_stock"] : [])];
        for (const tool of as === "bom" ? ["list_machines", "get_machine_structure", "get_bom"] : flat) permitted(tool);
        const { exportRows } = await import("../export/rows.js");
        const table = await records.snapshot((db) => exportRows(new Reader(db, caller.tenantId), as, machine));
        const bytes =
          format === "csv"
            ? await (await import("../export/formats.js")).csvOf(table, locale)
            : await isolated<Uint8Array>("../export/formats.js", table);
        const file = `${machine ?? as}.${format}`;
        return {
          name: file,
          mediaType: mediaTypeOf(file),
          size: bytes.length,
          content: [bytes],
          rows: table.rows.length,
        };
      },
    }),
];
