import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { readTable } from "../../../dist/inventory/import/parse/sheet.js";
import { newFolder } from "../../support/places.js";
import { readingOf, saidBy, valuesOf } from "./tables.js";
import { odsCell, odsRow, odsWith, xlsxWith, zipOf } from "./workbook-files.js";

const readFile = (name, content, reading) =>
  readTable({
    source: { file: { name, path: join(newFolder({ [name]: content }), name) } },
    reading: readingOf(reading),
  });
const readRows = (rows, reading, { settings, ...more } = {}) =>
  readFile("parts.xlsx", xlsxWith({ Parts: { rows, ...more } }, settings), reading);
/** Invented tables, written by xlwt, LibreOffice and msoffcrypto-tool. */
const saved = (name) => readFileSync(new URL(`workbooks/${name}`, import.meta.url));
const customOf = (row) => row.custom.map(({ value }) => value);
const merges = (...ranges) => `<mergeCells>${ranges.map((ref) => `<mergeCell ref="${ref}"/>`).join("")}</mergeCells>`;
const BOM = { as: "bom" };

afterEach(() => vi.unstubAllEnvs());

describe("a cell is read as it is shown", () => {
  const shown = async (cell, settings) => {
    const table = await readRows(
      [
        ["Name", "field:Value"],
        ["Seal", cell],
      ],
      {},
      { settings },
    );
    return customOf(table.rows[0])[0];
  };

  test.each([
    [420, "000000", "000420"],
    [12.1, "0.00", "12.10"],
    [1210, '00"."00', "12.10"],
    [240123456, '0#" "##" "##" "##" "##', "02 40 12 34 56"],
    [0.15, 9, "15%"],
    [7.5, '0.0 "kW"', "7.5 kW"],
    [1250.5 / 24, "[h]:mm", "1250:30"],
    // The day that Excel takes for 29 February 1900.
    [1450 / 24, "[h]:mm", "1450:00"],
    [6.5 / 24, "hh:mm", "06:30"],
    [6.5 / 24, 20, "06:30"],
    [45356, 14, "2024-03-05"],
    [45356.7, "dd/mm/yyyy", "2024-03-05"],
    [45356.25, "dd/mm/yyyy hh:mm", "2024-03-05T06:00:00.000Z"],
    // No digit is lost to a format, and no sign comes between thousands.
    [0.75, "0", "0.75"],
    [1234567, "#,##0", "1234567"],
    [123456, "0.00E+00", "123456"],
    [12, "@", "12"],
  ])("%s as %s is %s", async (value, format, text) => {
    expect(await shown({ value, format })).toBe(text);
  });

  test.each(["Pacific/Auckland", "America/Los_Angeles"])("dates of both systems, in %s", async (zone) => {
    vi.stubEnv("TZ", zone);
    const mac = '<workbookPr date1904="1"/>';
    expect(await shown({ value: 45356, format: 14 })).toBe("2024-03-05");
    expect(await shown({ value: 43894, format: 14 }, mac)).toBe("2024-03-05");
    expect(await shown({ value: 1250.5 / 24, format: "[h]:mm" }, mac)).toBe("1250:30");
    expect(await shown({ value: "2024-03-05T00:00:00", type: "d", format: 14 })).toBe("2024-03-05");
  });

  test("booleans", async () => {
    expect([await shown({ value: 1, type: "b" }), await shown({ value: 0, type: "b" })]).toEqual(["TRUE", "FALSE"]);
  });

  test("an amount keeps its value, and takes the unit in its format", async () => {
    const table = await readRows([
      ["Name", "Price", "Stock", "Unit", "Supplier", "Lead time"],
      [
        "Hose",
        { value: 1234.567, format: '#,##0.00 "€"' },
        { value: 2.5, format: '0 "m"' },
        "m",
        "Acme",
        { value: 2, format: '0 "weeks"' },
      ],
      ["Seal", { value: 3, format: '0.00 "kr"' }, { value: 0, format: '0;-0;"-"' }],
      ["Wire", 1, { value: 30, format: '0 "cm"' }, "m"],
    ]);
    expect(table.rows[0]).toMatchObject({ prix: "1234.567", stock: "2.5", supplies: [{ leadTimeDays: "14" }] });
    expect(table.rows[1]).toMatchObject({ prix: "3.00", stock: "0" });
    expect(table.errors).toMatchObject([{ row: 4, code: "AMBIGUOUS_NUMBER" }]);
  });

  test("a custom field that is a number keeps the digits that its format rounds", async () => {
    const rows = [
      ["Name", "field:Power"],
      ["Motor", { value: 0.75, format: '0.0 "kW"' }],
      ["Fan", { value: 1500, format: '#,##0.00 "€"' }],
    ];
    const table = await readRows(rows, { numberFields: ["power"] });
    expect(table.rows.map(({ custom }) => custom[0].asMeasure.text)).toEqual(["0.75 kW", "1500"]);
  });

  test("a code that lost digits is still refused", async () => {
    const table = await readRows([
      ["Name", "Reference"],
      ["Seal", { value: 1234567890123456e3, format: "0" }],
    ]);
    expect(table.errors).toMatchObject([{ row: 2, code: "DAMAGED_CELL" }]);
  });

  test("a note beside the table is not a fault of its row", async () => {
    const table = await readRows([
      ["Name", "Stock"],
      ["Seal", 1, "ask Paul"],
      ["Belt", 2],
      ["Hose", 3],
    ]);
    expect([table.errors, valuesOf(table, "stock")]).toEqual([[], ["1", "2", "3"]]);
  });
});

