import { truncateSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { readTable } from "../../../dist/inventory/import/parse/sheet.js";
import { xlsxOf } from "../../support/office-files.js";
import { newFolder } from "../../support/places.js";

// What the importer's child process runs, called directly: these cases are many, and write nothing.

const readSource = (source, reading) =>
  readTable({
    source,
    reading: { as: "pieces", map: [], customFields: [], numberFields: [], modelTypes: [], ...reading },
  });
const read = (csv, reading) => readSource({ csv }, reading);
const readFile = (name, content, reading) =>
  readSource({ file: { name, path: join(newFolder({ [name]: content }), name) } }, reading);
const dataOf = ({ rows, errors }) => ({
  rows: rows.filter(({ looksLike }) => !looksLike).map(({ row, ...cells }) => cells),
  errors,
});

describe("a file as people save it", () => {
  const HEADER = ["Name", "Reference", "Price", "Stock", "Supplier"];
  const ROWS = [
    ["Vis, inox", "000420", "1234.56", "12", "Würth"],
    ["Joint", "12.10", "27.83", "1500", ""],
    ['Tube 1/2"', "T-1", "0.5", "0", "SKF"],
  ];
  const EXPECTED = {
    errors: [],
    rows: [
      { name: "Vis, inox", reference: "000420", prix: "1234.56", stock: "12", supplies: [{ constructeur: "Würth" }] },
      { name: "Joint", reference: "12.10", prix: "27.83", stock: "1500" },
      { name: 'Tube 1/2"', reference: "T-1", prix: "0.50", stock: "0", supplies: [{ constructeur: "SKF" }] },
    ],
  };
  const saved = ({ header = HEADER, rows = ROWS, above = [], below = [], separator = ",", end = "\n" } = {}) => {
    const quoted = (cell) =>
      cell.includes(separator) || cell.includes('"') ? `"${cell.replaceAll('"', '""')}"` : cell;
    return [...above, header, ...rows, ...below].map((cells) => cells.map(quoted).join(separator) + end).join("");
  };
  const priced = (...prices) => ROWS.map((cells, index) => cells.with(2, prices[index]));

  test.each(
    Object.entries({
      clean: saved(),
      semicolons: saved({ separator: ";" }),
      tabs: saved({ separator: "\t" }),
      "CRLF and a byte-order mark": `\ufeff${saved({ end: "\r\n" })}`,
      "CR alone": saved({ end: "\r" }),
      "Excel's sep line": `sep=;\n${saved({ separator: ";" })}`,
      capitals: saved({ header: HEADER.map((header) => header.toUpperCase()) }),
      "French headers with units": saved({
        header: ["Désignation", "Réf.", "Prix unitaire HT (€)", "Qté en stock", "Fournisseur principal"],
      }),
      "padded cells": saved({ rows: ROWS.map((cells) => cells.map((cell) => ` ${cell}\u00a0`)) }),
      "a title": saved({ above: [["Spare parts, north store"], ["Printed by", "Stores"], []] }),
      "blank and total rows": saved({ rows: ROWS.toSpliced(1, 0, ["", ""]), below: [["Total", "", "", "1512"]] }),
      "a code fence": saved({ above: [["```csv"]], below: [["```"]] }),
      "a repeated header": saved({ rows: ROWS.toSpliced(2, 0, HEADER) }),
      "a dash for nothing": saved({ rows: ROWS.map((cells) => cells.map((cell) => cell || "-")) }),
      "decimal commas": saved({ separator: ";", rows: priced("1 234,56 €", "27,83", "0,5 EUR") }),
      dollars: saved({ rows: priced("$1,234.56", "$27.83", "$.50") }),
    }),
  )("%s", async (_, csv) => {
    expect(dataOf(await readFile("parts.csv", csv))).toEqual(EXPECTED);
  });

  test("a workbook, with numbers as numbers and a cover sheet", async () => {
    const rows = ROWS.map((cells) => cells.with(2, Number(cells[2])).with(3, Number(cells[3])));
    const workbook = await xlsxOf({ Cover: [["Spare parts"]], Parts: [["North store"], [], HEADER, ...rows] });
    const table = await readFile("parts.xlsx", workbook);
    expect(dataOf(table)).toEqual(EXPECTED);
    expect(table.rows.map(({ row }) => row)).toEqual([4, 5, 6]);
  });

  test("an encoding that the file's own mark contradicts is refused", async () => {
    const bytes = Buffer.from("\ufeffRef;Nom\nJ-1;Joint étanche\n");
    await expect(readFile("parts.csv", bytes, { encoding: "windows-1252" })).rejects.toThrow("`encoding` to utf-8");
    expect(dataOf(await readFile("parts.csv", bytes, { encoding: "UTF8" })).rows).toMatchObject([
      { name: "Joint étanche" },
    ]);
  });

  test("Unicode text needs its encoding named", async () => {
    const bytes = Buffer.from(`\ufeff${saved({ separator: "\t" })}`, "utf16le");
    await expect(readFile("parts.txt", bytes)).rejects.toThrow("`encoding`");
    expect(dataOf(await readFile("parts.txt", bytes, { encoding: "utf-16le" }))).toEqual(EXPECTED);
  });
});

describe("what is ambiguous names the option that settles it", () => {
  const prices = async (cells, reading) => {
    const { rows, errors } = await read(
      `Nom;Prix\n${cells.map((cell, index) => `P${index};${cell}`).join("\n")}`,
      reading,
    );
    return errors[0]?.message ?? rows.map(({ prix }) => prix);
  };

  test("1,234", async () => {
    expect(await prices(["1,234"])).toMatch(/1\.234 or 1234.*`decimal`/);
    expect(await prices(["1,234", "2,5"])).toEqual(["1.234", "2.50"]);
    expect(await prices(["1,234", "$2,000.00"])).toEqual(["1234.00", "2000.00"]);
    expect(await prices(["1,234"], { decimal: "point" })).toEqual(["1234.00"]);
  });

  test.each([
    ["0,085", "0.085"],
    ["0,085 €", "0.085"],
    ["00,125", "0.125"],
    ["0.085", "0.085"],
    ["1 234,560", "1234.56"],
    ["1\u202f234,560", "1234.56"],
    ["1'234,560", "1234.56"],
    ["1.234,560", "1234.56"],
    ["1 234.560", "1234.56"],
    ["1,234.560", "1234.56"],
    ["1234,560", "1234.56"],
    ["12 345 678,901", "12345678.901"],
  ])("%s can only be %s, whatever the option", async (cell, price) => {
    for (const decimal of [undefined, "comma", "point"]) expect(await prices([cell], { decimal })).toEqual([price]);
  });

  test("a cell that can be read one way only settles the others of its column", async () => {
    expect(await prices(["1,234", "0,085"])).toEqual(["1.234", "0.085"]);
    expect(await prices(["1,234", "1 234,560"])).toEqual(["1.234", "1234.56"]);
    expect(await prices(["1,234e2"])).toMatch(/ambiguous/);
    expect(await prices(["1,234 567"])).toMatch(/must be a number/);
  });

  test("1.400, in a file that writes decimal commas", async () => {
    expect((await read("Nom;Prix;Stock\nVis;0,35;1.400")).errors).toMatchObject([{ column: "Stock", value: "1.400" }]);
    expect((await read("Nom;Prix;Stock\nVis;0,35;1.400", { decimal: "comma" })).rows).toMatchObject([
      { stock: "1400" },
    ]);
  });

  test("several sheets", async () => {
    const workbook = await xlsxOf({ North: [["Name"], ["Seal"]], South: [["Name"], ["Belt"]] });
    await expect(readFile("a.xlsx", workbook)).rejects.toThrow(/"North", "South".*`sheet`/);
    expect((await readFile("a.xlsx", workbook, { sheet: "south" })).rows).toEqual([{ row: 2, name: "Belt" }]);
  });

  test("several tables", async () => {
    const csv = "Name,Qty,,Name,Qty\nSeal,1,,Belt,2\n\nName,Qty\nNut,3\n";
    await expect(read(csv)).rejects.toThrow(/A1:B2, A4:B5, D1:E2.*`range`/);
    expect((await read(csv, { range: "D1:E2" })).rows).toEqual([{ row: 2, name: "Belt", stock: "2" }]);
  });

  test("no header", async () => {
    const csv = "'Seal 20 mm',4\n'Belt, flat',2\n";
    await expect(read(csv)).rejects.toThrow(/no header.*`map`/);
    const map = [
      ["A", "name"],
      ["B", "stock"],
    ];
    expect(dataOf(await read(csv, { map })).rows).toEqual([
      { name: "Seal 20 mm", stock: "4" },
      { name: "Belt, flat", stock: "2" },
    ]);
  });
});

test("a column that is left out is a warning, and the first filled of several columns wins", async () => {
  const csv = "Short,Long,Colour,Price total\n,Seal,red,9\nBelt,Flat belt,,8\n";
  const { rows, warnings } = await read(csv, {
    map: [
      ["Short", "name"],
      ["Long", "name"],
    ],
  });
  expect(rows).toEqual([
    { row: 2, name: "Seal" },
    { row: 3, name: "Belt" },
  ]);
  expect(warnings).toEqual([expect.stringContaining('"Colour" is left out'), expect.stringContaining('"Price total"')]);
});

test.each([
  ["Name,Ref\nSeal,9.55167E+12", "Ref", /damaged/],
  ["Name,Price\nSeal,12 kg", "Price", /must be a number/],
  ["Name,Price\nSeal,-3", "Price", /negative/],
  ["Name,Price\nSeal,#REF!", "Price", /must be a number/],
  ["Name,Price\nSeal,27,83", null, /more cells than the header/],
])("%j is reported by row and column", async (csv, column, message) => {
  expect((await read(csv)).errors).toMatchObject([{ row: 2, column, message: expect.stringMatching(message) }]);
});

test("levels are read as depths or as an outline, and a gap is reported", async () => {
  const parents = async (...levels) => {
    const csv = `Level;Name\n${levels.map((level, index) => `${level};P${index}`).join("\n")}`;
    const { rows, errors } = await read(csv, { as: "bom" });
    return errors[0]?.row ?? rows.map(({ parent }) => parent);
  };
  const expected = [undefined, 2, 3, 2, undefined];
  expect(await parents(1, 2, 3, 2, 1)).toEqual(expected);
  expect(await parents("1", "1.1", "1.1.1", "1.2", "2")).toEqual(expected);
  expect(await parents(1, 3)).toBe(3);
});

test("a file that is broken or past a limit is refused, with the cause", async () => {
  await expect(read('Name\n"Seal\nBelt')).rejects.toThrow("row 2 has a quotation mark");
  await expect(read("")).rejects.toThrow("empty");
  await expect(readFile("old.numbers", "x")).rejects.toThrow("Save the table as XLSX or CSV");
  await expect(readFile("cut.xlsx", "PK")).rejects.toThrow("cannot be read as XLSX");
  await expect(read(`Name\n${"a\n".repeat(200_100)}`)).rejects.toThrow("over 200,000 rows");

  const path = join(newFolder({ "huge.csv": "Name\n" }), "huge.csv");
  truncateSync(path, 201 * 1024 * 1024);
  await expect(readSource({ file: { name: "huge.csv", path } })).rejects.toThrow("over 200 MB");

  const packed = Buffer.from(zipSync({ "xl/worksheets/sheet1.xml": new Uint8Array(10) }, { level: 0 }));
  const UNPACKED_SIZE = 24;
  packed.writeUInt32LE(300 * 1024 * 1024, packed.lastIndexOf("PK\x01\x02") + UNPACKED_SIZE);
  await expect(readFile("packed.xlsx", packed)).rejects.toThrow("over 200 MB, unpacked");
});
