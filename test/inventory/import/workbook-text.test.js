import { readFileSync } from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { readWorkbook } from "../../../dist/inventory/import/parse/workbook.js";
import readWorkbookText from "../../../dist/inventory/import/parse/workbook-text.js";
import { readWith } from "../../search/extraction/reading.js";
import { xlsxOf } from "../../support/office-files.js";
import { odsRow, odsWith, xlsxWith, zipOf } from "./workbook-files.js";

const read = (bytes) => readWith(readWorkbookText, bytes);
const linesOf = async (bytes) =>
  (await read(bytes)).text
    .split("\n")
    .filter((line) => line && !line.startsWith("|---"))
    .slice(1);
const merges = (...ranges) =>
  `<mergeCells>${ranges.map((range) => `<mergeCell ref="${range}"/>`).join("")}</mergeCells>`;

test.each([
  [{ value: 0.15, format: "0%" }, "15%"],
  [{ value: 20.456, format: '0.0 "Nm"' }, "20.5 Nm"],
  [{ value: 420, format: "000000" }, "000420"],
  [{ value: 1250, format: "#,##0" }, "1250"],
  [0.1 + 0.2, "0.3"],
  [{ value: 45355, format: 14 }, "2024-03-04"],
  [{ value: 45355, format: "dd/mm/yyyy" }, "04/03/2024"],
  [{ value: 1.5, format: "[h]:mm" }, "36:00"],
  [{ value: 16, isStruck: true }, "~~16~~"],
  [{ runs: [["16", "<strike/>"], ["10"], ["3", '<vertAlign val="superscript"/>']] }, "~~16~~ 10^3"],
  [{ runs: [["m", '<rFont val="Symbol"/>'], ["m"]] }, "µm"],
  ["M4*10 | a_b", "M4*10 \\| a_b"],
])("a cell is read as shown: %j", async (cell, text) => {
  expect(
    await linesOf(
      xlsxWith({
        S: {
          rows: [
            ["A", "B"],
            ["x", cell],
          ],
        },
      }),
    ),
  ).toEqual(["| A | B |", `| x | ${text} |`]);
});

test("a workbook that counts from 1904", async () => {
  const rows = [[{ value: 43893, format: 14 }]];
  expect(await linesOf(xlsxWith({ S: { rows } }, '<workbookPr date1904="1"/>'))).toEqual(["2024-03-04"]);
});

test.each([
  [
    "titles and merged cells",
    {
      rows: [["Press"], ["Tag:", "P-1"], ["Bolt", "Torque"], ["", "Dry", "Oiled"], ["M8", 25, 20], ["M9", "", 22]],
      after: merges("A1:C1", "A3:A4", "B3:C3", "B5:B6"),
    },
    ["Press", "Tag: P-1", "| Bolt | Torque / Dry | Torque / Oiled |", "| M8 | 25 | 20 |", "| M9 | 25 | 22 |"],
  ],
  [
    "tables side by side",
    {
      rows: [
        ["Bolt", "Nm", "", "Oil", "L"],
        ["M8", 25, "", "VG46", 3],
      ],
    },
    ["| Bolt | Nm |", "| M8 | 25 |", "| Oil | L |", "| VG46 | 3 |"],
  ],
  [
    "an empty column within a table",
    {
      rows: [
        ["Bolt", "Dry", "", "Min", "Max"],
        ["M8", 25, "", 20, 30],
      ],
    },
    ["| Bolt | Dry | Min | Max |", "| M8 | 25 | 20 | 30 |"],
  ],
])("%s", async (_, sheet, lines) => {
  expect(await linesOf(xlsxWith({ S: sheet }))).toEqual(lines);
});

test("an empty row ends a table only if a header follows", async () => {
  const bold = (value) => ({ value, fontWeight: "bold" });
  const rows = [
    ["Bolt", "Nm"],
    ["M8", 25],
    [],
    ["M9", 30],
    [],
    ["Oil", "L"],
    ["VG46", 3],
    [],
    [bold("Year"), bold(2024)],
    ["Hours", 9],
  ];
  expect((await read(await xlsxOf({ S: rows }))).text).toBe(
    "# S\n\n| Bolt | Nm |\n|---|---|\n| M8 | 25 |\n| M9 | 30 |\n\n| Oil | L |\n|---|---|\n| VG46 | 3 |\n\n| Year | 2024 |\n|---|---|\n| Hours | 9 |",
  );
});