describe("formulas", () => {
  const stockOf = (cells, settings) =>
    readRows([["Name", "Stock"], ...cells.map((cell, index) => [`Seal ${index}`, cell])], {}, { settings });
  const CALCULATE = '<calcPr fullCalcOnLoad="1"/>';

  test("no saved result, and an error, are named", async () => {
    const { errors } = await stockOf([
      { formula: "2*3" },
      { value: "#REF!", type: "e" },
      { value: "#N/A", type: "e", formula: "NA()" },
    ]);
    expect(errors.map(({ value, code }) => `${value} ${code}`)).toEqual([
      "=2*3 DAMAGED_CELL",
      "#REF! DAMAGED_CELL",
      "#N/A DAMAGED_CELL",
    ]);
    expect(errors[0].message).toContain("(=2*3) with no saved result");
  });

  test("the zeros of a program that cannot calculate are no results", async () => {
    expect((await stockOf([{ formula: "2*3", value: 0 }], CALCULATE)).errors).toMatchObject([{ value: "=2*3" }]);
  });

  test("a saved result is read, be it zero or empty", async () => {
    const zero = { formula: "1-1", value: 0 };
    const table = await stockOf([zero, { formula: 'IF(1,"","x")', value: "", type: "str" }]);
    expect([table.errors, valuesOf(table, "stock")]).toEqual([[], ["0", undefined]]);
    expect(valuesOf(await stockOf([zero, { formula: "2*3", value: 6 }], CALCULATE), "stock")).toEqual(["0", "6"]);
  });
});

