import { describe, expect, test } from "vitest";
import { openServer } from "../../support/plant.js";

const server = await openServer();

describe("search_inventory", async () => {
  const { call } = await server.newPlant();
  await call("create_site", { name: "Châtellerault" });
  await call("create_constructeur", { name: "Rotalis" });
  for (const [name, reference, supplied] of [
    ["Réducteur à vis", "RD-47"],
    ["Ecrou frein M8x20", "EC-8"],
    ["Roulement à billes", "6205-2RS", "RT-998877"],
    ["Roulement étanche", "6205-ZZ"],
    ["Kit pour 6205-2RS", "KIT-1"],
    ["Tuyau hydraulique", "M2.5"],
    ["Battery boxes", "M25"],
    ["Насос", "++"],
    ["Vérin compact", "FESTO DSNU-25-50"],
  ]) {
    await call("create_piece", {
      name,
      reference,
      constructeurs: supplied && [{ constructeurId: "Rotalis", reference: supplied }],
    });
  }
  await call("create_machine", { name: "Presse", reference: "PR-1", siteId: "chatellerault" });
  await call("add_machine_links", {
    machineId: "PR-1",
    links: [{ entityId: "RD-47", overrides: { serialNumber: "SN/2291-0457" } }],
  });
  await call("upsert_custom_field_values", {
    entityId: "RD-47",
    fields: [{ name: "Tension", value: "400 V triphasé" }],
  });
  const found = async (query, types) =>
    (await call("search_inventory", { query, types })).items.map(({ reference, name }) => reference ?? name);

  test.each([
    ["reducteur", "RD-47"],
    ["écrou", "EC-8"],
    ["ECROUS FREINS", "EC-8"],
    ["billes de roulements", "6205-2RS"],
    ["tuyaux", "M2.5"],
    ["batteries box", "M25"],
    ["hydrau", "M2.5"],
    ["roulment billes", "6205-2RS"],
    ["redutceurs", "RD-47"],
    ["6205 2rs", "6205-2RS"],
    ["62052RS", "6205-2RS"],
    ["6205-2RS", "6205-2RS"],
    ["6205zz", "6205-ZZ"],
    ["05-z", "6205-ZZ"],
    ["6250-2RS", "6205-2RS"],
    ["festo dsnu 25 51", "FESTO DSNU-25-50"],
    ["M2.5", "M2.5"],
    ["M25", "M25"],
    ["ecrou m8", "EC-8"],
    ["9988", "6205-2RS"],
    ["22910457", "PR-1"],
    ["400V", "RD-47"],
    ["triphase", "RD-47"],
    ["chatellerault", "Châtellerault"],
    ["насос", "++"],
    ["++", "++"],
  ])("%s finds %s first", async (query, reference) => {
    expect((await found(query))[0]).toBe(reference);
  });

  test("what does not match stays out, and a guess says that it is one", async () => {
    expect(await found("6205-2RS")).toEqual(["6205-2RS", "KIT-1"]);
    expect(await found("roulement hydraulique")).toEqual([]);
    expect(await found("rotalis tuyau", ["piece"])).toEqual([]);
    for (const query of ['"', "a OR b", "NEAR(", "x' & !y:*", "%"]) expect(await found(`zzzz ${query}`)).toEqual([]);
    expect(await call("search_inventory", { query: "roulment" })).toMatchObject({
      total: 2,
      notice: expect.stringContaining("typo"),
    });
    expect(await call("search_inventory", { query: "roulement" })).not.toHaveProperty("notice");
  });
});

test("among thousands of matches an exact reference is first, and counting stops", async () => {
  const { call } = await server.newPlant();
  const bearings = Array.from({ length: 2500 }, (_, n) => `Bearing 6205 no ${n},6205-${n}`);
  await call("import_table", { as: "pieces", csv: ["Name,Reference", ...bearings].join("\n") });
  await call("create_piece", { name: "Zinc washer", reference: "6205" });
  expect(await call("search_inventory", { query: "6205", limit: 1 })).toMatchObject({
    items: [{ name: "Zinc washer" }],
    total: 1000,
    totalIsLowerBound: true,
  });
  expect((await call("search_inventory", { query: "bearing 6205-2499" })).items[0].reference).toBe("6205-2499");
});

