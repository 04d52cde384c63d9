import Big from "big.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openServer } from "../../support/plant.js";

const server = await openServer();

async function newStore() {
  const plant = await server.newPlant();
  const { call } = plant;
  for (const name of ["Nord", "Sud"]) await call("create_site", { name });
  for (const name of ["Maker", "Seller"]) await call("create_constructeur", { name, email: `${name}@example.org` });
  await call("create_machine", { name: "Press", siteId: "Nord" });
  const { id } = await call("create_piece", { name: "Seal", reference: "S", prix: "2.50" });
  const adjust = (args) => call("adjust_stock", { itemId: "S", siteId: "Nord", ...args });
  return {
    ...plant,
    id,
    adjust,
    undo: ({ changeId }) => call("undo_change", { changeIds: [changeId] }),
    level: async (args) => (await call("list_stock", { itemId: "S", siteId: "Nord", ...args })).items[0],
    ledger: async (args) => (await call("list_movements", args)).items.map(({ kind, delta }) => `${kind} ${delta}`),
  };
}

describe("the ledger", () => {
  test("has each kind of movement, newest first, at the price of its time", async () => {
    const { call, adjust, ledger } = await newStore();
    await call("import_table", { as: "pieces", csv: "Reference,Site,Stock\nS,Nord,10" });
    expect(await adjust({ delta: 4, unitPrice: "3", constructeurId: "Seller" })).toMatchObject({
      delta: 4,
      value: "12.00",
    });
    await adjust({ delta: -2, machineId: "Press", note: "Leak" });
    await call("update_piece", { pieceId: "S", prix: "4" });
    await adjust({ delta: 1, machineId: "Press" });
    expect(await adjust({ delta: 3, toSiteId: "Sud" })).toMatchObject({ quantity: 10, delta: -3, to: { quantity: 3 } });
    expect(await adjust({ count: 10 })).toMatchObject({ delta: 0, value: "0.00" });
    expect(await ledger()).toEqual([
      "count 0",
      "transfer 3",
      "transfer -3",
      "return 1",
      "withdrawal -2",
      "receipt 4",
      "opening 10",
    ]);
    expect(await call("list_movements", { machineId: "Press" })).toMatchObject({
      totals: { count: 2, delta: -1, value: "-1.00" },
      items: [{ value: "4.00" }, { value: "-5.00", note: "Leak", actor: "agent", machine: { name: "Press" } }],
    });
    expect((await call("list_movements", { groupBy: "constructeur" })).items).toMatchObject([
      { group: null, count: 6, value: "24.00" },
      { group: { name: "Seller" }, value: "12.00" },
    ]);
  });

  test("keeps each step of a batch, even when they cancel out", async () => {
    const { call, adjust, ledger } = await newStore();
    await adjust({ count: 5 });
    const steps = [-2, 2].map((delta) => ({
      tool: "adjust_stock",
      arguments: { itemId: "S", machineId: "Press", delta },
    }));
    const { results, changeId } = await call("apply_changes", { steps });
    expect(results).toMatchObject([{ delta: -2, value: "-5.00" }, { delta: 2 }]);
    expect(await ledger({ machineId: "Press" })).toEqual(["return 2", "withdrawal -2"]);
    expect((await call("get_activity_log", { groupBy: "change" })).items[0]).toMatchObject({ changeId, count: 0 });
  });

  test("leaves out what is undone, until it is brought back", async () => {
    const { adjust, undo, ledger } = await newStore();
    await adjust({ delta: 5 });
    const undone = await undo(await adjust({ delta: -2 }));
    expect([await ledger(), await ledger({ kind: "withdrawal" }), await ledger({ kind: "reversal" })]).toEqual([
      ["receipt 5"],
      [],
      ["reversal 2"],
    ]);
    await undo(undone);
    expect(await ledger()).toEqual(["withdrawal -2", "receipt 5"]);
  });

  test("offsets a movement that is dated before a count, and knows the stock at any time", async () => {
    const { call, adjust, undo, level, ledger } = await newStore();
    await adjust({ delta: 10, at: "2025-01-10" });
    await adjust({ count: 7, at: "2025-03-10" });
    const late = await adjust({ delta: -3, at: "2025-02-10" });
    expect(late).toMatchObject({ quantity: 7, delta: -3, warnings: [expect.stringContaining("count stands")] });
    expect(await adjust({ delta: -1, at: "2025-04-10" })).toMatchObject({ quantity: 6 });
    const quantities = () =>
      Promise.all(
        ["2025-01-31", "2025-02-28", "2025-03-10", "2025-12-31"].map(async (asOf) => (await level({ asOf })).quantity),
      );
    expect(await quantities()).toEqual([10, 7, 7, 6]);
    expect(
      (await call("list_movements", { groupBy: "month" })).items.map(({ group, delta }) => [group, delta]),
    ).toEqual([
      ["2025-01", 10],
      ["2025-02", -3],
      ["2025-03", 0],
      ["2025-04", -1],
    ]);
    await undo(late);
    expect([await quantities(), await ledger({ kind: "count" })]).toEqual([[10, 10, 7, 6], ["count -3"]]);
    expect((await level()).lastCountedAt).toBe("2025-03-10T00:00:00.000Z");
  });

  test("warns of a backdated movement that the ledger cannot account for, and of no other", async () => {
    const { call, adjust } = await newStore();
    await adjust({ delta: 10, at: "2024-01-01" });
    expect(await adjust({ delta: -4, at: "2024-03-05T14:00Z" })).not.toHaveProperty("warnings");
    expect((await adjust({ delta: -1, at: "2023-06-01" })).warnings).toEqual([expect.stringMatching(/only 0 then/)]);
    expect(await adjust({ count: 6, at: "2024-03-05" })).toMatchObject({
      quantity: 2,
      warnings: [expect.stringMatching(/start of that day/)],
    });
    await call("import_table", { as: "pieces", csv: "Reference,Site,Stock\nS,Sud,10" });
    expect(await adjust({ siteId: "Sud", delta: -3, at: "1y" })).toMatchObject({
      quantity: 7,
      warnings: [expect.stringMatching(/Sud opened after that time/)],
    });
  });

  test("does not let a later count hide a transfer of what never was", async () => {
    const { adjust, refusal, level } = await newStore();
    await adjust({ count: 5 });
    const transfer = { itemId: "S", siteId: "Nord", toSiteId: "Sud", at: "2d" };
    expect(await refusal("adjust_stock", { ...transfer, delta: 50 })).toMatch(/^CONFLICT.*had 0 then and has 5 now/);
    await adjust({ ...transfer, delta: 2 });
    expect([(await level()).quantity, (await level({ siteId: "Sud" })).quantity]).toEqual([5, 2]);
  });

  test("refuses a period that ends before it starts", async () => {
    const { refusal } = await newStore();
    expect(await refusal("list_movements", { since: "1d", until: "2y" })).toMatch(/^VALIDATION.*since is after until/);
  });

  test("outlives its part, its site and its machine", async () => {
    const { call, id, adjust } = await newStore();
    const { id: siteId } = await call("create_site", { name: "Store", parentId: "Nord" });
    await adjust({ siteId, delta: 5, at: "2025-01-10" });
    await adjust({ siteId, delta: -1, machineId: "Press" });
    await call("delete_machine", { machineId: (await call("get_machine", { machineId: "Press" })).id });
    expect((await call("delete_piece", { pieceId: id })).warnings).toEqual([
      expect.stringContaining("4 at Nord / Store"),
    ]);
    await call("delete_site", { siteId });
    expect(await call("list_movements", { itemId: id, siteId: "Nord" })).toMatchObject({
      totals: { count: 3, delta: 0 },
      items: [
        { kind: "count", item: { name: "Seal", deleted: true } },
        { machine: { name: "Press" }, site: { name: "Store" } },
        {},
      ],
    });
    expect((await call("list_stock", { asOf: "2025-06-01" })).items).toMatchObject([{ quantity: 5, value: null }]);
  });

  test("says when it does not reach as far back as a question", async () => {
    const { call, adjust } = await newStore();
    await adjust({ delta: 5, at: "100d" });
    expect((await call("list_stock", { idleSince: "730d" })).notice).toContain("The ledger began");
    expect(await call("list_stock", { idleSince: "30d" })).not.toHaveProperty("notice");
  });

  test.each([
    [{ delta: 1, toSiteId: "Nord" }, /two different sites/],
    [{ delta: -1, toSiteId: "Sud" }, /positive delta/],
    [{ delta: 9, toSiteId: "Sud" }, /has 5/],
    [{ delta: -1, at: "2999-01-01" }, /in the future/],
    [{ minimum: 4, maximum: 3 }, /under minimum/],
    [{ bin: "A", unitPrice: "3" }, /give delta or count/],
    [{ count: 1, at: "2020-01-01" }, /opened at/],
  ])("refuses %j, and writes nothing", async (args, message) => {
    const { call, refusal, dump } = await newStore();
    await call("import_table", { as: "pieces", csv: "Reference,Site,Stock\nS,Nord,5" });
    const before = await dump();
    expect(await refusal("adjust_stock", { itemId: "S", siteId: "Nord", ...args })).toMatch(message);
    expect(await dump()).toEqual(before);
  });
});

