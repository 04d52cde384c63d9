import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openServer } from "../../support/plant.js";

const server = await openServer();
const DAY = 86_400_000;

async function workshop() {
  const plant = await server.newPlant();
  const steps = [
    ["create_site", { name: "Nord" }],
    ["create_site", { name: "Ligne 1", parentId: "Nord" }],
    ["create_site", { name: "Sud" }],
    ["create_machine", { name: "Presse", reference: "PR-1", siteId: "Ligne 1" }],
    ["create_machine", { name: "Four", siteId: "Sud" }],
    ["create_piece", { name: "Joint torique", reference: "J-20", prix: "2.35" }],
    ["create_product", { name: "Huile", prix: "9.999" }],
    ["add_machine_links", { machineId: "Presse", links: [{ entityId: "J-20" }] }],
    ["adjust_stock", { itemId: "J-20", siteId: "Nord", count: 5, bin: "A1", at: "2020-01-01" }],
    ["adjust_stock", { itemId: "J-20", siteId: "Sud", count: 9, at: "2020-01-01" }],
  ];
  await plant.call("apply_changes", { steps: steps.map(([tool, args]) => ({ tool, arguments: args })) });
  return {
    ...plant,
    log: (args) => plant.call("log_intervention", { machineId: "Presse", text: "Fuite", ...args }),
    undo: ({ changeId }) => plant.call("undo_change", { changeIds: [changeId] }),
    level: async (siteId = "Nord") => (await plant.call("list_stock", { itemId: "J-20", siteId })).items[0].quantity,
    meter: async () => (await plant.call("get_machine", { machineId: "Presse" })).meter,
    due: async (args = { machineId: "Presse" }) => (await plant.call("list_due", args)).items,
  };
}
const seals = (quantity, more) => [{ itemId: "J-20", quantity, ...more }];

test("logging withdraws the parts, closes comments and shows in the history, and undo takes it all back", async () => {
  const { call, log, undo, level, refusal } = await workshop();
  const comment = await call("create_comment", { entityId: "Presse", content: "Goutte" });
  const parts = [...seals(2), { itemId: "Huile", quantity: 0.5, fromStock: false }];
  const logged = await log({ parts, itemId: "J-20", resolves: [comment.id] });
  expect(logged).toMatchObject({
    kind: "breakdown",
    by: "agent",
    partsCost: "9.6995",
    stock: [{ quantity: 3, bin: "A1" }],
  });
  expect((await call("list_movements", { machineId: "Presse" })).items).toMatchObject([
    { kind: "withdrawal", delta: -2, value: "-4.70", interventionId: logged.id, changeId: logged.changeId },
  ]);
  expect((await call("list_comments")).total).toBe(0);
  expect((await call("get_entity_history", { entityId: "Presse" })).items[0].diff).toContainEqual(
    expect.objectContaining({ field: "parts", after: "2 × Joint torique, 0.5 × Huile (not from stock)" }),
  );
  expect(await refusal("delete_machine", { machineId: logged.machine.id })).toMatch(
    /^CONFLICT.*interventions.*retired/,
  );
  await undo(logged);
  expect([await level(), (await call("list_comments")).total, (await call("list_interventions")).total]).toEqual([
    5, 1, 0,
  ]);
});

test("a correction moves the difference, at the price and the date of the job", async () => {
  const { call, log, undo, level } = await workshop();
  const { id: interventionId } = await log({ parts: seals(2), at: "2021-03-05" });
  await call("update_piece", { pieceId: "J-20", prix: "100" });
  const correct = (args) => call("update_intervention", { interventionId, ...args });
  expect(await correct({ parts: seals(3) })).toMatchObject({ partsCost: "7.05", stock: [{ delta: -1, quantity: 2 }] });
  expect((await correct({ text: "Fuite d'huile", downtimeMinutes: 5 })).stock).toEqual([]);
  await correct({ at: "2021-04-05" });
  const { items } = await call("list_movements", { machineId: "Presse", groupBy: "month" });
  expect(items).toMatchObject([
    { group: "2021-03", delta: 0 },
    { group: "2021-04", delta: -3, value: "-7.05" },
  ]);
  const moved = await correct({ parts: seals(1, { siteId: "Sud" }) });
  expect([await level(), await level("Sud")]).toEqual([5, 8]);
  await undo(moved);
  expect([await level(), await level("Sud")]).toEqual([2, 9]);
});

