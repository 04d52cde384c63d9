// What the upload route says of a file's sheets and columns, whether it takes the file or not.
import { expect, test } from "vitest";
import { LOG_FIELDS } from "../../../dist/inventory/sheets/fields.js";
import { bearer } from "../../support/clients.js";
import { formOf, restAs } from "../../support/holding.js";
import { xlsxOf } from "../../support/office-files.js";
import { openServer } from "../../support/plant.js";

const server = await openServer();
const { call } = await server.connect();
const rest = restAs(server.fetch, bearer(await server.token()));
await call("create_site", { name: "North" });
await call("create_machine", { name: "Press", reference: "PR-1", siteId: "North" });

const preview = (content, options) =>
  rest.send(
    "POST",
    "/import",
    formOf(typeof content === "string" ? "table.csv" : "table.xlsx", content, {
      as: "pieces",
      dryRun: true,
      ...options,
    }),
  );

const mappingIn = (columns) =>
  columns.map(({ letter, header, sample, field }) => `${letter} ${header} ${sample} ${field}`);

const sheetOf = (...lines) => lines.map((line) => line.split(";"));
const SHEETS = ["Parts", "Empty", "History"];
const WORKBOOK = await xlsxOf({
  Parts: sheetOf("Name;Reference", "Belt;B-1"),
  Empty: [[]],
  History: sheetOf(
    "Date;Machine;Description;Downtime (min)",
    "2024-03-15;PR-1;Belt torn;45",
    "2024-03-16;Lathe;Noise;5",
  ),
});

test("a workbook's sheets come with a reply, and with a refusal at any step", async () => {
  expect(await preview(WORKBOOK, { sheet: "parts" })).toMatchObject({ http: 200, sheets: SHEETS, sheet: "Parts" });
  const sheets = JSON.stringify(SHEETS);
  for (const [options, problem, sheet] of [
    [{}, "WHICH_SHEET", undefined],
    [{ sheet: "Other", as: "interventions" }, "WHICH_SHEET", undefined],
    [{ sheet: "Empty" }, "UNREADABLE_FILE", "Empty"],
    [{ sheet: "1", as: "bom" }, "WHICH_MACHINE", "Parts"],
  ]) {
    const refusal = await preview(WORKBOOK, options);
    expect([refusal.http, refusal.problem, refusal.sheets, refusal.sheet]).toEqual([400, problem, sheets, sheet]);
  }
  expect(await preview("Name\nBelt")).not.toHaveProperty("sheets");
  expect(await preview(Buffer.from("PK, and no more"))).not.toHaveProperty("sheets");
});

test.each([
  ["no name", "Price;Stock\n4;2", {}, "WHICH_COLUMN", ["A Price 4 prix", "B Stock 2 stock"]],
  ["no header", "Foo;Bar\nBelt;2", {}, "WHICH_COLUMN", ["A Foo Belt null", "B Bar 2 null"]],
  [
    "two prices",
    "Name;Price;Price\nBelt;4;5",
    {},
    "WHICH_COLUMN",
    ["A Name Belt name", "B Price 4 null", "C Price 5 null"],
  ],
  ["a map to no field", "Name\nBelt", { map: '{"Name": "nmae"}' }, "WHICH_COLUMN", ["A Name Belt null"]],
  [
    "an exported parts list",
    "name;quantity;exportedAt\nBelt;2;x",
    {},
    "WRONG_SUBJECT",
    ["A name Belt null", "B quantity 2 null", "C exportedAt x null"],
  ],
  ["a machine for a flat list", "Name\nBelt", { machine: "PR-1" }, "WRONG_SUBJECT", ["A Name Belt name"]],
  ["a parts list of no machine", "Name\nBelt", { as: "bom" }, "WHICH_MACHINE", ["A Name Belt name"]],
  [
    "a history with no date",
    "Machine;Description\nPR-1;Noise",
    { as: "interventions" },
    "WHICH_COLUMN",
    ["A Machine PR-1 machine", "B Description Noise text"],
  ],
  [
    "a history of no machine",
    "Date;Description\n2024-03-15;Noise",
    { as: "interventions" },
    "WHICH_MACHINE",
    ["A Date 2024-03-15 at", "B Description Noise text"],
  ],
  [
    "a history's map of no column",
    "Date;Description\n2024-03-15;Noise",
    { as: "interventions", map: '{"Tag": "machine"}' },
    "WHICH_COLUMN",
    ["A Date 2024-03-15 null", "B Description Noise null"],
  ],
])("the refusal of %s has the columns to map", async (_, csv, options, problem, columns) => {
  const refusal = await preview(csv, options);
  expect(refusal).toMatchObject({ http: 400, problem });
  expect(mappingIn(JSON.parse(refusal.columns))).toEqual(columns);
});

test("there are no columns before one table is chosen, nor for an agent, which pays for them", async () => {
  const twoTables = await preview("Name;Reference\nBelt;B\n;\nName;Price\nChain;4");
  const byTool = await rest.tool("import_table", { as: "pieces", csv: "Price;Stock\n4;2" });
  expect([twoTables, byTool].map(({ problem, columns }) => [problem, columns])).toEqual([
    ["WHICH_TABLE", undefined],
    ["WHICH_COLUMN", undefined],
  ]);
});

test("a history's dry run has all that a list's has", async () => {
  const reply = await preview(WORKBOOK, { as: "interventions", sheet: "History" });
  expect(reply).toMatchObject({
    changeId: null,
    rows: 2,
    created: 1,
    updated: 0,
    unchanged: 0,
    skipped: 1,
    sheets: SHEETS,
    sheet: "History",
    fields: LOG_FIELDS,
    errors: [{ row: 3, value: "Lathe", code: "UNKNOWN_RECORD", option: null }],
    sample: {
      rows: [
        { row: 2, machine: "Press, PR-1", at: "2024-03-15T00:00:00.000Z", text: "Belt torn", downtimeMinutes: 45 },
      ],
    },
  });
  expect(mappingIn(reply.columns)).toEqual([
    "A Date 2024-03-15 at",
    "B Machine PR-1 machine",
    "C Description Belt torn text",
    "D Downtime (min) 45 downtimeMinutes",
  ]);
});
