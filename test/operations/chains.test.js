import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { localOperator } from "../../dist/core/caller.js";
import { auditWriter } from "../../dist/gate/audit.js";
import { pruneAudit } from "../../dist/gate/audit-prune.js";
import { readCheckpoint } from "../../dist/operations/checkpoint.js";
import { checkpoint, rebuildAudit, remove, rowsIn, tampering, update, verify } from "../support/chains.js";
import { restAs } from "../support/holding.js";
import { newFolder } from "../support/places.js";
import { openServer } from "../support/plant.js";
import { run } from "../support/program.js";

const server = await openServer();
const { app } = server;
const { calls } = app.store;
const write = auditWriter(calls);
const year = (number) => `${number}-01-01T00:00:00.000Z`;

async function newPlant() {
  const plant = await server.newPlant();
  const { tenantId } = plant;
  const blank = { projectId: null, apiClientId: null, profileId: null, errorCode: null, changeId: null, target: null };
  const usual = { ...blank, tenantId, callerName: "agent", toolName: "ping", status: "success", durationMs: 0.1 };
  const record = (entries) => Promise.all(entries.map((entry) => write({ ...usual, timestamp: year(2020), ...entry })));
  async function admin(tool, args) {
    const { data, error } = await app.gate.callUnlisted({ caller: localOperator(tenantId) }, `admin:${tool}`, args);
    if (error) throw error;
    return data;
  }
  const recordYears = (...years) => record(years.map((number) => ({ timestamp: year(number) })));
  const prune = (number, force) => admin("prune_audit", { before: year(number), force });
  return { ...plant, app, record, recordYears, admin, prune };
}

describe("honest use", () => {
  test("passes after growth, an undo and a dry run", async () => {
    const plant = await newPlant();
    const empty = await checkpoint(plant);
    const { changeId } = await plant.call("create_site", { name: "North" });
    const taken = await checkpoint(plant);
    await plant.call("undo_change", { changeIds: [changeId] });
    await plant.call("apply_changes", { steps: [{ tool: "create_site", arguments: { name: "South" } }], dryRun: true });
    expect(await verify(plant, empty)).toMatchObject({ ok: true, covered: { audit: 0, changes: 0 } });
    expect(await verify(plant, taken)).toMatchObject({
      ok: true,
      audit: { size: 3 },
      changes: { size: 2 },
      covered: { audit: 1, changes: 1 },
      warnings: [],
    });
  });

  test("passes with text and numbers that an engine would not give back as they came", async () => {
    const plant = await newPlant();
    const names = ["a\0b", "\ud800", "\ufeffé🛠", '","', "007"];
    const durations = [0.1 + 0.2, 1e-9, 12, -0, 123456.789];
    await plant.record(names.map((callerName, index) => ({ callerName, durationMs: durations[index] })));
    const caller = { ...localOperator(plant.tenantId), name: "\ufeffhalf \udc00" };
    await app.gate.call({ caller }, "create_site", { name: "North 🛠" });
    expect(await verify(plant)).toMatchObject({ ok: true, audit: { size: 6 }, changes: { size: 1 } });
  });

  test("raises no alarm while two servers write to two tenants and one is pruned", async () => {
    const [plant, other, second] = [await newPlant(), await newPlant(), await openServer({ place: server.place })];
    await plant.recordYears(2001, 2002, 2003);
    const taken = await checkpoint(plant);
    async function work({ gate }, { tenantId }, prefix) {
      for (let count = 0; count < 10; count++)
        await gate.call({ caller: localOperator(tenantId) }, "create_site", { name: `${prefix} ${count}` });
    }
    let isDone = false;
    const writing = Promise.all([
      ...[plant, other].flatMap((tenant) => [work(app, tenant, "A"), work(second.app, tenant, "B")]),
      plant.prune(2002),
      plant.prune(2003),
    ]).finally(() => {
      isDone = true;
    });
    while (!isDone) {
      expect((await verify(plant, taken)).problems).toEqual([]);
      await new Promise(setImmediate);
    }
    await writing;
    expect(await verify(plant, taken)).toMatchObject({ ok: true, changes: { size: 20 }, pruned: { size: 2 } });
    expect(await verify(other)).toMatchObject({ ok: true, audit: { size: 20 }, changes: { size: 20 } });
  });
});

