// Each folder of test/formats is what a release stored. It never changes, and every later version must open it.

import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterEach, describe, expect, test, vi } from "vitest";
import { compareNames, sortKeyOf } from "../../dist/core/natural-order.js";
import { verifyChains } from "../../dist/operations/verify.js";
import { insertRows } from "../../dist/store/bulk.js";
import { copyTable } from "../../dist/store/copy.js";
import { migrate } from "../../dist/store/migrate.js";
import { CALL_MIGRATIONS } from "../../dist/store/migrations/calls.js";
import { RECORD_MIGRATIONS } from "../../dist/store/migrations/records.js";
import { openPostgres } from "../../dist/store/postgres.js";
import { openSqlite } from "../../dist/store/sqlite.js";
import { openStore } from "../../dist/store/store.js";
import { checkpoint, verify } from "../support/chains.js";
import { bearer } from "../support/clients.js";
import { restAs } from "../support/holding.js";
import { atEnd, newFolder, newPlace, POSTGRES_URL } from "../support/places.js";
import { openServer } from "../support/plant.js";
import { runJson } from "../support/program.js";
import { sumsByPlace } from "../support/rules.js";
import { BATCH, everyRow, openPublicServer, secretsAccepted } from "../support/whole-plant.js";

const FORMATS = new URL("../formats/", import.meta.url);
/** What migration makes of the formats that had no chains. A checkpoint may hold it, so it never changes either. */
const SEALS = {
  1: {
    audit: { size: 143, hash: "c35f7b7da3bd119529cc7555027f6b2de32b58f17965f00886c3acb3cdc3b809" },
    changes: { size: 80, hash: "5322cdca55160510ffa9a217d2717016899b2f29792524dff972bd8149bfe85e" },
  },
  2: {
    audit: { size: 172, hash: "6d202a110ab809f2fb48a30e2c492594e114343d93948f85f05f94a8826c32da" },
    changes: { size: 101, hash: "36b3b910501f4e8421b8585b5d31477f2d969280a7a3b58aa917fb7e03d39fc9" },
  },
  3: {
    audit: { size: 233, hash: "7c06cb8f9f0bcccfeaac7f262725648acf7798d6961cd60328cef19a79249e88" },
    changes: { size: 148, hash: "7cac1927de535b5538293d6030c669d1347c7c2aaa5eab04a8b01e972805dc7f" },
  },
};
afterEach(() => vi.useRealTimers());

const LISTS_BY_NAME = /^list_(sites|constructeurs|model_types|machines|composants|pieces|products|stock)$/;

/** Up to format 4, lists had "11 kW" before "5,5 kW". */
function inTodaysOrder(format, tool, reply) {
  if (Number(format) > 4 || !LISTS_BY_NAME.test(tool)) return reply;
  const nameOf = (row) => (row.item ?? row).name;
  return { ...reply, items: reply.items.toSorted((a, b) => compareNames(nameOf(a), nameOf(b))) };
}

