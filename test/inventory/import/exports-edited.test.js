import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openServer } from "../../support/plant.js";
import { edited, exportingPlant } from "./exporting.js";

const server = await openServer();
const newPlant = () => exportingPlant(server);

const PARTS = `reference,name,prix,site,stock,constructeur,supplierReference,supplierPrix,constructeur 2,supplierReference 2,supplierPrix 2
B,Belt,30,Nord,4,Sonepar,S-9,1.10,Rexel,R-9,1.20
B,Belt,30,Sud,1,,,,,,
000420,Screw,0.05,Nord,100,Rexel,0077,,,,
G,Grease,15,Nord,2,,,,,,`;
const TREE = "level,reference,name,quantity\n1,MO,Motor,1\n2,G,Grease,1\n1,GB,Gearbox,1\n2,000420,Screw,8";

async function newFactory() {
  const plant = await newPlant();
  await plant.call("import_table", { as: "pieces", csv: PARTS });
  await plant.call("import_table", { as: "bom", csv: TREE, machine: "Press", site: "Nord" });
  const links = [{ entityId: "B", overrides: { name: "Head belt", reference: "HB", prix: "9" } }];
  await plant.call("add_machine_links", {
    machineId: "Press",
    links: [...links, { entityId: "MO", overrides: { prix: "400" } }],
  });
  return { ...plant, parts: await plant.exported({ as: "pieces" }), tree: await plant.exported({ as: "bom" }) };
}

const without = (rows, ...headers) =>
  rows.map((row) => Object.fromEntries(Object.entries(row).filter(([header]) => !headers.includes(header))));
const keepNewer = true;

test("an export changes nothing, whichever of its other columns are deleted", async () => {
  const { parts, tree, load } = await newFactory();
  for (const [as, rows] of [
    ["pieces", parts],
    ["bom", tree],
  ]) {
    const needed = ["id", "exportedAt", "name", "level", "type", "site"];
    const spare = Object.keys(rows[0]).filter((header) => !needed.includes(header) && rows.some((row) => row[header]));
    const property = fc.asyncProperty(fc.subarray(spare), fc.boolean(), async (deleted, keepNewer) => {
      expect(await load(as, without(rows, ...deleted), { keepNewer })).toMatchObject({ changeId: null, errors: [] });
    });
    await fc.assert(property, { seed: 1, numRuns: Number(process.env.CASES ?? 5) });
  }
});

describe("a supplier's columns", () => {
  const termsOf = ({ constructeurs }) => constructeurs.map(({ name, reference, prix }) => [name, reference, prix]);

  test("stay that supplier's when its name is deleted", async () => {
    const { parts, load, piece } = await newFactory();
    const file = without(edited(parts, "B", { "supplierPrix 2": "1.25" }), "constructeur 2", "supplierReference 2");
    await load("pieces", file, { keepNewer });
    expect(termsOf(await piece("B"))).toEqual([
      ["Sonepar", "S-9", "1.10"],
      ["Rexel", "R-9", "1.25"],
    ]);
    const { errors } = await (await newPlant()).load("pieces", file);
    expect(errors[0].message).toContain("Say whose terms these are");
  });

  test("correct its reference, from one of the part's rows", async () => {
    const { parts, load, piece } = await newFactory();
    const last = parts.findLast(({ reference }) => reference === "B");
    await load(
      "pieces",
      parts.map((row) => (row === last ? { ...row, supplierReference: "S-9-B" } : row)),
      { keepNewer },
    );
    expect(termsOf(await piece("B"))).toEqual([
      ["Sonepar", "S-9-B", "1.10"],
      ["Rexel", "R-9", "1.20"],
    ]);
  });
});

test("leading zeros that Excel dropped are not written", async () => {
  const { parts, load } = await newFactory();
  const { changeId, warnings } = await load(
    "pieces",
    edited(parts, "000420", { reference: "420", supplierReference: "77" }),
  );
  expect(changeId).toBeNull();
  expect(warnings.filter((warning) => warning.includes("lost its leading zeros"))).toHaveLength(2);
});

test("with no ids, keepNewer is refused once the plant has changed", async () => {
  const { parts, load, call } = await newFactory();
  expect(await load("pieces", without(parts, "id"), { keepNewer })).toMatchObject({ changeId: null });
  await call("adjust_stock", { itemId: "G", delta: -1 });
  await expect(load("pieces", without(parts, "id"), { keepNewer })).rejects.toThrow("with no id column");
  expect((await load("pieces", without(parts, "id"))).warnings.join()).toContain("All cells are written");
});

test("a row that is copied with its id renames nothing", async () => {
  const { parts, load } = await newFactory();
  const copy = { ...parts.find(({ reference }) => reference === "G"), reference: "G2" };
  expect(await load("pieces", [...parts, copy], { keepNewer })).toMatchObject({
    changeId: null,
    errors: [{ column: "reference", code: "ROWS_DISAGREE" }],
  });
  expect(await load("pieces", [...parts, { ...copy, id: "" }], { keepNewer })).toMatchObject({
    created: 1,
    updated: 0,
  });
});

describe("a parts list", () => {
  test("is not taken for stock when its levels are deleted", async () => {
    const { tree, load } = await newFactory();
    await expect(load("pieces", without(tree.slice(1), "level"))).rejects.toThrow("is an exported parts list");
  });

  test("is refused when sorting has moved a part, and a copied row adds it with a warning", async () => {
    const { tree, load } = await newFactory();
    const [press, motor, grease, gearbox, screw, belt] = tree;
    const sorted = await load("bom", [press, motor, gearbox, grease, screw, belt], { keepNewer });
    expect(sorted).toMatchObject({ changeId: null, errors: [{ row: 5, code: "BAD_LEVEL" }] });
    const copied = await load("bom", [press, motor, grease, gearbox, grease, screw], { keepNewer });
    expect(copied.lines.created).toBe(1);
    expect(copied.warnings.join()).toMatch(/Row 6 adds the piece "Grease".* to the composant "Gearbox"/);
  });
});

test("namesakes with no reference stay two in another plant", async () => {
  const [plant, empty, other] = [await newPlant(), await newPlant(), await newPlant()];
  for (const prix of ["2", "3"]) await plant.call("create_piece", { name: "Seal", prix });
  const rows = await plant.exported({ as: "pieces" });
  expect(await empty.load("pieces", rows)).toMatchObject({ created: 2, errors: [] });
  await other.call("create_piece", { name: "Seal" });
  expect((await other.load("pieces", rows)).errors).toMatchObject([{ row: 3, code: "WHICH_RECORD" }]);
});
