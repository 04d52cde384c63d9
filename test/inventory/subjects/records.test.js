import { describe, expect, test } from "vitest";
import { openServer } from "../../support/plant.js";

const server = await openServer();

const KINDS = {
  site: { address: "4 rue des Forges\nBât. B", city: "Niort", contact: "Accueil", description: "Main site" },
  constructeur: { email: "a@example.com", phone: "01 02", website: "https://example.com" },
  machine: { reference: "M-1", description: "A machine" },
  composant: { reference: "C-1", prix: "27.83", unit: "set" },
  piece: { reference: "P-1", prix: "0.00485", unit: "m" },
  product: { reference: "G-1", prix: "12.00", description: "Grease" },
};

test.each(Object.entries(KINDS))(
  "a %s is created, read, listed, changed, cleared and deleted",
  async (kind, fields) => {
    const { call, refusal, rowsOf } = await server.newPlant();
    const site = kind === "machine" ? { siteId: (await call("create_site", { name: "Nord" })).id } : {};
    const { changeId, ...created } = await call(`create_${kind}`, { name: "First", ...fields, ...site });
    const named = { [`${kind}Id`]: created.id };
    expect(created).toMatchObject({ name: "First", ...fields, ...site, version: 1, updatedAt: created.createdAt });
    expect(await call(`get_${kind}`, named)).toEqual(created);
    expect(await call(`list_${kind}s`)).toMatchObject({
      items: [{ id: created.id, name: "First" }],
      total: 1,
      page: 1,
      limit: 30,
      pageCount: 1,
    });

    expect(await call(`update_${kind}`, { ...named, name: "Second", expectedVersion: 1 })).toMatchObject({
      ...fields,
      name: "Second",
      version: 2,
    });
    expect(await refusal(`update_${kind}`, { ...named, name: "Third", expectedVersion: 1 })).toMatch(
      /^CONFLICT.*version 2, not 1/,
    );
    expect(await refusal(`update_${kind}`, { ...named, name: null })).toMatch(/^VALIDATION.*name must be a string/);
    expect(await call(`update_${kind}`, { ...named, name: "Second" })).toMatchObject({ version: 2 });
    const nulls = Object.fromEntries(Object.keys(fields).map((field) => [field, null]));
    expect(await call(`update_${kind}`, { ...named, ...nulls })).toMatchObject({ ...nulls, version: 3 });

    expect(await refusal(`delete_${kind}`, { [`${kind}Id`]: "Second" })).toMatch(
      new RegExp(`^VALIDATION.*must be an id.*${created.id}`),
    );
    expect(await call(`delete_${kind}`, named)).toMatchObject({
      id: created.id,
      deleted: true,
      changeId: expect.stringMatching(/^chg_/),
    });
    expect(await refusal(`get_${kind}`, named)).toMatch(/^NOT_FOUND not_found: \w+ not found: /);

    const history = (await rowsOf("history"))
      .filter(({ entityId }) => entityId === created.id)
      .sort((a, b) => a.seq - b.seq);
    expect(history.map(({ action }) => action)).toEqual(["create", "update", "update", "delete"]);
    expect(history[0].changeId).toBe(changeId);
    expect(JSON.parse(history[1].edits).edits).toMatchObject([
      { before: { name: "First" }, after: { name: "Second" } },
    ]);
  },
);