describe("a prune", () => {
  test("removes a prefix only, and verify says how much, when and by whom", async () => {
    const plant = await newPlant();
    await plant.recordYears(2001, 2002, 2010, 2003);
    const taken = await checkpoint(plant);
    expect(await plant.prune(2005)).toEqual({ removed: 2, stayed: 1 });
    const [, receipt] = await plant.audit();
    expect(await verify(plant, taken)).toMatchObject({
      ok: true,
      covered: { audit: 2 },
      pruned: { size: 2, before: year(2005), by: "operator", at: receipt.timestamp, oldestLeft: year(2010) },
      warnings: [expect.stringContaining("came after the checkpoint")],
    });

    await plant.prune(2999);
    const { ok, covered, warnings } = await verify(plant, taken);
    expect([ok, covered.audit]).toEqual([true, 0]);
    expect(warnings[0]).toContain("proves nothing about the audit any more");
    expect(await verify(plant, await checkpoint(plant))).toMatchObject({ ok: true, warnings: [] });
  });

  test("that stops between two steps leaves a chain that verifies", async () => {
    const plant = await newPlant();
    await plant.recordYears(...Array(5010).fill(2001));
    const taken = await checkpoint(plant);
    let steps = 0;
    const dying = {
      ...calls,
      write: (...args) => (steps++ ? Promise.reject(new Error("Killed")) : calls.write(...args)),
    };
    await expect(pruneAudit(dying, localOperator(plant.tenantId), { before: year(2005) })).rejects.toThrow("Killed");
    expect(await verify(plant, taken)).toMatchObject({ ok: true, pruned: { size: 5000 } });
    expect((await plant.prune(2005)).removed).toBe(10);
    expect((await verify(plant, taken)).ok).toBe(true);
  });

  async function forgePrune(db, tenantId, size, before) {
    const { hash } = await rowsIn(db, "audit", tenantId).where("position", "=", size).executeTakeFirst();
    await db.deleteFrom("audit").where("tenantId", "=", tenantId).where("position", "<=", size).execute();
    await update(db, "auditHeads", { prunedSize: size, prunedHash: hash, prunedBefore: before }, { tenantId });
    return `entries 1 to ${size}, older than ${before}, hash ${hash}`;
  }

  test("is not faked by a kept hash, by an earlier receipt, or by a call that takes a receipt's name", async () => {
    const plant = await newPlant();
    await plant.recordYears(2001, 2002, 2003, 2004);
    await plant.prune(2002);
    await plant.attempt("audit:pruned");
    const taken = await checkpoint(plant);
    await tampering(plant, "calls", async (db, verifyEdited) => {
      await forgePrune(db, plant.tenantId, 3, year(2002));
      expect((await verifyEdited(taken)).problems).toMatchObject([
        {
          kind: "shortened",
          position: 1,
          message: expect.stringContaining("Entries 1 to 3 are missing, and no prune"),
        },
      ]);
    });
  });

  test("is not faked by a sealed receipt that hides how recent the entries were", async () => {
    const plant = await newPlant();
    const { tenantId } = plant;
    await plant.recordYears(2001, 2019);
    const taken = await checkpoint(plant);
    await plant.recordYears(2020);
    await tampering(plant, "calls", async (db, verifyEdited) => {
      const target = await forgePrune(db, tenantId, 2, year(2005));
      await update(db, "audit", { toolName: "audit:pruned", target }, { tenantId, position: 3 });
      await rebuildAudit(db, tenantId);
      expect((await verifyEdited()).ok).toBe(true);
      expect((await verifyEdited(taken)).problems).toMatchObject([{ kind: "shortened", position: 2 }]);
    });
  });

  test.each([
    ["an altered entry", 2, (db, tenantId) => update(db, "audit", { callerName: "x" }, { tenantId, position: 2 })],
    ["a removed entry", 2, (db, tenantId) => remove(db, "audit", { tenantId, position: 2 })],
    ["a forged prune", 1, (db, tenantId) => forgePrune(db, tenantId, 1, year(2002))],
  ])("erases the trace of %s only by force, and records that", async (_, position, tamper) => {
    const plant = await newPlant();
    await plant.recordYears(2001, 2002, 2003, 2010);
    const taken = await checkpoint(plant);
    await calls.write((db) => tamper(db, plant.tenantId));
    await expect(plant.prune(2005)).rejects.toThrow(`broken at entry ${position}`);
    expect((await verify(plant)).ok).toBe(false);

    await plant.prune(2005, true);
    expect((await verify(plant, taken)).problems).toMatchObject([{ message: expect.stringContaining("by force") }]);
    expect(await verify(plant, await checkpoint(plant))).toMatchObject({
      ok: true,
      warnings: [expect.stringContaining("forced over a damaged part")],
    });
  });

  test("goes ahead of damage that it leaves in place", async () => {
    const plant = await newPlant();
    await plant.recordYears(2001, 2010);
    await calls.write((db) => update(db, "audit", { callerName: "x" }, { tenantId: plant.tenantId, position: 2 }));
    expect((await plant.prune(2005)).removed).toBe(1);
    expect((await verify(plant)).problems).toMatchObject([{ kind: "altered", position: 2 }]);
  });
});

