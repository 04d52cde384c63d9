// A short number is in most records somewhere. It must not be taken from where the query did not mean it.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openServer } from "../../support/plant.js";

const server = await openServer();

async function plantOf(...tables) {
  const { call } = await server.newPlant();
  for (const [as, ...rows] of tables) await call("import_table", { as, csv: rows.join("\n") });
  const found = async (query, types) =>
    (await call("search_inventory", { query, types, limit: 100 })).items.map(({ name }) => name);
  async function written(query, type) {
    const set = { fields: [{ name: "Checked", value: "yes" }] };
    const { summary } = await call("update_items", { where: { type, query }, set, dryRun: true });
    return summary.records.map(({ entityName }) => entityName).sort();
  }
  return { call, found, written };
}

describe("on machines whose parts lists have every small number", async () => {
  const LINES = [1, 2, 4];
  const positions = ["R3", "R4", "R9", "R12", "4", "9"];
  const { call, found, written } = await plantOf(
    ["machines", "Name;Reference;Site", ...LINES.map((line) => `Doseuse ligne ${line};VIT-L${line}-DO;Vitré`)],
    ["pieces", "Name;Reference;Site;Bin;Stock", "Joint;J;Vitré;A-12-3;1"],
  );
  for (const line of LINES) {
    const links = positions.map((position) => ({ entityId: "J", overrides: { position } }));
    links.push({ entityId: "J", overrides: { name: "Vérin 2 photo-électrique", serialNumber: `SN-9-7710${line}` } });
    await call("add_machine_links", { machineId: `VIT-L${line}-DO`, links });
  }

  test("a line's number finds that line's machine alone, for a search and for a write", async () => {
    for (const line of LINES) {
      expect(await found(`doseuse ligne ${line}`)).toEqual([`Doseuse ligne ${line}`]);
      expect(await written(`ligne ${line}`, "machine")).toEqual([`Doseuse ligne ${line}`]);
    }
  });

  test("a line that does not exist is not given as found", async () => {
    expect(await found("doseuse ligne 9")).toEqual([]);
    expect(await written("doseuse ligne 9", "machine")).toEqual([]);
    expect((await call("search_inventory", { query: "VIT-L9-DO" })).notice).toMatch(/^Nothing matches as typed/);
  });

  test("a bin finds its parts, and no machine", async () => {
    expect(await found("A-12-3")).toEqual(["Joint"]);
  });

  test.each(["R12", "doseuse r 12", "verin 2", "vérins", "veri", "photoelectrique", "SN-9", "9-771"])(
    "%s still finds them by what they have fitted",
    async (query) => expect(await found(query, ["machine"])).toHaveLength(LINES.length),
  );

  test("a write goes by a fitted part's serial number, and not by its name", async () => {
    expect(await written("SN 9 77104", "machine")).toEqual(["Doseuse ligne 4"]);
    expect(await written("vérin", "machine")).toEqual([]);
  });

  test("a part that is asked with its site is answered with the argument for that", async () => {
    expect((await call("search_inventory", { query: "joint vitré" })).notice).toContain("siteId");
    expect((await call("search_inventory", { query: "joint doseuse" })).notice).not.toContain("siteId");
  });
});

test("a bin is found among more machines with its numbers than a search counts", async () => {
  const lines = Array.from({ length: 1100 }, (_, place) => [
    `Four ${place + 100};Usine;J;R12`,
    `Four ${place + 100};Usine;J;R3`,
  ]);
  const { call } = await plantOf(
    ["pieces", "Name;Reference;Site;Bin;Stock", "Joint;J;Usine;A-12-3;1"],
    ["bom", "Machine;Site;Reference;Position", ...lines.flat()],
  );
  const { items, totalIsLowerBound } = await call("search_inventory", { query: "A-12-3" });
  expect([items.map(({ name }) => name), totalIsLowerBound]).toEqual([["Joint"], undefined]);
  expect((await call("search_inventory", { query: "R12" })).total).toBe(1000);
});

test("a write gives each label to the word before it, wherever else the machine has that label", async () => {
  const labels = ["1", "2", "12", "A", "B", "D"];
  const machines = labels.flatMap((unit) =>
    labels.map((line) => ({ unit, line, name: `Tapis ${unit} ligne ${line}` })),
  );
  const sameSort = machines.filter(({ unit, line }) => /\d/.test(unit) === /\d/.test(line));
  const { written } = await plantOf([
    "machines",
    "Name;Reference;Site",
    ...sameSort.map(({ name }, place) => `${name};T-${place};Usine`),
  ]);
  const label = fc.constantFrom(undefined, ...labels);
  await fc.assert(
    fc.asyncProperty(label, label, async (unit, line) => {
      const meant = sameSort.filter((one) => one.unit === (unit ?? one.unit) && one.line === (line ?? one.line));
      const query = [unit && `tapis ${unit}`, line && `ligne ${line}`].filter(Boolean).join(" ") || "tapis";
      expect(await written(query, "machine")).toEqual(meant.map(({ name }) => name).sort());
    }),
    { numRuns: 60 },
  );
});