describe.each(readdirSync(FORMATS))("format %s", (format) => {
  const stored = (name) => gunzipSync(readFileSync(new URL(`${format}/${name}.gz`, FORMATS)));
  const folderOf = (...names) => newFolder(Object.fromEntries(names.map((name) => [name, stored(name)])));
  const homeFiles = readdirSync(new URL(format, FORMATS))
    .map((name) => name.replace(".gz", ""))
    .filter((name) => name.endsWith(".sqlite") && name !== "backup.sqlite");
  const { at, secrets, counts, audit, answers } = JSON.parse(stored("expected.json"));

  async function restored() {
    const place = await newPlace();
    await runJson(place, ["restore", join(folderOf("backup.sqlite"), "backup.sqlite")]);
    return place;
  }

  test.each([
    ["home", () => ({ home: folderOf(...homeFiles) })],
    ["backup", restored],
  ])("its %s opens whole", async (_, placeOf) => {
    const place = await placeOf();
    // Sessions, grants and idempotency keys expire.
    vi.useFakeTimers({ toFake: ["Date"], now: new Date(at), shouldAdvanceTime: true });
    const server = await openPublicServer(place);
    const rows = await everyRow(server);
    // The search vocabulary is rebuilt, and may gain words.
    const { searchWords, ...storedCounts } = counts;
    for (const [table, count] of Object.entries(storedCounts)) expect(rows[table], table).toHaveLength(count);
    for (const { name, sortKey } of rows.entities.map((row) => JSON.parse(row))) expect(sortKey).toBe(sortKeyOf(name));
    expect(await server.audit()).toMatchObject(audit);
    const sealed = await checkpoint(server);
    expect(sealed).toMatchObject(SEALS[format] ?? { audit: { size: audit.length } });

    const { call } = await server.connect();
    for (const [tool, args, reply] of answers)
      expect(await call(tool, args), tool).toMatchObject(inTodaysOrder(format, tool, reply));
    expect(await secretsAccepted(server, secrets)).toEqual([200, 200, 200, 200, 200]);
    expect((await server.post("/api/tools/apply_changes", BATCH, bearer(secrets))).status).toBe(200);
    expect((await call("list_pieces", { name: "Cale" })).total).toBe(1);

    const [{ name, documentId }] = (await call("search_documents", { query: "purge the casing" })).hits;
    expect(name).toBe("Notice.pdf");
    const download = await server.fetch(`/api/documents/${documentId}/content`, { headers: bearer(secrets) });
    expect(await download.text()).toMatch(/^%PDF.*%%EOF\s*$/s);
    if (secrets.proposalId) {
      const person = restAs(server.fetch, { cookie: secrets.cookie, "x-millwright-console": "1" });
      expect(await person.approve(secrets.proposalId)).toMatchObject({ status: "applied" });
    }
    await call("undo_change", { changeIds: [secrets.deletion] });
    expect((await call("list_comments", { entityId: secrets.deleted ?? "AC-01" })).total).toBe(1);
    expect(await verify(server, sealed)).toMatchObject({ ok: true, warnings: [] });
  });
});

test("the last sample is of today's format, so that no migration comes without one", async () => {
  const last = Math.max(...readdirSync(FORMATS).map(Number));
  const { store } = (await openServer()).app;
  const versionsIn = (database) =>
    database.read((db) => db.selectFrom("schemaVersions").select(["name", "version"]).execute());
  const [sampled, present] = [{}, {}];
  for (const part of ["records", "access", "calls"]) {
    const content = gunzipSync(readFileSync(new URL(`${last}/${part}.sqlite.gz`, FORMATS)));
    const file = await openSqlite(join(newFolder({ content }), "content"));
    for (const { name, version } of await versionsIn(file).finally(file.close)) sampled[name] = version;
    for (const { name, version } of await versionsIn(store[part])) present[name] = version;
  }
  expect(sampled).toEqual(present);
});

// A backup is migrated as a SQLite file, so no test above migrates rows on PostgreSQL.
test.runIf(POSTGRES_URL)("what format 3 stored on PostgreSQL is sealed in place, to the same hashes", async () => {
  const stored = (name) => gunzipSync(readFileSync(new URL(`3/${name}.gz`, FORMATS)));
  const file = await openSqlite(join(newFolder({ backup: stored("backup.sqlite") }), "backup"));
  const { home, database } = await newPlace();
  const old = await openPostgres(database);
  await migrate(old, "records", RECORD_MIGRATIONS.slice(0, 4));
  await migrate(old, "calls", CALL_MIGRATIONS.slice(0, 1));
  for (const table of ["changes", "history", "audit"])
    await file.read((from) => old.write((to) => copyTable(from, to, table, () => {})));
  await Promise.all([file.close(), old.close()]);

  const store = await openStore(home, database);
  atEnd(store.close);
  const [{ tenantId }] = JSON.parse(stored("expected.json")).audit;
  expect(await verifyChains(store, tenantId)).toMatchObject({ ok: true, ...SEALS[3] });
});

test("records that were stored with no sort key get theirs in place, on either engine", async () => {
  const { home, database } = await newPlace();
  const old = await (database ? openPostgres(database) : openSqlite(join(home, "records.sqlite")));
  await migrate(old, "records", RECORD_MIGRATIONS.slice(0, 6));
  const stamps = { kind: "piece", version: 1, createdAt: "", updatedAt: "" };
  // More than the migration reads at once, with the same ids in two tenants.
  const rows = ["ten_a", "ten_b"].flatMap((tenantId) =>
    Array.from({ length: 3000 }, (_, index) => {
      const name = `${tenantId} ${index}`;
      return { ...stamps, tenantId, id: `pce_${index}`, name, nameKey: name };
    }),
  );
  await old.write((db) => insertRows(db, "entities", rows));
  await migrate(old, "records", RECORD_MIGRATIONS);
  const listed = await old.read((db) => db.selectFrom("entities").select("name").orderBy("sortKey").execute());
  await old.close();
  expect(listed.map(({ name }) => name)).toEqual(rows.map(({ name }) => name));
});

