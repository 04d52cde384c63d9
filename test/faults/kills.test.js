import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { within } from "../../dist/core/timeout.js";
import { callOn, ENGINES, newToken, placeOn } from "../support/faults.js";
import { newFolder, writeFiles } from "../support/places.js";
import { openServer } from "../support/plant.js";
import { runJson, serve, start } from "../support/program.js";

const ROUNDS = 12;
/** When each round's kill comes, as a share of the work. */
const MOMENTS = fc.sample(fc.noBias(fc.nat(100)), ROUNDS).map((percent) => percent / 100);

/** Kills a command once a round, between the end of its start-up and a little after it would be done. */
async function killed(place, argumentsFor) {
  async function durationOf(args) {
    const started = performance.now();
    await runJson(place, args);
    return performance.now() - started;
  }
  const whole = await durationOf(argumentsFor("whole"));
  const startUp = await durationOf(["tenant", "list"]);
  const statuses = [];
  for (const [round, moment] of MOMENTS.entries()) {
    const { stop } = start(place, argumentsFor(`round${round}`));
    await sleep(startUp + moment * (whole - startUp) * 1.2);
    statuses.push(await stop("SIGKILL"));
  }
  expect(statuses).toContain(null);
  return statuses;
}

describe.each(ENGINES)("kill -9 on %s", (engine) => {
  test("during concurrent writes: none that was acknowledged is lost, and each is whole, with its change", async () => {
    const place = await placeOn(engine);
    const token = await newToken(place);
    for (const [tool, name] of [
      ["create_site", "North"],
      ["create_piece", "Counter"],
    ])
      await runJson(place, ["call", tool, JSON.stringify({ name })]);
    const stepsOf = (name) => [
      { tool: "create_machine", arguments: { name, siteId: "North" } },
      { tool: "create_product", arguments: { name } },
      { tool: "adjust_stock", arguments: { itemId: "Counter", siteId: "North", delta: 1 } },
    ];
    const acknowledged = [];
    let sent = 0;
    async function writeUntilKilled(server) {
      for (;;) {
        const reply = await callOn(server, token, "apply_changes", { steps: stepsOf(`W${++sent}`) }).catch(() => {});
        if (!reply) return;
        expect(reply.status, reply.message).toBe(200);
        acknowledged.push(reply.changeId);
      }
    }
    for (const moment of MOMENTS) {
      const [server, before] = [await serve(place), acknowledged.length];
      const writers = Promise.all(Array.from({ length: 8 }, () => writeUntilKilled(server)));
      await expect.poll(() => acknowledged.length).toBeGreaterThan(before);
      await sleep(moment * 400);
      await Promise.all([server.stop("SIGKILL"), writers]);
    }

    const { rowsOf, audit } = await openServer({ place });
    const entities = await rowsOf("entities");
    const names = (kind) =>
      entities
        .filter((each) => each.kind === kind)
        .map(({ name }) => name)
        .sort();
    const changes = (await rowsOf("changes")).filter(({ tool }) => tool === "apply_changes").map(({ id }) => id);
    expect(changes).toEqual(expect.arrayContaining(acknowledged));
    expect((await audit()).map(({ changeId }) => changeId)).toEqual(expect.arrayContaining(acknowledged));
    expect(names("machine")).toHaveLength(changes.length);
    expect(names("product")).toEqual(names("machine"));
    expect(await rowsOf("stock")).toMatchObject([{ quantity: String(changes.length) }]);
    const ids = entities.map(({ id }) => id).sort();
    expect((await rowsOf("searchEntries")).map(({ entityId }) => entityId).sort()).toEqual(ids);
    expect([...new Set((await rowsOf("history")).map(({ entityId }) => entityId))].sort()).toEqual(ids);
    expect((await runJson(place, ["doctor"])).ok).toBe(true);
  });

  test("during imports: each file is there whole, with its change, or not at all", async () => {
    const [place, rows] = [await placeOn(engine), 3000];
    const statuses = await killed(place, (name) => {
      const lines = Array.from({ length: rows }, (_, index) => `${name} bolt ${index},${name}-${index}`);
      return [
        "import",
        join(newFolder({ "a.csv": ["Name,Reference", ...lines].join("\n") }), "a.csv"),
        "--as",
        "pieces",
      ];
    });
    const { rowsOf } = await openServer({ place });
    const entities = await rowsOf("entities");
    for (const [round, status] of statuses.entries()) {
      const { length } = entities.filter(({ name }) => name.startsWith(`round${round} `));
      expect(status === 0 ? [rows] : [0, rows]).toContain(length);
    }
    expect(await rowsOf("changes")).toHaveLength(entities.length / rows);
    for (const table of ["history", "searchEntries"]) expect(await rowsOf(table)).toHaveLength(entities.length);
  });
});