describe("a checkpoint's file", () => {
  const read = (content) => readCheckpoint(join(newFolder({ file: content }), "file"));

  test("is read as Notepad and PowerShell save it", async () => {
    const taken = await checkpoint(server);
    const marked = `\ufeff${JSON.stringify(taken, null, 2)}\r\n`;
    for (const content of [marked, Buffer.from(marked, "utf16le"), Buffer.from(marked, "utf16le").swap16()])
      expect(await read(content)).toEqual(taken);
  });

  test("is refused when it is broken, absent or of another tenant", async () => {
    const taken = await checkpoint(server);
    for (const content of ["", "null", JSON.stringify(taken).slice(0, 90)])
      await expect(read(content)).rejects.toThrow("not a checkpoint: it does not hold one JSON object");
    await expect(read(JSON.stringify({ ...taken, changes: { size: 1 } }))).rejects.toThrow("changes.hash is missing");
    await expect(readCheckpoint(join(newFolder(), "absent"))).rejects.toThrow("cannot read the checkpoint");
    await expect(verify(await newPlant(), taken)).rejects.toThrow("of another tenant");
  });
});

describe("reading the audit", () => {
  async function csvOf(plant, filter) {
    const { content } = await plant.admin("read_audit", { ...filter, format: "csv" });
    let text = "";
    for await (const bytes of content) text += bytes;
    return { text, rows: parse(text, { bom: true, columns: true }) };
  }

  test("filters by a caller's name in any case, or by an id", async () => {
    const plant = await newPlant();
    await plant.record([
      { callerName: "Émilie", profileId: "prf_1", target: "a" },
      { callerName: "Claude", profileId: "prf_1", apiClientId: "grt_1", target: "b" },
      { callerName: "night shift", apiClientId: "tok_1", target: "c" },
    ]);
    const found = async (caller) => (await plant.admin("read_audit", { caller })).items.map(({ target }) => target);
    const callers = ["émilie", "NIGHT Shift", "prf_1", "grt_1", "tok_1", "night"];
    expect(await Promise.all(callers.map(found))).toEqual([["a"], ["c"], ["b", "a"], ["b"], ["c"], []]);
    expect((await plant.admin("count_calls", { caller: "prf_1" })).items).toMatchObject([{ count: 2 }]);
    expect(Object.keys((await plant.audit())[0])).toEqual(expect.not.arrayContaining(["position", "hash", "seq"]));
  });

  test("as CSV gives every match once, in the list's order, across pages that end within one millisecond", async () => {
    const plant = await newPlant();
    await plant.record(
      Array.from({ length: 1300 }, (_, index) => ({
        timestamp: year(2001 + (index % 3)),
        callerName: index % 400 ? "usual" : "rare",
        target: `${index}`,
      })),
    );
    const targets = (entries) => entries.map(({ target }) => target);
    for (const filter of [{ tool: "ping" }, { caller: "rare" }, { since: year(2002), until: year(2003), limit: 600 }])
      expect(targets((await csvOf(plant, filter)).rows)).toEqual(targets(await plant.audit(filter)));
    expect((await csvOf(plant, { tool: "ping" })).rows).toHaveLength(1300);
    expect((await plant.admin("read_audit", {})).items).toHaveLength(100);
    await expect(plant.admin("read_audit", { limit: 10_001 })).rejects.toThrow("set format to csv");
  });

  test("by pages gives every match once, though they share timestamps", async () => {
    const plant = await newPlant();
    const entryAt = (_, index) => ({ timestamp: year(2001 + (index % 3)), target: index % 5 ? `${index}` : "console" });
    await plant.record(Array.from({ length: 60 }, entryAt));
    const targets = (entries) => entries.map(({ target }) => target);
    for (const [more, count] of [
      [{}, 60],
      [{ hideConsole: true }, 48],
      [{ until: year(2002) }, 40],
    ]) {
      const filter = { tool: "ping", ...more };
      const all = targets(await plant.audit(filter));
      const pages = [await plant.admin("read_audit", { ...filter, limit: 8 })];
      while (pages.at(-1).next)
        pages.push(await plant.admin("read_audit", { ...filter, limit: 8, after: pages.at(-1).next }));
      expect(all).toHaveLength(count);
      expect(pages).toHaveLength(Math.ceil(count / 8));
      expect(targets(pages.flatMap(({ items }) => items))).toEqual(all);
      expect(targets((await csvOf(plant, { ...filter, after: pages[0].next })).rows)).toEqual(all.slice(8));
    }
    const { next: after } = await plant.admin("read_audit", { tool: "ping", limit: 1 });
    expect((await plant.admin("read_audit", { after, until: year(2001) })).items).toHaveLength(20);
    await expect(plant.admin("read_audit", { after: "page 2" })).rejects.toThrow("after must be the next");
  });

  test("can hide what the console reads, and nothing else", async () => {
    const plant = await newPlant();
    const person = await plant.person();
    const get = (path) => server.fetch(`/api${path}`, { headers: person.headers });
    await person.tool("create_site", { name: "North" });
    await person.tool("list_sites");
    await person.tool("get_site", { siteId: "Nowhere" });
    await get("/admin/tokens");
    await get("/export?as=sites&format=csv");
    await (await get("/admin/audit?format=csv")).text();
    await restAs(server.fetch, { "x-profile-id": person.id, "x-profile-password": person.password }).tool(
      "list_pieces",
    );
    await plant.call("list_products");
    await plant.admin("list_profiles", {});

    const tools = (entries) => entries.map(({ toolName }) => toolName).reverse();
    const marked = (await plant.audit()).filter(({ target }) => target === "console");
    expect(tools(marked)).toEqual(["list_sites", "admin:list_tokens"]);
    const shown = [
      "session:sign_in",
      "create_site",
      "get_site",
      "export_table",
      "admin:read_audit",
      "list_pieces",
      "list_products",
      "admin:list_profiles",
    ];
    expect(tools((await person.send("GET", "/admin/audit?hideConsole=true")).items)).toEqual(shown);
    const hours = (await person.send("GET", "/admin/audit/hourly?hideConsole=true")).items;
    expect(hours.reduce((sum, { count }) => sum + count, 0)).toBe(shown.length);
    const printed = await run(server.place, ["audit", "--hide-console", "--json", "--tenant", plant.tenantId]);
    expect(tools(JSON.parse(printed.stdout))).toEqual(shown);
    expect(tools((await person.send("GET", "/admin/audit?hideConsole=false")).items)).toContain("list_sites");
    const csv = await (await get("/admin/audit?hideConsole=true&format=csv")).text();
    expect(csv).toContain("list_products");
    expect(csv).not.toContain("list_sites");
    expect(await verify(plant)).toMatchObject({ ok: true });
  });

  test("as CSV keeps text from running as a formula", async () => {
    const plant = await newPlant();
    const names = ["=1+1", "+a", "-a", "@a", "＝a", "a;=1+1"];
    await plant.record(names.map((callerName) => ({ callerName })));
    const { text, rows } = await csvOf(plant, { tool: "ping" });
    expect(rows.map(({ callerName }) => callerName).reverse()).toEqual([
      "'=1+1",
      "'+a",
      "'-a",
      "'@a",
      "'＝a",
      "a;=1+1",
    ]);
    expect(text).toMatch(/^\ufefftimestamp,/);
    expect(text).toContain('"a;=1+1"');
  });
});

