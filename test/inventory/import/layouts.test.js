import { describe, expect, test } from "vitest";
import { openServer } from "../../support/plant.js";

const server = await openServer();

async function newPlant() {
  const plant = await server.newPlant();
  const { call } = plant;
  return {
    ...plant,
    load: (as, lines, more) => call("import_table", { as, csv: lines.join("\n"), ...more }),
    equip: (lines, more) =>
      call("import_table", { as: "bom", csv: lines.join("\n"), machine: "M", site: "N", ...more }),
    names: async (tool) => (await call(tool)).items.map(({ name }) => name),
    totals: async () =>
      Object.fromEntries((await call("get_bom", { itemId: "M" })).items.map((row) => [row.name, row.quantity])),
  };
}

test("columns mapped to place nest under the row's site, and namesakes stay on their own lines", async () => {
  const { load, call } = await newPlant();
  const lines = ["Name,Site,Hall,Row", "Pump,Nord,H1,L1", "Pump,Nord,H2,L1", "Fan,Nord,,L9", "Fan,Sud,,"];
  const map = { Hall: "place", Row: "place" };
  expect(await load("machines", lines, { map })).toMatchObject({ created: 4, errors: [] });
  const paths = (await call("list_machines")).items.map(({ site }) => site.path ?? site.name);
  expect(paths.sort()).toEqual(["Nord / H1 / L1", "Nord / H2 / L1", "Nord / L9", "Sud"]);
  expect(await load("machines", lines, { map })).toMatchObject({ changeId: null });
});

test("a missing model type names the option that makes it, and undo takes it away again", async () => {
  const { load, names, call } = await newPlant();
  const lines = ["Name,modelType", "Seal,Seals", "O-ring,seals", "Belt,Belts"];
  expect((await load("pieces", lines)).errors[0]).toMatchObject({
    code: "UNKNOWN_MODEL_TYPE",
    option: "createModelTypes",
  });
  const { changeId } = await load("pieces", lines, { createModelTypes: true });
  expect(await names("list_model_types")).toEqual(["Belts", "Seals"]);
  await call("undo_change", { changeIds: [changeId] });
  expect(await names("list_model_types")).toEqual([]);
});

describe("rows of one name", () => {
  test("are two things if each has its own maker and stock", async () => {
    const { load } = await newPlant();
    const reply = await load("pieces", ["Name,Manufacturer,Stock", "Seal,SKF,2", "Seal,FAG,3"], { site: "N" });
    expect(reply).toMatchObject({ created: 2, errors: [] });
  });

  test("are one with a warning if only the case of a unit differs", async () => {
    const { load } = await newPlant();
    const said = async (...names) => (await load("pieces", ["Name", ...names])).warnings.join();
    expect(await said("Shunt 10 mΩ", "Shunt 10 MΩ")).toContain("they differ in the case of a unit");
    expect(await said("Hose 10 mm", "hose 10 mm")).not.toContain("they differ");
  });

  test("are two things if they differ in a column that is left out", async () => {
    const { equip, totals } = await newPlant();
    const { warnings } = await equip(["Name,Thread,Qty", "Stud,M5,3", "Stud,M12,7"]);
    expect(await totals()).toEqual({ "Stud M5": 3, "Stud M12": 7 });
    expect(warnings.join()).toMatch(/differ in "Thread"/);
  });

  test("are one thing if they only differ in what it is used for", async () => {
    const { equip, totals } = await newPlant();
    await equip(["Name,Usage,Qty", "Stud,Cover,3", "Stud,Foot,7"]);
    expect(await totals()).toEqual({ Stud: 10 });
  });

  test.each([
    ["Lot", "L1", "L2", { quantity: 8 }],
    ["Bin", "K1", "K9", { quantity: 8, bin: "K1, K9" }],
    ["Bin", "K1", "K1", { quantity: 4, bin: "K1" }],
  ])("in %s %s and %s make the level %o", async (header, first, second, level) => {
    const { load, call } = await newPlant();
    await load("pieces", [`Ref,Name,${header},Stock`, `G,Grease,${first},4`, `G,Grease,${second},4`], { site: "N" });
    expect((await call("list_stock")).items).toMatchObject([level]);
  });
});

test("a parent column gives the tree, in any order of rows", async () => {
  const { equip, totals } = await newPlant();
  await equip(["Ref,Name,Parent,Qty", "B,Bush,R,5", "R,Roller,T,3", "T,Table,,2"]);
  expect(await totals()).toEqual({ Table: 2, Roller: 6, Bush: 30 });
});

test("a row that looks like a total is left out and counted, unless it names a record", async () => {
  const { load, names, call } = await newPlant();
  const lines = ["Name,Stock", "Nut,2", "Washer,3", "Total,5"];
  expect(await load("pieces", lines, { site: "N", dryRun: true })).toMatchObject({ created: 2, skipped: 1 });
  await call("create_piece", { name: "Total" });
  expect(await load("pieces", lines, { site: "N" })).toMatchObject({ created: 2, updated: 1, skipped: 0 });
  expect(await names("list_pieces")).toEqual(["Nut", "Total", "Washer"]);
});

test("a quantity in another unit than the part's is refused, and a new unit is a warning", async () => {
  const { equip, load, call } = await newPlant();
  await call("create_piece", { name: "Hose", reference: "H", unit: "m" });
  expect((await equip(["Ref,Qty", "H,10 cm"])).errors).toMatchObject([
    { row: 2, message: expect.stringMatching(/"cm".*"m"/) },
  ]);
  expect((await equip(["Ref,Qty", "H,2 metres"])).errors).toEqual([]);
  expect((await call("get_piece", { pieceId: "H" })).unit).toBe("m");
  expect((await load("pieces", ["Ref,Unit", "H,Metre"], { dryRun: true })).warnings).toEqual([]);
  expect((await load("pieces", ["Ref,Unit", "H,roll"])).warnings).toEqual([expect.stringMatching(/not converted/)]);
});

test("a dry run shows the first rows as they were understood", async () => {
  const { load } = await newPlant();
  const { sample } = await load("pieces", ["Désignation;Prix HT;Stock", "Joint;0,085;1 200"], {
    site: "N",
    dryRun: true,
  });
  expect(sample.rows).toMatchObject([{ row: 2, name: "Joint", prix: "0.085", stock: "1200" }]);
});
