import { request } from "node:http";
import { describe, expect, test } from "vitest";
import { bearer, rpc, toolCall } from "../support/clients.js";
import { openServer } from "../support/plant.js";
import { serve } from "../support/program.js";

const server = await openServer({ http: { allowedHosts: ["plant.example"] } });
const { post } = server;
const auth = bearer(await server.token());
const initialize = rpc("initialize", {
  protocolVersion: "2025-03-26",
  capabilities: {},
  clientInfo: { name: "t", version: "1" },
});

describe("credentials", () => {
  test.each([initialize, rpc("ping"), rpc("tools/list")])(
    "/mcp answers $method without any, and /_mcp does not",
    async (message) => {
      expect((await post("/mcp", message)).body).toHaveProperty("result");
      const refused = await post("/_mcp", message);
      expect(refused).toMatchObject({ status: 401, body: { error: { data: { code: "AUTH_REQUIRED" } } } });
      expect(refused.headers.get("www-authenticate")).toMatch(/^Bearer/);
      expect((await post("/mcp", message, { authorization: "Bearer wrong" })).status).toBe(401);
    },
  );

  test("a call needs them, even to ping", async () => {
    expect((await post("/mcp", toolCall("ping", { message: "hi" }))).status).toBe(401);
  });

  test("a server with a public address answers nothing without them", async () => {
    const exposed = await openServer({ place: server.place, http: { publicUrl: "https://plant.example" } });
    expect((await exposed.post("/mcp", initialize, { host: "plant.example" })).status).toBe(401);
    expect((await exposed.post("/mcp", initialize, { host: "plant.example", ...auth })).status).toBe(200);
  });
});

describe("messages", () => {
  test.each(["application/json", "*/*", "text/event-stream", undefined])(
    "Accept: %s gets plain JSON",
    async (accept) => {
      const { status, headers } = await post("/mcp", toolCall("list_sites"), { ...auth, ...(accept && { accept }) });
      expect([status, headers.get("content-type")]).toEqual([200, "application/json"]);
    },
  );

  test("each kind of bad request has its status", async () => {
    expect(await post("/mcp", { jsonrpc: "2.0", method: "notifications/initialized" })).toMatchObject({
      status: 202,
      body: "",
    });
    expect((await server.fetch("/mcp")).status).toBe(405);
    expect(await post("/mcp", "{oops", auth)).toMatchObject({ status: 400, body: { error: { code: -32700 } } });
    expect((await post("/mcp", new Uint8Array([34, 0xe9, 34]), auth)).status).toBe(400);
    expect(await post("/mcp", [], auth)).toMatchObject({ status: 400, body: { error: { code: -32600 } } });
    expect((await post("/mcp", " ".repeat(17_000_000), auth)).status).toBe(413);
    expect((await post("/mcp", rpc("ping"), { "mcp-protocol-version": "2001-01-01" })).status).toBe(400);
    expect((await post("/mcp", rpc("nothing"), auth)).body.error.code).toBe(-32601);
    expect((await post("/mcp", toolCall("nothing"), auth)).body.error.code).toBe(-32602);
  });

  test("arguments are read as real clients send them", async () => {
    const data = async (name, args) => (await post("/mcp", toolCall(name, args), auth)).body.result.structuredContent;
    expect(await data("list_sites", null)).toMatchObject({ limit: 30 });
    expect(await data("list_sites", { limit: "7", name: null })).toMatchObject({ limit: 7 });
    expect(await data("list_sites", '{"limit": 3}')).toMatchObject({ limit: 3 });
    await data("create_constructeur", { name: "Rotalis" });
    expect(
      await data("create_piece", { name: "[1]", reference: 6205, prix: 8.4, constructeurs: '["Rotalis"]' }),
    ).toMatchObject({
      name: "[1]",
      reference: "6205",
      prix: "8.40",
      constructeurs: [{ name: "Rotalis" }],
    });
  });

  test.each([
    [{ nmae: "x" }, /name is required; unknown argument "nmae"\. Did you mean name\?/],
    [
      { name: "x", constructeurs: Array(100_000).fill("a") },
      /constructeurs has 100000 entries, and may have at most 100/,
    ],
    [{ name: "x", constructeurs: [{ reference: "a" }] }, /constructeurs\[0\]\.constructeurId is required/],
    [{ name: "x", extra: JSON.parse(`${"[".repeat(100)}${"]".repeat(100)}`) }, /nested over 32 levels/],
    [{ name: "x", extra: Array(100_000).fill(0) }, /at most 50000/],
    [{ name: true }, /name must be a string, not true/],
    [[1], /arguments must be an object, not an array/],
  ])("wrong arguments get a short refusal that names them (%#)", async (args, expected) => {
    const { result } = (await post("/mcp", toolCall("create_piece", args), auth)).body;
    expect(result).toMatchObject({ isError: true, content: [{ text: expect.stringMatching(expected) }] });
    expect(result.content[0].text).toMatch(/^validation_error: Validation failed: .{1,300}$/);
    expect(result).not.toHaveProperty("structuredContent");
  });
});

