import { describe, expect, test } from "vitest";
import { bearer } from "../../support/clients.js";
import { openServer } from "../../support/plant.js";

const server = await openServer();

async function newPlant() {
  const plant = await server.newPlant();
  for (const path of [
    "Vitré",
    "Vitré / Hall",
    "Vitré / Hall / Ligne 2",
    "Vitré / Magasin",
    "Ancenis",
    "Ancenis / Ligne 2",
  ]) {
    const names = path.split(" / ");
    await plant.call("create_site", { name: names.pop(), parentId: names.join(" / ") || undefined });
  }
  await plant.call("create_machine", { name: "Doseuse", reference: "V2", siteId: "Vitré / Hall / Ligne 2" });
  await plant.call("create_machine", { name: "Doseuse", reference: "A2", siteId: "Ancenis/Ligne 2" });
  await plant.call("create_piece", { name: "Joint" });
  return plant;
}

describe("a site", () => {
  test("is named by its path, by a whole name before that, and at the top before a namesake", async () => {
    const { call, refusal } = await newPlant();
    const pathOf = async (siteId) => (await call("get_site", { siteId })).path;
    expect(await refusal("get_site", { siteId: "Ligne 2" })).toMatch(/matches 2 records.*at Ancenis/);
    await call("create_site", { name: "Magasin" });
    expect([await pathOf("magasin"), await pathOf("vitre / magasin")]).toEqual(["Magasin", "Vitré / Magasin"]);
    const { id } = await call("create_site", { name: "Vitré / Hall" });
    expect((await call("get_site", { siteId: "Vitré / Hall" })).id).toBe(id);
  });

  test("has no namesake beside it, does not lie in itself, and is in use while it holds another", async () => {
    const { call, refusal, dump } = await newPlant();
    const [before, { id }] = [await dump(), await call("get_site", { siteId: "Hall" })];
    expect(await refusal("create_site", { name: "hall", parentId: "Vitré" })).toMatch(/^CONFLICT.*already/);
    expect(await refusal("update_site", { siteId: "Ancenis / Ligne 2", parentId: "Hall" })).toMatch(
      /^CONFLICT.*already/,
    );
    expect(await refusal("update_site", { siteId: "Vitré", parentId: "Hall" })).toMatch(
      /^CONFLICT.*Vitré in Hall in Vitré/,
    );
    expect(await refusal("update_site", { siteId: "Hall", parentId: "Hall" })).toMatch(/^CONFLICT.*cycle/);
    expect(await refusal("delete_site", { siteId: id })).toMatch(/^CONFLICT.*used by site "Ligne 2"/);
    expect(await dump()).toEqual(before);
  });

  test("nests twenty deep at most", async () => {
    const { call, refusal } = await newPlant();
    for (let depth = 0; depth < 18; depth++)
      await call("create_site", { name: `S${depth}`, parentId: depth ? `S${depth - 1}` : undefined });
    expect(await refusal("update_site", { siteId: "Vitré", parentId: "S17" })).toMatch(/20 deep/);
    await call("update_site", { siteId: "Vitré", parentId: "S16" });
  });

  test("covers those beneath it in every filter", async () => {
    const { call } = await newPlant();
    for (const machineId of ["V2", "A2"]) {
      await call("add_machine_links", { machineId, links: [{ entityId: "Joint" }] });
      await call("adjust_stock", { itemId: "Joint", machineId, delta: 1 });
      await call("create_comment", { entityId: machineId, content: "Fuit" });
      await call("add_document", { entityId: machineId, name: machineId, text: `Purger ${machineId}` });
    }
    const filters = {
      list_machines: {},
      list_stock: {},
      list_movements: {},
      list_comments: {},
      where_used: { itemId: "Joint" },
      search_inventory: { query: "doseuse" },
    };
    for (const [tool, args] of Object.entries(filters))
      expect((await call(tool, { ...args, siteId: "Vitré" })).total, tool).toBe(1);
    expect((await call("search_documents", { query: "purger", itemId: "Vitré" })).hits).toMatchObject([{ name: "V2" }]);
    expect((await call("search_inventory", { siteId: "Hall" })).items.map(({ name }) => name)).toEqual([
      "Hall",
      "Ligne 2",
      "Doseuse",
      "Joint",
    ]);
  });

  test("goes out in a sheet by its path, and comes back as it was", async () => {
    const plant = await newPlant();
    await plant.call("adjust_stock", { itemId: "Joint", siteId: "Ancenis / Ligne 2", count: 2 });
    const headers = bearer(await plant.token());
    for (const as of ["sites", "machines", "pieces"]) {
      const csv = await (await server.fetch(`/api/export?as=${as}&format=csv`, { headers })).text();
      expect(await plant.call("import_table", { as, csv }), as).toMatchObject({ changeId: null, errors: [] });
    }
    expect(await plant.refusal("import_table", { as: "machines", csv: "Name,Site\nM,Ligne 2" })).toMatch(
      /Give its path/,
    );
    await plant.call("import_table", { as: "machines", csv: "Name,Site\nM,Vitré / Quai / Porte 1\nN,Est / Ouest" });
    expect((await plant.call("list_machines", { siteId: "Quai" })).items).toMatchObject([
      { site: { name: "Porte 1" } },
    ]);
    expect((await plant.call("get_machine", { machineId: "N" })).site.name).toBe("Est / Ouest");
  });
});

test("a machine draws from the nearest level above it, else the only one in its plant, and never spills over", async () => {
  const { call, refusal } = await newPlant();
  const stock = (siteId, count) => call("adjust_stock", { itemId: "Joint", siteId, count });
  const withdrawal = { itemId: "Joint", machineId: "V2", delta: -1 };
  await stock("Ancenis", 9);
  expect(await refusal("adjust_stock", withdrawal)).toMatch(/Ligne 2 has 0.*9 at Ancenis/);
  await stock("Magasin", 5);
  expect(await call("adjust_stock", withdrawal)).toMatchObject({ site: { path: "Vitré / Magasin" }, quantity: 4 });
  await call("create_site", { name: "Annexe", parentId: "Vitré" });
  await stock("Annexe", 5);
  expect(await refusal("adjust_stock", withdrawal)).toMatch(/siteId is required.*Annexe.*Magasin/);
  await stock("Vitré", 3);
  expect(await call("adjust_stock", withdrawal)).toMatchObject({ site: { name: "Vitré" }, quantity: 2 });
  await stock("Hall", 0);
  expect(await refusal("adjust_stock", withdrawal)).toMatch(/Vitré \/ Hall has 0/);
});