describe("a home of format 1", () => {
  const stored = (name) => gunzipSync(readFileSync(new URL(`1/${name}.gz`, FORMATS)));
  const oldHome = () =>
    newFolder({ "records.sqlite": stored("records.sqlite"), "calls.sqlite": stored("calls.sqlite") });

  test("gets a ledger that sums to its levels, and its stock changes can be undone and brought back", async () => {
    const server = await openServer({ place: { home: oldHome() } });
    const { call } = await server.connect();
    async function levels() {
      const sums = sumsByPlace(await server.rowsOf("stock"), "quantity");
      expect(sumsByPlace(await server.rowsOf("movements"), "delta")).toEqual(sums);
      return sums;
    }
    const undo = (changeId) => call("undo_change", { changeIds: [changeId] });
    const first = await levels();
    const { items } = await call("get_activity_log", { limit: 100 });
    const { changeId, entityId, diff } = items.find(({ tool }) => tool === "adjust_stock");
    const { of: siteId, before, after } = diff[0];
    const quantity = async () => (await call("list_stock", { itemId: entityId, siteId })).items[0]?.quantity ?? 0;

    const [was, undone] = [await quantity(), await undo(changeId)];
    expect(await quantity()).toBe(was - after.quantity + (before?.quantity ?? 0));
    await undo(undone.changeId);
    expect(await levels()).toEqual(first);
    await call("adjust_stock", { itemId: entityId, siteId, count: 40 });
    expect((await undo(changeId)).warnings[0]).toContain("count stands");
    expect(await quantity()).toBe(40);
    await levels();
  });

  test("has its attachments read again in the background, but for its notes", async () => {
    const home = oldHome();
    const file = await openSqlite(join(home, "records.sqlite"));
    await file.write((db) => db.updateTable("blobPages").set({ text: "misread" }).execute());
    await file.close();
    const { call } = await (await openServer({ place: { home } })).connect();
    const found = async (query) => (await call("search_documents", { query })).hits.map(({ name }) => name);
    await expect.poll(() => found("purge the casing"), { timeout: 50_000 }).toEqual(["Notice.pdf"]);
    expect(await found("misread")).not.toContain("Notice.pdf");
    expect(await found("misread")).not.toEqual([]);
  });

  test("has a text that an undo left in a number field made a free field", async () => {
    const home = oldHome();
    const file = await openSqlite(join(home, "records.sqlite"));
    const values = await file.read((db) =>
      db.selectFrom("fieldValues").selectAll().where("type", "=", "number").execute(),
    );
    const [broken, sound] = values;
    await file.write((db) =>
      db.updateTable("fieldValues").set({ value: "about four" }).where("id", "=", broken.id).execute(),
    );
    await file.close();
    const { call } = await (await openServer({ place: { home } })).connect();
    const shown = async ({ id, ownerId }) =>
      (await call("list_custom_field_values", { entityId: ownerId })).items.find(({ valueId }) => valueId === id);
    expect(await shown(broken)).toMatchObject({ value: "about four", type: "text", free: true });
    expect(await shown(sound)).toMatchObject({ value: Number(sound.value), type: "number" });
  });

  test("takes its credentials from its records again if a start was cut short, and never starts without them", async () => {
    const [home, other] = [oldHome(), newFolder()];
    await runJson({ env: {} }, ["tenant", "add", "stale", "--home", other]);
    for (const name of readdirSync(other).filter((file) => file.startsWith("access")))
      cpSync(join(other, name), join(home, name));
    const names = (await runJson({ env: {} }, ["tenant", "list", "--home", home])).map(({ name }) => name);
    expect(names).toHaveLength(2);
    expect(names).not.toContain("stale");
    for (const name of readdirSync(home).filter((file) => file.startsWith("access"))) rmSync(join(home, name));
    await expect(runJson({ env: {} }, ["tenant", "list", "--home", home])).rejects.toThrow(/access.sqlite.*missing/);
  });
});
