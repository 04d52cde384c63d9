import { describe, expect, test } from "vitest";
import { openServer } from "../../support/plant.js";

const server = await openServer();
const put = (entityId, selectedComposantId) => ({ entityId, slots: [{ add: true, selectedComposantId }] });

describe("slots", async () => {
  const { call, refusal, dump } = await server.newPlant();
  await call("create_model_type", { name: "Seal", category: "piece" });
  await call("create_model_type", {
    name: "Pump",
    category: "composant",
    structure: { requirements: [{ name: "Shaft seal", type: "piece", modelTypeId: "Seal" }] },
  });
  const seal = await call("create_piece", { name: "Seal 28", modelTypeId: "Seal" });
  await call("create_piece", { name: "Screw" });
  await call("create_product", { name: "Oil" });
  await call("create_composant", { name: "Pump", modelTypeId: "Pump" });
  const named = { requirementName: "shaft seal" };

  test.each([
    [{ ...named, selectedPieceId: "Screw" }, /takes a piece of the model type "Seal"/],
    [{ ...named, selectedProductId: "Oil" }, /takes a piece/],
    [{ ...named, selectedPieceId: "Seal 28", selectedProductId: "Oil" }, /not both/],
    [{ ...named, remove: true }, /comes from a model type/],
    [named, /give selectedPieceId, quantity or remove/],
    [{ requirementName: "Impeller", quantity: 1 }, /It has "Shaft seal"/],
    [{ add: true }, /add needs one of/],
  ])("%j is refused, and the entry before it is not written", async (entry, expected) => {
    const before = await dump();
    const message = await refusal("update_slots", {
      entityId: "Pump",
      slots: [{ add: true, selectedPieceId: "Screw" }, entry],
    });
    expect(message).toMatch(expected);
    expect(message).toContain("slots[1]");
    expect(await dump()).toEqual(before);
  });

  test("a piece holds only products", async () => {
    expect(
      await refusal("update_slots", { entityId: "Screw", slots: [{ add: true, selectedPieceId: "Seal 28" }] }),
    ).toMatch(/only products/);
  });

  test("a seal that a pump holds twice cannot be deleted until both are out", async () => {
    const { slots } = await call("update_slots", {
      entityId: "Pump",
      slots: [
        { ...named, selectedPieceId: seal.id },
        { add: true, selectedPieceId: seal.id },
      ],
    });
    const padded = { slotId: slots[0].slotId, quantity: 3, selectedProductId: null, add: null, requirementName: null };
    expect((await call("update_slots", { slots: [padded] })).slots).toMatchObject([
      { quantity: 3, selected: { id: seal.id } },
    ]);
    expect(await refusal("delete_piece", { pieceId: seal.id })).toMatch(
      /^CONFLICT.*used by composant "Pump" \(\w+\)\. /,
    );
    await call("update_slots", {
      slots: [
        { slotId: slots[0].slotId, selectedPieceId: null },
        { slotId: slots[1].slotId, remove: true },
      ],
    });
    expect((await call("list_slots", { entityType: "composant", entityId: "Pump" })).items).toMatchObject([
      { requirementName: "Shaft seal", selected: null },
    ]);
    await call("delete_piece", { pieceId: seal.id });
  });
});

test("a cycle is refused with its path", async () => {
  const { call, refusal } = await server.newPlant();
  for (const name of "ABC") await call("create_composant", { name });
  await call("update_slots", put("A", "B"));
  await call("update_slots", put("B", "C"));
  await call("update_slots", put("A", "C"));
  expect(await refusal("update_slots", put("C", "A"))).toMatch(/^CONFLICT.*C > A > (B > )?C/);
  expect(await refusal("update_slots", put("B", "B"))).toMatch(/^CONFLICT.*B > B/);
});

