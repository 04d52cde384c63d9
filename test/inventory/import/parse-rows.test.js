import { describe, expect, test } from "vitest";
import { chooseSheet } from "../../../dist/inventory/import/parse/sources.js";
import { Unreadable } from "../../../dist/inventory/sheets/grid.js";
import { read, readingOf, readSheet, saidBy, sheetOf, valuesOf } from "./tables.js";

const BOM = { as: "bom" };

describe("rows that are not records", () => {
  const doubted = async (lines, header = "Name;Ref;Stock") => {
    const { rows, errors } = await read(`${header}\n${lines}`);
    expect(errors).toEqual([]);
    return rows.flatMap(({ row, looksLike }) => (looksLike ? `${row} ${looksLike}` : []));
  };

  test.each([
    ["Nut;N1;2\nPin;P1;3\nTotal;;n/a 5", ["4 a total"]],
    ["Nut;N1;2\nPin;P1;3\nTotal fixings;;5\nBelt;B1;4\nTotal belts;;4", ["4 a total", "6 a total"]],
    ["Fixings;;\nNut;N1;2\nDrives;;\nBelt;B1;4", ["2 a heading", "4 a heading"]],
    ["Nut;N1;2\nDRIVES;;\nBelt;B1;4", ["3 a heading"]],
    ["Nut;N1;2\nPage 1/2;;\nBelt;B1;4\n\nChecked by stores", ["3 a footer", "6 a note"]],
  ])("%j", async (lines, expected) => expect(await doubted(lines)).toEqual(expected));

  test.each([
    ["Nut;N1;2\nPin;P1;3\nTotal Azolla 46;;5"],
    ["Nut;N1;2\nPin;P1;3\nTotal Azolla 46;T1;5"],
    ["Nut;N1;2\nWasher;;\nBelt;B1;4"],
    ["NUT;N1;2\nWASHER;;\nBELT;B1;4"],
    ["Printed circuit;;\nNut;;2"],
    ["11;2\n12;3\n13;5", "Ref;Stock"],
    ["11;Total;2\n12;Total;3", "Ref;Maker;Stock"],
  ])("%j has none", async (lines, header) => expect(await doubted(lines, header)).toEqual([]));

  test("one with no name is skipped with a warning", async () => {
    const table = await read("Name;Stock\nNut;2\nPin;3\n;5");
    expect(table).toMatchObject({ skipped: 1, warnings: ["Row 4 is left out, as a total."] });
  });
});

test("rows of one name carry what tells them apart, and no numbering or total", async () => {
  const table = await read("No;Name;Size;Qty;Price;Sum;Note\n1;Nut;4;2;3;6;a\n2;Nut;6;5;3;15;b\n3;Pin;2;1;1;1;c", BOM);
  expect(valuesOf(table, "leftOut")).toEqual([{ Size: "4" }, { Size: "6" }, undefined]);
  expect(valuesOf(await read("Name;Lot\nNut;a\nNut;b", { map: [["Lot", "ignore"]] }), "leftOut")).toEqual([
    undefined,
    undefined,
  ]);
});

describe("a column of parents", () => {
  const tree = (lines) => read(`Parent;Ref;Name\n${lines}`, BOM);

  test("in any order, by reference or name", async () => {
    const table = await tree("p1;S1;Seal\nPress;P1;Pump\npump;N1;Nut");
    expect(valuesOf(table, "parent")).toEqual([3, undefined, 3]);
    expect(valuesOf(table, "parentName")).toEqual([undefined, "Press", undefined]);
  });

  test("an assembly used twice holds its parts once", async () => {
    expect(valuesOf(await tree("A;P1;Pump\nP1;S1;Seal\nB;P1;Pump\nP1;N1;Nut"), "parent")).toEqual([
      undefined,
      2,
      undefined,
      2,
    ]);
    expect(valuesOf(await tree("A;P1;Pump\nP1;S1;Seal\nB;P1;Pump\nP1;S1;Seal"), "parent")).toEqual([
      undefined,
      2,
      undefined,
      4,
    ]);
  });

  test("a cycle is an error on its rows", async () => {
    const { errors } = await tree("M;A1;a\nA1;B1;b\nB1;A1;a\nB1;C1;c\nD1;D1;d");
    expect(errors.map(({ row }) => row)).toEqual([3, 4, 6]);
  });

  test("of sites gives names", async () => {
    expect(valuesOf(await read("Name;Parent\nNorth;\nHall;North", { as: "sites" }), "parentName")).toEqual([
      undefined,
      "North",
    ]);
  });

  test("on the left, with its own quantity", async () => {
    const table = await read("Item;Quantity;Item code;Qty\nK1;1;A1;2\n;;B1;3\nK2;1;A1;4", BOM);
    expect(table.rows.map(({ parentName, quantity }) => `${parentName} ${quantity}`)).toEqual(["K1 2", "K1 3", "K2 4"]);
  });
});

