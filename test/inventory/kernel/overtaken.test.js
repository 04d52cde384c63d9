import { describe, expect, test } from "vitest";
import { openServer } from "../../support/plant.js";
import { sumsByPlace } from "../../support/rules.js";

const server = await openServer();

async function newPlant() {
  const plant = await server.newPlant();
  const write = async (tool, args) => (await plant.call(tool, args)).changeId;
  async function refusedUndo(changeId) {
    const before = await plant.dump();
    const message = await plant.refusal("undo_change", { changeIds: [changeId] });
    expect(await plant.dump()).toEqual(before);
    return message;
  }
  return { ...plant, write, refusedUndo, undo: (...changeIds) => write("undo_change", { changeIds }) };
}

describe("an undo after the model type has changed", () => {
  async function typedPlant(field = { type: "text" }) {
    const plant = await newPlant();
    const structureWith = (definition) => ({ customFields: [{ name: "Size", ...definition }] });
    await plant.call("create_model_type", { name: "T", category: "composant", structure: structureWith(field) });
    const { id } = await plant.call("create_composant", { name: "C", modelTypeId: "T" });
    const sync = (structure) => plant.call("sync_model_type", { modelTypeId: "T", action: "sync", structure });
    return {
      ...plant,
      id,
      sync,
      retype: (definition) => sync(structureWith(definition)),
      set: (value) => plant.write("upsert_custom_field_values", { entityId: "C", fields: [{ name: "Size", value }] }),
      size: async () => (await plant.call("get_composant", { composantId: "C" })).customFields[0],
    };
  }

  test.each([
    ["about four", "4", { type: "number" }, 4],
    ["4", "5", { type: "number", unit: "kW" }, 5],
    ["maybe", "true", { type: "boolean" }, true],
    ["in spring", "2027-03-01", { type: "date" }, "2027-03-01"],
    ["mauve", "red", { type: "select", options: ["red"] }, "red"],
  ])("does not put %s back over %s in a field of another type", async (first, second, definition, value) => {
    const { set, retype, size, undo, refusedUndo } = await typedPlant();
    await set(first);
    const edit = await set(second);
    const { changeId: sync } = await retype(definition);
    expect(await refusedUndo(edit)).toMatch(new RegExp(`^CONFLICT.*${sync}`));
    expect(await size()).toMatchObject({ value });
    await undo(edit, sync);
    expect(await size()).toMatchObject({ value: first, type: "text" });
  });

  test("does not put back an option that the select has lost", async () => {
    const { set, retype, refusedUndo } = await typedPlant({ type: "select", options: ["red", "blue"] });
    await set("red");
    const edit = await set("blue");
    const { changeId } = await retype({ type: "select", options: ["blue", "green"] });
    expect(await refusedUndo(edit)).toMatch(new RegExp(`"red" in "Size".*${changeId}`));
  });

  test("does not take a requirement from under a newer item's slot", async () => {
    const { call, write, sync, undo, refusedUndo } = await typedPlant();
    const { changeId: addition } = await sync({ requirements: [{ name: "Seal", type: "piece" }] });
    const creation = await write("create_composant", { name: "New", modelTypeId: "T" });
    expect(await refusedUndo(addition)).toMatch(new RegExp(`"New".*slot "Seal".*${creation}`));
    await undo(addition, creation);
    expect((await call("get_composant", { composantId: "C" })).slots).toEqual([]);
  });

  test("brings a deleted item back in step, and says what became free", async () => {
    const { call, id, set, write, sync, size } = await typedPlant();
    await set("about four");
    await sync({ requirements: [{ name: "Old", type: "piece" }] });
    const deletion = await write("delete_composant", { composantId: id });
    await sync({ requirements: [{ name: "New", type: "piece" }], customFields: [{ name: "Size", type: "number" }] });
    expect((await call("undo_change", { changeIds: [deletion] })).warnings).toEqual([
      expect.stringMatching(/"Size".*free field/),
    ]);
    expect(await size()).toMatchObject({ value: "about four", free: true });
    expect((await call("get_composant", { composantId: id })).slots).toMatchObject([{ requirementName: "New" }]);
  });

  test("gives a deleted item the quantities and the slots that a sync has brought since", async () => {
    const { call, id, write, sync, undo } = await typedPlant();
    const seals = (quantity) => ({ name: "Seal", type: "piece", quantity });
    await sync({ requirements: [seals(1)] });
    const deletion = await write("delete_composant", { composantId: id });
    await sync({ requirements: [seals(4), { name: "New", type: "piece" }] });
    await undo(deletion);
    expect((await call("get_composant", { composantId: id })).slots).toMatchObject([{ quantity: 4 }, { quantity: 1 }]);
  });

  test("says when it leaves a newer item out of step, and only then", async () => {
    const { call, sync } = await typedPlant();
    const syncTo = async (quantity) =>
      (await sync({ requirements: [{ name: "Seal", type: "piece", quantity }] })).changeId;
    await syncTo(1);
    expect(await call("undo_change", { changeIds: [await syncTo(3)] })).not.toHaveProperty("warnings");
    const changeIds = [await syncTo(4)];
    await call("create_composant", { name: "New", modelTypeId: "T" });
    expect((await call("undo_change", { changeIds })).warnings).toEqual([
      expect.stringContaining("1 item out of step"),
    ]);
  });

  test("may bring back items that were out of step before a sync, whose dropped slot can then be removed", async () => {
    const { call, sync, undo } = await typedPlant();
    await sync({ requirements: [{ name: "Seal", type: "piece" }] });
    await call("update_model_type", { modelTypeId: "T", structure: { requirements: [], customFields: [] } });
    await undo((await sync()).changeId);
    await call("update_slots", { entityId: "C", slots: [{ requirementName: "Seal", remove: true }] });
    expect((await call("get_composant", { composantId: "C" })).slots).toEqual([]);
  });

  test.each(["0090", "12.10", "+33", "12E3", "007 500"])(
    "a sync keeps %s as it was typed, and says so",
    async (text) => {
      const { set, retype, size } = await typedPlant();
      await set(text);
      for (let round = 0; round < 2; round++) {
        expect((await retype({ type: "number" })).warnings).toEqual([expect.stringContaining(`"${text}"`)]);
        expect(await size()).toMatchObject({ value: text, free: true });
      }
    },
  );

  test.each([
    ["90", 90],
    ["0,5", 0.5],
    ["1 500", 1500],
    ["-4", -4],
    ["7,50 kW", 7.5],
  ])("a sync still makes %s a number", async (text, value) => {
    const { set, retype, size } = await typedPlant();
    await set(text);
    expect(await retype({ type: "number", unit: "kW" })).not.toHaveProperty("warnings");
    expect(await size()).toMatchObject({ value, type: "number" });
  });
});

