import { describe, expect, test } from "vitest";
import { openServer } from "../../support/plant.js";

const server = await openServer();
const step = (tool, args, as) => ({ tool, arguments: args, as });
const BUILD = [
  step("create_site", { name: "Nord" }, "site"),
  step("create_constructeur", { name: "Maker" }, "maker"),
  step("create_composant", { name: "$pump", constructeurs: ["$maker"] }, "pump"),
  step("create_machine", { name: "Skid", siteId: "$site" }, "skid"),
  step("add_machine_links", { machineId: "$skid", links: '[{"entityId": "$pump"}]' }, "link"),
  step("update_machine_link", { linkId: "$link", quantity: 2 }),
];

test("steps refer to each other, and make one change and one audit entry", async () => {
  const { call, audit } = await server.newPlant();
  const { changeId, results, summary } = await call("apply_changes", { steps: BUILD, reason: "New skid" });
  expect(await audit()).toMatchObject([{ toolName: "apply_changes", changeId }]);
  expect(summary).toMatchObject({ created: 4, updated: 0, deleted: 0, machinesAffected: 1 });
  expect((await call("get_machine_structure", { machineId: results[3].id })).children).toMatchObject([
    { id: results[2].id, linkId: results[4].id, name: "$pump", quantity: 2 },
  ]);
  expect((await call("get_activity_log")).items).toMatchObject(Array(4).fill({ changeId, reason: "New skid" }));
  expect(await call("update_composant", { composantId: results[2].id, prix: 10 })).toMatchObject({
    machinesAffected: 1,
  });
});

describe("a step that fails is named, and nothing is written", async () => {
  const { refusal, dump } = await server.newPlant();
  test.each([
    [step("create_site", { name: "nord" }), /^CONFLICT/],
    [
      step("update_slots", { entityId: "$pump", slots: [{ add: true, selectedComposantId: "$pump" }] }),
      /^CONFLICT.*cycle/,
    ],
    [step("delete_composant", { composantId: "$pump" }), /^CONFLICT.*used by machine/],
    [step("create_piece", { nam: "x" }), /^VALIDATION.*name is required/],
    [step("create_machine", { name: "x", siteId: "$sit" }), /^VALIDATION.*\$site, \$maker/],
    [step("create_piece", { name: "x" }, "pump"), /already that of an earlier step/],
    [step("create_pice", {}), /^VALIDATION.*Did you mean create_piece/],
    [step("list_sites"), /cannot be a step/],
    [step("undo_change", { changeIds: ["x"] }), /cannot be a step/],
    [step("upload_document", {}), /Unknown tool/],
    [step("sync_model_type", { modelTypeId: "x", action: "preview" }), /cannot be a preview/],
  ])("%j", async (bad, expected) => {
    const message = await refusal("apply_changes", { steps: [...BUILD, bad] });
    expect(message).toMatch(expected);
    expect(message).toContain(`step 7, steps[6] ${bad.tool}`);
    expect(await dump()).toEqual([]);
  });
});

test("an idempotency key gives the first reply again, for one caller, for a day", async () => {
  const plant = await server.newPlant();
  const args = { steps: [step("create_piece", { name: "Seal", prix: 1 })], idempotencyKey: "k" };
  await plant.call("apply_changes", { ...args, dryRun: true });
  const reordered = { ...args, steps: [step("create_piece", { prix: "1", name: "Seal" })] };
  const [first, ...again] = await Promise.all([args, args, reordered].map((each) => plant.call("apply_changes", each)));
  expect(again).toEqual([first, first]);
  expect(await plant.refusal("apply_changes", { ...args, steps: BUILD })).toMatch(/^CONFLICT.*idempotencyKey/);
  expect((await plant.call("list_pieces")).total).toBe(1);

  await (await plant.connect()).call("apply_changes", args);
  await server.records.write((db) =>
    db
      .updateTable("replays")
      .set({ at: new Date(Date.now() - 25 * 3_600_000).toISOString() })
      .execute(),
  );
  await plant.call("apply_changes", args);
  expect((await plant.call("list_pieces")).total).toBe(3);
});

test("neither a batch nor an undo gets round a scope, a role, read-only mode or the server's toolsets", async () => {
  const owner = await server.connect();
  const { changeId } = await owner.call("apply_changes", {
    steps: [step("create_site", { name: "Guarded" }), step("create_piece", { name: "Seal" })],
  });
  const undone = await owner.call("undo_change", { changeIds: [changeId] });
  const before = await server.dump();
  const narrow = await openServer({ place: server.place, toolsets: ["browse", "edit"] });
  for (const [caller, code] of [
    [
      await server.connect({ scopes: ["tool:apply_changes", "tool:undo_change", "tool:create_piece"] }),
      "FORBIDDEN_TOOL",
    ],
    [await server.connect({ role: "viewer" }), "FORBIDDEN_ROLE"],
    [await server.connect({ readOnly: true }), "FORBIDDEN_ROLE"],
    [await narrow.connect(), "FORBIDDEN_TOOL"],
  ]) {
    expect((await caller.attempt("apply_changes", { steps: [step("create_site", { name: "Other" })] })).code).toBe(
      code,
    );
    expect((await caller.attempt("undo_change", { changeIds: [undone.changeId] })).code).toBe(code);
  }
  expect(await server.dump()).toEqual(before);
});

test("replace_record moves every use, merges a duplicate maker, and refuses a cycle", async () => {
  const { call, refusal, dump } = await server.newPlant();
  await call("apply_changes", {
    steps: [
      ...BUILD,
      step("create_constructeur", { name: "Maker SA" }),
      ...["Old", "New"].map((name) => step("create_composant", { name, constructeurs: ["Maker", "Maker SA"] })),
      step("update_slots", { entityId: "$pump", slots: [{ add: true, selectedComposantId: "Old", quantity: 3 }] }),
      step("add_machine_links", { machineId: "Skid", links: [{ entityId: "Old" }] }),
      step("update_composant", { composantId: "$pump", name: "Pump" }),
    ],
  });
  const before = await dump();
  expect(await refusal("replace_record", { recordId: "Old", replacementId: "Pump" })).toMatch(/^CONFLICT.*cycle/);
  expect(await call("replace_record", { recordId: "Old", replacementId: "New", dryRun: true })).toMatchObject({
    replaced: 2,
    machines: 1,
    changeId: null,
  });
  expect(await dump()).toEqual(before);
  await call("replace_record", { recordId: "Old", replacementId: "New" });
  expect([
    (await call("where_used", { itemId: "New" })).totalQuantity,
    (await call("where_used", { itemId: "Old" })).total,
  ]).toEqual([7, 0]);
  expect(await call("replace_record", { recordId: "Maker", replacementId: "Maker SA" })).toMatchObject({ replaced: 3 });
  expect(await call("get_composant", { composantId: "New" })).toMatchObject({
    version: 2,
    constructeurs: [{ name: "Maker SA" }],
  });
});