test("a write takes a line from the machine's site, and not its number from the machine's name", async () => {
  const { written } = await plantOf(["machines", "Name;Site", "Convoyeur 4;Ligne 1", "Convoyeur 1;Ligne 4"]);
  expect(await written("ligne 4", "machine")).toEqual(["Convoyeur 1"]);
  expect(await written("convoyeur 4", "machine")).toEqual(["Convoyeur 4"]);
});

describe("on parts", async () => {
  const { call, found, written } = await plantOf([
    "pieces",
    "Name;Reference;Site;Bin;Stock",
    "Vis fine;M2.5;Magasin;B-4-2;1",
    "Vis forte;M25;Magasin;C-1;1",
    "Vis à tête 4;V-100;Magasin;C-1;1",
    "Vanne DN 25 PN 50;F7-624;Magasin;C-1;1",
    "Vanne DN 50;PO-12;Magasin;C-1;1",
    "Moteur 2 pôles;MO-A;Magasin;C-1;1",
  ]);
  await call("upsert_custom_field_values", { entityId: "MO-A", fields: [{ name: "Puissance", value: "4 kW" }] });

  test.each([
    ["M2,5", ["Vis fine"]],
    ["M25", ["Vis forte"]],
    ["vis 4", ["Vis à tête 4"]],
    ["vis à tête", ["Vis à tête 4"]],
    ["vis B-4-2", ["Vis fine"]],
    ["vis B 4 2", ["Vis fine"]],
    ["DN50", ["Vanne DN 50"]],
    ["moteur 4 kW", ["Moteur 2 pôles"]],
    ["moteur 4kW", ["Moteur 2 pôles"]],
  ])("%s is written to %j, which a search gives first", async (query, names) => {
    expect(await written(query, "piece")).toEqual(names);
    expect((await found(query))[0]).toBe(names[0]);
  });

  test("the letters and the digits of a word are not taken from two places", async () => {
    expect(await found("DN50")).toEqual(["Vanne DN 50"]);
    expect(await found("F624")).toEqual([]);
  });

  test("a search still takes a number from the record's own reference or field", async () => {
    expect(await found("vanne 12")).toEqual(["Vanne DN 50"]);
    expect(await found("moteur 4")).toEqual(["Moteur 2 pôles"]);
  });
});

describe("among sizes that share their digits", async () => {
  const names = [
    ...['1/2"', "G1/2", '1"', '3/4"', '1"1/2', '1 1/2"', '2"'].map((size) => `Raccord ${size}`),
    ...["Distributeur 3/2", "Distributeur 5/3 2 bobines", "Moteur 4 kW 2 pôles", "Moteur 2kW 4 pôles"],
    ...["Courroie A 42", "Courroie à dents", "Groupe D", "Groupe d'eau glacée", "Graisse H1 6002 2RS"],
    ...["Lame 2", "Lame 2A", "Vis M8×30 inox A4", "Vis M8x300", "Vérin D20", "Vérin inox"],
  ];
  const { call, found, written } = await plantOf(["sites", "Name", "Magasin"]);
  for (const name of names) {
    const { id: itemId } = await call("create_piece", { name });
    await call("adjust_stock", { itemId, count: 1, bin: "A-1-2, D-20-2" });
  }

  test.each([
    ['raccord 1/2"', ['Raccord 1/2"', "Raccord G1/2"]],
    ['raccord 1"', ['Raccord 1"']],
    ['raccord 2"', ['Raccord 2"']],
    ['raccord 1"1/2', ['Raccord 1 1/2"', 'Raccord 1"1/2']],
    ["distributeur 3/2", ["Distributeur 3/2"]],
    ["graisse 1/2", []],
    ["graisse 2", []],
    ["moteur 4 pôles", ["Moteur 2kW 4 pôles"]],
    ["moteur 2 pôles", ["Moteur 4 kW 2 pôles"]],
    ["moteur 2 kW", ["Moteur 2kW 4 pôles"]],
    ["courroie A", ["Courroie A 42"]],
    ["courroie à dents", ["Courroie à dents"]],
    ["courroie a dents", ["Courroie à dents"]],
    ["groupe D", ["Groupe D"]],
    ["groupe d'eau", ["Groupe d'eau glacée"]],
    ["lame 2", ["Lame 2"]],
    ["vis 4", []],
    ["M8x30", ["Vis M8×30 inox A4"]],
    ["vérin D 20", ["Vérin D20"]],
  ])("%s is written to %j", async (query, expected) => expect(await written(query, "piece")).toEqual(expected));

  test("a search takes the start of a bin, and not a fraction for its end", async () => {
    expect(await found("vérin A-1")).toEqual(["Vérin D20", "Vérin inox"]);
    expect(await found("vérin 1/2")).toEqual([]);
  });
});
