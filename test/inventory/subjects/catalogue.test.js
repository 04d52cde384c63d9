import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openServer } from "../../support/plant.js";

const server = await openServer();

async function newPlant() {
  const plant = await server.newPlant();
  for (const name of ["Nord", "Sud"]) await plant.call("create_site", { name });
  for (const name of ["SKF", "Rubix"]) await plant.call("create_constructeur", { name });
  await plant.call("create_machine", { name: "Press", siteId: "Nord" });
  return { ...plant, piece: (pieceId) => plant.call("get_piece", { pieceId }) };
}

describe("update_items", () => {
  test("rounds each price half up to the places it had, and two at least", async () => {
    const { call, piece } = await newPlant();
    const prices = { A: "10", B: "0.125", C: "0.0049", D: "1.12", E: undefined };
    for (const [name, prix] of Object.entries(prices)) await call("create_piece", { name, prix });
    expect(await call("update_items", { where: { type: "piece" }, pricePercent: 4 })).toMatchObject({
      matched: 5,
      summary: { updated: 4 },
    });
    const after = await Promise.all(Object.keys(prices).map(async (name) => (await piece(name)).prix));
    expect(after).toEqual(["10.40", "0.13", "0.0051", "1.16", null]);
  });

  test("changes a supplier's own prices, and an item's only where it is the usual one", async () => {
    const { call, piece } = await newPlant();
    const entries = (role) => [
      { constructeurId: "SKF", role, prix: "50" },
      { constructeurId: "Rubix", prix: "200" },
    ];
    await call("create_piece", { name: "Usual", prix: "100", constructeurs: entries("maker") });
    await call("create_piece", { name: "Second", prix: "100", constructeurs: entries("supplier") });
    await call("update_items", { where: { constructeurId: "Rubix" }, pricePercent: 10 });
    for (const [name, prix] of [
      ["Usual", "110.00"],
      ["Second", "100.00"],
    ])
      expect(await piece(name)).toMatchObject({
        prix,
        version: 2,
        constructeurs: [{ prix: "50.00" }, { prix: "220.00" }],
      });
  });

  test("takes whole words and numbers, and never the start or a piece of one", async () => {
    const { call } = await newPlant();
    const names = ["Vis M8x10", "Vis M8 x 10 inox", "Vis M8x100", "Vis M10x8", "Visseuse", "Roulements 6205-2RS"];
    for (const [index, name] of names.entries())
      await call("create_piece", { name, reference: `A-162050${index}`, constructeurs: index === 5 ? ["SKF"] : [] });
    async function matched(query) {
      const { summary } = await call("update_items", { where: { query }, set: { unit: "u" }, dryRun: true });
      return summary.records.map(({ entityName }) => names.indexOf(entityName)).sort();
    }
    expect(await matched("M8x10")).toEqual([0, 1]);
    expect(await matched("vis")).toEqual([0, 1, 2, 3]);
    expect(await matched("6205")).toEqual([5]);
    expect(await matched("roulement skf")).toEqual([5]);
    expect(await matched("a 1620504")).toEqual([4]);
    expect(await matched("roul")).toEqual([]);
  });

  test("in a batch, sees what the earlier steps made and renamed", async () => {
    const { call, piece } = await newPlant();
    for (const reference of ["A", "B"])
      await call("create_piece", { name: `Seal ${reference}`, reference, prix: "10" });
    await call("apply_changes", {
      steps: [
        { tool: "create_piece", arguments: { name: "Seal C", reference: "C", prix: "10" } },
        { tool: "update_piece", arguments: { pieceId: "B", name: "Belt" } },
        { tool: "update_items", arguments: { where: { query: "seal" }, pricePercent: 10 } },
      ],
    });
    const prices = await Promise.all(["A", "B", "C"].map(async (reference) => (await piece(reference)).prix));
    expect(prices).toEqual(["11.00", "10.00", "11.00"]);
  });

  test("sets a type with its fields, forgives no typo, and refuses what does not fit", async () => {
    const { call, refusal, piece, dump } = await newPlant();
    await call("create_model_type", {
      name: "T",
      category: "piece",
      structure: { customFields: [{ name: "Bore", type: "number" }] },
    });
    for (const name of ["Bearing", "Belt"]) await call("create_piece", { name });
    const set = { modelTypeId: "T", status: "obsolete", fields: [{ name: "bore", value: "25" }] };
    expect((await call("update_items", { where: { query: "baering" }, set })).matched).toBe(0);
    const before = await dump();
    expect(await refusal("update_items", { where: {}, set })).toMatch(/where is empty/);
    expect(await refusal("update_items", { where: { ids: ["Press"] }, set })).toMatch(/cannot be obsolete/);
    expect(await call("update_items", { where: { query: "bearing" }, set, dryRun: true })).toMatchObject({
      matched: 1,
      changeId: null,
    });
    expect(await dump()).toEqual(before);
    await call("update_items", { where: { query: "bearing" }, set });
    expect([await piece("Bearing"), await piece("Belt")]).toMatchObject([
      { status: "obsolete", customFields: [{ value: 25 }] },
      { status: "active" },
    ]);
  });
});