test("kill -9 during indexing: the next search finds every page as it now is", async () => {
  const [place, folder, pages] = [await placeOn("SQLite"), newFolder(), 600];
  await runJson(place, ["project", "add", "manuals", folder]);
  const page = (name, index) =>
    `# Page ${index}\n\n${`## Step\n\nGrease ${name} the bearing code${index}x.\n\n`.repeat(5)}`;
  await killed(place, (name) => {
    writeFiles(
      folder,
      Object.fromEntries(Array.from({ length: pages }, (_, index) => [`${index}.md`, page(name, index)])),
    );
    return ["project", "index", "manuals"];
  });
  const { call } = await (await openServer({ place })).connect();
  for (let index = 0; index < pages; index++) {
    const [hit] = (await call("search_docs", { query: `code${index}x` })).hits;
    expect(hit).toMatchObject({ path: `${index}.md`, excerpt: expect.stringContaining(`round${ROUNDS - 1} `) });
  }
  expect((await call("search_docs", { query: "whole" })).hits).toEqual([]);
});

test("kill -9 during a backup or a restore: the next one removes its draft", async () => {
  const [place, target, folder] = [await placeOn("SQLite"), await placeOn("SQLite"), newFolder()];
  await runJson(place, ["call", "create_site", '{"name": "North"}']);
  const file = join(folder, "plant.sqlite");
  for (const [where, command, parent] of [
    [place, "backup", folder],
    [target, "restore", target.home],
  ]) {
    const drafts = () => readdirSync(parent).filter((name) => name.startsWith(".millwright"));
    const { stop } = start(where, [command, file]);
    // The draft's own file is made once the draft is marked as ours.
    const isBegun = () =>
      drafts().some((name) =>
        readdirSync(join(parent, name), { recursive: true }).some((path) => path.endsWith("draft.sqlite")),
      );
    await expect.poll(isBegun, { interval: 2 }).toBe(true);
    await stop("SIGKILL");
    expect(drafts()).toHaveLength(1);
    await runJson(where, [command, file]);
    expect(drafts()).toEqual([]);
  }
});

test.each(ENGINES)(
  "on %s, a token revoked from the command line stops its own import, which leaves nothing",
  async (engine) => {
    const place = await placeOn(engine);
    const [token, server] = [await newToken(place), await serve(place)];
    const { records, tenantId, dump } = await openServer({ place });
    const rows = Array.from({ length: 40_000 }, (_, index) => `Bolt ${index},B-${index}`);
    const importing = callOn(server, token, "import_table", {
      as: "pieces",
      csv: ["Name,Reference", ...rows].join("\n"),
    });
    // Taking the lock here is quick, until the import holds it.
    const isHeld = async () =>
      (await within(
        300,
        records.write(async () => "free", { lock: `inventory ${tenantId}` }),
      )) !== "free";
    await expect.poll(isHeld, { timeout: 60_000 }).toBe(true);
    await runJson(place, ["token", "revoke", token.id]);
    expect(await importing).toMatchObject({ status: 401, code: "TOKEN_REVOKED" });
    expect(await dump()).toEqual([]);
  },
);
