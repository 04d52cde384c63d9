// The options of reads that the console's pages rest on.
import { expect, test } from "vitest";
import { openServer } from "../../support/plant.js";

const server = await openServer();

async function plantWithPress() {
  const { call } = await server.newPlant();
  await call("create_site", { name: "North" });
  await call("create_machine", { name: "Press", siteId: "North" });
  return call;
}

test("each line of a structure has its cost, and the first level adds up to the machine's", async () => {
  const call = await plantWithPress();
  await call("create_product", { name: "Grease", prix: "0.00485" });
  await call("create_piece", { name: "Shim" });
  await call("create_composant", { name: "Head" });
  await call("create_composant", { name: "Motor", prix: "300" });
  for (const entityId of ["Head", "Motor"])
    await call("update_slots", { entityId, slots: [{ add: true, selectedProductId: "Grease", quantity: 12_000 }] });
  const links = [
    { entityId: "Head", quantity: 2 },
    { entityId: "Motor" },
    { entityId: "Motor", overrides: { prix: "250" } },
    { entityId: "Shim" },
  ];
  await call("add_machine_links", { machineId: "Press", links });

  const costsIn = async (args) =>
    (await call("get_machine_structure", { machineId: "Press", ...args })).children.map(({ cost }) => cost);
  expect(await costsIn({ costs: true, depth: 1 })).toEqual(["116.40", "300.00", "250.00", undefined]);
  expect((await call("get_bom", { itemId: "Press" })).totalCost).toBe("666.40");
  expect(await costsIn({ costs: true, fromId: "Head" })).toEqual(["58.20"]);
  expect((await costsIn()).filter(Boolean)).toEqual([]);
});

test("groups of repairs are ranked by count, or by the sum that is asked for", async () => {
  const call = await plantWithPress();
  await call("create_machine", { name: "Lathe", siteId: "North" });
  for (const [machineId, downtimeMinutes] of [
    ["Press", 5],
    ["Press", 5],
    ["Lathe", 90],
  ])
    await call("log_intervention", { machineId, text: "Stopped", downtimeMinutes });
  const ranked = async (rankBy) =>
    (await call("list_interventions", { groupBy: "machine", rankBy })).items.map(({ group }) => group.name);
  expect([await ranked(), await ranked("downtimeMinutes")]).toEqual([
    ["Press", "Lathe"],
    ["Lathe", "Press"],
  ]);
});

test("byBin walks the shelves, and ends with what has no bin", async () => {
  const call = await plantWithPress();
  for (const [name, bin] of [
    ["a", undefined],
    ["b", "A-10"],
    ["c", "B-1, A-1"],
    ["d", "A-2"],
  ])
    await call("adjust_stock", { itemId: (await call("create_piece", { name })).id, count: 1, bin });
  expect((await call("list_stock", { byBin: true })).items.map(({ item }) => item.name)).toEqual(["d", "b", "c", "a"]);
});

test("comments are listed by whether they are resolved, and the log by one change", async () => {
  const call = await plantWithPress();
  const done = await call("create_comment", { entityId: "Press", content: "Done" });
  await call("create_comment", { entityId: "Press", content: "Open" });
  const { changeId } = await call("resolve_comment", { commentId: done.id });
  const contents = async (args) => (await call("list_comments", args)).items.map(({ content }) => content).sort();
  expect(await contents({ entityId: "Press" })).toEqual(["Done", "Open"]);
  expect(await contents({ entityId: "Press", resolved: false })).toEqual(["Open"]);
  expect([await contents({}), await contents({ resolved: true })]).toEqual([["Open"], ["Done"]]);
  expect((await call("get_activity_log", { changeId })).items).toMatchObject([{ tool: "resolve_comment" }]);
});