describe("naming a record", async () => {
  const { call, refusal } = await server.newPlant();
  await call("create_constructeur", { name: "Rotalis" });
  const piece = (name, reference, supplied) =>
    call("create_piece", {
      name,
      reference,
      constructeurs: supplied && [{ constructeurId: "rotalis", reference: supplied }],
    });
  const [screw, nut] = [await piece("Écrou  frein", "M2.5", "BN-610"), await piece("M2.5", "M25", "BN-611")];
  const twins = [await piece("Joint", "J20", "BN-1"), await piece("Joint", "J25", "BN-1")];
  const idOf = async (pieceId) => (await call("get_piece", { pieceId })).id;

  test("takes an id, else a reference, else a name, else a supplier's reference", async () => {
    for (const text of [screw.id, "m2.5", " ECROU   FREIN ", "bn-610"]) expect(await idOf(text)).toBe(screw.id);
    expect(await idOf("M25")).toBe(nut.id);
  });

  test("lists several matches, suggests near ones, and tells a wrong kind", async () => {
    for (const text of ["joint", "BN-1"]) {
      const message = await refusal("get_piece", { pieceId: text });
      for (const { id } of twins) expect(message).toContain(id);
    }
    expect(await refusal("get_piece", { pieceId: "ecrou frien" })).toMatch(new RegExp(`Did you mean.*${screw.id}`));
    for (const machineId of [screw.id, "M2.5"])
      expect(await refusal("get_machine", { machineId })).toMatch(/^NOT_FOUND.*That is piece/);
  });

  test("references and some names are unique, whatever their case and accents", async () => {
    expect(await refusal("create_piece", { name: "Other", reference: " j20" })).toMatch(
      new RegExp(`^CONFLICT.*${twins[0].id}`),
    );
    expect(await refusal("update_piece", { pieceId: "J25", reference: "J20" })).toMatch(
      new RegExp(`^CONFLICT.*${twins[0].id}`),
    );
    expect(await refusal("create_constructeur", { name: "ROTÂLIS" })).toMatch(/^CONFLICT/);
    await call("create_product", { name: "Another kind", reference: "J20" });
  });
});

test("of many calls that create one reference at once, from two servers, one wins", async () => {
  const clients = [await server.connect(), await (await openServer({ place: server.place })).connect()];
  const replies = await Promise.all(
    Array.from({ length: 10 }, (_, n) => clients[n % 2].attempt("create_piece", { name: "Raced", reference: "R-1" })),
  );
  expect(replies.map(({ code }) => code ?? "won").sort()).toEqual([...Array(9).fill("CONFLICT"), "won"]);
});

test("constructeurs are replaced as a list, and an unknown one writes nothing", async () => {
  const { call, refusal, dump } = await server.newPlant();
  const [a, b] = [await call("create_constructeur", { name: "A" }), await call("create_constructeur", { name: "B" })];
  const { id: pieceId } = await call("create_piece", {
    name: "Seal",
    constructeurs: [{ constructeurId: "A", reference: "A-1" }, "A"],
  });
  expect(await call("update_piece", { pieceId, constructeurs: ["B", "A"] })).toMatchObject({
    version: 2,
    constructeurs: [
      { id: b.id, reference: null },
      { id: a.id, reference: "A-1" },
      { id: a.id, reference: null },
    ],
  });
  const { constructeurs } = await call("get_piece", { pieceId });
  expect(await call("update_piece", { pieceId, constructeurs })).toMatchObject({ version: 2, constructeurs });
  const before = await dump();
  expect(await refusal("create_piece", { name: "Other", constructeurs: ["A", "C"] })).toMatch(
    /^NOT_FOUND.*Constructeur not found: C.*constructeurs\[1\]/,
  );
  expect(await refusal("delete_constructeur", { constructeurId: a.id })).toMatch(/^CONFLICT.*piece "Seal"/);
  expect(await dump()).toEqual(before);
  expect((await call("list_pieces", { constructeurId: "B" })).total).toBe(1);
  expect((await call("update_piece", { pieceId, constructeurs: null })).constructeurs).toEqual([]);
  expect((await call("list_pieces", { constructeurId: "B" })).total).toBe(0);
});

describe("values", async () => {
  const { call, refusal } = await server.newPlant();

  test.each([
    ["27,83", "27.83"],
    [27.83, "27.83"],
    ["1 234,5", "1234.50"],
    ["0,004850", "0.00485"],
    [0.000001, "0.000001"],
    ["999999999.999999", "999999999.999999"],
    ["", null],
  ])("the price %j is %j", async (prix, stored) => {
    expect((await call("create_product", { name: "Oil", prix })).prix).toBe(stored);
  });

  test.each([
    [{ prix: "1,234" }, /ambiguous: write 1\.234 or 1234/],
    [{ prix: "-1" }, /negative/],
    [{ prix: "0.1234567" }, /6 decimal places/],
    [{ prix: "1e99" }, /under 1,000,000,000/],
    [{ prix: "cheap" }, /prix "cheap" must be a number/],
    [{ name: " \u200b " }, /name must not be empty/],
    [{ name: "a\0b" }, /name must not contain a NUL/],
    [{ name: "x".repeat(501) }, /name has 501 characters, and may have 500/],
  ])("%j is refused", async (fields, expected) => {
    expect(await refusal("create_product", { name: "Oil", ...fields })).toMatch(expected);
  });

  test("text stays text, in a filter too", async () => {
    const names = ["100% coton", "a_b", "a-b", "x'; drop table entities; --", "𝔘".repeat(250)];
    for (const name of names) await call("create_piece", { name });
    for (const name of names) expect((await call("list_pieces", { name })).items).toMatchObject([{ name }]);
    expect((await call("list_pieces", { name: "%" })).total).toBe(1);
  });
});