test("the log outlives a part, and follows one that is merged", async () => {
  const { call, log } = await workshop();
  const [twin, gone] = [await call("create_piece", { name: "Joint" }), await call("create_piece", { name: "Cale" })];
  for (const itemId of ["J-20", twin.id, gone.id]) await log({ itemId });
  await call("merge_records", { keepId: "J-20", mergeIds: [twin.id] });
  await call("delete_piece", { pieceId: gone.id });
  expect((await call("list_interventions", { groupBy: "item" })).items).toMatchObject([
    { group: { name: "Joint torique" }, count: 2 },
    { group: { name: "Cale", deleted: true }, count: 1 },
  ]);
  expect((await call("list_interventions", { itemId: "J-20" })).total).toBe(2);
});

describe("bad input says what to do, and writes nothing", async () => {
  const plant = await workshop();
  await plant.log({ meter: 100, at: "2021-01-01" });
  await plant.log({ meter: 300, at: "2021-03-01" });
  await plant.call("set_routine", { machineId: "Presse", name: "Vidange", everyDays: 9 });
  const logging = (args) => ["log_intervention", { machineId: "Presse", text: "Fuite", ...args }];
  test.each([
    [...logging({ parts: [...seals(3), ...seals(3)] }), /has 5 .* 6 cannot.*9 at Sud.*fromStock: false/],
    [...logging({ meter: 299 }), /read 300.*backwards.*meter: null/],
    [...logging({ meter: 99, at: "2021-02-01" }), /read 100.*backwards/],
    [...logging({ meter: 301, at: "2021-02-01" }), /read 300.*backwards/],
    ["update_machine", { machineId: "Presse", meter: 299 }, /backwards/],
    [...logging({ at: "2999-01-01" }), /in the future/],
    [...logging({ routine: "Graissage" }), /Routine not found.*"Vidange"/],
    [...logging({ resolves: ["cmt_000000000000"] }), /Comment not found/],
    [
      ...logging({ machineId: "la presse du Nord", parts: [{ itemId: "joint", quantity: 1 }] }),
      /PR-1.*\n.*In Presse there is.*J-20/,
    ],
    ["set_routine", { machineId: "Presse", name: "Vidage" }, /needs everyDays or everyMeter.*"Vidange"/],
    [
      "set_routine",
      { machineId: "Presse", name: "Filtre", everyMeter: 9, lastDoneMeter: 400 },
      /past the machine's meter/,
    ],
  ])("%s %j", async (tool, args, message) => {
    const before = await plant.dump();
    expect(await plant.refusal(tool, args)).toMatch(message);
    expect(await plant.dump()).toEqual(before);
  });
});

test("a meter is its latest reading, whatever is undone or corrected, and starts again when it is replaced", async () => {
  const { call, log, undo, meter } = await workshop();
  await call("update_machine", { machineId: "Presse", meter: 1000 });
  const [first, second] = [await log({ meter: 1100.5 }), await log({ meter: 12_000 })];
  await log({ meter: 400, at: "2021-01-01" });
  await call("update_intervention", { interventionId: second.id, meter: 1200 });
  await undo(first);
  expect(await meter()).toBe(1200);
  await call("update_machine", { machineId: "Presse", meter: null });
  expect(await meter()).toBeNull();
  await log({ meter: 3 });
  expect(await meter()).toBe(3);
});