describe("what to order", () => {
  const TERMS = [
    { constructeurId: "Maker", reference: "M-1", role: "maker", prix: "1" },
    { constructeurId: "Seller", reference: "X-1", prix: "2.10", packSize: 4, leadTimeDays: 9 },
  ];

  test("reaches the maximum in whole packs of the usual supplier, less what is on order", async () => {
    const { call, adjust, level, undo } = await newStore();
    await call("update_piece", { pieceId: "S", constructeurs: TERMS });
    await adjust({ count: 1, minimum: 3, maximum: 10 });
    expect(await level()).toMatchObject({ toOrder: 12, orderValue: "25.20", value: "2.50" });
    expect((await call("list_stock", { toOrder: true, groupBy: "constructeur" })).items).toMatchObject([
      { group: { name: "Seller" }, email: "Seller@example.org", orderValue: "25.20" },
    ]);
    expect((await call("list_stock", { constructeurId: "Maker" })).total).toBe(0);

    await adjust({ onOrder: 12 });
    expect([await level(), await level({ toOrder: true })]).toMatchObject([
      { toOrder: 0, belowMinimum: true },
      undefined,
    ]);
    const first = await adjust({ delta: 8 });
    expect([first.onOrder, (await adjust({ delta: 8 })).onOrder]).toEqual([4, 0]);
    await undo(first);
    expect(await level({ onOrder: true })).toMatchObject({ quantity: 9, onOrder: 4 });
  });

  test("comes in shorter pages, unless a limit is given", async () => {
    const { call } = await newStore();
    const rows = Array.from({ length: 40 }, (_, index) => `Part ${index},Nord,0,2`);
    await call("import_table", { as: "pieces", csv: ["Name,Site,Stock,Minimum", ...rows].join("\n") });
    expect(await call("list_stock", { toOrder: true })).toMatchObject({
      limit: 20,
      pageCount: 2,
      totals: { count: 40 },
    });
    expect((await call("list_stock", { toOrder: true, limit: 40 })).items).toHaveLength(40);
    expect((await call("list_stock", { belowMinimum: true })).items).toHaveLength(30);
  });

  test("a change of usual supplier shows in history, and a maker is told why nothing is bought from it", async () => {
    const { call, adjust } = await newStore();
    await adjust({ count: 1 });
    await call("update_piece", { pieceId: "S", constructeurs: ["Maker", "Seller"] });
    await call("update_piece", { pieceId: "S", constructeurs: ["Seller", "Maker"] });
    expect((await call("get_entity_history", { entityId: "S" })).items[0].diff).toEqual([
      { field: "constructeur", of: "Maker", before: { position: 1 }, after: { position: 2 } },
    ]);
    expect((await call("list_stock", { constructeurId: "Maker" })).notice).toMatch(/usual supplier/);
    expect(await call("list_stock", { constructeurId: "Seller" })).not.toHaveProperty("notice");
  });

  test("a supplier's terms that are left out are kept", async () => {
    const { call } = await newStore();
    const update = async (constructeurs) => (await call("update_piece", { pieceId: "S", constructeurs })).constructeurs;
    const shown = await update(TERMS);
    expect([await update(["Maker", "Seller"]), await update(shown)]).toEqual([shown, shown]);
    expect(await update([{ constructeurId: "Seller", prix: "3", packSize: null }])).toEqual([
      { id: shown[1].id, name: "Seller", reference: "X-1", prix: "3.00", leadTimeDays: 9 },
    ]);
  });

  test("an obsolete part is not ordered, and shows what takes its place wherever its stock is", async () => {
    const { call, refusal, adjust, level } = await newStore();
    await call("create_piece", { name: "Newest" });
    await call("create_piece", { name: "Newer", status: "obsolete", replacedById: "Newest" });
    await call("create_product", { name: "Paste" });
    await call("adjust_stock", { itemId: "Newest", siteId: "Sud", count: 2, bin: "B1" });
    await call("update_piece", {
      pieceId: "S",
      status: "obsolete",
      replacedById: "Newer",
      substituteIds: ["Paste"],
      constructeurs: TERMS,
    });
    await call("add_machine_links", { machineId: "Press", links: [{ entityId: "S" }] });
    const expected = {
      leadTimeDays: 9,
      alternatives: [
        { name: "Newer", status: "obsolete" },
        { name: "Newest", stock: [{ quantity: 2, bin: "B1" }] },
        { name: "Paste", as: "substitute" },
      ],
    };
    const shown = [
      await adjust({ count: 1, minimum: 5 }),
      await level(),
      (await call("search_inventory", { query: "seal" })).items[0],
      (await call("get_bom", { itemId: "Press" })).items[0],
    ];
    for (const view of shown) expect(view).toMatchObject(expected);
    expect([shown[1].toOrder, shown[3].heldBy[0].name]).toEqual([0, "Press"]);
    expect(await refusal("adjust_stock", { itemId: "S", siteId: "Nord", delta: -2 })).toMatch(
      /In its place.*Newest.*2 at Sud/,
    );
    expect(await refusal("update_piece", { pieceId: "Newest", replacedById: "S" })).toMatch(
      /^CONFLICT.*Newest > Seal > Newer > Newest/,
    );
  });
});

