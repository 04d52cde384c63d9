import Big from "big.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { read, readSheet, saidBy, valuesOf } from "./tables.js";

const STYLES = [
  { mark: ",", groups: ["", " ", "\u00a0", "\u202f"], money: ["#", "# €", "#€", "#\u00a0EUR", "# € HT"] },
  { mark: ".", groups: ["", ","], money: ["#", "$#", "£#", "USD #", "US$#", "# USD"] },
  { mark: ".", groups: ["", "'", "’"], money: ["#", "CHF #", "Fr. #", "# CHF"], round: ".-" },
  { mark: ",", groups: ["", "."], money: ["#", "# €", "€ #", "EUR #"], round: ",-" },
];

const amount = fc.record({
  whole: fc.oneof(fc.nat(9), fc.nat(999), fc.nat(99_999), fc.nat(999_999_999)),
  decimals: fc.stringMatching(/^\d{0,6}$/),
  pick: fc.nat(),
});

function written({ whole, decimals, pick }, style, forms) {
  const digits = String(whole).replace(/\B(?=(\d{3})+$)/g, style.groups[pick % style.groups.length]);
  const ending = decimals ? style.mark + decimals : (pick % 5 === 0 && style.round) || "";
  return forms[(pick >> 4) % forms.length].replace("#", () => digits + ending);
}

test("an amount is read as it was written, or is asked about", () => {
  const counts = { read: 0, all: 0 };
  const pairs = fc.array(fc.tuple(amount, amount), { minLength: 1, maxLength: 3 });
  const property = fc.property(fc.constantFrom(...STYLES), pairs, fc.boolean(), (style, amounts, isTold) => {
    const cells = amounts.map(([price, stock], index) => [
      `P${index}`,
      written(price, style, style.money),
      written(stock, style, ["#", "# m", "#kg", "# pcs"]),
    ]);
    const decimal = isTold ? { ",": "comma", ".": "point" }[style.mark] : undefined;
    const table = readSheet([["Name", "Price", "Stock"], ...cells], {}, { decimal });
    for (const [index, [price, stock]] of amounts.entries()) {
      for (const [column, field, { whole, decimals }] of [
        ["Price", "prix", price],
        ["Stock", "stock", stock],
      ]) {
        counts.all++;
        const problem = table.errors.find((error) => error.row === index + 2 && error.column === column);
        const isAsked =
          problem?.code === "AMBIGUOUS_NUMBER" ||
          table.warnings.some((text) => text.includes(column) && text.includes("`decimal`"));
        if (isAsked && !isTold) continue;
        expect(Big(table.rows[index][field]).toFixed()).toBe(Big(`${whole}.${decimals}0`).toFixed());
        counts.read++;
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
  expect(counts.read / counts.all).toBeGreaterThan(0.9);
});

test.each(["12€500", "1 2", "12 5 €", "1,5k", "2 x 3", "10-12", "12%", "1/2", "12 TTC", "5 €/100"])(
  "%s is no price",
  async (cell) => {
    expect((await read(`Name;Price\nSeal;${cell}`)).errors).toMatchObject([{ code: "NOT_A_NUMBER" }]);
  },
);

test.each(["(12)", "12-"])("%s is an accountant's negative", async (cell) => {
  const { errors } = await read(`Name;Stock\nSeal;${cell}`);
  expect(errors).toMatchObject([{ message: expect.stringContaining("must not be negative") }]);
});

test("1.250 with no clue is a warning", async () => {
  expect(saidBy(await read("Name;Stock\nSeal;1.250"))).toMatch(/1\.250 is read with a decimal point.*`decimal`/);
});

test.each([
  ["Name;Price\nA;1,250\nB;3.5", "prix", "1250.00"],
  ["Name;Price;Stock\nA;1,234.50;1,500", "stock", "1500"],
  ["Name;Price;Stock\nA;1.234,50;1.500", "stock", "1500"],
])("%j is read as thousands, with a warning", async (csv, field, value) => {
  const table = await read(csv);
  expect(table.rows[0][field]).toBe(value);
  expect(saidBy(table)).toMatch(/between thousands.*`decimal`/);
});

test("a unit after a quantity must be the row's, or becomes it", async () => {
  const table = await read("Name;Qty;Unit\nHose;10cm;m\nCable;12 mètres;M\nNut;3 pcs;U\nPin;3 pcs;box", { as: "bom" });
  expect(valuesOf(table, "quantity")).toEqual([undefined, "12", "3", undefined]);
  expect(table.errors.map(({ row }) => row)).toEqual([2, 5]);

  const bare = await read("Name;Qty\nHose;10cm\nCable;2 m\nCable;50 cm", { as: "bom" });
  expect(bare.rows[0]).toMatchObject({ quantity: "10", unit: "cm" });
  expect(saidBy(bare)).toContain("is read as the part's unit");
  expect(bare.errors).toMatchObject([{ row: 4, code: "AMBIGUOUS_NUMBER" }]);
  expect((await read("Name;Qty (m)\nHose;10cm", { as: "bom" })).errors).toHaveLength(1);
});

test("a lead time is in whole days, and words in it stop no row", async () => {
  const table = await read("Nom;Délai\nA;15 j\nB;2 semaines\nC;sur demande");
  expect(table.rows.map(({ supplies }) => supplies?.[0].leadTimeDays)).toEqual(["15", "14", undefined]);
  expect(table.errors).toEqual([]);
  expect(saidBy(table)).toMatch(/left out.*row 4/);
  expect((await read("Nom;Délai (semaines)\nA;3")).rows[0].supplies).toEqual([{ leadTimeDays: "21" }]);
});

test.each([
  "Name;Price per 100\nNut;12",
  "Nom;Prix (€/100)\nNut;12",
  "Nom;Prix le cent\nNut;12",
  "Name;Price;Price unit\nNut;12;100",
])("%j is divided, with a warning", async (csv) => {
  const table = await read(csv);
  expect(valuesOf(table, "prix")).toEqual(["0.12"]);
  expect(saidBy(table)).toContain("divided");
});

test("a quantity of 0, or as required, is a warning", async () => {
  const table = await read("Name;Qty\nCover;0\nGlue;selon besoin\nTape;A/R", { as: "bom" });
  expect(table.rows).toEqual([
    { row: 2, name: "Cover", isUnfitted: true },
    { row: 3, name: "Glue" },
    { row: 4, name: "Tape" },
  ]);
  expect(table.warnings).toEqual([expect.stringContaining("row 2"), expect.stringContaining("row 3, 4")]);
});
