import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { openServer } from "../support/plant.js";

let server, headers;

beforeAll(async () => {
  server = await openServer();
  ({ headers } = await server.person({ name: "camille" }));
  await call("create_site", { name: "North" });
  for (const name of ["SKF", "NTN"]) await call("create_constructeur", { name });
});

const send = (path, body, { key, seen, digest, method = "POST" } = {}) =>
  server.post(
    `/api/${path}`,
    body,
    {
      ...headers,
      ...(key !== undefined && { "idempotency-key": key }),
      ...(seen && { "millwright-seen": seen }),
      ...(digest && { "millwright-digest": digest }),
    },
    { method },
  );

async function call(tool, args, safeguards) {
  const { status, body } = await send(`tools/${tool}`, args, safeguards);
  expect(status, body.message).toBe(200);
  return body;
}

const causesOf = async (tool, args, safeguards) => (await send(`tools/${tool}`, args, safeguards)).body.causes;
const codesOf = async (...write) => (await causesOf(...write))?.map(({ code }) => code);
const lastChange = async () => (await send("tools/list_sites", {})).headers.get("millwright-last-change");
const quantityOf = async (itemId) => (await call("list_stock", { itemId })).items[0].quantity;

async function stocked(count) {
  const { id } = await call("create_piece", { name: "Seal", prix: "2" });
  await call("adjust_stock", { itemId: id, count });
  return id;
}

async function upload(path, fields, content, key) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  body.append("file", new File([content], "parts.csv"));
  return (
    await server.fetch(`/api/${path}`, { method: "POST", body, headers: { ...headers, "idempotency-key": key } })
  ).json();
}

describe("an Idempotency-Key", () => {
  test("makes a withdrawal once, even when both attempts come together", async () => {
    const itemId = await stocked(5);
    const withdraw = () => call("adjust_stock", { itemId, delta: -2 }, { key: "take" });
    const [first, second] = await Promise.all([withdraw(), withdraw()]);
    expect([second, await withdraw()]).toEqual([first, first]);
    expect(await quantityOf(itemId)).toBe(3);
    expect(await codesOf("adjust_stock", { itemId, delta: -3 }, { key: "take" })).toEqual(["KEY_REUSED"]);
    expect(await quantityOf(itemId)).toBe(3);
  });

  test("is not used up by a refusal or a dry run, and holds for a time given as a span", async () => {
    const itemId = await stocked(1);
    const key = "later";
    expect(await codesOf("adjust_stock", { itemId, delta: -2 }, { key })).toEqual(["TOO_LITTLE_STOCK"]);
    await call("update_items", { where: { ids: [itemId] }, pricePercent: 5, dryRun: true }, { key });
    const machine = await call("create_machine", { name: "Press", siteId: "North" });
    const repair = () => call("log_intervention", { machineId: machine.id, text: "Leak", at: "2h" }, { key });
    expect((await repair()).id).toBe((await repair()).id);
  });

  test("covers a file by its bytes", async () => {
    const imported = (content) => upload("import", { as: "pieces" }, content, "file");
    const first = await imported("Name\nGrommet");
    expect(await imported("Name\nGrommet")).toMatchObject({ created: 1, changeId: first.changeId });
    expect((await imported("Name\nFerrule")).causes).toEqual([{ code: "KEY_REUSED", changeId: first.changeId }]);
  });

  test("makes one token and one profile, whose last secret is the one that works", async () => {
    const twice = async (path, body) => [
      (await send(path, body, { key: path })).body,
      (await send(path, body, { key: path })).body,
    ];
    const statusWith = async (credentials) => (await server.post("/api/tools/list_sites", {}, credentials)).status;
    const tokens = await twice("admin/tokens", { name: "night" });
    expect(tokens[1].id).toBe(tokens[0].id);
    expect(await Promise.all(tokens.map(({ token }) => statusWith({ authorization: `Bearer ${token}` })))).toEqual([
      401, 200,
    ]);
    const [first, second] = await twice("admin/profiles", { name: "sam", role: "viewer" });
    expect(second.id).toBe(first.id);
    expect(await statusWith({ "x-profile-id": "sam", "x-profile-password": second.password })).toBe(200);
    const other = await send("admin/tokens", { name: "night", role: "admin" }, { key: "admin/tokens" });
    expect(other.body.causes).toEqual([{ code: "KEY_REUSED" }]);
  });

  test("cannot reset a chosen password, stretch a token's life or revive it", async () => {
    const made = (list, body) => send(`admin/${list}`, body, { key: body.name });
    const profile = { name: "kim", role: "viewer", password: "first password" };
    await made("profiles", profile);
    expect((await made("profiles", profile)).status).toBe(201);
    expect((await made("profiles", { ...profile, password: "other password" })).status).toBe(409);

    const token = { name: "brief", expires: "1d" };
    const { id, expiresAt } = (await made("tokens", token)).body;
    expect((await made("tokens", token)).body).toMatchObject({ id, expiresAt });
    for (const expires of ["2d", "1h", "never"]) expect((await made("tokens", { ...token, expires })).status).toBe(409);
    await send(`admin/tokens/${id}`, undefined, { method: "DELETE" });
    expect((await made("tokens", token)).status).toBe(409);
  });

  test("does not say done of a change that has since been undone, nor preview one that is made", async () => {
    const edit = { where: { ids: [await stocked(1)] }, pricePercent: 10 };
    const { changeId } = await call("update_items", edit, { key: "rise" });
    expect(await causesOf("update_items", { ...edit, dryRun: true }, { key: "rise" })).toEqual([
      { code: "KEY_REUSED", changeId },
    ]);
    await call("undo_change", { changeIds: [changeId] });
    expect(await causesOf("update_items", edit, { key: "rise" })).toEqual([
      { code: "KEY_REUSED", changeId, isUndone: true },
    ]);
  });

  test("has a length", async () => {
    expect((await send("tools/create_site", { name: "South" }, { key: "k".repeat(201) })).body.message).toMatch(
      /1 to 200/,
    );
  });
});