describe("what a workbook shows", () => {
  const area = (top, left, bottom, right) => ({ top, left, bottom, right });

  test("merged text repeats, a merged price is a warning, and a merged count is asked about", () => {
    const grid = [["Site", "Name", "Price", "Stock"], ["Fixings"], ["North", "Nut", 2, 5], ["", "Pin"]];
    const table = readSheet(grid, { merged: [area(1, 0, 1, 3), area(2, 0, 3, 0), area(2, 2, 3, 2), area(2, 3, 3, 3)] });
    expect(table.rows[1]).toEqual({ row: 4, site: "North", name: "Pin", prix: "2.00" });
    expect(table).toMatchObject({ skipped: 1, errors: [{ row: 4, column: "Stock" }] });
    expect(saidBy(table)).toContain("C3:C4");
  });

  test("merged headers, over stepped names or on two rows", () => {
    const stepped = [
      ["Level", "Name", "", "Qty"],
      [1, "Pump", "", 1],
      [2, "", "Seal", 2],
    ];
    expect(valuesOf(readSheet(stepped, { merged: [area(0, 1, 0, 2), area(1, 1, 1, 2)] }, BOM), "name")).toEqual([
      "Pump",
      "Seal",
    ]);
    const tall = readSheet(
      [
        ["Name", "Stock"],
        ["", "min", "max"],
        ["Nut", 1, 5],
      ],
      { merged: [area(0, 0, 1, 0), area(0, 1, 0, 2)] },
    );
    expect(tall.rows).toEqual([{ row: 3, name: "Nut", minimum: "1", maximum: "5" }]);
  });

  test("hidden and struck rows are left out with what they hold", () => {
    const grid = [
      ["Level", "Name", "Qty"],
      [1, "Pump", 1],
      [1, "Fan", "?!"],
      [2, "Blade", 3],
      [1, "Cap", 1],
      [1, "Nut", 2],
    ];
    const struck = new Map([
      [4, new Set([0, 1, 2])],
      [5, new Set([2])],
    ]);
    const table = readSheet(grid, { hiddenRows: new Set([2]), struck }, BOM);
    expect(valuesOf(table, "name")).toEqual(["Pump", "Nut"]);
    expect(table).toMatchObject({ skipped: 3, errors: [] });
    for (const words of ["Row 3 is left out, as hidden", "Row 4", "Row 5 is left out, as struck", "C6"])
      expect(saidBy(table)).toContain(words);
  });

  test("hidden columns and sheets lose", () => {
    const grid = [
      ["Name", "Price", "Cost"],
      ["Nut", 1, 2],
    ];
    expect(valuesOf(readSheet(grid, { hiddenColumns: new Set([1]) }), "prix")).toEqual(["2.00"]);
    expect(chooseSheet([sheetOf(grid, {}, { name: "Old", isHidden: true }), sheetOf(grid)], readingOf(), []).name).toBe(
      "Parts",
    );
  });

  test("groups give the tree, with their own row above or below", () => {
    const grid = () => [
      ["Name", "Qty"],
      ["A", 1],
      ["B", 2],
      ["C", 4],
    ];
    const parents = (...grouped) =>
      valuesOf(readSheet(grid(), { outlineLevels: new Map(grouped.map((row) => [row, 1])) }, BOM), "parent");
    expect(parents(2, 3)).toEqual([undefined, 2, 2]);
    expect(parents(1, 2)).toEqual([4, 4, undefined]);
  });

  test("a cell with nothing to read is an error only in a mapped column", () => {
    const cell = new Unreadable("=A1", "has no saved result");
    const { errors } = readSheet([
      ["Name", "Cost", "Other"],
      ["Nut", cell, cell],
    ]);
    expect(errors).toMatchObject([{ row: 2, column: "Cost", code: "DAMAGED_CELL" }]);
  });
});