test("the commands print a checkpoint and CSV, and exit with 1 once a chain is broken", async () => {
  const { place, tenantId } = server;
  await (await server.connect()).call("create_site", { name: "North" });
  const [taken, csv] = await Promise.all([
    run(place, ["audit", "checkpoint"]),
    run(place, ["audit", "--csv", "--caller", "AGENT"]),
  ]);
  expect(JSON.parse(taken.stdout)).toMatchObject({ tenantId, audit: { size: 1 }, changes: { size: 1 } });
  expect(parse(csv.stdout, { columns: true })).toMatchObject([{ toolName: "create_site", target: "" }]);
  const verifying = ["audit", "verify", "--checkpoint", join(newFolder({ file: taken.stdout }), "file")];
  expect(await run(place, verifying)).toMatchObject({ status: 0, stdout: expect.stringContaining("are whole") });

  await server.records.write((db) => update(db, "history", { entityName: "South" }, { tenantId }));
  const [failed, broken] = await Promise.all([run(place, verifying), run(place, ["audit", "checkpoint"])]);
  expect(failed).toMatchObject({ status: 1, stdout: expect.stringContaining("changes, altered: Change 1 was") });
  expect(broken).toMatchObject({ status: 1, stderr: expect.stringContaining("already broken") });
  expect((await verify(server, JSON.parse(broken.stdout))).warnings).toEqual([expect.stringContaining("1 problem")]);
});
