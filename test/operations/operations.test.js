import { closeSync, openSync, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { bearer, toolCall } from "../support/clients.js";
import { newFolder, newPlace } from "../support/places.js";
import { openServer } from "../support/plant.js";
import { run, runJson, serve } from "../support/program.js";

async function doctor(place, env) {
  const { stdout, status } = await run(place, ["doctor", "--json"], { env });
  const lines = JSON.parse(stdout).checks.map((each) => `${each.status} ${each.check}: ${each.message}`);
  return { status, troubles: lines.filter((line) => !line.startsWith("ok")) };
}

test("doctor passes a sound home, and says what to do about each fault", async () => {
  const { place, profile, project } = await openServer();
  expect((await doctor(place)).troubles).toEqual([expect.stringMatching(/^warning admins.*profile add/)]);
  const folder = newFolder({ "a.md": "# A" });
  await Promise.all([profile({ role: "admin" }), project("manuals", folder)]);
  expect(await doctor(place)).toEqual({ status: 0, troubles: [] });

  rmSync(folder, { recursive: true });
  expect(await doctor(place, { MILLWRIGHT_DATABSE_URL: "x", MILLWRIGHT_EMBEDDINGS: newFolder() })).toEqual({
    status: 1,
    troubles: [
      expect.stringMatching(/^warning settings.*MILLWRIGHT_DATABASE_URL/),
      expect.stringMatching(/^failure project manuals.*project remove manuals/),
      expect.stringMatching(/^warning model: .*search is by keyword/),
    ],
  });
  expect((await doctor(place, { MILLWRIGHT_TOKEN: "old" })).troubles[0]).toMatch(/^failure settings.*unknown token/);
});

test("doctor finds a damaged file", async () => {
  const place = await newPlace({ postgres: false });
  await runJson(place, ["call", "create_site", '{"name": "North"}']);
  const file = openSync(join(place.home, "records.sqlite"), "r+");
  writeSync(file, Buffer.alloc(4096, 0xff), 0, 4096, 4096 * 30);
  closeSync(file);
  expect((await doctor(place)).troubles[0]).toMatch(/^failure database.*damaged/);
});

test("audit prune removes one tenant's old entries, and leaves a trace of itself", async () => {
  const server = await openServer();
  const other = await server.newPlant();
  const first = await server.connect();
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2020-01-01") });
  for (const { call } of [first, other]) await call("create_site", { name: "North" });
  vi.useRealTimers();
  const { call } = await server.connect();
  await call("list_sites");
  expect(await runJson(server.place, ["audit", "prune", "--before", "365d"])).toMatchObject({ removed: 1 });
  expect((await server.audit()).map(({ toolName }) => toolName)).toEqual([
    "admin:prune_audit",
    "audit:pruned",
    "list_sites",
  ]);
  expect(await other.audit()).toHaveLength(1);
  expect((await call("get_activity_log")).total).toBe(1);
});

test("health needs no credentials and no known host", async () => {
  const { fetch } = await openServer();
  for (const path of ["healthz", "readyz"])
    expect(await (await fetch(`http://pod.example/${path}`)).json()).toEqual({ status: "ok" });
});

test("metrics are for admins, and count their own tenant's calls", async () => {
  const server = await openServer();
  const { call, attempt } = await server.connect();
  await Promise.all([call("list_sites"), call("list_sites"), attempt("get_site", { siteId: "?" }), attempt("made_up")]);
  await (await server.newPlant()).call("list_pieces");
  const scrape = async (rights) => server.fetch("/metrics", { headers: rights && bearer(await server.token(rights)) });
  expect([(await scrape()).status, (await scrape({})).status]).toEqual([401, 403]);
  const text = await (await scrape({ role: "admin", readOnly: true })).text();
  expect(text).toContain('millwright_calls_total{tool="list_sites",status="success",code=""} 2');
  expect(text).toContain('millwright_calls_total{tool="get_site",status="refused",code="NOT_FOUND"} 1');
  expect(text).toContain('millwright_call_duration_seconds_count{tool="list_sites"} 2');
  expect(text).toMatch(/^nodejs_heap_size_used_bytes \d+$/m);
  expect(text).not.toMatch(/list_pieces|made_up/);
});

test("logs are JSON lines that carry the request's id, and no secret", async () => {
  const { url, stop, stderr } = await serve(await newPlace(), ["serve", "--log-requests"]);
  const post = (headers) =>
    fetch(`${url}/mcp?key=hush`, { method: "POST", body: JSON.stringify(toolCall("list_sites")), headers });
  const own = (await post(bearer({ token: "hush" }))).headers.get("x-request-id");
  expect((await post({ "x-request-id": "from-proxy" })).headers.get("x-request-id")).toBe("from-proxy");
  await stop();
  expect(await stderr).not.toContain("hush");
  expect(
    (await stderr)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { level: "warn", requestId: own, code: "AUTH_REQUIRED" },
    { level: "info", requestId: own, method: "POST", route: "/mcp", status: 401 },
    { level: "info", requestId: "from-proxy" },
  ]);
});
