import { describe, expect, test } from "vitest";
import { FIELDS } from "../../../dist/inventory/sheets/fields.js";
import { read, saidBy, valuesOf } from "./tables.js";

const fieldsOf = ({ columns }) => columns.map(({ field }) => field);

describe("two columns for one field", () => {
  test.each([
    ["Name;Qty;Cost;Price\nNut;4;3;12", "prix", "3.00", "the quantity times that price"],
    ["Name;Qty;Each;Price\nNut;4;3;12\nPin;2;5;10", "prix", "3.00", "the quantity times that price"],
    ["Nom;Prix (TTC);Prix HT\nNut;12;10", "prix", "10.00", "another figure"],
    ["Name;Price per 100;Price\nNut;90;1", "prix", "1.00", "several units"],
    ["Name;Price 2031;Price 2030\nNut;7;6", "prix", "7.00", "year"],
    ["Name;Qty;Price A;Price B;Total\nNut;4;2;3;12", "prix", "3.00", "gives the total"],
    ["Nom;Stock;Stock actuel\nNut;9;4", "stock", "4", "more exact"],
  ])("%j is decided", async (csv, field, value, why) => {
    const table = await read(csv);
    expect(table.rows[0][field]).toBe(value);
    expect(saidBy(table)).toContain(why);
  });

  test("with no evidence the person is asked, unless the columns agree", async () => {
    const csv = "Name;Stock North;Stock South\nNut;1;2";
    await expect(read(csv)).rejects.toMatchObject({ code: "WHICH_COLUMN", message: expect.stringContaining("`map`") });
    expect(valuesOf(await read(csv, { map: [["$C", "stock"]] }), "stock")).toEqual(["2"]);
    expect(valuesOf(await read("Name;Price;Prix\nNut;1;1\nPin;;2"), "prix")).toEqual(["1.00", "2.00"]);
  });
});

test("a column whose cells belie its header is left out", async () => {
  const table = await read("Name;Suppliers;Minimum cost;Price currency;State;Flow rate\nNut;2;4.10;EUR;Ohio;3");
  expect(table.rows).toEqual([{ row: 2, name: "Nut" }]);
  expect(saidBy(table)).toContain('Column "Minimum cost" is left out. It looks like a price.');
  expect((await read("Name;Supplier\nTape;3M")).rows[0].supplies).toEqual([{ constructeur: "3M" }]);
  expect(fieldsOf(await read("Name;Reorder qty;Price (k€)\nNut;5;2"))).toEqual(["name", null, null]);
  expect(fieldsOf(await read("Name;Amount\nNut;12.50"))).toEqual(["name", null]);
});

describe("the headers of maintenance systems", () => {
  test("a list of machines", async () => {
    const csv =
      "Code équipement;Libellé;Site;Bâtiment;N° de série;État;Équipement père\nE1;Four;Nord;A;77;Réformé;L1\nE2;Scie;Nord;B;78;En panne;L1";
    const table = await read(csv, { as: "machines" });
    expect(fieldsOf(table)).toEqual(["reference", "name", "site", null, "field:N° de série", "status", null]);
    expect(valuesOf(table, "status")).toEqual(["retired", undefined]);
    expect(table.errors).toEqual([]);
    expect(saidBy(table)).toMatch(/"Bâtiment" is left out\. It looks like a place/);
    const mapped = await read(csv, {
      as: "machines",
      map: [
        ["G", "place"],
        ["Bâtiment", "place"],
      ],
    });
    expect(mapped.rows[0].places).toEqual(["A", "L1"]);
  });

  test("a parts list", async () => {
    const table = await read("Équipement;Code équipement;Code article;Qté;Repère;N° de série\nFour;E1;A1;2;R1;77", {
      as: "bom",
    });
    expect(fieldsOf(table)).toEqual([null, "machine", "reference", "quantity", "position", "serialNumber"]);
  });

  test("a store", async () => {
    const table = await read(
      "Libellé;Fournisseur;Marque;Magasin;Stock maxi;En commande;Conditionnement;Prix;Prix fournisseur;Remplacé par\nVis;Acme;Belco;Nord;9;2;50;1;0,8;V2",
    );
    expect(table.rows[0]).toMatchObject({ site: "Nord", maximum: "9", onOrder: "2", prix: "1.00", replacedBy: "V2" });
    expect(table.rows[0].supplies).toEqual([
      { constructeur: "Belco", role: "maker" },
      { constructeur: "Acme", role: "supplier", packSize: "50", prix: "0.80" },
    ]);
    expect(fieldsOf(await read("Nom;Magasin;Site;Prix fournisseur\nVis;M1;Nord;2"))).toEqual([
      "name",
      "place",
      "site",
      "prix",
    ]);
    expect(fieldsOf(await read("Nom;Délai\nVis;3", { customFields: ["Délai"] }))).toEqual(["name", "field:Délai"]);
  });

  test("a family is a model type only where it can be", async () => {
    const csv = "Nom;Famille\nVis;Visserie";
    for (const modelTypes of ["any", ["visserie"]])
      expect(valuesOf(await read(csv, { modelTypes }), "modelType")).toEqual(["Visserie"]);
    const table = await read(csv);
    expect(table.rows[0].custom).toMatchObject([{ name: "Famille", value: "Visserie" }]);
    expect(table.warnings).toEqual([expect.stringContaining("`createModelTypes`")]);
  });

  test.each([
    ["Vendors", "Acme,Belco", ["Acme", "Belco"]],
    ["Vendors", "Acme, Inc., Belco", ["Acme, Inc.", "Belco"]],
    ["Fournisseurs", "Dupont, Fils & Cie", ["Dupont, Fils & Cie"]],
    ["Vendor", "Smith, Jones", ["Smith, Jones"]],
  ])("%s: %s", async (header, cell, names) => {
    expect(
      (await read(`Name;${header}\nFan;${cell}`)).rows[0].supplies.map(({ constructeur }) => constructeur),
    ).toEqual(names);
  });
});

