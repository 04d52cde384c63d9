// Each folder of test/formats is what a release stored. It never changes, and every later version must open it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterEach, describe, expect, test, vi } from "vitest";
import { bearer } from "../support/clients.js";
import { newFolder, newPlace } from "../support/places.js";
import { runJson } from "../support/program.js";
import { BATCH, everyRow, openPublicServer, secretsAccepted } from "../support/whole-plant.js";

const FORMATS = new URL("../formats/", import.meta.url);
afterEach(() => vi.useRealTimers());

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
    for (const [table, count] of Object.entries(counts)) expect(rows[table], table).toHaveLength(count);
    expect(await server.audit()).toMatchObject(audit);

    const { call } = await server.connect();
    for (const [tool, args, reply] of answers) expect(await call(tool, args), tool).toMatchObject(reply);
    expect(await secretsAccepted(server, secrets)).toEqual([200, 200, 200, 200, 200]);
    expect((await server.post("/api/tools/apply_changes", BATCH, bearer(secrets))).status).toBe(200);
    expect((await call("list_pieces", { name: "Cale" })).total).toBe(1);

    const [{ name, documentId }] = (await call("search_documents", { query: "purge the casing" })).hits;
    expect(name).toBe("Notice.pdf");
    const download = await server.fetch(`/api/documents/${documentId}/content`, { headers: bearer(secrets) });
    expect(await download.text()).toMatch(/^%PDF.*%%EOF\s*$/s);
    await call("undo_change", { changeIds: [secrets.deletion] });
    expect((await call("list_comments", { entityId: "AC-01" })).total).toBe(1);
  });
});
