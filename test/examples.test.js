import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { bearer, overHttp, rpc, toolCall } from "./support/clients.js";
import { atEnd, newFolder } from "./support/places.js";
import { openServer } from "./support/plant.js";
import { run, serve } from "./support/program.js";

const operator = await openServer();

async function clientOf(example, env) {
  const child = spawn(process.execPath, [`examples/${example}`], {
    env: { ...process.env, ...operator.place.env, PORT: "0", ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  atEnd(() => child.kill() && once(child, "close"));
  const [url] = /http\S+/.exec(await once(child.stdout, "data"));
  return overHttp(url, bearer(await operator.token()));
}

test("Express mounts Millwright under a path, with a tool of its own", async () => {
  const { call, refusal } = await clientOf("express-host.js");
  expect(await call("get_work_order", { number: 1042 })).toMatchObject({ status: "open", askedBy: "agent" });
  expect(await refusal("get_work_order", { number: 1 })).toMatch(/^NOT_FOUND/);
  expect((await call("create_site", { name: "North" })).name).toBe("North");
});

test("a custom retriever answers search_docs", async () => {
  const folder = newFolder({ "faults.md": "# Faults\nE-17: the belt slips\n", "scratch.md": "E-17: a guess" });
  await operator.project("manuals", folder);
  const { call } = await clientOf("custom-retriever.js", { DOCS: folder });
  expect((await call("search_docs", { query: "e-17" })).hits).toMatchObject([
    { path: "faults.md", excerpt: "E-17: the belt slips" },
  ]);
});

// Unlike a flag, this reaches the worker processes too.
const TRACED = { NODE_OPTIONS: `--import ${new URL("../examples/tracing.js", import.meta.url)}` };

const jsonLines = (text) =>
  text
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));

const spansIn = (stderr) => jsonLines(stderr).filter(({ span }) => span);

test("the exporter gets the spans of `stdio` by the time it ends, and leaves stdout to the protocol", async () => {
  const _meta = { traceparent: `00-${"a".repeat(32)}-${"b".repeat(16)}-01` };
  const requests = [rpc("initialize"), rpc("tools/call", { name: "list_sites", _meta }, 2)];
  const { stdout, stderr, status } = await run(operator.place, ["stdio"], {
    input: requests.map((request) => JSON.stringify(request)).join("\n"),
    env: { ...TRACED, MILLWRIGHT_TOKEN: (await operator.token()).token },
  });
  const lines = stdout.trim().split("\n");
  expect([status, lines.map((line) => JSON.parse(line).id)]).toEqual([0, [1, 2]]);
  expect(spansIn(stderr)).toMatchObject([
    { span: "initialize" },
    { span: "tools/call list_sites", traceId: "a".repeat(32), parentId: "b".repeat(16) },
  ]);
});

// Windows has no signal that lets a process finish.
test.skipIf(process.platform === "win32")("the exporter gets the spans of `serve`, whose workers run", async () => {
  const { url, stop, stderr } = await serve(operator.place, ["serve"], TRACED);
  const headers = bearer(await operator.token());
  const post = (body) => fetch(`${url}/mcp`, { method: "POST", headers, body: JSON.stringify(body) });
  const opened = await post(rpc("initialize"));
  expect([(await opened.json()).id, opened.headers.has("mcp-session-id")]).toEqual([1, true]);
  await post(toolCall("create_piece", { name: "Courroie" }));
  expect(await (await fetch(`${url}/api/export?as=pieces&format=csv`, { headers })).text()).toContain("Courroie");
  expect(await stop()).toBe(0);
  expect(spansIn(await stderr).map(({ span }) => span)).toEqual([
    "initialize",
    "tools/call create_piece",
    "GET /api/export",
  ]);
});