test("bins are matched by their start, among several, and come in the order of the shelves", async () => {
  const { call } = await newStore();
  await call("import_table", { as: "pieces", site: "Nord", csv: "Name;Bin\na;A-10\nb;Z-1, A-2\nc;BA-1\nd;É%1" });
  const names = async (bin) => (await call("list_stock", { bin })).items.map(({ item }) => item.name);
  expect([await names("a-"), await names("b, z"), await names("e%"), await names("%")]).toEqual([
    ["b", "a"],
    ["c", "b"],
    ["d"],
    [],
  ]);
});

test("a query's totals cover all its matches, and their pages run in order of name, whatever the kind", async () => {
  const { call } = await newStore();
  const names = Array.from({ length: 2100 }, (_, index) => `Bolt ${index}`);
  const rows = names.map((name, index) => `${["piece", "product", "composant"][index % 3]},${name},1,2`);
  await call("import_table", { as: "pieces", site: "Nord", csv: ["Type,Name,Price,Stock", ...rows].join("\n") });
  const { totals, items } = await call("list_stock", { query: "bolt", page: 3 });
  expect(totals).toMatchObject({ count: 2100, value: "4200.00" });
  expect(items.map(({ item }) => item.name)).toEqual(names.slice(60, 90));
});

test("totals are exact for any amounts, however they are grouped", async () => {
  const amount = fc
    .tuple(fc.oneof(fc.nat(99), fc.nat(999_999), fc.nat(999_999_999)), fc.stringMatching(/^\d{0,5}[1-9]$|^0$/))
    .map(([whole, fraction]) => new Big(`${whole}.${fraction}`).toFixed());
  const part = fc.record({
    prix: fc.option(amount),
    count: amount,
    minimum: amount,
    packSize: fc.option(amount.filter((size) => size !== "0")),
    siteId: fc.constantFrom("Nord", "Sud"),
  });
  const rounded = (values) =>
    values
      .reduce((sum, value) => sum.plus(value), new Big(0))
      .round(6, Big.roundHalfUp)
      .toFixed();

  await fc.assert(
    fc.asyncProperty(fc.array(part, { minLength: 8, maxLength: 8 }), async (parts) => {
      const { call } = await newStore();
      const steps = parts.flatMap(({ prix, count, minimum, packSize, siteId }, index) => [
        {
          tool: "create_piece",
          as: `p${index}`,
          arguments: {
            name: "P",
            prix,
            constructeurs: [{ constructeurId: "Seller", packSize: packSize && Number(packSize) }],
          },
        },
        {
          tool: "adjust_stock",
          arguments: { itemId: `$p${index}`, siteId, count: Number(count), minimum: Number(minimum) },
        },
      ]);
      await call("apply_changes", { steps });
      const millionths = (text) => BigInt(new Big(text).times(1e6).toFixed());
      function toOrder({ count, minimum, packSize }) {
        const [short, pack] = [millionths(minimum) - millionths(count), millionths(packSize ?? "0.000001")];
        return new Big(String(short > 0n ? ((short + pack - 1n) / pack) * pack : 0n)).times("0.000001");
      }
      const priced = parts.filter(({ prix }) => prix !== null);
      const value = rounded(priced.map(({ count, prix }) => new Big(count).times(prix)));
      const orderValue = rounded(priced.map((each) => toOrder(each).times(each.prix)));
      for (const args of [{}, { groupBy: "site" }, { groupBy: "constructeur", asOf: "2999-01-01" }]) {
        const { totals } = await call("list_stock", args);
        expect([rounded([totals.value]), rounded([totals.orderValue]), totals.unpriced]).toEqual([
          value,
          orderValue,
          8 - priced.length,
        ]);
      }
      const rows = (await call("list_stock")).items;
      expect(rounded(rows.map((row) => row.toOrder))).toBe(rounded(parts.map(toOrder)));
      const { totals } = await call("list_movements", { groupBy: "item" });
      expect([rounded([totals.value]), rounded([totals.delta])]).toEqual([
        value,
        rounded(parts.map(({ count }) => count)),
      ]);
    }),
    { numRuns: 12 },
  );
});