describe("merge_records", () => {
  const SHEET =
    "Reference,Name,Price,Site,Stock,Bin\nK,Bearing 6205,8,Nord,5,A1\nO,Brg 6205,9,Nord,3,B2\nO,Brg 6205,9,Sud,1,C3";

  async function merged() {
    const plant = await newPlant();
    const { call } = plant;
    await call("import_table", { as: "pieces", csv: SHEET });
    const old = await call("update_piece", {
      pieceId: "O",
      description: "Sealed",
      constructeurs: [{ constructeurId: "SKF", reference: "X" }],
    });
    await call("add_machine_links", { machineId: "Press", links: [{ entityId: "O", quantity: 2 }] });
    await call("adjust_stock", { itemId: "O", machineId: "Press", delta: -1 });
    await call("upsert_custom_field_values", { entityId: "O", fields: [{ name: "Cage", value: "brass" }] });
    const { id: documentId } = await call("add_document", { entityId: "O", name: "sheet", text: "Grease it." });
    await call("create_comment", { entityId: "O", content: "Noisy" });
    const before = [await plant.piece("K"), await plant.piece("O")].map(({ version, updatedAt, ...record }) => record);
    return { ...plant, old, documentId, before, merge: await call("merge_records", { keepId: "K", mergeIds: ["O"] }) };
  }

  test("moves all that the old record had, lists what it overrules, and leaves its names behind", async () => {
    const { call, refusal, piece, old, documentId, merge } = await merged();
    expect(merge.conflicts).toEqual([
      { field: "prix", kept: "8.00", lost: "9.00", from: old.id },
      { field: "bin", of: "Nord", kept: "A1", lost: "B2", from: old.id },
    ]);
    for (const name of [old.id, "O", "X"])
      expect(await piece(name)).toMatchObject({
        reference: "K",
        description: "Sealed",
        customFields: [{ value: "brass" }],
      });
    expect((await call("get_bom", { itemId: "Press" })).items).toMatchObject([{ reference: "K", quantity: 2 }]);
    expect((await call("list_stock", { idleSince: "1d" })).items).toMatchObject([{ quantity: 1, bin: "C3" }]);
    expect((await call("list_movements", { groupBy: "item" })).items).toMatchObject([
      { group: { reference: "K" }, count: 4, delta: 8 },
    ]);
    expect((await call("read_document", { documentId })).attachedTo.name).toBe("Bearing 6205");
    expect((await call("list_comments", { entityId: "K" })).total).toBe(1);
    expect(
      (await call("get_entity_history", { entityId: "K" })).items.filter(({ entityId }) => entityId === old.id),
    ).toHaveLength(7);
    expect(await refusal("delete_piece", { pieceId: old.id })).toMatch(/was merged into/);
    await call("create_piece", { name: "Other", reference: "O" });
    expect((await piece("O")).name).toBe("Other");
  });

  test("a sheet from before it makes no second record, and adds up the two stocks", async () => {
    const { call, piece } = await merged();
    expect(await call("import_table", { as: "pieces", csv: SHEET })).toMatchObject({ created: 0, errors: [] });
    expect((await call("list_stock")).items.map(({ quantity }) => quantity).sort()).toEqual([1, 8]);
    await call("import_table", { as: "pieces", csv: "Reference,Name,Price\nO,Brg 6205,7" });
    expect(await piece("K")).toMatchObject({ name: "Bearing 6205", prix: "7.00" });
  });

  test("a write by the old reference says where it went, and a sheet says what it replaces", async () => {
    const { call } = await newPlant();
    const csv = "Reference,Name,Price,Site,Stock";
    await call("import_table", { as: "pieces", csv: `${csv}\nNEW,Seal,4,Nord,10\nOLD,Gasket,3,Nord,5` });
    await call("merge_records", { keepId: "NEW", mergeIds: ["OLD"] });
    expect((await call("adjust_stock", { itemId: "OLD", delta: -1 })).understood).toMatchObject([{ name: "Seal" }]);
    const { warnings } = await call("import_table", { as: "pieces", csv: `${csv}\nOLD,Gasket,3,Nord,5`, dryRun: true });
    expect(warnings.join("\n")).toMatch(/prix from "4.00" to "3.00"; stock \(Nord\) from \S*14\S* to \S*5/);
  });

  test("its undo gives both back, but not once they have been counted as one", async () => {
    const { call, refusal, piece, before, merge } = await merged();
    const count = await call("adjust_stock", { itemId: "K", siteId: "Nord", count: 7 });
    expect(await refusal("undo_change", { changeIds: [merge.changeId] })).toContain(count.changeId);
    await call("undo_change", { changeIds: [merge.changeId, count.changeId] });
    expect([await piece("K"), await piece("O")]).toMatchObject(before);
    expect((await call("list_stock", { siteId: "Nord" })).items.map(({ quantity }) => quantity)).toEqual([5, 2]);
    expect((await call("search_inventory", { query: "brass" })).items).toMatchObject([{ reference: "O" }]);
  });

  test("two records of one assembly hold their parts once", async () => {
    const { call } = await newPlant();
    const csv = "Level,Name,Quantity\n1,Drive,1\n2,Seal,2\n1,Drive bis,1\n2,Seal,3\n2,Key,1";
    await call("import_table", { as: "bom", machine: "Press", csv });
    expect((await call("merge_records", { keepId: "Drive", mergeIds: ["Drive bis"] })).conflicts).toMatchObject([
      { of: "Seal", kept: 2, lost: 3 },
    ]);
    expect(
      (await call("get_bom", { itemId: "Press" })).items.map(({ name, quantity }) => `${quantity} ${name}`),
    ).toEqual(["2 Drive", "2 Key", "4 Seal"]);
  });

  test("a merged supplier keeps its terms and its deliveries, and its name in a sheet", async () => {
    const { call, piece } = await newPlant();
    await call("create_constructeur", { name: "RBX Sud", phone: "12" });
    await call("create_piece", {
      name: "P",
      constructeurs: [{ constructeurId: "RBX Sud", reference: "F1", prix: "3" }, "SKF", "Rubix"],
    });
    await call("adjust_stock", { itemId: "P", siteId: "Nord", delta: 2, constructeurId: "RBX Sud" });
    await call("merge_records", { keepId: "Rubix", mergeIds: ["RBX Sud"] });
    expect((await piece("P")).constructeurs).toMatchObject([
      { name: "Rubix", reference: "F1", prix: "3.00" },
      { name: "SKF" },
    ]);
    expect((await call("list_movements", { constructeurId: "Rubix" })).items).toMatchObject([
      { constructeur: { name: "Rubix" } },
    ]);
    await call("import_table", { as: "pieces", csv: "Name,Supplier\nQ,RBX Sud" });
    expect((await call("list_constructeurs")).items).toMatchObject([{ name: "Rubix", phone: "12" }, { name: "SKF" }]);
  });

  test("refuses to make an assembly hold itself, whichever of the two is kept", async () => {
    const { call, refusal } = await newPlant();
    await call("import_table", { as: "bom", machine: "Press", csv: "Level,Name\n1,Outer\n2,Inner\n3,Seal" });
    for (const [keepId, other] of [
      ["Outer", "Inner"],
      ["Inner", "Outer"],
    ])
      expect(await refusal("merge_records", { keepId, mergeIds: [other] })).toMatch(/^CONFLICT.*cycle/);
  });

  test("refuses another kind, another unit and the record itself", async () => {
    const { call, refusal, dump } = await newPlant();
    await call("import_table", { as: "pieces", csv: "Name,Type,Unit\nA,piece,m\nB,piece,\nC,product,m" });
    const before = await dump();
    for (const [other, message] of [
      ["B", /one unit first/],
      ["C", /two kinds/],
      ["A", /already the record to keep/],
    ])
      expect(await refusal("merge_records", { keepId: "A", mergeIds: [other] })).toMatch(message);
    expect(await dump()).toEqual(before);
  });
});

