import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openServer } from "../../support/plant.js";
import { edited, exportingPlant } from "./exporting.js";

const server = await openServer();
const newPlant = () => exportingPlant(server);

async function newStore() {
  const plant = await newPlant();
  const csv =
    "Reference,Name,Price,Supplier,Site,Stock,Bin\nA,Seal,2,Rubix France,Nord,10,A1\nB,Belt,30,Rubix,Nord,4,B1";
  await plant.call("import_table", { as: "pieces", csv });
  return plant;
}

describe("an export that comes back after the plant has moved on", () => {
  async function afterAWithdrawalAndAMerge() {
    const plant = await newStore();
    const rows = await plant.exported({ as: "pieces" });
    await plant.call("adjust_stock", { itemId: "A", delta: -3 });
    await plant.call("merge_records", { keepId: "Rubix", mergeIds: ["Rubix France"] });
    return { ...plant, rows };
  }

  test("warns of each value that it sets back, and brings no merged supplier back", async () => {
    const { rows, load, stock, call } = await afterAWithdrawalAndAMerge();
    const { warnings } = await load("pieces", edited(rows, "B", { prix: "31.50" }));
    expect(warnings.filter((warning) => /stock/.test(warning))).toEqual([
      expect.stringMatching(/stock \(Nord\) of .*Seal.* from "10" to "7".*sets it back/),
    ]);
    expect((await stock("A")).quantity).toBe(10);
    expect((await call("list_constructeurs")).total).toBe(1);
  });

  test("with keepNewer, writes only what the person changed", async () => {
    const { rows, load, stock, piece } = await afterAWithdrawalAndAMerge();
    const file = edited(rows, "B", { prix: "31.50" });
    expect((await load("pieces", file, { keepNewer: true, dryRun: true })).sample.updates).toMatchObject([
      { entityName: "Belt", diff: [{ field: "prix", before: "30.00", after: "31.50" }] },
    ]);
    expect(await load("pieces", file, { keepNewer: true })).toMatchObject({ updated: 1, unchanged: 1, warnings: [] });
    expect([(await stock("A")).quantity, (await piece("B")).prix]).toEqual([7, "31.50"]);
    expect((await piece("A")).constructeurs).toMatchObject([{ name: "Rubix" }]);
    expect(await load("pieces", file, { keepNewer: true })).toMatchObject({ changeId: null, errors: [] });
  });

  test("a cell that changed on both sides is an error with both values", async () => {
    const { rows, load, dump } = await afterAWithdrawalAndAMerge();
    const before = await dump();
    expect((await load("pieces", edited(rows, "A", { stock: "12" }), { keepNewer: true })).errors).toMatchObject([
      { column: "stock", code: "CHANGED_ON_BOTH_SIDES", message: expect.stringMatching(/"12".*"7"/) },
    ]);
    expect(await dump()).toEqual(before);
  });

  test("a deleted record stays deleted with keepNewer, and a renamed site is not made again", async () => {
    const { exported, load, call } = await newStore();
    const rows = await exported({ as: "pieces" });
    await call("delete_piece", { pieceId: rows.find(({ reference }) => reference === "B").id });
    await call("update_site", { siteId: "Nord", name: "Usine Nord" });
    expect((await load("pieces", rows, { dryRun: true })).warnings.join()).toMatch(/Belt.*deleted since the export/);
    expect(await load("pieces", rows, { keepNewer: true })).toMatchObject({ changeId: null, skipped: 1 });
  });

  test("with keepNewer, each cell ends as the side that changed it has it", async () => {
    const { exported, load, call, piece, stock } = await newStore();
    const setters = {
      name: (value) => call("update_piece", { pieceId: "A", name: value }),
      prix: (value) => call("update_piece", { pieceId: "A", prix: value }),
      stock: (value) => call("adjust_stock", { itemId: "A", count: Number(value) }),
      minimum: (value) => call("adjust_stock", { itemId: "A", minimum: Number(value) }),
      bin: (value) => call("adjust_stock", { itemId: "A", bin: value }),
    };
    const spellings = {
      name: (number) => `Seal ${number}`,
      prix: (number) => `${number}.50`,
      bin: (number) => `C${number}`,
    };
    const changes = fc
      .dictionary(fc.constantFrom(...Object.keys(setters)), fc.integer({ min: 1, max: 3 }))
      .map((numbers) =>
        Object.entries(numbers).map(([field, number]) => [field, (spellings[field] ?? String)(number)]),
      );
    async function cells() {
      const [{ name, prix }, { quantity, minimum, bin }] = [await piece("A"), await stock("A")];
      return { name, prix, stock: String(quantity), minimum: String(minimum ?? ""), bin };
    }

    const property = fc.asyncProperty(changes, changes, async (inPlant, inFile) => {
      const [rows, was] = [await exported({ as: "pieces" }), await cells()];
      for (const [field, value] of inPlant) await setters[field](value);
      const is = await cells();
      const own = inFile.filter(([field, value]) => value !== was[field]);
      const clashes = own.filter(([field, value]) => is[field] !== was[field] && is[field] !== value);
      const { errors } = await load("pieces", edited(rows, "A", Object.fromEntries(own)), { keepNewer: true });
      expect(errors.map(({ column }) => column).sort()).toEqual(clashes.map(([field]) => field).sort());
      expect(await cells()).toEqual(clashes.length > 0 ? is : { ...is, ...Object.fromEntries(own) });
    });
    await fc.assert(property, { seed: 18, numRuns: Number(process.env.CASES ?? 10) });
  });
});