describe("an undo of stock", () => {
  async function store(quantity) {
    const plant = await newPlant();
    await plant.call("create_site", { name: "Nord" });
    const { id } = await plant.call("create_piece", { name: "P" });
    const adjust = (args) => plant.write("adjust_stock", { itemId: "P", ...args });
    if (quantity) await adjust({ delta: quantity });
    async function level() {
      const ledger = sumsByPlace(await plant.rowsOf("movements"), "delta");
      expect(sumsByPlace(await plant.rowsOf("stock"), "quantity")).toEqual(ledger);
      return (await plant.call("list_stock")).items[0];
    }
    return { ...plant, id, adjust, level, quantity: async () => (await level()).quantity };
  }

  test("cannot take one withdrawal back twice, by any way round", async () => {
    const { adjust, undo, refusedUndo, quantity } = await store(10);
    const withdrawal = await adjust({ delta: -3 });
    const redo = await undo(await undo(withdrawal));
    const again = await undo(withdrawal);
    expect(await refusedUndo(redo)).toContain(`take back ${withdrawal}, which was already undone by ${again}`);
    expect(await quantity()).toBe(10);
  });

  test("leaves a later count standing, and says so", async () => {
    const { call, adjust, undo, quantity } = await store(10);
    const agent = await adjust({ count: 3 });
    const recount = await adjust({ count: 10 });
    const { warnings, summary } = await call("undo_change", { changeIds: [agent] });
    expect([warnings, summary.updated]).toEqual([[expect.stringMatching(/count stands: there are 10/)], 0]);
    expect(await quantity()).toBe(10);
    // With both counts gone, it is as if neither had been made.
    await undo(recount);
    expect(await quantity()).toBe(10);
  });

  test("leaves standing a count that found no gap, or that came by import", async () => {
    const { call, adjust, undo, quantity } = await store(10);
    const withdrawal = await adjust({ delta: -3 });
    const count = await adjust({ count: 7 });
    await undo(withdrawal);
    expect(await quantity()).toBe(7);
    await undo(count);
    expect(await quantity()).toBe(10);
    const receipt = await adjust({ delta: 5 });
    await call("import_table", { as: "pieces", csv: "Name,Stock\nP,12" });
    await undo(receipt);
    expect(await quantity()).toBe(12);
  });

  test("takes back the minimum and the bin of a level that others have used since", async () => {
    const { adjust, undo, level } = await store();
    const opening = await adjust({ minimum: 999, bin: "Wrong" });
    await adjust({ delta: 5 });
    await undo(opening);
    expect(await level()).toMatchObject({ quantity: 5, bin: null, minimum: null, belowMinimum: false });
  });

  test("does not overwrite a bin that was corrected since", async () => {
    const { adjust, refusedUndo } = await store();
    const opening = await adjust({ delta: 1, bin: "Wrong" });
    const correction = await adjust({ bin: "Right" });
    expect(await refusedUndo(opening)).toMatch(new RegExp(`bin changed.*${correction}`));
  });

  test("gives a deleted part its stock again", async () => {
    const { id, write, undo, level, quantity } = await store(4);
    const deletion = await write("delete_piece", { pieceId: id });
    expect(await level()).toBeUndefined();
    await undo(deletion);
    expect(await quantity()).toBe(4);
  });

  test("a null for what is not used is accepted, and wipes nothing", async () => {
    const { adjust, level } = await store();
    await adjust({ delta: 5, bin: "A1", minimum: 2 });
    const unused = { siteId: null, machineId: null, note: null, count: null, delta: null, bin: null, minimum: null };
    await adjust({ ...unused, delta: -1 });
    expect(await level()).toMatchObject({ quantity: 4, bin: "A1", minimum: 2 });
    await adjust({ siteId: null, bin: null });
    await adjust({ delta: 1, minimum: null });
    expect(await level()).toMatchObject({ quantity: 5, bin: null, minimum: null });
  });

  test("belowMinimum filters both ways", async () => {
    const { call, adjust } = await store();
    await adjust({ delta: 1, minimum: 2 });
    await call("create_piece", { name: "Q" });
    await call("adjust_stock", { itemId: "Q", delta: 1 });
    const names = async (belowMinimum) =>
      (await call("list_stock", { belowMinimum })).items.map(({ item }) => item.name);
    expect([await names(true), await names(false), await names(undefined)]).toEqual([["P"], ["Q"], ["P", "Q"]]);
  });
});

test("an undo does not attach a file a second time", async () => {
  const { call, write, refusedUndo } = await newPlant();
  await call("create_piece", { name: "P" });
  const note = { entityId: "P", name: "note", text: "Torque to 85." };
  const deletion = await write("delete_document", { documentId: (await call("add_document", note)).id });
  const again = await write("add_document", note);
  expect(await refusedUndo(deletion)).toMatch(new RegExp(`more than one copy.*${again}`));
});