describe("check_inventory", () => {
  test("finds each fault, and nothing in a retired machine", async () => {
    const { call } = await newPlant();
    await call("create_model_type", {
      name: "T",
      category: "composant",
      structure: { requirements: [{ name: "Oil", type: "product" }] },
    });
    const csv =
      "Machine,Site,Level,Name,Price,Stock,modelType\nPress,Nord,1,Drive,,,T\nPress,Nord,2,Seal,,1,\nSaw,Sud,1,Blade,5,,\nKiln,Sud,1,Brick,,,";
    await call("import_table", { as: "bom", csv });
    await call("add_document", { entityId: "Seal", name: "sheet", text: "Fit it dry." });
    await call("update_items", { where: { ids: ["Blade", "Brick"] }, set: { status: "obsolete" } });
    await call("update_machine", { machineId: "Kiln", status: "retired" });
    const expected = {
      unpriced: ["Seal"],
      unused: ["Brick"],
      emptySlots: ["Drive"],
      obsoleteInUse: ["Blade"],
      noStock: ["Blade", "Drive"],
      noManual: ["Saw"],
      duplicates: [],
    };
    for (const [check, names] of Object.entries(expected))
      expect(
        (await call("check_inventory", { check })).items.map((finding) => (finding.in ?? finding).name),
        check,
      ).toEqual(names);
    expect(await call("check_inventory", { siteId: "Sud" })).toEqual({
      duplicates: 0,
      unpriced: 0,
      unused: 0,
      emptySlots: 0,
      obsoleteInUse: 1,
      noStock: 1,
      noManual: 1,
    });
  });

  test("pairs duplicates and not siblings, as create_* warns, and looks again only when the catalogue changes", async () => {
    const { call, tenantId } = await newPlant();
    const create = async (name, more) => (await call("create_piece", { name, ...more })).warnings;
    await create("Roulement à billes 6205-2RS", { reference: "1", constructeurs: ["SKF"] });
    expect(await create("Roulement à billes 6206-2RS", { reference: "2", constructeurs: ["SKF"] })).toBeUndefined();
    expect(await create("Rlt 6205 2RS SKF", { reference: "3" })).toEqual([expect.stringContaining("6205-2RS")]);
    expect((await call("create_constructeur", { name: "RUBIX FRANCE" })).warnings).toHaveLength(1);
    expect((await call("create_machine", { name: "press", siteId: "Nord" })).warnings).toHaveLength(1);
    expect(await call("create_machine", { name: "Press", siteId: "Sud" })).not.toHaveProperty("warnings");

    const pairs = async () =>
      (await call("check_inventory", { check: "duplicates" })).items
        .map(({ a, b }) => [a.reference ?? a.name, b.reference ?? b.name].sort().join())
        .sort();
    expect(await pairs()).toEqual(["1,3", "RUBIX FRANCE,Rubix"]);
    const folder = join(server.app.home, "cache");
    const kept = () =>
      statSync(
        join(
          folder,
          readdirSync(folder).find((name) => name.includes(tenantId)),
        ),
      ).ino;
    const first = kept();
    await call("adjust_stock", { itemId: "1", siteId: "Nord", count: 1 });
    await pairs();
    expect(kept()).toBe(first);
    await call("merge_records", { keepId: "1", mergeIds: ["3"] });
    expect(await pairs()).toEqual(["RUBIX FRANCE,Rubix"]);
  });
});