describe("what a sheet shows of its rows", () => {
  const HEADER = ["Name", "Reference", "Quantity"];
  const marked = (marks, ...cells) => ({ marks, cells });
  const STRIKE = "<strike/>";

  test("a merged cell is read for each of its rows, and what it covers is not", async () => {
    const rows = [
      ["Site", "Name"],
      ["North", "Mixer"],
      ["Old site", "Oven"],
      ["South", "Press"],
      ["", "Lathe"],
    ];
    const table = await readRows(rows, { as: "machines" }, { after: merges("A2:A3", "A4:A1048576") });
    expect(valuesOf(table, "site")).toEqual(["North", "North", "South", "South"]);
  });

  test("a header of two rows is one", async () => {
    const rows = [
      ["Name", "Reference", "Stock"],
      ["", "", "Min", "Max"],
      ["Seal", "S-1", 2, 8],
    ];
    const table = await readRows(rows, {}, { after: merges("A1:A2", "B1:B2", "C1:D1") });
    expect(table.rows).toMatchObject([{ name: "Seal", minimum: "2", maximum: "8" }]);
  });

  test("hidden and struck rows are left out, with a warning", async () => {
    const table = await readRows(
      [
        HEADER,
        ["Belt", "B-1", 2],
        marked('hidden="1"', "Chain", "C-1", 1),
        marked('ht="0" customHeight="1"', "Clip", "C-2", 1),
        ["Seal", "S-1", 1].map((value) => ({ value, isStruck: true })),
        [
          {
            runs: [
              ["Old", STRIKE],
              [" ", "<b/>"],
              ["pin", STRIKE],
            ],
          },
          { runs: [["P-1"]], isStruck: true },
          1,
        ],
        [
          {
            runs: [
              ["Guard", '<strike val="0"/>'],
              [" rail", "<b/>"],
            ],
          },
          "G-1",
          1,
          { isStruck: true },
        ],
      ],
      BOM,
    );
    expect(valuesOf(table, "name")).toEqual(["Belt", "Guard rail"]);
    expect(table.warnings).toEqual([
      "Rows 3, 4 are left out, as hidden.",
      "Rows 5, 6 are left out, as struck through.",
    ]);
  });

  test("an old value that is struck beside the new one is left out, with a warning", async () => {
    const table = await readRows(
      [HEADER, ["Bearing", { runs: [["6204", STRIKE], ["6205"]] }, { runs: [["2", STRIKE], [" 4"]] }]],
      BOM,
    );
    expect(table.rows).toMatchObject([{ reference: "6205", quantity: "4" }]);
    expect(saidBy(table)).toMatch(/struck through in a cell is left out.*B2, C2/);
  });

  const grouped = (shaft, bearing, more) =>
    readRows(
      [
        HEADER,
        ["Gearbox", "G-1", 2],
        marked(`outlineLevel="1" ${shaft}`, "Shaft", "S-1", 1),
        marked(`outlineLevel="1" ${bearing}`, "Bearing", "B-1", 2),
        ["Guard", "U-1", 1],
      ],
      BOM,
      more,
    );
  const HIDDEN = 'hidden="1"';

  test.each(["", HIDDEN])("groups give the tree, open or collapsed: %s", async (marks) => {
    const table = await grouped(marks, marks);
    expect(valuesOf(table, "parent")).toEqual([undefined, 2, 2, undefined]);
    expect(saidBy(table)).not.toContain("left out");
  });

  test("a row that is hidden in an open group, or a group that a filter hides, is left out", async () => {
    expect(valuesOf(await grouped(HIDDEN, ""), "name")).toEqual(["Gearbox", "Bearing", "Guard"]);
    const after =
      '<autoFilter ref="A1:C5"><filterColumn colId="0"><filters><filter val="Gearbox"/><filter val="Guard"/></filters></filterColumn></autoFilter>';
    expect(valuesOf(await grouped(HIDDEN, HIDDEN, { after }), "name")).toEqual(["Gearbox", "Guard"]);
  });

  test("of two columns of prices, the hidden one is not read", async () => {
    const before = '<cols><col min="2" max="2" hidden="1"/></cols>';
    const table = await readRows(
      [
        ["Name", "Price", "Price"],
        ["Seal", 1, 2],
      ],
      {},
      { before },
    );
    expect(valuesOf(table, "prix")).toEqual(["2.00"]);
  });

  test.each(["hidden", "veryHidden"])("a %s sheet is not chosen, and its warnings are not given", async (state) => {
    const old = { state, rows: [HEADER, [{ runs: [["Old", STRIKE], ["Pin"]] }, "P-1", 1]] };
    const table = await readFile("a.xlsm", xlsxWith({ Old: old, New: { rows: [HEADER, ["Belt", "B-1", 1]] } }), BOM);
    expect(valuesOf(table, "name")).toEqual(["Belt"]);
    expect(table.warnings).toEqual([expect.stringContaining('hidden ones are left out: "Old"')]);
  });

  test("a stray cell in the far corner is left out, with a warning", async () => {
    const table = await readRows([HEADER, ["Belt", "B-1", 1, { value: "x", at: "XFD1048576" }]], BOM);
    expect(valuesOf(table, "name")).toEqual(["Belt"]);
    expect(saidBy(table)).toContain("stray cells");
  });
});

