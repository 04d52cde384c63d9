import { expect, test } from "vitest";
import { openServer } from "../../support/plant.js";

const plant = await (await openServer()).newPlant();
const { call } = plant;
const other = await plant.connect({ name: "Night shift" });
for (const name of ["Nord", "Sud"]) await call("create_site", { name });
await call("create_piece", { name: "Belt" });
const { id } = await call("create_machine", { name: "Press", siteId: "Nord" });
const moved = await other.call("update_machine", { machineId: id, siteId: "Sud", reference: "PR-1" });
const { links } = await call("add_machine_links", { machineId: id, links: [{ entityId: "Belt" }] });
await call("update_machine_link", { linkId: links[0].linkId, quantity: 2.5 });
await call("upsert_custom_field_values", { machineId: id, fields: [{ name: "Force", value: "40 t" }] });
await call("delete_machine", { machineId: id });
await call("update_site", { siteId: "Sud", name: "Renamed since" });

test("history outlives its record, and reads as things were named then", async () => {
  const { items } = await call("get_entity_history", { entityType: "machine", entityId: id });
  expect(items.map(({ tool, action }) => `${action} ${tool}`)).toEqual([
    "delete delete_machine",
    "update upsert_custom_field_values",
    "update update_machine_link",
    "update add_machine_links",
    "update update_machine",
    "create create_machine",
  ]);
  expect(items.slice(1, 5).map(({ diff }) => diff)).toEqual([
    [{ field: "customField", of: "Force", before: null, after: "40 t" }],
    [{ field: "link", of: "Belt", before: { quantity: 1 }, after: { quantity: 2.5 } }],
    [{ field: "link", of: "Belt", before: null, after: { item: "Belt", quantity: 1 } }],
    [
      { field: "reference", before: null, after: "PR-1" },
      { field: "site", before: "Nord", after: "Sud" },
    ],
  ]);
  expect(items[4]).toMatchObject({
    changeId: moved.changeId,
    at: moved.updatedAt,
    actor: "Night shift",
    entityType: "machine",
    entityId: id,
  });
});

test("the log filters by kind, action, actor and time", async () => {
  const total = async (filter) => (await call("get_activity_log", filter)).total;
  expect(await total({})).toBe(10);
  expect(await total({ entityType: "site", action: "create" })).toBe(2);
  expect(await total({ actor: "night SHIFT" })).toBe(1);
  expect([await total({ since: "1h" }), await total({ until: "1h" }), await total({ since: "2999-01-01" })]).toEqual([
    10, 0, 0,
  ]);
  expect(await total({ actor: "Night shift", until: moved.updatedAt.slice(0, 10) })).toBe(1);
  expect(await plant.refusal("get_activity_log", { since: "yesterday" })).toMatch(/since must be a date/);
});
