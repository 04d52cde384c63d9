import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { dirname, join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { removeAbandonedDrafts, withDraft } from "../../dist/core/drafts.js";
import { bearer } from "../support/clients.js";
import { atEnd, newFolder, newPlace } from "../support/places.js";
import { openServer } from "../support/plant.js";
import { serve, start } from "../support/program.js";

const MAKER = `
  import { writeFileSync } from "node:fs";
  import { withDraft } from "${new URL("../../dist/core/drafts.js", import.meta.url)}";
  await withDraft(process.argv[1], "test", async (folder) => {
    writeFileSync(folder + "/half", "written");
    process.stdout.write(folder);
    for await (const _ of process.stdin);
  });`;

/** Another process, in the middle of its work. */
async function maker(parent) {
  const child = spawn(process.execPath, ["--input-type=module", "--eval", MAKER, parent]);
  const exited = once(child, "close");
  const kill = () => {
    child.kill("SIGKILL");
    return exited;
  };
  atEnd(kill);
  const folder = String(await once(child.stdout, "data"));
  return { child, kill, folder, file: join(folder, "half") };
}

const contentsOf = (folder) => readdirSync(folder, { recursive: true }).sort();

function makeOld(folder) {
  const twoDaysAgo = new Date(Date.now() - 48 * 3600 * 1000);
  for (const path of contentsOf(folder)) utimesSync(join(folder, path), twoDaysAgo, twoDaysAgo);
}

async function leftAfterSweep(parent) {
  await removeAbandonedDrafts(parent);
  return readdirSync(parent).sort();
}

afterEach(() => vi.restoreAllMocks());

test("a draft starts empty, and goes whether its work succeeds or fails", async () => {
  const parent = newFolder();
  expect(await withDraft(parent, "test", async (folder) => readdirSync(folder))).toEqual([]);
  await expect(withDraft(parent, "test", () => Promise.reject(new Error("mine")))).rejects.toThrow("mine");
  expect(readdirSync(parent)).toEqual([]);
});

test("the next draft removes that of a killed process, and not that of a live one", async () => {
  const parent = newFolder();
  const [killed, live] = await Promise.all([maker(parent), maker(parent)]);
  await killed.kill();
  expect(existsSync(killed.file)).toBe(true);
  await withDraft(parent, "test", async () => {});
  expect([existsSync(dirname(killed.folder)), existsSync(live.file)]).toEqual([false, true]);
});

test.skipIf(process.platform === "win32")("a suspended process keeps its draft, however old", async () => {
  const parent = newFolder();
  const { child, file } = await maker(parent);
  child.kill("SIGSTOP");
  makeOld(parent);
  await removeAbandonedDrafts(parent);
  expect(existsSync(file)).toBe(true);
});

test("a process's own sweep neither removes its draft nor lets another do so", async () => {
  const parent = newFolder();
  await withDraft(parent, "test", async (folder) => {
    await removeAbandonedDrafts(parent);
    await maker(parent);
    expect(existsSync(folder)).toBe(true);
  });
});

test("drafts made and swept at once do not disturb each other", async () => {
  const parent = newFolder();
  async function oneAfterAnother() {
    for (let count = 0; count < 20; count++) {
      await withDraft(parent, "test", async (folder) => {
        await removeAbandonedDrafts(parent);
        writeFileSync(join(folder, "file"), "");
      });
    }
  }
  await Promise.all(Array.from({ length: 8 }, oneAfterAnother));
  expect(readdirSync(parent)).toEqual([]);
});

test("another host's draft, whose lock may not show here, goes only after a day without change", async () => {
  const parent = newFolder();
  const { kill, folder, file } = await maker(parent);
  await kill();
  writeFileSync(join(dirname(folder), "host"), "another host");
  makeOld(parent);
  writeFileSync(file, "more");
  expect(await leftAfterSweep(parent)).toHaveLength(1);
  makeOld(parent);
  expect(await leftAfterSweep(parent)).toEqual([]);
});

test.skipIf(!process.getuid)("another user's draft is kept", async () => {
  const parent = newFolder();
  await (await maker(parent)).kill();
  vi.spyOn(process, "getuid").mockReturnValue(statSync(parent).uid + 1);
  expect(await leftAfterSweep(parent)).toHaveLength(1);
});

test("the drafts of 0.1.0 go after a day", async () => {
  const parent = newFolder({
    "millwright-upload-a1B2c3/file": "",
    ".millwright-a1B2c3/draft.sqlite": "",
    ".millwright-a1B2c3/draft.sqlite-wal": "",
  });
  expect(await leftAfterSweep(parent)).toHaveLength(2);
  makeOld(parent);
  expect(await leftAfterSweep(parent)).toEqual([]);
});

test("what only looks like a draft is kept", async () => {
  const parent = newFolder({
    "demo-backup/credentials.json": "",
    ".millwright-backup/draft.sqlite": "",
    ".millwright-backup/monday.sqlite": "",
    ".millwright-config": "",
    ".millwright-my-draft-papers/notes.md": "",
    "millwright-upload-photos/pump.jpg": "",
    "millwright-upload-vacant/file": "",
    "mine/file": "",
  });
  rmSync(join(parent, "millwright-upload-vacant/file"));
  symlinkSync(join(parent, "mine"), join(parent, "millwright-upload-linked"), "junction");
  makeOld(parent);
  const before = contentsOf(parent);
  vi.spyOn(Date, "now").mockReturnValue(Date.now() + 48 * 3600 * 1000);
  await removeAbandonedDrafts(parent);
  expect(contentsOf(parent)).toEqual(before);
});

describe("the program", async () => {
  const server = await openServer();
  const headers = { ...bearer(await server.token()), "content-type": "multipart/form-data; boundary=b" };
  const FILE_PART = '--b\r\ncontent-disposition: form-data; name="file"; filename="a.bin"\r\n\r\nsome bytes';
  const temporaryAt = (folder) => ({ TMPDIR: folder, TEMP: folder });

  test("serve removes what a killed upload and a killed restore left", async () => {
    const temporary = newFolder();
    const first = await serve(server.place, ["serve"], temporaryAt(temporary));
    request(`${first.url}/api/documents`, { method: "POST", headers })
      .on("error", () => {})
      .write(FILE_PART);
    await expect.poll(() => contentsOf(temporary)).toContainEqual(expect.stringMatching(/file$/));
    await first.stop("SIGKILL");
    const restore = await maker(server.place.home);
    await restore.kill();

    await serve(server.place, ["serve"], temporaryAt(temporary));
    expect(existsSync(restore.folder)).toBe(false);
    await expect.poll(() => readdirSync(temporary)).toEqual([]);
  });

  test("demo removes what a killed first run left", async () => {
    const place = await newPlace();
    const first = start(place, ["demo", "--port", "0"]);
    await expect.poll(() => contentsOf(place.home), { interval: 5 }).toContainEqual(expect.stringMatching(/sqlite$/));
    await first.stop("SIGKILL");
    await serve(place, ["demo"]);
    expect(readdirSync(place.home)).toEqual(["demo"]);
  });

  test("with no usable temporary folder, an upload is UNAVAILABLE and a stranger is still refused first", async () => {
    const missing = join(newFolder(), "missing");
    const { url } = await serve(server.place, ["serve"], temporaryAt(missing));
    const upload = (headers) =>
      fetch(`${url}/api/documents`, { method: "POST", headers, body: `${FILE_PART}\r\n--b--` });
    expect(await (await upload(headers)).json()).toEqual({
      code: "UNAVAILABLE",
      message: "Storage is unavailable: a temporary folder cannot be made (ENOENT).",
    });
    expect((await upload({})).status).toBe(401);
  });
});