test("two servers that race to close a cycle cannot both win", async () => {
  const [first, second] = [await server.connect(), await (await openServer({ place: server.place })).connect()];
  for (let round = 0; round < 15; round++) {
    const [a, b] = await Promise.all(
      ["A", "B"].map(async (name) => (await first.call("create_composant", { name })).id),
    );
    const replies = await Promise.all([
      first.attempt("update_slots", put(a, b)),
      second.attempt("update_slots", put(b, a)),
    ]);
    expect(replies.map(({ code }) => code ?? "won").sort()).toEqual(["CONFLICT", "won"]);
  }
});

test("a clone has both lengths of a cable, and everything else but serial numbers and comments", async () => {
  const { call, upload, rowsOf } = await server.newPlant();
  for (const name of ["Nord", "Sud"]) await call("create_site", { name });
  await call("create_constructeur", { name: "Maker" });
  await call("create_piece", { name: "Cable", unit: "m" });
  await call("create_machine", {
    name: "One",
    reference: "M-1",
    siteId: "Nord",
    constructeurs: [{ constructeurId: "Maker", reference: "X9" }],
  });
  const overrides = { position: "Left", serialNumber: "S-1" };
  await call("add_machine_links", {
    machineId: "One",
    links: [
      { entityId: "Cable", quantity: 1, overrides },
      { entityId: "Cable", quantity: 2 },
    ],
  });
  await call("upsert_custom_field_values", { machineId: "One", fields: [{ name: "Colour", value: "Blue" }] });
  await call("create_comment", { entityId: "One", content: "Noisy" });
  await upload("One", "plan.txt", "The plan");

  const { id } = await call("clone_machine", { machineId: "One", name: "Two", siteId: "Sud" });
  const copy = await call("get_machine_structure", { machineId: id });
  expect(copy).toMatchObject({
    reference: null,
    site: { name: "Sud" },
    constructeurs: [{ reference: "X9" }],
    customFields: [{ value: "Blue" }],
  });
  expect(copy.children.map(({ quantity, overrides }) => [quantity, overrides])).toEqual([
    [1, { position: "Left" }],
    [2, undefined],
  ]);
  expect((await call("list_comments", { entityId: id })).total).toBe(0);
  await call("delete_machine", { machineId: (await call("get_machine", { machineId: "One" })).id });
  expect((await call("list_documents")).items).toMatchObject([{ name: "plan.txt", attachedTo: { id } }]);
  expect([await rowsOf("comments"), await rowsOf("blobs")]).toMatchObject([[], [{ releasedAt: null }]]);
});

test("comments show their author, lose hidden characters, and are listed for a site", async () => {
  const plant = await server.newPlant();
  const { call } = plant;
  for (const name of ["Nord", "Sud"]) await call("create_site", { name });
  await call("create_machine", { name: "Press", siteId: "Nord" });
  for (const name of ["Outer", "Inner", "Spare"]) await call("create_composant", { name });
  await call("update_slots", put("Outer", "Inner"));
  await call("add_machine_links", { machineId: "Press", links: [{ entityId: "Outer" }] });
  const viewer = await plant.connect({ name: "Léa", role: "viewer" });
  const leak = await viewer.call("create_comment", {
    entityType: "composant",
    entityId: "Inner",
    content: "Fuite \u202eà\u{e0041}\u{e0042} l'arbre\u2066\nÉté",
  });
  expect(leak).toMatchObject({ content: "Fuite à l'arbre\nÉté", author: "Léa", role: "ROLE_VIEWER", resolved: false });
  for (const entityId of ["Nord", "Sud", "Press", "Spare"]) await call("create_comment", { entityId, content: "Note" });
  const about = async (args) => (await call("list_comments", args)).items.map(({ entityName }) => entityName).sort();
  expect(await about({ siteId: "Nord" })).toEqual(["Inner", "Nord", "Press"]);
  expect(await call("resolve_comment", { commentId: leak.id })).toMatchObject({ resolved: true, resolvedBy: "agent" });
  expect([await about({}), await about({ entityId: "Inner" })]).toEqual([["Nord", "Press", "Spare", "Sud"], ["Inner"]]);
  expect(await call("get_unresolved_comments_count")).toEqual({ count: 4 });
});