describe("Millwright-Seen", () => {
  test("refuses exactly the edits of a field that has changed since it was read", async () => {
    const { id: pieceId } = await call("create_piece", { name: "a", description: "a", unit: "a" });
    const value = fc.constantFrom("a", "b", "c");
    const edit = fc.record({ name: value, description: value, unit: value }, { requiredKeys: [] });
    await fc.assert(
      fc.asyncProperty(fc.array(edit, { maxLength: 3 }), edit, async (theirs, mine) => {
        const [read, seen] = [await call("get_piece", { pieceId }), await lastChange()];
        for (const each of theirs) await call("update_piece", { pieceId, ...each });
        const present = await call("get_piece", { pieceId });
        const replacesTheirs = Object.keys(mine).some(
          (name) => present[name] !== read[name] && present[name] !== mine[name],
        );
        expect(await codesOf("update_piece", { pieceId, ...mine }, { seen })).toEqual(
          replacesTheirs ? ["CHANGED_SINCE"] : undefined,
        );
        expect(await call("get_piece", { pieceId })).toMatchObject(replacesTheirs ? present : mine);
      }),
      { numRuns: 40 },
    );
  });

  test("says who changed what, and gives the change with which to write all the same", async () => {
    const [pieceId, seen] = [await stocked(1), await lastChange()];
    await call("update_piece", { pieceId, prix: "3" });
    const [cause] = await causesOf("update_piece", { pieceId, prix: "4" }, { seen });
    expect(cause.edits).toMatchObject([
      { actor: "camille", entityName: "Seal", diff: [{ field: "prix", before: "2.00", after: "3.00" }] },
    ]);
    expect((await call("update_piece", { pieceId, prix: "4" }, { seen: cause.lastChange })).prix).toBe("4.00");
  });

  test("lets two withdrawals both hold, but no count or order over a movement that it missed", async () => {
    const [itemId, seen] = [await stocked(9), await lastChange()];
    await call("adjust_stock", { itemId, delta: -2, onOrder: 5 });
    await call("adjust_stock", { itemId, delta: -1, bin: "A1" }, { seen });
    expect(await codesOf("adjust_stock", { itemId, count: 9 }, { seen })).toEqual(["CHANGED_SINCE"]);
    expect(await codesOf("adjust_stock", { itemId, onOrder: 2 }, { seen })).toEqual(["CHANGED_SINCE"]);
    expect(await codesOf("delete_piece", { pieceId: itemId }, { seen })).toEqual(["CHANGED_SINCE"]);
    expect(await quantityOf(itemId)).toBe(6);
  });

  test.each([4, 10])("refuses the receipt of an order of which %d have been received since", async (delta) => {
    const itemId = await stocked(1);
    await call("adjust_stock", { itemId, onOrder: 10 });
    const seen = await lastChange();
    await call("adjust_stock", { itemId, delta });
    expect(await codesOf("adjust_stock", { itemId, delta: 10 }, { seen })).toEqual(["CHANGED_SINCE"]);
    await call("adjust_stock", { itemId, delta: -1 }, { seen });
    expect(await quantityOf(itemId)).toBe(delta);
  });

  test.each([
    ["drops what was added", ["SKF", "NTN"], ["SKF"]],
    ["brings back what was removed", [], ["SKF", "NTN"]],
  ])("refuses a list that %s", async (_, theirs, mine) => {
    const { id: pieceId } = await call("create_piece", { name: "Bearing", constructeurs: ["SKF"] });
    const seen = await lastChange();
    await call("update_piece", { pieceId, constructeurs: theirs });
    expect(await codesOf("update_piece", { pieceId, constructeurs: mine }, { seen })).toEqual(["CHANGED_SINCE"]);
  });

  test("refuses a bulk edit that would reach an item made since its preview", async () => {
    const edit = { where: { query: "Cotter" }, set: { status: "obsolete" } };
    await call("create_piece", { name: "Cotter 1" });
    const seen = (await send("tools/update_items", { ...edit, dryRun: true })).headers.get("millwright-last-change");
    await call("create_piece", { name: "Cotter 2" });
    expect(await codesOf("update_items", edit, { seen })).toEqual(["CHANGED_SINCE"]);
  });

  test("takes later changes that the caller knows of, and still refuses over the others", async () => {
    const [pieceId, read] = [await stocked(1), await lastChange()];
    const seen = `${read}, ${(await call("update_piece", { pieceId, prix: "3" })).changeId}`;
    await call("update_piece", { pieceId, prix: "4" }, { seen });
    expect(await codesOf("update_piece", { pieceId, prix: "5" }, { seen })).toEqual(["CHANGED_SINCE"]);
  });

  test("refuses any number that was typed in a part's former unit, and nothing else", async () => {
    const itemId = await stocked(9);
    const { id: machineId } = await call("create_machine", { name: "Winder", siteId: "North" });
    const seen = await lastChange();
    await call("update_piece", { pieceId: itemId, unit: "m" });
    for (const write of [
      ["adjust_stock", { itemId, delta: -1 }],
      ["adjust_stock", { itemId, minimum: 2 }],
      ["update_piece", { pieceId: itemId, prix: "7" }],
      ["update_piece", { pieceId: itemId, constructeurs: [{ constructeurId: "SKF", packSize: 5 }] }],
      ["add_machine_links", { machineId, links: [{ entityId: itemId, quantity: 6 }] }],
      ["set_routine", { machineId, name: "Rewind", everyDays: 9, parts: [{ itemId, quantity: 2 }] }],
      ["log_intervention", { machineId, text: "Frayed", parts: [{ itemId, quantity: 2 }] }],
    ])
      expect(await causesOf(...write, { seen }), write[0]).toMatchObject([
        { shifts: [{ code: "OTHER_UNIT", name: "Seal", unit: "m" }], edits: [{ diff: [{ field: "unit" }] }] },
      ]);
    await call("adjust_stock", { itemId, bin: "B2" }, { seen });
    await call("update_piece", { pieceId: itemId, description: "Nitrile" }, { seen });
  });

  test("refuses a field's value that was typed in its former unit, and not that of the field beside it", async () => {
    const customFields = ["Pressure", "Relief"].map((name) => ({ name, type: "number", unit: "bar" }));
    const type = await call("create_model_type", { name: "Pump", category: "piece", structure: { customFields } });
    const { id: entityId } = await call("create_piece", { name: "P1", modelTypeId: type.id });
    const [[pressure, relief], seen] = [type.structure.customFields, await lastChange()];
    const structure = { customFields: [{ ...pressure, unit: "psi" }, relief] };
    await call("sync_model_type", { modelTypeId: type.id, action: "sync", structure });
    const setting = ({ id }) => [
      "upsert_custom_field_values",
      { entityId, fields: [{ name: id, value: "7" }] },
      { seen },
    ];
    expect(await causesOf(...setting(pressure))).toMatchObject([{ shifts: [{ name: "Pressure", unit: "psi" }] }]);
    await call(...setting(relief));
  });

  test("refuses the edit of a duplicate that has since been merged, which would land on the record that was kept", async () => {
    const [kept, old] = [
      await call("create_piece", { name: "Cam", prix: "9" }),
      await call("create_piece", { name: "Came" }),
    ];
    const seen = await lastChange();
    await call("merge_records", { keepId: kept.id, mergeIds: [old.id] });
    expect(await causesOf("update_piece", { pieceId: old.id, prix: "1" }, { seen })).toMatchObject([
      { shifts: [{ code: "MERGED", name: "Came", into: "Cam" }] },
    ]);
    await call("update_piece", { pieceId: old.id, prix: "1" }, { seen: await lastChange() });
  });

  test("tells nothing of history to a caller who may not read it", async () => {
    const [pieceId, seen] = [await stocked(1), await lastChange()];
    await call("update_piece", { pieceId, prix: "3" });
    const { token } = (
      await send("admin/tokens", { name: "narrow", role: "gestionnaire", scopes: ["tool:update_piece"] })
    ).body;
    const credentials = { authorization: `Bearer ${token}`, "millwright-seen": seen };
    const { body } = await server.post("/api/tools/update_piece", { pieceId, prix: "4" }, credentials);
    expect(body.causes).toMatchObject([{ code: "CHANGED_SINCE", edits: [] }]);
    expect(body.message).not.toMatch(/camille/);
  });

  test("must be a change of this plant", async () => {
    const { body } = await send("tools/create_site", { name: "West" }, { seen: "chg_000000000000" });
    expect(body.message).toMatch(/is not a change of this plant/);
  });
});