test("someone else's sheet that comes again warns that it sets the stock back, and a new count does not", async () => {
  const { load, call } = await newStore();
  await call("adjust_stock", { itemId: "A", delta: -3 });
  const counted = (stock) => load("pieces", [{ reference: "A", stock }], { dryRun: true });
  expect((await counted(10)).warnings).toEqual([expect.stringMatching(/Seal.*at Nord back from 7 to 10/)]);
  expect((await counted(6)).warnings).toEqual([]);
});

describe("a machine's export", () => {
  async function withOverrides() {
    const plant = await newStore();
    await plant.call("create_machine", { name: "Press", siteId: "Nord" });
    const overrides = { prix: "2.75", reference: "A-PRESS", position: "Left" };
    await plant.call("add_machine_links", { machineId: "Press", links: [{ entityId: "A", quantity: 6, overrides }] });
    const [{ linkId }] = (await plant.call("list_machine_links", { machineId: "Press" })).items;
    await plant.call("upsert_custom_field_values", { entityId: linkId, fields: [{ name: "Batch", value: "0042" }] });
    return { ...plant, rows: await plant.exported({ as: "bom", machine: "Press" }) };
  }

  test("shows what its page shows, and rebuilds link and catalogue apart", async () => {
    const { rows, load } = await withOverrides();
    expect(rows[1]).toMatchObject({ prix: "2.75", reference: "A-PRESS", cataloguePrix: "2.00", position: "Left" });
    expect(await load("bom", rows)).toMatchObject({ changeId: null, errors: [] });
    const other = await newPlant();
    await other.load("bom", rows);
    expect(await other.piece("A")).toMatchObject({ prix: "2.00" });
    const withoutIds = (some) => some.map(({ id, exportedAt, ...cells }) => cells);
    expect(withoutIds(await other.exported({ as: "bom" }))).toEqual(withoutIds(rows));
  });

  test("is not taken for a list of parts, whose quantities would be stock", async () => {
    const { rows, refusal, dump } = await withOverrides();
    const before = await dump();
    expect(await refusal("import_table", { as: "pieces", csv: stringify(rows, { header: true }) })).toMatch(/bom/);
    expect(await dump()).toEqual(before);
  });
});

test("every field of the store goes out and comes back, into an empty plant too", async () => {
  const { call, exported, load } = await newStore();
  await call("create_site", { name: "Store", parentId: "Nord" });
  await call("adjust_stock", { itemId: "B", siteId: "Store", count: 1, minimum: 2, maximum: 8, onOrder: 3 });
  const terms = { role: "supplier", prix: "1.80", packSize: 25, leadTimeDays: 12 };
  await call("update_piece", {
    pieceId: "A",
    status: "obsolete",
    replacedById: "B",
    substituteIds: ["B"],
    constructeurs: [
      { constructeurId: "Rubix France", role: "maker" },
      { constructeurId: "Rubix", reference: "007", ...terms },
    ],
  });
  const rows = await exported({ as: "pieces" });
  expect(await load("pieces", rows)).toMatchObject({ changeId: null, errors: [] });

  const other = await newPlant();
  expect((await other.load("pieces", rows)).errors).toEqual([]);
  expect(await other.piece("A")).toMatchObject({
    status: "obsolete",
    replacedBy: { name: "Belt" },
    substitutes: [{ name: "Belt" }],
    constructeurs: [{ role: "maker" }, { reference: "007", ...terms }],
  });
  expect((await other.call("list_stock", { siteId: "Nord / Store" })).items).toMatchObject([
    { quantity: 1, minimum: 2, maximum: 8, onOrder: 3 },
  ]);
});

test("an export of over a thousand field names comes back whole", async () => {
  const [source, other] = [await newPlant(), await newPlant()];
  const fieldsOf = (part) =>
    Array.from({ length: 90 }, (_, index) => ({ name: `F${part}-${index}`, value: `0${index}` }));
  const steps = Array.from({ length: 12 }, (_, part) => [
    { tool: "create_piece", arguments: { name: `Part ${part}` } },
    { tool: "upsert_custom_field_values", arguments: { entityId: `Part ${part}`, fields: fieldsOf(part) } },
  ]);
  await source.call("apply_changes", { steps: steps.flat() });
  expect(await other.load("pieces", await source.exported({ as: "pieces" }))).toMatchObject({
    created: 12,
    errors: [],
  });
  const valuesIn = async ({ rowsOf }) =>
    (await rowsOf("fieldValues")).map(({ name, value }) => `${name}=${value}`).sort();
  expect(await valuesIn(other)).toEqual(await valuesIn(source));
});
