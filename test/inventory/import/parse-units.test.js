import { describe, expect, test } from "vitest";
import { Formatted } from "../../../dist/inventory/sheets/grid.js";
import { read, readSheet, saidBy, valuesOf } from "./tables.js";

const pricesOf = (table) => valuesOf(table, "prix").map(Number);
const leadTimesOf = ({ rows }) => rows.map(({ supplies }) => Number(supplies[0].leadTimeDays));

describe("a cell's format", () => {
  const priced = (value, text) =>
    readSheet([
      ["Name", "Price"],
      ["Screw", new Formatted(value, text, true)],
    ]);

  test.each(["12,50 €/100", "12.5 k€"])("that gives a scale, as in %s, is a question", (text) => {
    expect(priced(12.5, text).errors).toMatchObject([{ row: 2, code: "AMBIGUOUS_NUMBER" }]);
  });

  test.each([
    [12500, "12.5 k€"],
    [12.5, "12,50 € HT"],
  ])("that only shows %d as %s changes nothing", (value, text) => {
    expect(pricesOf(priced(value, text))).toEqual([value]);
  });
});

describe("a header's unit", () => {
  test("becomes the part's, on a stock", async () => {
    expect((await read("Name;Stock (m)\nCable;250")).rows).toMatchObject([{ stock: "250", unit: "m" }]);
  });

  test("must be the part's, on a price", async () => {
    const { errors } = await read("Name;Unit;Prix (€/km)\nCable;m;850");
    expect(errors).toMatchObject([{ row: 2, code: "AMBIGUOUS_NUMBER" }]);
  });

  test("may have a row of its own", async () => {
    const table = await read("Name;Supplier;Price;Lead time\n;;(€/100);weeks\nScrew;Bossard;12,50;2");
    expect([pricesOf(table), leadTimesOf(table), table.errors]).toEqual([[0.125], [14], []]);
    expect(saidBy(table)).toContain("Row 2 is read as the units");
  });

  test("is not found in a part that is named like one", async () => {
    expect(valuesOf(await read("Name;Stock\nKit;\nTube;3"), "name")).toEqual(["Kit", "Tube"]);
  });
});

test("a header on two rows of a CSV is read with its group", async () => {
  const table = await read(";Stock;;Prix;\nDésignation;Mini;Actuel;TTC;HT\nJoint;2;7;12;10");
  expect(table.rows).toMatchObject([{ minimum: "2", stock: "7" }]);
  expect(pricesOf(table)).toEqual([10]);
});

test.each([
  ["Prix en k€", true],
  ["Tarif aux 100", true],
  ["Budget 2026 : 120 k€", false],
  ["Stock du magasin", false],
])("the title %s warns of a scale: %s", async (title, warns) => {
  const table = await read(`${title};\nName;Price\nPump;12`);
  expect([pricesOf(table), saidBy(table).includes("No such scale is applied")]).toEqual([[12], warns]);
});

describe("a column beside", () => {
  test("may give a price's basis in the trade's letters", async () => {
    expect(pricesOf(await read("Name,Price,Per\nRelay,8,E\nScrew,8,C\nWasher,8,M"))).toEqual([8, 0.08, 0.008]);
  });

  test("means metres by M, when no other such letter is there", async () => {
    expect(pricesOf(await read("Name,Price,Per\nCable,8,M"))).toEqual([8]);
  });

  test("may give a lead time's unit", async () => {
    const table = await read("Nom;Fournisseur;Délai;Unité délai\nJoint;SKF;3;semaines\nVis;SKF;3;jours");
    expect(leadTimesOf(table)).toEqual([21, 3]);
  });

  test("may give the size of the box that a price is for", async () => {
    const table = await read("Nom;Fournisseur;Prix boîte;Conditionnement\nVis;Würth;25;100");
    expect(pricesOf(table)).toEqual([0.25]);
    expect(saidBy(table)).toContain("is divided by column");
  });
});

test("a column of prices that a total adds up may be the lines' totals", async () => {
  const lines = ["Name,Qty,Price", "Seal,2,10", "Belt,3,45"];
  expect(saidBy(await read([...lines, "Total,,55"].join("\n")))).toMatch(/total/i);
  expect(saidBy(await read(lines.join("\n")))).toBe("");
});

test("a stock column for each site is a question", async () => {
  await expect(read("Name;Stock Lyon;Stock Lille\nSeal;3;\nBelt;;4")).rejects.toThrow(/Stock Lyon.*Stock Lille/);
});
