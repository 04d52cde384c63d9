import { describe, expect, test } from "vitest";
import { openServer } from "../../support/plant.js";

const server = await openServer();
const fieldsOf = (values) => Object.entries(values).map(([name, value]) => ({ name, value }));
const valuesOf = ({ customFields }) =>
  Object.fromEntries(customFields.map(({ name, value, free }) => [name, free ? `free ${value}` : value]));
const slotsOf = ({ slots }) =>
  slots.map(({ requirementName, quantity, selected }) => `${requirementName} ${quantity} ${selected?.name}`);

describe("typed values", async () => {
  const { call, refusal } = await server.newPlant();
  const customFields = [
    { name: "Power", type: "number", unit: "kW", required: true },
    { name: "Rating", type: "number", unit: "MW" },
    { name: "Atex", type: "boolean" },
    { name: "Fitted", type: "date" },
    { name: "Mount", type: "select", options: ["B3", "B5"] },
  ];
  await call("create_model_type", { name: "Motor", category: "composant", structure: { customFields } });
  const motor = await call("create_composant", { name: "Motor", modelTypeId: "Motor" });
  const set = (values) => ({ entityId: motor.id, fields: fieldsOf(values) });

  test("a required field is reported, not enforced", () => {
    expect(motor.missingFields).toEqual(["Power"]);
  });

  test.each([
    ["power", "4 kW", 4],
    ["Power", "5,5KW", 5.5],
    ["Power", 11, 11],
    ["Atex", "Oui", true],
    ["Atex", false, false],
    ["Fitted", "2024-02-29", "2024-02-29"],
    ["Mount", "b5", "B5"],
  ])("%s takes %j", async (name, given, value) => {
    expect((await call("upsert_custom_field_values", set({ [name]: given }))).fields).toMatchObject([{ value }]);
  });

  test.each([
    ["Power", "4 W", /a number in kW/],
    ["Rating", "4 mW", /a number in MW/],
    ["Power", "1,500", /1500 or 1\.5/],
    ["Atex", "maybe", /true or false/],
    ["Fitted", "2023-02-29", /a date/],
    ["Mount", "B14", /B3, B5/],
  ])("%s refuses %j, and the rest of the call", async (name, given, expected) => {
    expect(await refusal("upsert_custom_field_values", set({ Note: "x", [name]: given }))).toMatch(expected);
    expect(valuesOf(await call("get_composant", { composantId: motor.id }))).not.toHaveProperty("Note");
  });

  test("an unknown name is a free field, and the reply says so", async () => {
    const { fields, warnings } = await call("upsert_custom_field_values", set({ Powr: "4" }));
    expect(warnings).toEqual([expect.stringMatching(/free text field\. Did you mean Power/)]);
    await call("delete_custom_field_value", { valueId: fields[0].valueId });
    expect((await call("list_custom_field_values", { entityId: motor.id })).items.map(({ name }) => name)).toEqual([
      "Atex",
      "Fitted",
      "Mount",
      "Power",
    ]);
  });
});

test("a structure that cannot work is refused, and a type in use is not deleted", async () => {
  const { call, refusal } = await server.newPlant();
  const create = (category, structure) => refusal("create_model_type", { name: "T", category, structure });
  const seal = await call("create_model_type", { name: "Seal", category: "piece" });
  expect(await create("piece", { requirements: [{ name: "A", type: "piece" }] })).toMatch(
    /only products.*requirements\[0\]/,
  );
  expect(await create("composant", { requirements: [{ name: "A", type: "product", modelTypeId: "Seal" }] })).toMatch(
    /is for a piece/,
  );
  expect(await create("piece", { customFields: [{ name: "A", type: "select" }] })).toMatch(/needs options/);
  expect(
    await create("piece", {
      customFields: [
        { name: "É", type: "text" },
        { name: "e", type: "text" },
      ],
    }),
  ).toMatch(/more than once/);
  expect(await refusal("create_model_type", { name: "seal", category: "piece" })).toMatch(/^CONFLICT/);
  await call("create_model_type", {
    name: "Seal",
    category: "composant",
    structure: { requirements: [{ name: "A", type: "piece", modelTypeId: "Seal" }] },
  });
  expect(await refusal("delete_model_type", { modelTypeId: seal.id })).toMatch(/^CONFLICT.*used by model type "Seal"/);
});