test("session ids are signed, and hold on another server of the same database", async () => {
  const opened = await post("/mcp", initialize);
  const id = opened.headers.get("mcp-session-id");
  expect(opened.body.result.protocolVersion).toBe("2025-03-26");
  const replica = await openServer({ place: server.place });
  expect((await replica.post("/mcp", rpc("ping"), { "mcp-session-id": id })).headers.get("mcp-session-id")).toBe(id);
  expect((await post("/mcp", rpc("ping"), { "mcp-session-id": `${id}x` })).status).toBe(404);
  expect((await post("/mcp", toolCall("list_sites"), { "mcp-session-id": id })).status).toBe(401);
  const renewed = (await post("/mcp", initialize, { "mcp-session-id": "made-up" })).headers.get("mcp-session-id");
  expect((await post("/mcp", rpc("ping"), { "mcp-session-id": renewed })).status).toBe(200);
});

test.each([
  [{ origin: "https://elsewhere.example" }, 403],
  [{ origin: "null" }, 403],
  [{ host: "elsewhere.example" }, 403],
  [{ host: "127.0.0.1.elsewhere.example" }, 403],
  [{ host: "plant.example:8081", origin: "https://plant.example" }, 200],
  [{ host: "[::1]:8081", origin: "http://localhost:6274" }, 200],
])("%o gets %i", async (headers, status) => {
  expect((await post("/mcp", rpc("ping"), headers)).status).toBe(status);
});

test("a page of an allowed origin may read MCP's replies and refusals, and nothing under /api", async () => {
  const origin = "https://plant.example";
  const shared = async (path, method, from = origin) => {
    const { status, headers } = await server.fetch(path, { method, headers: { origin: from } });
    expect(headers.has("access-control-allow-credentials")).toBe(false);
    return [status, headers.get("access-control-allow-origin")];
  };
  expect(await shared("/_mcp", "OPTIONS")).toEqual([204, origin]);
  expect(await shared("/_mcp", "POST")).toEqual([401, origin]);
  expect(await shared("/mcp", "GET")).toEqual([405, origin]);
  expect(await shared("/mcp?toolsets=none", "POST")).toEqual([400, origin]);
  expect(await shared("/mcp", "OPTIONS", "https://elsewhere.example")).toEqual([403, null]);
  expect(await shared("/api/session", "OPTIONS")).toEqual([404, null]);
  expect(await shared("/api/session", "GET")).toEqual([401, null]);
});

test("toolsets narrow a server, and a client within it", async () => {
  const narrow = await openServer({ place: server.place, toolsets: ["browse", "setup"] });
  const whole = await narrow.connect();
  expect(await whole.toolNames()).toEqual(expect.arrayContaining(["ping", "list_machines", "create_site"]));
  expect(await whole.refusal("create_piece", { name: "Hidden" })).toMatch(/edit toolset/);
  const client = await narrow.connect({}, "/mcp?toolsets=browse,edit");
  expect((await client.toolNames()).filter((name) => /^(create_(site|piece)|list_machines)$/.test(name))).toEqual([
    "list_machines",
  ]);
  expect((await narrow.post("/mcp?toolsets=brows", rpc("ping"))).status).toBe(400);
});

test("two tenants that use the same request ids at once each get their own data", async () => {
  const plants = [await server.newPlant(), await server.newPlant()];
  const headers = await Promise.all(plants.map(async (plant) => bearer(await plant.token())));
  await Promise.all(plants.map(({ call }, index) => call("create_site", { name: `Site of ${index}` })));
  const replies = await Promise.all(
    Array.from({ length: 100 }, (_, n) => post("/mcp", toolCall("list_sites"), headers[n % 2])),
  );
  expect(replies.map(({ body }) => body.result.structuredContent.items.map(({ name }) => name))).toEqual(
    replies.map((_, n) => [`Site of ${n % 2}`]),
  );
});

test("over a real socket, a huge or broken request is refused and the server goes on", async () => {
  const { url, stop, stderr } = await serve(server.place);
  const huge = await fetch(`${url}/mcp`, { method: "POST", body: "x".repeat(20_000_000) });
  expect([huge.status, (await huge.json()).error.message]).toEqual([413, expect.stringContaining("16 MB")]);
  await new Promise((resolve) => {
    const broken = request(`${url}/mcp`, { method: "POST", headers: { "content-length": 1000 } }).on("error", resolve);
    broken.write("{", () => broken.destroy());
  });
  expect((await fetch(`${url}/mcp`, { method: "POST", body: JSON.stringify(rpc("ping")) })).status).toBe(200);
  expect(await stop()).toBe(0);
  expect(await stderr).not.toMatch(/\bat .*:\d+/);
});