test("Millwright-Digest refuses a bulk edit that would reach an item which has come to match since its preview", async () => {
  const edit = { where: { query: "Dowel" }, pricePercent: 10 };
  const preview = async () => (await call("update_items", { ...edit, dryRun: true }, { key: "dowels" })).digest;
  await call("create_piece", { name: "Dowel 1", prix: "10" });
  const { id: pieceId } = await call("create_piece", { name: "Peg", prix: "10" });
  const digest = await preview();
  await call("update_piece", { pieceId, name: "Dowel 2" });
  expect(await codesOf("update_items", edit, { digest })).toEqual(["PREVIEW_OUTDATED"]);
  expect((await call("update_items", edit, { digest: await preview() })).matched).toBe(2);
});

test("a field that is named by its id follows a rename, and is not made again once removed", async () => {
  const type = await call("create_model_type", {
    name: "Motor",
    category: "piece",
    structure: { customFields: [{ name: "Volts", type: "number" }] },
  });
  const [{ id }] = type.structure.customFields;
  const { id: entityId } = await call("create_piece", { name: "M1", modelTypeId: type.id });
  const sync = (customFields) =>
    call("sync_model_type", { modelTypeId: type.id, action: "sync", structure: { customFields } });
  const write = ["upsert_custom_field_values", { entityId, fields: [{ name: id, value: "400" }] }];
  await sync([{ id, name: "Voltage", type: "number" }]);
  expect((await call(...write)).fields).toMatchObject([{ name: "Voltage", value: 400 }]);
  await sync([]);
  expect(await codesOf(...write)).toEqual(["GONE"]);
});