test("a routine falls due by whichever interval comes first, and doing it starts both again", async () => {
  const { call, log, undo, due } = await workshop();
  await call("update_machine", { machineId: "Presse", meter: 1000 });
  const routine = {
    machineId: "Presse",
    name: "Vidange",
    everyDays: 90,
    everyMeter: 500,
    parts: seals(7),
    instructions: "À chaud",
  };
  await call("set_routine", routine);
  await call("set_routine", { machineId: "Four", name: "Brûleur", everyDays: 30, lastDoneAt: "20d" });
  await call("set_routine", { machineId: "Four", name: "Porte", everyDays: 7, lastDoneAt: "2021-01-01" });
  const names = async (args) => (await due(args)).map(({ name, overdue }) => `${name}${overdue ? "!" : ""}`);
  expect([await names({}), await names({ withinDays: 9 }), await names({ siteId: "Nord" })]).toEqual([
    ["Porte!", "Brûleur"],
    ["Porte!"],
    [],
  ]);
  expect(await due()).toMatchObject([
    {
      dueMeter: 1500,
      instructions: "À chaud",
      parts: [{ quantity: 7 }],
      missingParts: [{ reference: "J-20", inStock: 5, missing: 2 }],
    },
  ]);

  await call("update_machine", { machineId: "Presse", meter: 1500 });
  expect(await names({ siteId: "Nord" })).toEqual(["Vidange!"]);
  const done = await log({ routine: "vidange", meter: 1510 });
  expect([done.kind, done.stock]).toEqual(["preventive", []]);
  await log({ routine: "Vidange", at: "2021-01-01", meter: 10 });
  expect(await due()).toMatchObject([
    { overdue: false, dueMeter: 2010, dueAt: new Date(Date.parse(done.at) + 90 * DAY).toISOString() },
  ]);
  await undo(done);
  expect(await names({ siteId: "Nord" })).toEqual(["Vidange!"]);

  await call("set_routine", { machineId: "Presse", name: "Vidange", lastDoneAt: "1d", lastDoneMeter: 1490 });
  await call("update_machine", { machineId: "Four", status: "retired" });
  expect(await names({})).toEqual([]);
  const copy = await call("clone_machine", { machineId: "Presse", name: "Presse 2" });
  await call("set_routine", { machineId: "Presse", name: "Vidange", remove: true });
  expect([await due(), await due({ machineId: copy.id })]).toMatchObject([
    [],
    [{ lastDoneAt: null, dueMeter: null, parts: [{ quantity: 7 }] }],
  ]);
});

test("a routine counts from the first reading, and the stock is not promised twice", async () => {
  const { call, due } = await workshop();
  for (const name of ["A", "B"])
    await call("set_routine", { machineId: "Presse", name, everyMeter: 500, everyDays: 9, parts: seals(4) });
  for (const meter of [15_200, 15_300]) await call("update_machine", { machineId: "Presse", meter });
  expect((await due())[0]).toMatchObject({ dueMeter: 15_700, overdue: false, missingParts: [] });
  expect((await call("list_due")).shortInAll).toMatchObject([{ reference: "J-20", site: "Nord", missing: 3 }]);
});

test("a job that passes to another plant's machine takes its parts from that plant", async () => {
  const { call, log, level } = await workshop();
  await call("update_intervention", { interventionId: (await log({ parts: seals(2) })).id, machineId: "Four" });
  expect([await level(), await level("Sud")]).toEqual([5, 7]);
});

test("a routine is announced when its meter's pace will bring it due", async () => {
  const { call, due } = await workshop();
  await call("update_machine", { machineId: "Presse", meter: 1900 });
  await call("set_routine", {
    machineId: "Presse",
    name: "Filtre",
    everyMeter: 1000,
    lastDoneAt: "90d",
    lastDoneMeter: 1000,
  });
  expect([await due({ withinDays: 9 }), await due({ withinDays: 11 })]).toMatchObject([
    [],
    [{ dueAt: null, overdue: false }],
  ]);
});

test("every group and total is the sum of its rows", async () => {
  const job = fc.record({
    machineId: fc.constantFrom("Presse", "Four"),
    kind: fc.constantFrom("breakdown", "breakdown", "preventive"),
    day: fc.nat(90),
    by: fc.constantFrom("Ana", "Ben"),
    downtimeMinutes: fc.nat(500),
    cents: fc.nat(99_999_999),
  });
  const [jobs] = fc.sample(fc.array(job, { minLength: 40, maxLength: 40 }), 1);
  const { call } = await workshop();
  const dateOf = ({ day }) => new Date(Date.UTC(2021, 0, 1 + day)).toISOString();
  const steps = jobs.map(({ day, cents, ...job }) => ({
    tool: "log_intervention",
    arguments: { ...job, text: "Job", at: dateOf({ day }), otherCost: (cents / 100).toFixed(2) },
  }));
  await call("apply_changes", { steps });
  const sums = (some) => ({
    count: some.length,
    downtimeMinutes: some.reduce((sum, job) => sum + job.downtimeMinutes, 0),
    otherCost: (some.reduce((sum, job) => sum + job.cents, 0) / 100).toFixed(2),
  });
  const keys = {
    machine: (job) => job.machineId,
    kind: (job) => job.kind,
    by: (job) => job.by,
    month: (job) => dateOf(job).slice(0, 7),
  };
  for (const [groupBy, keyOf] of Object.entries(keys)) {
    const { items, totals } = await call("list_interventions", { groupBy });
    expect(totals).toMatchObject(sums(jobs));
    expect(items).toHaveLength(new Set(jobs.map(keyOf)).size);
    for (const item of items)
      expect(item).toMatchObject(sums(jobs.filter((job) => keyOf(job) === (item.group.name ?? item.group))));
  }
  const days = jobs.filter(({ machineId, kind }) => machineId === "Four" && kind === "breakdown").map(({ day }) => day);
  const [{ meanDaysBetweenBreakdowns }] = (await call("list_interventions", { groupBy: "machine", siteId: "Sud" }))
    .items;
  expect(meanDaysBetweenBreakdowns).toBeCloseTo((Math.max(...days) - Math.min(...days)) / (days.length - 1), 1);
});

