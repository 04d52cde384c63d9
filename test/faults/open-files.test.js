// Windows cannot rename or remove a database that is open. These look through /proc at the moment of each attempt.
import { closeSync, existsSync, openSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newFolder, newPlace } from "../support/places.js";
import { execute, runJson, serve } from "../support/program.js";

async function watchedPlace() {
  const place = await newPlace({ postgres: false });
  const log = join(newFolder({ log: "" }), "log");
  const preload = new URL("../support/as-on-windows.js", import.meta.url);
  Object.assign(place.env, { NODE_OPTIONS: `--import ${preload}`, MILLWRIGHT_TEST_ATTEMPTS: log });
  const attempts = () => readFileSync(log, "utf8").split("\n").filter(Boolean).map(JSON.parse);
  return { ...place, attempts };
}

function expectNothingOpen({ attempts }, action, ending) {
  expect(attempts()).toContainEqual({ action, path: expect.stringMatching(ending), open: [] });
  expect(attempts().flatMap(({ open }) => open)).toEqual([]);
}

test("demo, backup and restore rename and remove nothing that is open", async () => {
  const [demo, saving, restoring] = [await watchedPlace(), await watchedPlace(), await watchedPlace()];
  const { home } = await serve(demo, ["demo"]);
  expectNothingOpen(demo, "rename", /demo-draft-\w+\/work$/);

  const file = join(newFolder(), "plant.sqlite");
  await runJson(saving, ["backup", file, "--home", home]);
  expectNothingOpen(saving, "rename", /draft\.sqlite$/);

  await runJson(restoring, ["restore", file]);
  expectNothingOpen(restoring, "rm", /restore-draft-\w+\/work$/);
});

test("the same backup, made in place, is caught with its file open", async () => {
  const place = await watchedPlace();
  const draft = join(newFolder(), "draft.sqlite");
  const inPlace = `import { rename } from "node:fs/promises";
    import { writeBackup } from "${new URL("../../dist/operations/backup.js", import.meta.url)}";
    const [, home, draft] = process.argv;
    await writeBackup(home, draft, () => {});
    await rename(draft, draft + ".kept");`;
  const env = { ...process.env, ...place.env };
  const running = execute(process.execPath, ["--input-type=module", "-e", inPlace, place.home, draft], { env });
  await expect(running).rejects.toThrow("EBUSY");
  expect(place.attempts().at(-1).open).toContain(draft);
});

test("a project is removed while its index is open, and the index goes later", async () => {
  const place = await watchedPlace();
  for (const slug of ["old", "kept"]) await runJson(place, ["project", "add", slug, newFolder({ "a.md": "# Belts" })]);
  const { id } = (await runJson(place, ["project", "list"])).find(({ slug }) => slug === "old");
  await runJson(place, ["project", "index", "old"]);
  const index = join(place.home, "index", `${id}.1.sqlite`);

  const handle = openSync(index, "r");
  await runJson(place, ["project", "remove", "old"]).finally(() => closeSync(handle));
  expect(existsSync(index)).toBe(true);
  await runJson(place, ["project", "index", "kept"]);
  expect(readdirSync(join(place.home, "index")).filter((name) => name.startsWith(id))).toEqual([]);
});

test("a rename waits for a scanner to let go of the file", async () => {
  const place = await watchedPlace();
  const file = join(newFolder({ part: "" }), "part");
  const handle = openSync(file, "r");
  const script = `import { renameWhenFree } from "${new URL("../../dist/core/renaming.js", import.meta.url)}";
    await renameWhenFree(process.argv[1], process.argv[1] + ".kept");`;
  const env = { ...process.env, ...place.env };
  const renaming = execute(process.execPath, ["--input-type=module", "-e", script, file], { env });
  await expect.poll(() => place.attempts().length, { interval: 10 }).toBeGreaterThan(0);
  closeSync(handle);
  await renaming;
  expect(existsSync(`${file}.kept`)).toBe(true);
});

test("Ctrl-Break stops a server as Ctrl-C does", async () => {
  // Linux has no such signal, so another one stands for it.
  const relay = "data:text/javascript,process.on('SIGUSR2',()=>process.emit('SIGBREAK')||process.exit(9))";
  const server = await serve(await newPlace({ postgres: false }), ["serve"], { NODE_OPTIONS: `--import ${relay}` });
  expect(await server.stop("SIGUSR2")).toBe(0);
});