describe("ODS", () => {
  const number = (value, text) => odsCell(text, `office:value-type="float" office:value="${value}"`);
  const readOds = (rows, reading) => readFile("parts.ods", odsWith(rows), reading);

  test("cells are read as shown, and a million empty rows cost nothing", async () => {
    const table = await readOds([
      odsRow(["Name", "Reference", "Price", "field:Run", "field:Since", "field:Speed"]),
      odsRow([
        "Seal",
        number(420, "000420"),
        number(1234.567, "1 234,57 €"),
        odsCell("1250:30", 'office:value-type="time" office:time-value="PT1250H30M00S"'),
        odsCell("05/03/24", 'office:value-type="date" office:date-value="2024-03-05"'),
        number(1500, "1 500"),
      ]),
      odsRow(["Belt", number(12.1, "12,10")]),
      odsRow(
        ['<table:table-cell table:style-name="ce1" table:number-columns-repeated="1024"/>'],
        'table:number-rows-repeated="1048573"',
      ),
    ]);
    expect(table.rows).toMatchObject([{ reference: "000420", prix: "1234.567" }, { reference: "12.10" }]);
    expect(customOf(table.rows[0])).toEqual(["1250:30", "2024-03-05", "1500"]);
    expect([table.warnings, table.errors]).toEqual([[], []]);
  });

  test("no row is lost to a group or a printed header, and what is not seen is said", async () => {
    const table = await readOds([
      `<table:table-header-rows>${odsRow(["Name", "Reference"])}</table:table-header-rows>`,
      `<table:table-row-group>${odsRow(["Seal", "S-1"])}</table:table-row-group>`,
      odsRow(["Belt", "B-1"], 'table:visibility="collapse"'),
    ]);
    expect(table.rows).toMatchObject([
      { row: 2, name: "Seal" },
      { row: 3, name: "Belt" },
    ]);
    expect(saidBy(table)).toContain("has hidden rows, grouped rows. In ODS that is not seen");
  });

  test("errors and formulas with no result are named, and an empty result is not", async () => {
    const table = await readOds([
      odsRow(["Name", "Stock"]),
      odsRow(["Seal", '<table:table-cell table:formula="of:=2*3"/>']),
      odsRow(["Belt", number(0, "#DIV/0!")]),
      odsRow(["Hose", '<table:table-cell table:formula="of:=T(1)"><text:p/></table:table-cell>']),
    ]);
    expect(table.errors.map(({ value }) => value)).toEqual(["=2*3", "#DIV/0!"]);
  });

  test("a filled row that is repeated past all limits is refused", async () => {
    const wide = odsCell("x", 'office:value-type="string" table:number-columns-repeated="1000"');
    await expect(readOds([odsRow([wide], 'table:number-rows-repeated="1000000"')])).rejects.toMatchObject({
      code: "TOO_LARGE",
    });
  });
});

describe("XLS", () => {
  test.each(["machines-1900.xls", "machines-1904.xls"])(
    "%s is read, with a warning of what is not seen",
    async (name) => {
      const table = await readFile(name, saved(name), { as: "machines" });
      expect(table.rows).toMatchObject([
        { name: "Étuve", site: "North" },
        { name: "Press", site: "North" },
      ]);
      expect(customOf(table.rows[0])).toEqual(["2024-03-05", "1450:00", "06:30"]);
      expect(saidBy(table)).toContain("number formats are not seen");
    },
  );

  test.each([
    ["chart.xls", "with a chart"],
    ["filled-down-text.xls", "formula that gives text"],
  ])("%s would be misread, and is refused", async (name, cause) => {
    await expect(readFile(name, saved(name))).rejects.toThrow(cause);
  });
});

describe("a file that is not what its name says", () => {
  const workbook = xlsxWith({ Parts: { rows: [["Name"], ["Seal"]] } });
  const lockedXls = Buffer.from(saved("machines-1900.xls"));
  // The record that follows the first one becomes that of a password.
  lockedXls.writeUInt16LE(0x2f, lockedXls.indexOf("0908100000060500", 0, "hex") + 20);

  test("a workbook of another format is read", async () => {
    expect(valuesOf(await readFile("parts.xls", workbook), "name")).toEqual(["Seal"]);
  });

  test.each([
    ["page.xls", "a web page (HTML)", "<html><body><table><tr><td>Name</td></tr></table></body></html>"],
    ["text.xls", "plain text (CSV). Rename it", "Désignation;Stock\r\nSeal;1\r\n"],
    ["wide.xls", "plain text (CSV)", Buffer.from("\ufeffName\tStock\r\n", "utf16le")],
    ["2003.xls", "is XML", '<?xml version="1.0"?><Workbook><Worksheet><Table><Row/></Table></Worksheet></Workbook>'],
    ["binary.xlsx", "(XLSB)", zipOf({ "xl/workbook.bin": "" })],
    ["empty.ods", "is empty", ""],
    ["cut.xlsx", "It may be damaged", workbook.subarray(0, 300)],
    ["cut.xls", "It may be damaged", saved("machines-1900.xls").subarray(0, 600)],
    ["locked.xlsx", "has a password", saved("password.xlsx")],
    ["locked.xls", "has a password", lockedXls],
    ["locked.ods", "has a password", odsWith([], { "META-INF/manifest.xml": "<manifest:encryption-data/>" })],
  ])("%s: %s", async (name, cause, content) => {
    await expect(readFile(name, content)).rejects.toMatchObject({
      code: "UNREADABLE_FILE",
      message: expect.stringContaining(cause),
    });
  });
});