test("a sync does just what its preview said, and loses nothing", async () => {
  const { call, dump } = await server.newPlant();
  await call("create_model_type", { name: "Special", category: "piece" });
  const { id: modelTypeId, structure } = await call("create_model_type", {
    name: "Pump",
    category: "composant",
    structure: {
      requirements: ["Renamed", "Dropped", "Empty", "Narrowed", "Counted"].map((name) => ({ name, type: "piece" })),
      customFields: [
        { name: "Old", type: "text" },
        { name: "Gone", type: "number", unit: "bar" },
        { name: "Flow", type: "text" },
        { name: "Head", type: "text" },
      ],
    },
  });
  await call("create_piece", { name: "Seal" });
  for (const name of ["P1", "P2"]) await call("create_composant", { name, modelTypeId });
  const filled = ["Renamed", "Dropped", "Narrowed"].map((requirementName) => ({
    requirementName,
    selectedPieceId: "Seal",
  }));
  await call("update_slots", { entityId: "P1", slots: [...filled, { requirementName: "Counted", quantity: 7 }] });
  await call("upsert_custom_field_values", {
    entityId: "P1",
    fields: fieldsOf({ Old: "kept", New: "in the way", Gone: 6, Flow: "high", Head: "12 m" }),
  });

  const [renamed, , , narrowed, counted] = structure.requirements;
  const next = {
    requirements: [
      { ...renamed, name: "Shaft seal" },
      { ...narrowed, modelTypeId: "Special" },
      { ...counted, quantity: 3 },
      { name: "Added", type: "product" },
    ],
    customFields: [
      { ...structure.customFields[0], name: "New" },
      { name: "Flow", type: "number" },
      { name: "Head", type: "number", unit: "m" },
    ],
  };
  const before = await dump();
  const preview = await call("sync_model_type", { modelTypeId, action: "preview", structure: next });
  expect([preview.changeId, await dump()]).toEqual([null, before]);
  expect(await call("update_model_type", { modelTypeId, structure: next })).toMatchObject({ itemsOutOfStep: 2 });
  expect(await call("sync_model_type", { modelTypeId, action: "sync" })).toEqual({
    ...preview,
    wouldNeedApproval: undefined,
    action: "sync",
    changeId: expect.any(String),
  });

  const [first, second] = [
    await call("get_composant", { composantId: "P1" }),
    await call("get_composant", { composantId: "P2" }),
  ];
  expect(slotsOf(first)).toEqual([
    "Shaft seal 1 Seal",
    "null 1 Seal",
    "null 1 Seal",
    "Counted 7 undefined",
    "Narrowed 1 undefined",
    "Added 1 undefined",
  ]);
  expect(slotsOf(second)).toEqual([
    "Shaft seal 1 undefined",
    "Narrowed 1 undefined",
    "Counted 3 undefined",
    "Added 1 undefined",
  ]);
  expect(valuesOf(first)).toEqual({
    New: "kept",
    "New (2)": "free in the way",
    Gone: "free 6 bar",
    Flow: "free high",
    Head: 12,
  });
  expect(await call("sync_model_type", { modelTypeId, action: "preview" })).toMatchObject({
    itemsAffected: 0,
    changes: [],
  });
});

test("an item that changes type keeps its values, and frees the slot that it no longer fits", async () => {
  const { call } = await server.newPlant();
  const tension = { name: "Tension", type: "number", unit: "V" };
  await call("create_model_type", {
    name: "A",
    category: "piece",
    structure: { customFields: [tension, { name: "Only in A", type: "text" }] },
  });
  await call("create_model_type", { name: "B", category: "piece", structure: { customFields: [tension] } });
  await call("create_model_type", {
    name: "Box",
    category: "composant",
    structure: { requirements: [{ name: "Coil", type: "piece", modelTypeId: "A" }] },
  });
  await call("create_piece", { name: "Relay", modelTypeId: "A" });
  await call("create_composant", { name: "Cabinet", modelTypeId: "Box" });
  await call("update_slots", { entityId: "Cabinet", slots: [{ requirementName: "Coil", selectedPieceId: "Relay" }] });
  await call("upsert_custom_field_values", {
    entityId: "Relay",
    fields: fieldsOf({ Tension: "24 V", "Only in A": "x" }),
  });

  const moved = await call("update_piece", { pieceId: "Relay", modelTypeId: "B" });
  expect(valuesOf(moved)).toEqual({ Tension: 24, "Only in A": "free x" });
  expect(moved.warnings).toHaveLength(2);
  expect(slotsOf(await call("get_composant", { composantId: "Cabinet" })).sort()).toEqual([
    "Coil 1 undefined",
    "null 1 Relay",
  ]);
});