test("lists are paged in the order of their names", async () => {
  const { call } = await server.newPlant();
  for (const name of ["écrou", "Vis", "Axe", "bague", "Étrier"]) await call("create_piece", { name });
  const page = async (number) => {
    const { items, total, pageCount } = await call("list_pieces", { page: number, limit: 2 });
    return [items.map(({ name }) => name), total, pageCount];
  };
  expect(await Promise.all([1, 2, 3, 4].map(page))).toEqual([
    [["Axe", "bague"], 5, 3],
    [["écrou", "Étrier"], 5, 3],
    [["Vis"], 5, 3],
    [[], 5, 3],
  ]);
});

describe("links", () => {
  async function conveyor() {
    const plant = await server.newPlant();
    const site = await plant.call("create_site", { name: "Nord" });
    const machine = await plant.call("create_machine", { name: "Conveyor", siteId: "Nord" });
    const cable = await plant.call("create_piece", { name: "Cable", reference: "CB-1", prix: "2", unit: "m" });
    return { ...plant, site, machineId: machine.id, cable };
  }

  test("one item may be held twice, and overrides hold for that link only", async () => {
    const { call, machineId } = await conveyor();
    const { links } = await call("add_machine_links", {
      machineId,
      links: [{ entityId: "Cable" }, { type: "piece", entityId: "CB-1", quantity: "2,5" }],
    });
    const { linkId } = links[1];
    await call("update_machine_link", { linkId, overrides: { name: "Mains cable", prix: "3,1" } });
    expect(
      (await call("update_machine_link", { linkId, overrides: { position: "Left", prix: null } })).overrides,
    ).toEqual({ name: "Mains cable", position: "Left" });
    expect((await call("get_machine_structure", { machineId })).children).toMatchObject([
      { name: "Cable", quantity: 1 },
      { linkId, name: "Mains cable", quantity: 2.5 },
    ]);
    expect((await call("get_piece", { pieceId: "CB-1" })).name).toBe("Cable");
    expect((await call("update_machine_link", { linkId, overrides: null })).overrides).toEqual({});
    await call("remove_machine_link", { linkId });
    expect((await call("list_machine_links", { machineId })).items).toMatchObject([{ linkId: links[0].linkId }]);
  });

  test("adding is all or nothing, and the error names the entry", async () => {
    const { refusal, dump, machineId } = await conveyor();
    const before = await dump();
    expect(
      await refusal("add_machine_links", {
        machineId,
        links: [{ entityId: "Cable" }, { type: "product", entityId: "Cable" }],
      }),
    ).toMatch(/^NOT_FOUND.*links\[1\]/);
    expect(await refusal("add_machine_links", { machineId, links: [{ entityId: "Cable", quantity: 0 }] })).toMatch(
      /links\[0\]\.quantity must be over 0/,
    );
    expect(await dump()).toEqual(before);
  });

  test("what is in use cannot be deleted, and a deleted machine leaves the catalogue alone", async () => {
    const { call, refusal, rowsOf, site, machineId, cable } = await conveyor();
    await call("add_machine_links", { machineId, links: [{ entityId: cable.id }] });
    expect(await refusal("delete_piece", { pieceId: cable.id })).toMatch(/^CONFLICT conflict: .*machine "Conveyor"/);
    expect(await refusal("delete_site", { siteId: site.id })).toMatch(/^CONFLICT.*machine "Conveyor"/);
    await call("delete_machine", { machineId });
    expect(await rowsOf("lines")).toEqual([]);
    await call("delete_piece", { pieceId: cable.id });
  });
});
