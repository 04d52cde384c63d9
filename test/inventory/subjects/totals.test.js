import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openServer } from "../../support/plant.js";

const server = await openServer();
const step = (tool, args, as) => ({ tool, arguments: args, as });
const holding = (entityId, ...held) =>
  step("update_slots", {
    entityId,
    slots: held.map(([selectedComposantId, quantity]) => ({ add: true, selectedComposantId, quantity })),
  });

async function plantWith(steps) {
  const plant = await server.newPlant();
  await plant.call("apply_changes", {
    steps: [step("create_site", { name: "Nord" }), step("create_machine", { name: "M", siteId: "Nord" }), ...steps],
  });
  return plant;
}

test("30 levels that each hold the next twice give 2^30", async () => {
  const levels = Array.from({ length: 31 }, (_, n) => `L${n}`);
  const { call } = await plantWith([
    ...levels.map((name) => step("create_composant", { name, prix: name === "L30" ? "0.000001" : undefined })),
    ...levels.slice(1).map((below, n) => holding(levels[n], [below], [below])),
    step("add_machine_links", { machineId: "M", links: [{ entityId: "L0" }] }),
  ]);
  const bom = await call("get_bom", { itemId: "M", query: "L30" });
  expect(bom).toMatchObject({ items: [{ quantity: 2 ** 30, leaf: true }], totalCost: "1073.741824" });
  expect(await call("where_used", { itemId: "L30" })).toMatchObject({
    items: [{ name: "M", quantity: 2 ** 30, paths: [levels] }],
    usedIn: [{ name: "L29", quantity: 2 }],
  });
  expect(JSON.stringify(await call("get_machine_structure", { machineId: "M" }))).toMatch(/^.{19000,25000}$/);
});

test("a deep chain of fractions keeps its total right, and one that multiplies past all sense is refused", async () => {
  const { call, refusal } = await server.newPlant();
  const chain = (name, quantities) => {
    const rows = quantities.map((quantity, index) => `${index + 1};${name}${index};${quantity}`);
    return call("import_table", {
      as: "bom",
      machine: name,
      site: "N",
      decimal: "point",
      csv: ["Level;Name;Quantity", ...rows].join("\n"),
    });
  };
  // The way down has some 600 digits, and the way back up cancels it.
  await chain("A", [...Array(150).fill("0.015625"), ...Array(150).fill("64"), "3"]);
  expect((await call("get_bom", { itemId: "A", query: "A300" })).items[0]).toMatchObject({ name: "A300", quantity: 3 });
  expect((await call("where_used", { itemId: "A300" })).totalQuantity).toBe(3);
  await chain("B", Array(40).fill("999999999"));
  expect(await refusal("get_bom", { itemId: "B" })).toMatch(/^CONFLICT.*10\^300/);
});