test("what is hidden or was never calculated is left out, and said", async () => {
  const rows = [["Bolt", "Cost", "Nm"], { cells: ["M6", 1, 99], marks: 'hidden="1"' }, ["M8", 77, { formula: "B3*2" }]];
  const before = '<cols><col min="2" max="2" hidden="1"/></cols>';
  const { pages, problem } = await read(
    xlsxWith({ S: { rows, before }, Old: { rows: [["secret"]], state: "hidden" } }),
  );
  expect(problem).toBe('Hidden sheets are left out: "Old".');
  expect(pages).toEqual([
    {
      heading: null,
      text: "# S\n\n| Bolt | Nm |\n|---|---|\n| M8 | [formula with no saved result: not read] |",
      problem:
        'Hidden rows of the sheet "S" are left out: 2. Hidden columns of the sheet "S" are left out: B. A formula with no saved result was not read.',
    },
  ]);
});

test("notes, callouts, and a tab that is only a chart", async () => {
  const files = unzipSync(xlsxWith({ S: { rows: [["Oil"]] }, Trend: { rows: [] } }));
  const parts = Object.fromEntries(Object.entries(files).map(([name, bytes]) => [name, strFromU8(bytes)]));
  const link = (type, target) =>
    `<Relationship Id="${type}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/${type}" Target="${target}"/>`;
  const workbook = zipOf({
    ...parts,
    "xl/_rels/workbook.xml.rels": parts["xl/_rels/workbook.xml.rels"].replace(
      'worksheet" Target="/xl/worksheets/sheet1',
      'chartsheet" Target="/xl/chartsheets/sheet1',
    ),
    "xl/worksheets/_rels/sheet0.xml.rels": `<Relationships>${link("comments", "../notes.xml")}${link("drawing", "../callout.xml")}</Relationships>`,
    "xl/chartsheets/_rels/sheet1.xml.rels": `<Relationships>${link("drawing", "../chart.xml")}</Relationships>`,
    "xl/notes.xml":
      '<comments><commentList><comment ref="A1"><text><t>Weekly</t></text></comment></commentList></comments>',
    "xl/callout.xml":
      "<xdr:wsDr><xdr:sp><xdr:txBody><a:p><a:r><a:t>Hot!</a:t></a:r></a:p></xdr:txBody></xdr:sp></xdr:wsDr>",
    "xl/chart.xml": "<xdr:wsDr><c:chart/></xdr:wsDr>",
  });
  const { text, pages } = await read(workbook);
  expect((await readWorkbook(Buffer.from(workbook), ".xlsx")).map(({ name }) => name)).toEqual(["S"]);
  expect(text).toBe("# S\n\nOil [note on A1]\n\n[note on A1] Weekly\n\nHot!\n\n# Trend\n\n[chart: not read]");
  expect(pages[0].problem).toBe("A chart was not read.");
});

const sample = (name) => readFileSync(new URL(`workbooks/${name}`, import.meta.url));

test("ODS and XLS are read, and each page says what they may hide", async () => {
  const ods = await read(
    odsWith([["Bolt", "Nm"], ...Array(350).fill(["A bolt of the lid", "25"])].map((cells) => odsRow(cells))),
  );
  expect(ods.text).toContain("# Parts\n\n| Bolt | Nm |\n|---|---|\n| A bolt of the lid | 25 |");
  expect(ods.pages.map(({ problem }) => /10\^6/.test(problem))).toEqual([true, true]);
  expect((await read(sample("machines-1900.xls"))).pages[0].problem).toMatch(/In an XLS file/);
});

test.each([
  [sample("password.xlsx"), "The workbook has a password. Save a copy with no password, and attach that."],
  ["a;b", "It is plain text (CSV). Rename it to end in .csv."],
])("a file that is not read says why: %#", async (bytes, problem) => {
  expect(await read(bytes)).toMatchObject({ pages: [], problem });
});