test("a search keeps to its tenant and its types, whether or not the index holds another tenant", async () => {
  const own = await openServer();
  const { call } = await own.newPlant();
  await call("create_piece", { name: "Drive belt" });
  await call("create_product", { name: "Dressing for a belt" });
  const names = async (types) =>
    (await call("search_inventory", { query: "belt", types })).items.map(({ name }) => name);
  const results = async () => [await names(), await names(["piece"]), await names(["product"])];
  const expected = [["Drive belt", "Dressing for a belt"], ["Drive belt"], ["Dressing for a belt"]];
  expect(await results()).toEqual(expected);
  await (await own.newPlant()).call("create_piece", { name: "Timing belt" });
  expect(await results()).toEqual(expected);
});

test("a word that many suppliers share finds a part that has the other word in its own name", async () => {
  const { call } = await server.newPlant();
  const others = Array.from({ length: 30 }, (_, place) => `Vis ${place};Maison${place} France`);
  const rows = ["Clapet Kolbex;Maison1 France", "Vanne;Kolbex France", "Joint Kolbex;Ailleurs", ...others];
  await call("import_table", { as: "pieces", csv: ["Name;Supplier", ...rows].join("\n") });
  const { items } = await call("search_inventory", { query: "Kolbex France", types: ["piece"] });
  expect(items.map(({ name }) => name).sort()).toEqual(["Clapet Kolbex", "Vanne"]);
});

test("a fragment of a reference is found among more look-alikes than are counted", async () => {
  const { call } = await server.newPlant();
  const alike = Array.from({ length: 1050 }, (_, place) => `Cale;ABCD${place}-EFGH`);
  await call("import_table", { as: "pieces", csv: ["Name;Reference", ...alike, "Axe;XABCDEFGHX"].join("\n") });
  expect(await call("search_inventory", { query: "ABCDEFGH" })).toMatchObject({ total: 1, items: [{ name: "Axe" }] });
});

test("every name that starts with the query is counted, though it ends in the middle of a number", async () => {
  const { call } = await server.newPlant();
  const screws = Array.from({ length: 150 }, (_, place) => `Vis ${1000 + place};Store;1`);
  await call("import_table", { as: "pieces", csv: ["Name;Site;Stock", ...screws].join("\n") });
  for (const [tool, args] of [["search_inventory"], ["search_inventory", { siteId: "Store" }], ["list_stock"]])
    expect((await call(tool, { query: "Vis 1", ...args })).total).toBe(150);
});

test("a total is not called a lower bound because of look-alikes that were all checked", async () => {
  const { call } = await server.newPlant();
  const rows = Array.from({ length: 600 }, (_, place) => [`Tube 120x45;T${place}`, `Plaque 120 45;P${place}`]).flat();
  await call("import_table", { as: "pieces", csv: ["Name;Reference", ...rows].join("\n") });
  const { total, totalIsLowerBound } = await call("search_inventory", { query: "120x45" });
  expect([total, totalIsLowerBound]).toEqual([600, undefined]);
});

test("a part of a reference counts as it was typed", async () => {
  const { call } = await server.newPlant();
  const rows = ["Vis;ZQ-4400/1234", "Roulement;6204-2RS", "Tôle;1.4301/2B", "Cale 1 type 2B;C9"];
  await call("import_table", { as: "pieces", csv: ["Name;Reference", ...rows].join("\n") });
  const names = async (query) => (await call("search_inventory", { query })).items.map(({ name }) => name);
  expect(await names("ZQ-4400/0012")).toEqual([]);
  for (const query of ["0012", "4400/123", "vis 001234"]) expect(await names(query), query).toEqual(["Vis"]);
  expect(await names("roulement 62042RS")).toEqual(["Roulement"]);
  expect(await names("1/2B")).toEqual(["Tôle", "Cale 1 type 2B"]);
});

test("among thousands of matches, a reference that starts with the query is first", async () => {
  const { call } = await server.newPlant();
  const washers = Array.from({ length: 1100 }, (_, place) => `Rondelle;ZQ-4400/${place}`);
  await call("import_table", { as: "pieces", csv: ["Name;Reference", ...washers, "Cale;4400-A"].join("\n") });
  expect((await call("search_inventory", { query: "4400" })).items[0].name).toBe("Cale");
});
