import { expect, test } from "vitest";
import { openServer } from "../support/plant.js";

const server = await openServer();

test("a product, a piece, a composant and a machine are built from the bottom up", async () => {
  const { call } = await server.newPlant();
  await call("create_site", { name: "Nord" });
  const constructeurs = [(await call("create_constructeur", { name: "Rotalis" })).id];
  const define = (name, category, structure) => call("create_model_type", { name, category, structure });
  await define("Graisse", "product", {
    customFields: [{ name: "Grade", type: "select", options: ["NLGI 1", "NLGI 2"] }],
  });
  await define("Roulement", "piece", {
    requirements: [{ name: "Graisse", type: "product", modelTypeId: "Graisse" }],
    customFields: [{ name: "Alésage", type: "number", unit: "mm" }],
  });
  await define("Moteur", "composant", {
    requirements: [
      { name: "Palier", type: "piece", modelTypeId: "Roulement", quantity: 2 },
      { name: "Appoint", type: "product" },
    ],
    customFields: [{ name: "Tension", type: "text" }],
  });
  const chooseType = async (category) => (await call("list_model_types", { category })).items[0].id;
  const search = async (query, type) => (await call("search_inventory", { query, types: [type] })).items[0].id;

  const product = await call("create_product", {
    name: "Graisse EP2",
    reference: "EP2",
    modelTypeId: await chooseType("product"),
    prix: "14.90",
    constructeurs,
  });
  await call("upsert_custom_field_values", {
    entityType: "product",
    entityId: product.id,
    fields: [{ name: "Grade", value: "nlgi 2" }],
  });

  const pieceType = await call("get_model_type", { modelTypeId: await chooseType("piece") });
  const piece = await call("create_piece", {
    name: "Roulement 6205",
    reference: "6205",
    modelTypeId: pieceType.id,
    constructeurs,
  });
  expect(piece.productSlots).toMatchObject([
    { slotId: expect.any(String), requirementName: "Graisse", selected: null },
  ]);
  await call("update_slots", {
    slots: [{ slotId: piece.productSlots[0].slotId, selectedProductId: await search("graisse", "product") }],
  });
  await call("upsert_custom_field_values", {
    entityType: "piece",
    entityId: piece.id,
    fields: [{ name: "Alésage", value: "25 mm" }],
  });

  const motorType = await call("get_model_type", { modelTypeId: await chooseType("composant") });
  expect(motorType.requiredModelTypes).toMatchObject([{ id: pieceType.id, customFields: [{ name: "Alésage" }] }]);
  const motor = await call("create_composant", {
    name: "Moteur 4 kW",
    reference: "MO-4",
    modelTypeId: motorType.id,
    constructeurs,
  });
  expect(motor.slots).toMatchObject([
    { type: "piece", requirementName: "Palier", quantity: 2 },
    { type: "product", requirementName: "Appoint" },
  ]);
  const slots = [
    { slotId: motor.slots[0].slotId, selectedPieceId: await search("Roulement", "piece") },
    { slotId: motor.slots[1].slotId, selectedProductId: product.id },
  ];
  await call("update_slots", { slots: JSON.stringify(slots) });
  await call("upsert_custom_field_values", {
    entityType: "composant",
    entityId: motor.id,
    fields: [{ name: "Tension", value: "220V" }],
  });

  const siteId = (await call("list_sites")).items[0].id;
  const { id: machineId } = await call("create_machine", {
    name: "Mélangeur",
    reference: "MX-1",
    siteId,
    constructeurs,
  });
  const links = [
    { type: "composant", entityId: motor.id, quantity: 1 },
    { type: "piece", entityId: piece.id, quantity: 4 },
    { type: "product", entityId: product.id },
  ];
  await call("add_machine_links", { machineId, links });
  await call("upsert_custom_field_values", {
    entityType: "machine",
    machineId,
    fields: [{ name: "Année", value: 2019 }],
  });

  const grease = { id: product.id, customFields: [{ name: "Grade", value: "NLGI 2" }], children: [] };
  const bearing = { id: piece.id, customFields: [{ name: "Alésage", value: 25, unit: "mm" }], children: [grease] };
  expect(await call("get_machine_structure", { machineId })).toMatchObject({
    customFields: [{ name: "Année", value: "2019", free: true }],
    children: [
      { id: motor.id, customFields: [{ value: "220V" }], children: [{ ...bearing, quantity: 2 }, grease] },
      { ...bearing, quantity: 4 },
      grease,
    ],
  });
  expect((await call("get_machine_structure", { machineId, depth: 1 })).children).toMatchObject([
    { truncated: true, children: [] },
    { truncated: true },
    { children: [] },
  ]);
  expect((await call("get_machine_structure", { machineId, fromId: "6205" })).children).toMatchObject([grease]);
  expect(await call("get_dashboard_stats")).toMatchObject({
    machines: 1,
    composants: 1,
    pieces: 1,
    products: 1,
    sites: 1,
    constructeurs: 1,
    openComments: 0,
  });
});

test("the four resources are listed and read, each under its scope", async () => {
  const plant = await server.newPlant();
  await plant.call("create_model_type", { name: "Seal", category: "piece" });
  const read = async ({ client }, uri) => JSON.parse((await client.readResource({ uri })).contents[0].text);
  expect((await plant.client.listResourceTemplates()).resourceTemplates).toMatchObject([
    { uriTemplate: "inventory://model-types/{category}" },
  ]);
  expect((await read(plant, "inventory://model-types/piece")).items).toMatchObject([{ name: "Seal" }]);
  expect(await read(plant, "inventory://stats")).toEqual(await plant.call("get_dashboard_stats"));
  expect(
    (await read(plant, "inventory://schema/entities")).entities.find(({ name }) => name === "machine").fields,
  ).toContainEqual(expect.objectContaining({ name: "siteId", type: "string", nullable: false }));
  await expect(read(plant, "inventory://model-types/machine")).rejects.toThrow(/model-types\/piece/);

  const narrow = await plant.connect({ scopes: [] });
  expect((await narrow.client.listResources()).resources.map(({ uri }) => uri)).toEqual([
    "inventory://schema/entities",
    "inventory://roles",
  ]);
  expect((await read(narrow, "inventory://roles")).roles[2]).toMatchObject({
    role: "ROLE_GESTIONNAIRE",
    tools: expect.arrayContaining(["clone_machine"]),
  });
  await expect(read(narrow, "inventory://stats")).rejects.toThrow(/FORBIDDEN_TOOL/);
  expect(await plant.refusal("resource:stats")).toMatch(/Unknown tool/);
});
