import { describe, expect, test } from "vitest";
import { openServer } from "../../support/plant.js";

const { call, attempt, refusal } = await (await openServer()).newPlant();
for (const [name, parentId] of [
  ["Usine de Valbrenne"],
  ["Ancenis"],
  ["Bâtiment 2", "Ancenis"],
  ["Ligne 1", "Bâtiment 2"],
  ["Dépôt nord"],
  ["Dépôt sud"],
])
  await call("create_site", { name, parentId });
await call("create_constructeur", { name: "Schneider Electric" });
for (const siteId of ["Ligne 1", "Usine de Valbrenne"])
  await call("create_machine", { name: "Doseuse ligne 1", siteId });
for (const [name, reference, bin, constructeurs] of [
  ["Courroie", "SPA-1250", "A-12-3"],
  ["Vis", "M8-10", "B-12-3, Local huiles"],
  ["Écrou", "M2.5"],
  ["Sonde -50", "SO"],
  ["Contacteur 25 A", "K1", undefined, ["Schneider Electric"]],
  ["Contacteur Schneider ancien", "K2"],
  ["Contacteur 9 A", "K3"],
  ["Moteur 1,5 kW", "MA"],
  ["Moteur 5.5kW", "MB"],
  ["Moteur 55 kW", "MC"],
  ["Cellule photoélectrique", "C1"],
  ["Frein électro-magnétique", "F1"],
]) {
  await call("create_piece", { name, reference, constructeurs });
  if (bin) await call("adjust_stock", { itemId: reference, siteId: "Ancenis", count: 2, bin });
}

describe("a loose name", () => {
  test.each([
    ["where_used", { itemId: "SPA 1250" }, "Courroie"],
    ["adjust_stock", { itemId: "spa1250", minimum: 1 }, "Courroie"],
    ["adjust_stock", { itemId: "M8 10", minimum: 1 }, "Vis"],
    ["create_machine", { name: "Presse", siteId: "Valbrenne" }, "Usine de Valbrenne"],
    ["update_piece", { pieceId: "SO", constructeurs: ["schneider"] }, "Schneider Electric"],
    ["get_bom", { itemId: "doseuse ligne 1 Ancenis" }, "Doseuse ligne 1"],
    ["list_machines", { siteId: "Ancenis / Ligne 1" }, "Ligne 1"],
    ["search_documents", { query: "x", itemId: "Valbrenne" }, "Usine de Valbrenne"],
    [
      "apply_changes",
      { steps: [{ tool: "create_comment", arguments: { entityId: "Valbrenne", content: "x" } }] },
      "Usine de Valbrenne",
    ],
  ])("is taken by %s %j, which says so", async (tool, args, name) => {
    expect((await call(tool, args)).understood).toMatchObject([
      { name, given: expect.any(String), id: expect.any(String) },
    ]);
  });

  test.each([
    ["where_used", { itemId: "M810" }],
    ["where_used", { itemId: "M25" }],
    ["where_used", { itemId: "M2,5x" }],
    ["adjust_stock", { itemId: "Sonde 50", minimum: 1 }],
    ["adjust_stock", { itemId: "cellule", minimum: 1 }],
    ["create_comment", { entityId: "doseuse Ancenis", content: "x" }],
    ["list_machines", { siteId: "Valbren" }],
    ["list_machines", { siteId: "Ancenis / Ligne 2" }],
    ["get_bom", { itemId: "doseuse ligne 2 Ancenis" }],
    ["list_machines", { siteId: "Ancenis / Bâtiment 1 / Ligne 2" }],
    ["list_machines", { siteId: "de" }],
    ["where_used", { itemId: "Contacteur 9 9 A" }],
    ["get_piece", { pieceId: "SPA 1250" }],
    ["update_site", { siteId: "Valbrenne", city: "x" }],
    ["merge_records", { keepId: "SPA 1250", mergeIds: ["K1"] }],
  ])("is not taken by %s %j", async (tool, args) => {
    expect((await attempt(tool, args)).code).toBe("NOT_FOUND");
  });

  test("that fits several records lists them, and an exact one is not remarked on", async () => {
    expect(await refusal("list_stock", { siteId: "dépôt" })).toMatch(/^VALIDATION.*Dépôt nord.*Dépôt sud/);
    expect(await refusal("get_bom", { itemId: "doseuse" })).toMatch(/matches 2.*at Ancenis \/ Bâtiment 2 \/ Ligne 1/);
    expect(await call("list_stock", { siteId: "ancenis" })).not.toHaveProperty("understood");
  });
});

test.each([
  ["contacteur schneider", ["K2", "K1"]],
  ["A-12-3", ["SPA-1250"]],
  ["a-12", ["SPA-1250"]],
  ["vis local huiles", ["M8-10"]],
  ["moteur 5,5 kW", ["MB"]],
  ["1.5", ["MA"]],
  ["photo-électrique", ["C1"]],
  ["photo électrique", ["C1"]],
  ["électromagnétique", ["F1"]],
  ["courroie schneider", []],
])("a search for %s finds %j", async (query, references) => {
  const { items, notice } = await call("search_inventory", { query, types: ["piece"] });
  const advice = references.length === 0 ? expect.stringContaining("Try fewer") : undefined;
  expect([items.map(({ reference }) => reference), notice]).toEqual([references, advice]);
});

test("a search finds a machine by its site, follows a rename, and gives a part's stock", async () => {
  await call("update_site", { siteId: "Usine de Valbrenne", name: "Atelier de Valbrenne" });
  expect((await call("search_inventory", { query: "doseuse atelier" })).items).toMatchObject([
    { site: { name: "Atelier de Valbrenne" } },
  ]);
  expect((await call("search_inventory", { query: "courroie" })).items).toMatchObject([
    { status: "active", stock: [{ site: { name: "Ancenis" }, quantity: 2, bin: "A-12-3" }] },
  ]);
});
