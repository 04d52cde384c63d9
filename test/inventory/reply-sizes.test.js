import { describe, expect, test } from "vitest";
import { bearer } from "../support/clients.js";
import { newFolder } from "../support/places.js";
import { openServer } from "../support/plant.js";

const server = await openServer({ http: { publicUrl: "https://plant.example" } });
const plant = await server.newPlant();
const headers = bearer(await plant.token());
const overRest = async (tool, args) => (await server.post(`/api/tools/${tool}`, args, headers)).body;

async function affordable(tool, args) {
  const reply = await plant.call(tool, args);
  expect(JSON.stringify(reply).length).toBeLessThan(25_000);
  return reply;
}

const rows = Array.from({ length: 320 }, (_, index) => `1,Assembly ${index},1\n2,Part ${index},2`);
const { changeId } = await plant.call("import_table", {
  as: "bom",
  machine: "M",
  site: "N",
  csv: ["Level,Name,Quantity", ...rows].join("\n"),
});
const longFields = Array.from({ length: 60 }, (_, index) => ({ name: `F${index}`, value: "x".repeat(2000) }));
for (const entityId of ["M", "Assembly 0"])
  await plant.call("upsert_custom_field_values", { entityId, fields: longFields });
await plant.call("update_machine", { machineId: "M", description: "d".repeat(20_000) });

describe("over MCP", () => {
  test("a structure is cut to size, and every node can be reached", async () => {
    const names = [];
    for (let offset = 0; offset !== undefined; ) {
      const { children, nextOffset } = await affordable("get_machine_structure", { machineId: "M", offset });
      names.push(
        ...children.flatMap(({ name, truncated, children: inner }) => (truncated || inner.length > 0 ? name : [])),
      );
      offset = nextOffset;
    }
    expect(names).toEqual(rows.map((_, index) => `Assembly ${index}`));
    expect(
      (await affordable("get_machine_structure", { machineId: "M", fromId: "Assembly 319" })).children,
    ).toMatchObject([{ name: "Part 319" }]);
    expect(await overRest("get_machine_structure", { machineId: "M" })).toMatchObject({
      truncated: true,
      nextOffset: 299,
      childrenTotal: 320,
    });
  });

  test("a history is cut to size, and every line of a diff can be reached", async () => {
    for (let round = 0; round < 30; round++) {
      const steps = [
        {
          tool: "update_piece",
          arguments: { pieceId: "Part 1", name: "Part 1", description: String(round).repeat(600) },
        },
      ];
      await plant.call("apply_changes", { steps, reason: "r".repeat(500) });
    }
    expect((await affordable("get_activity_log", {})).items).toHaveLength(30);
    const { diffTotal } = (await affordable("get_entity_history", { entityId: "M" })).items.at(-1);
    let lines = 0;
    for (let offset = 0; offset !== undefined; ) {
      const [{ diff, nextOffset }] = (await affordable("get_entity_history", { entityId: "M", changeId, offset }))
        .items;
      lines += diff.length;
      offset = nextOffset;
    }
    expect([lines, diffTotal]).toEqual([322, 322]);
  });
});

test("the activity log gives a change as one row, or sums for each actor", async () => {
  const byChange = await affordable("get_activity_log", { groupBy: "change", action: "create" });
  expect(byChange).toMatchObject({
    totals: { count: 642 },
    total: 1,
    items: [{ changeId, count: 642, created: 642, tool: "import_table" }],
  });
  const { total } = await plant.call("get_activity_log");
  expect(await plant.call("get_activity_log", { groupBy: "actor" })).toMatchObject({
    totals: { count: total },
    items: [{ group: { name: "agent" }, count: total }],
  });
});

test("what a person would open has a link to the console, and a row of a list has none", async () => {
  const { id, url } = await plant.call("create_model_type", { name: "T", category: "piece" });
  expect(url).toBe(`https://plant.example/#/model-types/${id}`);
  const note = await plant.call("add_document", { entityId: "M", name: "note", text: "Purge first." });
  expect((await plant.call("search_documents", { query: "purge" })).hits[0].url).toBe(`${note.url}?page=1`);
  await plant.project("manual", newFolder({ "a & b.md": "# Purge" }));
  expect((await plant.call("read_doc", { path: "a & b.md" })).url).toBe(
    "https://plant.example/#/docs/page?project=manual&path=a+%26+b.md",
  );
  expect((await plant.call("list_machines")).items[0]).not.toHaveProperty("url");
  const { call } = await (await openServer()).connect();
  expect(await call("create_site", { name: "N" })).not.toHaveProperty("url");
});