test.each([
  ["profiles", { name: "lou", role: "viewer" }],
  ["tokens", { name: "day" }],
])("an edit of %s is checked against the values seen", async (list, made) => {
  const path = `admin/${list}/${(await send(`admin/${list}`, made)).body.id}`;
  const patch = (body) => send(path, body, { method: "PATCH" });
  await patch({ maxRecords: 10, seen: { maxRecords: 50 } });
  expect((await patch({ maxRecords: 10, seen: { maxRecords: 50 } })).status, "the same edit again").toBe(200);
  expect((await patch({ maxRecords: 20, seen: { maxRecords: 50 } })).body.causes).toMatchObject([
    { code: "CHANGED_SINCE", edits: [{ diff: [{ field: "maxRecords", before: 50, after: 10 }] }] },
  ]);
  expect((await patch({ approval: "always", seen: { approval: "never" } })).body).toMatchObject({
    approval: "always",
    maxRecords: 10,
  });
});

test("a refusal gives its causes as data, each with its argument", async () => {
  const constructeurs = ["SKF", { constructeurId: "NTN", prix: "1,500", leadTimeDays: 1.5, packSize: 0 }];
  expect(await causesOf("create_piece", { name: " ", prix: "cheap", constructeurs })).toEqual([
    { code: "REQUIRED", argument: "name" },
    { code: "NOT_A_NUMBER", argument: "prix" },
    { code: "AMBIGUOUS_NUMBER", argument: "constructeurs[1].prix" },
    { code: "NOT_OVER", limit: 0, argument: "constructeurs[1].packSize" },
    { code: "NOT_WHOLE", argument: "constructeurs[1].leadTimeDays" },
  ]);
  expect(await causesOf("create_piece", { name: "Pin", constructeurs: ["SKF", "Nobody"] })).toEqual([
    { code: "NO_MATCH", given: "Nobody", argument: "constructeurs[1].constructeurId" },
  ]);
  const pieceId = await stocked(1);
  const [first, second] = [
    await call("update_piece", { pieceId, unit: "m" }),
    await call("update_piece", { pieceId, unit: "kg" }),
  ];
  expect(await causesOf("undo_change", { changeIds: [first.changeId] })).toMatchObject([
    { code: "LATER_WORK", changes: [{ changeId: second.changeId, actor: "camille" }] },
  ]);
});

test("an admin's warnings come with their meaning in the console, and as text alone to a program", async () => {
  const { id } = (await send("admin/profiles", { name: "yard", role: "technicien", scopes: ["tool:*", "site:North"] }))
    .body;
  const scopes = ["tool:get_peice"];
  expect((await send(`admin/profiles/${id}`, { scopes }, { method: "PATCH" })).body.cautions).toEqual([
    { code: "NO_LONGER_CONFINED" },
    { code: "NO_SUCH_TOOL", name: "get_peice", near: expect.arrayContaining(["get_piece"]) },
  ]);
  const { password } = await server.person({ name: "script" });
  const byPassword = { "x-profile-id": "script", "x-profile-password": password };
  const { body } = await server.post("/api/admin/tokens", { name: "typo", scopes }, byPassword);
  expect(body.warnings).toEqual([expect.stringMatching(/^No tool here is named get_peice/)]);
  expect(body).not.toHaveProperty("cautions");
});