describe("an export", () => {
  test.each(Object.entries(FIELDS))("of %s has each field under its own name", async (as, fields) => {
    const table = await read(`${fields.join()}\n${fields.map((field) => (field === "name" ? "Total" : "")).join()}`, {
      as,
    });
    expect(fieldsOf(table)).toEqual(fields);
    expect(table).toMatchObject({ rows: [{ row: 2, name: "Total" }], warnings: [] });
    expect(table.rows[0].looksLike).toBeUndefined();
  });

  test("keeps its sets of suppliers and its other fields", async () => {
    const cells = {
      name: "Nut",
      "constructeur 10": "C",
      constructeur: "12",
      supplierReference: "r1",
      supplierPrix: "2",
      "constructeur 2": "A,B",
      "supplierRole 2": "maker",
      "leadTimeDays 2": "3",
      "nameplate:kW": "4",
      otherFields: '{"field:a":"1"}',
      "otherFields 2": '{"nameplate:b":"2"}',
      substitutes: "x\ny",
      exportedAt: "2030-01-01T00:00:00.000Z",
    };
    const quoted = Object.values(cells).map((cell) => `"${cell.replaceAll('"', '""')}"`);
    const table = await read(`${Object.keys(cells).join()}\n${quoted.join()}`, { as: "bom" });
    expect(table).toMatchObject({ warnings: [], errors: [] });
    expect(table.rows[0]).toMatchObject({
      substitutes: "x\ny",
      custom: [{ name: "a", value: "1" }],
      nameplate: [
        { name: "kW", value: "4" },
        { name: "b", value: "2" },
      ],
    });
    expect(table.rows[0].supplies).toEqual([
      { constructeur: "12", reference: "r1", prix: "2.00", number: 1 },
      { constructeur: "A,B", role: "maker", leadTimeDays: "3", number: 2 },
      { constructeur: "C", number: 10 },
    ]);
  });

  test("of a parts list is refused as parts", async () => {
    await expect(read("level,id,type,name,reference,quantity\n1,,piece,Nut,,2")).rejects.toMatchObject({
      code: "WRONG_SUBJECT",
    });
  });
});

test("a parts list imported as parts fills no stock, and a shelf's level is only a warning", async () => {
  const list = await read("Level;Name;Qty\n1;Pump;1\n2;Seal;4");
  expect(valuesOf(list, "stock")).toEqual([undefined, undefined]);
  expect(saidBy(list)).toContain("`as`");
  const shelves = await read("Level;Name;Qty\n4;Pump;1\n1;Seal;4");
  expect(valuesOf(shelves, "stock")).toEqual(["1", "4"]);
  expect(saidBy(shelves)).toContain("`as`");
});

test.each([
  ["$B", "1", false],
  ["B", "1", true],
  ["b", "2", true],
  ["C", "4", true],
  ["$C", "2", false],
])("the key %s of `map`", async (key, stock, isDoubtful) => {
  const table = await read("Name;Left;b;B;C\nNut;1;2;3;4", { map: [[key, "stock"]] });
  expect(table.rows[0].stock).toBe(stock);
  expect(saidBy(table).includes("is taken as column")).toBe(isDoubtful);
});