test("a nameplate is that of one link: it finds its machine, is not cloned, and goes and comes back with the link", async () => {
  const { call, refusal } = await newPlant();
  await call("create_composant", { name: "Motor" });
  const {
    links: [{ linkId }],
    changeId: linking,
  } = await call("add_machine_links", { machineId: "Press", links: [{ entityId: "Motor" }] });
  for (const [entityId, value] of [
    [linkId, "10,6 A"],
    ["Press", "63 A"],
  ])
    await call("upsert_custom_field_values", { entityId, fields: [{ name: "Current", value }] });
  const valuesOf = async (entityId) =>
    (await call("list_custom_field_values", { entityId })).items.map(({ value }) => value);
  expect([await valuesOf(linkId), await valuesOf("Press"), await valuesOf("Motor")]).toEqual([
    ["10,6 A"],
    ["63 A"],
    [],
  ]);
  await call("clone_machine", { machineId: "Press", name: "Copy" });
  expect((await call("search_inventory", { query: "10.6" })).items).toMatchObject([{ name: "Press" }]);
  expect(await refusal("undo_change", { changeIds: [linking] })).toMatch(/nameplate.*upsert_custom_field_values/);
  await call("undo_change", { changeIds: [(await call("remove_machine_link", { linkId })).changeId] });
  expect(await call("get_machine_structure", { machineId: "Press" })).toMatchObject({
    customFields: [{ value: "63 A" }],
    children: [{ nameplate: [{ name: "Current", value: "10,6 A" }] }],
  });
});
