import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { localOperator } from "../../dist/core/caller.js";
import { pruneAudit } from "../../dist/gate/audit-prune.js";
import { DERIVED_VERSION } from "../../dist/inventory/search/rebuilding.js";
import { storedVersion } from "../../dist/store/migrate.js";
import { openStore } from "../../dist/store/store.js";
import { markUnfinished } from "../../dist/store/unfinished-transfer.js";
import { checkpoint, verify } from "../support/chains.js";
import { newFolder, newPlace, POSTGRES_URL } from "../support/places.js";
import { run, runJson } from "../support/program.js";
import { everyAnswer, everyRow, fillPlant, openPublicServer, secretsAccepted } from "../support/whole-plant.js";

const source = await openPublicServer(await newPlace({ postgres: false }));
const secrets = await fillPlant(source);
// More than a page of the copy, in rows and in the chunks of a file.
const bolts = Array.from({ length: 1100 }, (_, index) => `Bolt ${index},B-${index}`);
const agent = await source.connect();
await agent.call("import_table", { as: "pieces", csv: ["Name,Reference", ...bolts].join("\n") });
await source.upload("P-101", "scan.bin", randomBytes(20_000_000));
const { timestamp: before } = (await source.audit()).at(-10);
await pruneAudit(source.app.store.calls, localOperator(source.tenantId), { before });
const taken = await checkpoint(source);

async function backup() {
  const file = join(newFolder(), "plant.sqlite");
  await runJson(source.place, ["backup", file]);
  return file;
}

async function expectSamePlant(place) {
  const copy = await openPublicServer(place);
  const rows = await everyRow(source);
  expect(Object.keys(rows).filter((table) => rows[table].length === 0)).toEqual([]);
  expect(await everyRow(copy)).toEqual(rows);
  expect(await everyAnswer(copy)).toEqual(await everyAnswer(source));
  expect(await secretsAccepted(copy, secrets)).toEqual([200, 200, 200, 200, 200]);
  await (await copy.connect()).call("undo_change", { changeIds: [secrets.deletion] });
  expect(await verify(copy, taken)).toMatchObject({ ok: true, pruned: { before }, warnings: [] });
}

test("a backup restores to the same rows, answers and credentials", async () => {
  const [file, place] = [await backup(), await newPlace()];
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(join(file, ".."))).toEqual(["plant.sqlite"]);
  await runJson(place, ["restore", file]);
  const store = await openStore(place.home, place.database);
  const derived = await store.records.snapshot((db) => storedVersion(db, "derived")).finally(store.close);
  expect(derived, "or the first start builds the search index again").toBe(DERIVED_VERSION);
  await expectSamePlant(place);
  expect((await run(place, ["restore", file])).stderr).toMatch(/CONFLICT.*not empty/);
});

test.runIf(POSTGRES_URL)("a transfer gives the same rows, answers and credentials on PostgreSQL", async () => {
  const place = await newPlace();
  await runJson(source.place, ["transfer", place.database]);
  await expectSamePlant(place);
  expect((await run(source.place, ["transfer", place.database])).stderr).toMatch(/CONFLICT.*not empty/);
  expect((await run(place, ["backup", join(newFolder(), "b")])).stderr).toContain("pg_dump");
});

test("a backup made during writes holds whole changes only", async () => {
  let isDone = false;
  const saving = backup().finally(() => {
    isDone = true;
  });
  const create = (tool, name) => ({ tool, arguments: { name } });
  for (let count = 0; !isDone; count++)
    await agent.call("apply_changes", {
      steps: [create("create_piece", `Pair ${count}`), create("create_product", `Pair ${count}`)],
    });
  const place = await newPlace();
  await runJson(place, ["restore", await saving]);
  const copy = await openPublicServer(place);
  expect((await verify(copy, taken)).problems).toEqual([]);
  const { call } = await copy.connect();
  const { total } = await call("list_pieces", { name: "Pair" });
  expect(total).toBeGreaterThan(0);
  expect((await call("list_products", { name: "Pair" })).total).toBe(total);
});

test("what is not a whole backup is refused, and so is a backup over a file or of no plant", async () => {
  const [file, place] = [await backup(), await newPlace()];
  const folder = newFolder({
    text: "not a database ".repeat(99),
    cut: readFileSync(file).subarray(0, 500_000),
    empty: "",
  });
  for (const name of ["text", "cut", "empty"])
    expect((await run(place, ["restore", join(folder, name)])).stderr, name).toContain("not a whole Millwright backup");
  expect((await run(place, ["restore", join(folder, "absent")])).stderr).toMatch(/no such file.*absent/);
  expect((await runJson(place, ["call", "list_sites"])).total).toBe(0);
  expect((await run(source.place, ["backup", file])).stderr).toContain("already exists");
  const nowhere = await newPlace({ postgres: false });
  expect((await run(nowhere, ["backup", join(folder, "new")])).stderr).toContain("there is no SQLite database");
});

test("a restore that was cut short as it committed is not taken for an empty plant, and can be run again", async () => {
  const place = await newPlace();
  const store = await openStore(place.home, place.database);
  await store.access.write(markUnfinished).finally(() => store.close());
  expect((await run(place, ["call", "list_sites"])).stderr).toContain("did not finish");
  await runJson(place, ["restore", await backup()]);
  expect((await runJson(place, ["call", "list_sites"])).total).toBeGreaterThan(0);
});

test("a home whose records were moved away keeps its credentials", async () => {
  const place = await newPlace({ postgres: false });
  await runJson(place, ["tenant", "add", "second"]);
  const [records, aside] = ["records.sqlite", "aside"].map((name) => join(place.home, name));
  renameSync(records, aside);
  expect((await run(place, ["tenant", "list"])).stderr).toContain("records.sqlite is missing");
  renameSync(aside, records);
  expect(await runJson(place, ["tenant", "list"])).toHaveLength(2);
});