test("totals agree with a walk of every path, on random graphs", async () => {
  const node = fc.record({
    prix: fc.option(fc.nat(9), { freq: 2 }),
    holds: fc.array(fc.tuple(fc.nat(), fc.integer({ min: 1, max: 3 })), { maxLength: 3 }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(node, { minLength: 3, maxLength: 7 }), async (nodes) => {
      const held = (n) => (n === 0 ? [] : nodes[n].holds.map(([pick, quantity]) => [pick % n, quantity]));
      const top = nodes.length - 1;
      const { call } = await plantWith([
        ...nodes.map(({ prix }, n) => step("create_composant", { name: `N${n}`, prix })),
        ...nodes.flatMap((_, n) =>
          held(n).length > 0 ? holding(`N${n}`, ...held(n).map(([below, quantity]) => [`N${below}`, quantity])) : [],
        ),
        step("add_machine_links", { machineId: "M", links: [{ entityId: `N${top}`, quantity: 2 }] }),
      ]);
      const sum = (n, of) => held(n).reduce((total, [below, quantity]) => total + quantity * of(below), 0);
      const count = (n, wanted) => (n === wanted ? 1 : sum(n, (below) => count(below, wanted)));
      const cost = (n) => nodes[n].prix ?? sum(n, cost);
      const bom = await call("get_bom", { itemId: "M" });
      expect(Number(bom.totalCost)).toBe(2 * cost(top));
      for (const n of nodes.keys()) {
        const expected = 2 * count(top, n);
        expect(bom.items.find(({ name }) => name === `N${n}`)?.quantity ?? 0).toBe(expected);
        expect((await call("where_used", { itemId: `N${n}` })).totalQuantity).toBe(expected);
      }
    }),
    { numRuns: 20 },
  );
});

test("costs are exact, count nothing twice, and say what they lack", async () => {
  const { call } = await plantWith([
    step("create_model_type", {
      name: "Box",
      category: "composant",
      structure: { requirements: [{ name: "Lid", type: "piece", required: true }] },
    }),
    step("create_piece", { name: "Rivet", prix: "0.00485" }),
    step("create_piece", { name: "Cable", prix: "0.1" }),
    ...["Mystery", "Covered"].map((name) => step("create_composant", { name })),
    step("create_composant", { name: "Bought", prix: "100", modelTypeId: "Box" }),
    holding("Bought", ["Covered"]),
    step("add_machine_links", {
      machineId: "M",
      links: [
        { entityId: "Rivet", quantity: 12_000 },
        { entityId: "Cable", quantity: 1 },
        { entityId: "Cable", quantity: 2, overrides: { prix: "0.2" } },
        { entityId: "Bought" },
        { entityId: "Mystery" },
      ],
    }),
  ]);
  const { items, ...totals } = await call("get_bom", { itemId: "M" });
  expect(items.map(({ name, quantity, cost }) => `${name} ${quantity} ${cost}`)).toEqual([
    "Bought 1 100.00",
    "Cable 3 0.50",
    "Covered 1 null",
    "Mystery 1 null",
    "Rivet 12000 58.20",
  ]);
  expect(totals).toMatchObject({
    totalCost: "158.70",
    unpriced: [{ name: "Mystery" }],
    emptySlots: [{ requirementName: "Lid", required: true, in: { name: "Bought" } }],
  });
});

describe("stock", () => {
  test("withdrawals from two servers at once lose no update, and stop at zero", async () => {
    const clients = [await server.connect(), await (await openServer({ place: server.place })).connect()];
    const [{ call }] = clients;
    await call("create_site", { name: "Nord" });
    await call("create_piece", { name: "Seal" });
    await call("adjust_stock", { itemId: "Seal", count: 5 });
    const replies = await Promise.all(
      [0, 1, 0, 1].map((n) => clients[n].attempt("adjust_stock", { itemId: "Seal", delta: -2 })),
    );
    expect(replies.map(({ data, code }) => data?.quantity ?? code).sort()).toEqual([1, 3, "CONFLICT", "CONFLICT"]);
    expect((await call("list_stock")).items).toMatchObject([{ quantity: 1 }]);
  });

  test("the site is never guessed, and a shortage says where else to look", async () => {
    const { call, refusal } = await plantWith([
      step("create_site", { name: "Sud" }),
      step("create_product", { name: "Oil" }),
    ]);
    expect(await refusal("adjust_stock", { itemId: "Oil", delta: 1 })).toMatch(/siteId is required.*Nord.*Sud/);
    await call("adjust_stock", { itemId: "Oil", siteId: "Sud", count: 0.3, minimum: 0.2 });
    expect(await call("adjust_stock", { itemId: "Oil", delta: -0.1 })).toMatchObject({
      quantity: 0.2,
      belowMinimum: false,
    });
    expect(await refusal("adjust_stock", { itemId: "Oil", machineId: "M", delta: -0.1 })).toMatch(
      /^CONFLICT.*Nord has 0 .*Elsewhere: 0.2 at Sud/,
    );
    const { id: siteId } = await call("get_site", { siteId: "Sud" });
    expect(await refusal("delete_site", { siteId })).toMatch(/used by product "Oil"/);
    await call("adjust_stock", { itemId: "Oil", count: 0 });
    await call("delete_site", { siteId });
  });
});

describe("field filters", async () => {
  const values = {
    Small: ["1,5 kW", "400 V", "2019-04-08", "6205-2RS"],
    Large: ["11 kW", "400V", "2024-01-31", "6205-ZZ"],
    Odd: ["4", "230 V", "unknown", "6306"],
  };
  const { call, refusal } = await plantWith(
    Object.entries(values).flatMap(([name, own]) => [
      step("create_composant", { name: `${name} motor` }, name),
      step("upsert_custom_field_values", {
        entityId: `$${name}`,
        fields: ["Power", "Tension", "Fitted", "Bearing"].map((field, n) => ({ name: field, value: own[n] })),
      }),
    ]),
  );

  test.each([
    [
      [
        ["power", "gte", "4 kW"],
        ["Tension", "eq", 400],
      ],
      "Large",
    ],
    [[["Power", "lte", 4]], "Odd Small"],
    [[["Power", "gt", 4]], "Large"],
    [[["Fitted", "lt", "2020-01-01"]], "Small"],
    [[["Fitted", "gt", "2020-01-01"]], "Large"],
    [[["Bearing", "eq", "6205-2rs"]], "Small"],
    [[["Bearing", "contains", "205-"]], "Large Small"],
  ])("%j gives %s, with a query or without", async (filters, expected) => {
    const fields = filters.map(([name, op, value]) => ({ name, op, value }));
    for (const query of [undefined, "motors"]) {
      expect(
        (await call("search_inventory", { query, fields })).items
          .map(({ name }) => name.split(" ")[0])
          .sort()
          .join(" "),
      ).toBe(expected);
    }
  });

  test("a mistake in a filter is named", async () => {
    expect((await call("search_inventory", { fields: [{ name: "Powr", op: "gt", value: 1 }] })).notice).toMatch(
      /Did you mean Power/,
    );
    expect(await refusal("search_inventory", { fields: [{ name: "Power", op: "gt", value: "big" }] })).toMatch(
      /needs a number/,
    );
  });
});

test("a total by supplier says when that firm is entered twice, and what a routine lacks names its supplier", async () => {
  const { call } = await server.newPlant();
  for (const name of ["Rubix", "RUBIX FRANCE S.A.S.", "Rubix Hydraulique", "Rexel"])
    await call("create_constructeur", { name });
  for (const tool of ["list_stock", "list_movements"]) {
    const noticeOf = async (constructeurId) => (await call(tool, { constructeurId })).notice ?? "";
    expect(await noticeOf("Rubix")).toMatch(/leaves out constructeur "RUBIX FRANCE S.A.S." \(\w+\), which/);
    for (const other of ["Rexel", "Rubix Hydraulique"]) expect(await noticeOf(other)).not.toContain("leaves out");
  }
  await call("create_site", { name: "North" });
  await call("create_machine", { name: "Press", siteId: "North" });
  await call("create_piece", { name: "Belt", constructeurs: ["Rexel"] });
  await call("set_routine", {
    machineId: "Press",
    name: "Belt",
    everyDays: 7,
    parts: [{ itemId: "Belt", quantity: 1 }],
  });
  expect((await call("list_due")).shortInAll).toMatchObject([{ name: "Belt", supplier: "Rexel" }]);
});