test("query takes words and codes as people type them", async () => {
  const { call, log } = await workshop();
  for (const text of ["Défaut E-217, tuyaux remplacés", "E218: 100% leaking"]) await log({ text });
  const count = async (query) => (await call("list_interventions", { query })).total;
  const queries = ["E217", "e-217", "E 217", "218", "tuyau remplacer", "leak", "E21", "E217 leak", "1%0"];
  expect(await Promise.all(queries.map(count))).toEqual([1, 1, 1, 1, 1, 1, 0, 0, 0]);
});

test("a document is listed down the tree, and is renamed, moved or shared with no copy of its bytes", async () => {
  const { call, undo, rowsOf } = await workshop();
  const { id: documentId } = await call("add_document", { entityId: "J-20", name: "Montage", text: "Huiler avant." });
  const count = async (entityId, deep) => (await call("list_documents", { entityId, deep })).total;
  expect([
    await count("Presse"),
    await count("Presse", true),
    await count("Nord", true),
    await count("Sud", true),
  ]).toEqual([0, 1, 1, 0]);
  const changed = await call("update_document", {
    documentId,
    name: "Pose",
    entityId: "Presse",
    alsoEntityIds: ["Four", "Four", "Presse"],
  });
  expect([
    await count("Presse"),
    await count("Four"),
    await count("J-20"),
    (await rowsOf("blobChunks")).length,
  ]).toEqual([1, 1, 0, 1]);
  expect((await call("search_documents", { query: "huiler", itemId: "Four" })).hits).toMatchObject([{ name: "Pose" }]);
  await undo(changed);
  expect((await call("list_documents")).items).toMatchObject([
    { name: "Montage", attachedTo: { name: "Joint torique" } },
  ]);
});

test("everyday jobs are spared a call: what a reading makes due, a part by its words in a correction, a substitute", async () => {
  const { call, refusal } = await server.newPlant();
  await call("create_site", { name: "North" });
  await call("create_machine", { name: "Filler", siteId: "North", meter: 100 });
  for (const reference of ["C1", "C2"]) {
    await call("create_piece", { name: `Cylinder 6063 ${reference}`, reference });
    await call("adjust_stock", { itemId: reference, siteId: "North", delta: 5 });
  }
  await call("create_piece", { name: "Probe PT100", reference: "P1", substituteIds: ["C1"] });
  await call("add_machine_links", { machineId: "Filler", links: [{ entityId: "C2" }] });
  await call("set_routine", { machineId: "Filler", name: "Oil", everyMeter: 500 });
  expect((await call("update_machine", { machineId: "Filler", meter: 200 })).due).toBeUndefined();
  expect((await call("update_machine", { machineId: "Filler", meter: 650 })).due).toMatchObject([
    { name: "Oil", overdue: true },
  ]);

  const using = (itemId) => ({ parts: [{ itemId, quantity: 1 }] });
  const job = { machineId: "Filler", text: "Mended" };
  expect(await refusal("log_intervention", { ...job, ...using("probe") })).toContain("C1 for P1 at North (5)");
  expect(await refusal("log_intervention", { ...job, ...using("cylinder 6063") })).toMatch(/^NOT_FOUND/);
  const { id: interventionId } = await call("log_intervention", job);
  expect(await call("update_intervention", { interventionId, ...using("cylinder 6063") })).toMatchObject({
    stock: [{ reference: "C2", quantity: 4 }],
    understood: [{ name: "Cylinder 6063 C2" }],
  });
  await call("add_machine_links", { machineId: "Filler", links: [{ entityId: "C1" }] });
  expect(await refusal("update_intervention", { interventionId, ...using("cylinder 6063") })).toMatch(/^NOT_FOUND/);
});
