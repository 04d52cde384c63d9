import { Readable } from "node:stream";
import { context, propagation, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { createMillwright, defineTool } from "millwright";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { z } from "zod";
import { PROMPTS } from "../../dist/mcp/prompt-texts.js";
import { serveLines } from "../../dist/mcp/stdio.js";
import { bearer, overHttp, rpc, toolCall } from "../support/clients.js";
import { atEnd } from "../support/places.js";
import { openServer } from "../support/plant.js";

const SECRET = "hunter2";
const exporter = new InMemorySpanExporter();
const provider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
const hostTracer = provider.getTracer("host");

const lookUp = defineTool({
  name: "look_up",
  description: "Starts a span of its own, as a database driver would.",
  effect: "read",
  input: z.object({ label: z.string() }),
  async execute({ label }) {
    await new Promise(setImmediate);
    if (label === SECRET) throw new Error(`cannot find ${label}`);
    hostTracer.startSpan(label).end();
    return {};
  },
});

const server = await openServer();
const token = await server.token();
const headers = bearer(token);
const quiet = { info() {}, warn() {}, error() {} };
const { home, database } = server.place;
const host = await createMillwright({ home, database, logger: quiet, tools: [lookUp] });
atEnd(() => host.close());
const fetch = (url, init) => host.fetch(new Request(url, init), { clientAddress: "127.0.0.1" });
const post = (path, body, more) =>
  fetch(`http://localhost${path}`, { method: "POST", body: JSON.stringify(body), headers: { ...headers, ...more } });

// Other test files share this process.
beforeEach(() => provider.register());
afterEach(() => {
  for (const api of [trace, context, propagation]) api.disable();
  exporter.reset();
});

const spans = () => exporter.getFinishedSpans();
const named = (name) => spans().find((span) => span.name === name);
const idOf = (span) => span.spanContext().spanId;
const traceparent = (digit) => `00-${digit.repeat(32)}-${digit.repeat(16)}-01`;
const outcomeOf = ({ name, status, attributes }) => [
  name,
  status.code === SpanStatusCode.ERROR,
  attributes["error.type"],
  attributes["rpc.response.status_code"],
  attributes["millwright.error.code"],
];
const allText = () =>
  JSON.stringify(
    spans().map(({ name, attributes, status, events, links }) => [name, attributes, status, events, links]),
  );

/** All the lines arrive at once, so their calls overlap. */
function overLines(messages) {
  const { gate } = server.app;
  async function identify() {
    hostTracer.startSpan("identify").end();
    return gate.identify({ kind: "token", token: token.token });
  }
  const input = Readable.from([Buffer.from(messages.map((message) => JSON.stringify(message)).join("\n"))]);
  return serveLines({ gate, identify }, input, async () => {});
}

test.each([
  ["modern", "server/discover", { "mcp.protocol.version": "2026-07-28" }],
  ["handshake", "initialize", { "mcp.protocol.version": "2025-11-25", "mcp.session.id": expect.any(String) }],
])("each request of a %s client has one span, named by the conventions", async (era, opening, ofEra) => {
  const { client, call } = await overHttp("http://localhost/mcp", headers, { era, fetch });
  const prompt = PROMPTS[0].name;
  await call("look_up", { label: "select" });
  await client.getPrompt({ name: prompt });
  const [{ uri }] = (await client.listResources()).resources;
  await client.readResource({ uri });

  const ours = spans().filter(({ instrumentationScope }) => instrumentationScope.name !== "host");
  expect(ours.map(({ name }) => name)).toEqual([
    opening,
    "tools/call look_up",
    `prompts/get ${prompt}`,
    "resources/list",
    "resources/read",
  ]);
  for (const span of ours)
    expect(span).toMatchObject({ kind: SpanKind.SERVER, status: { code: SpanStatusCode.UNSET }, attributes: ofEra });
  expect(named("tools/call look_up").attributes).toEqual({
    ...ofEra,
    "mcp.method.name": "tools/call",
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "look_up",
    "jsonrpc.request.id": expect.stringMatching(/^\d+$/),
    "network.transport": "tcp",
    "network.protocol.name": "http",
  });
  expect(named(`prompts/get ${prompt}`).attributes["gen_ai.prompt.name"]).toBe(prompt);
  expect(named("resources/read").attributes["mcp.resource.uri"]).toBe(uri);
  expect(named("select").parentSpanContext.spanId).toBe(idOf(named("tools/call look_up")));
});

test("a call that goes through the SDK is the parent of its tool's spans too", async () => {
  await post("/mcp", rpc("tools/call", { name: "look_up", arguments: { label: "select" }, unusual: true }));
  expect(spans().map(({ name }) => name)).toEqual(["select", "tools/call look_up"]);
  expect(named("select").parentSpanContext.spanId).toBe(idOf(named("tools/call look_up")));
});

test.each([
  ["_meta, before the header", { meta: traceparent("a"), header: "b" }, "a", ["b"]],
  ["_meta, before the active span", { meta: traceparent("a"), header: "b", active: "c" }, "a", ["c"]],
  ["_meta, with no link to itself", { meta: traceparent("a"), header: "a" }, "a", []],
  ["the header", { header: "b" }, "b", []],
  ["the header, before the active span", { header: "b", active: "c" }, "b", ["c"]],
  ["the header, when _meta is malformed", { meta: "00-nonsense", header: "b" }, "b", []],
  ["the active span", { active: "c" }, "c", []],
  ["absent", {}, undefined, []],
])("the parent is %s", async (_, { meta, header, active }, parent, links) => {
  const ambient = propagation.extract(context.active(), active ? { traceparent: traceparent(active) } : {});
  const request = rpc("tools/list", { _meta: { traceparent: meta } });
  await context.with(ambient, () => post("/mcp", request, header && { traceparent: traceparent(header) }));
  const [span] = spans();
  expect(outcomeOf(span)).toEqual(["tools/list", false, undefined, undefined, undefined]);
  expect(span.parentSpanContext?.spanId[0]).toBe(parent);
  expect(span.links.map((link) => link.context.spanId[0])).toEqual(links);
});

test("a trace that its caller does not sample is answered, and has no span", async () => {
  const response = await post("/mcp", toolCall("list_sites"), { traceparent: traceparent("a").replace(/1$/, "0") });
  expect([await response.json(), spans()]).toMatchObject([{ result: { structuredContent: {} } }, []]);
});

const FAILURES = [
  [toolCall("get_piece", { pieceId: SECRET }), ["tools/call get_piece", true, "tool_error", undefined, "NOT_FOUND"]],
  [toolCall(SECRET), ["tools/call", false, undefined, "-32602", "NOT_FOUND"]],
  [rpc(SECRET), ["_OTHER", false, undefined, "-32601", undefined]],
  [rpc("prompts/get", { name: SECRET }), ["prompts/get", false, undefined, "-32602", "VALIDATION"]],
  [rpc("resources/read", { uri: `file:///${SECRET}` }), ["resources/read", false, undefined, "-32602", undefined]],
  [rpc("subscriptions/listen"), ["subscriptions/listen", false, undefined, "-32601", undefined]],
];

test.each(FAILURES)("the outcome of %j is in its span, and nothing that the caller wrote", async (request, outcome) => {
  await post("/mcp", { ...request, id: SECRET });
  await overLines([{ ...request, id: SECRET }]);
  const ours = spans().filter(({ name }) => name !== "identify");
  expect(ours.map(outcomeOf)).toEqual([outcome, outcome]);
  expect(allText()).not.toContain(SECRET);
});

test("refusals and faults over HTTP keep their status, and show no argument, result or header", async () => {
  const narrow = bearer(await server.token({ scopes: ["tool:ping"] }));
  const responses = [
    await post("/mcp", toolCall("list_sites"), { authorization: `Bearer ${SECRET}` }),
    await post("/mcp", toolCall("list_sites"), narrow),
    await post("/mcp", toolCall("list_sites"), { "mcp-session-id": SECRET }),
    await post("/mcp", toolCall("list_sites"), { "content-type": "application/json", "mcp-protocol-version": SECRET }),
    await post("/mcp", toolCall("look_up", { label: SECRET })),
    await post("/mcp", toolCall("create_site", { name: SECRET })),
  ];
  expect(responses.map(({ status }) => status)).toEqual([401, 403, 404, 400, 200, 200]);
  expect(spans().map(outcomeOf)).toEqual([
    ["tools/call list_sites", true, "-31001", "-31001", "AUTH_REQUIRED"],
    ["tools/call list_sites", true, "-31003", "-31003", "FORBIDDEN_TOOL"],
    ["tools/call list_sites", false, undefined, "-32600", undefined],
    ["tools/call list_sites", false, undefined, "-32602", undefined],
    ["tools/call look_up", true, "tool_error", undefined, "INTERNAL"],
    ["tools/call create_site", false, undefined, undefined, undefined],
  ]);
  expect(allText()).not.toContain(SECRET);
  expect(allText()).not.toContain(token.token);
});

test("on stdio, calls that overlap each run in their own span, even with the same id", async () => {
  const digits = ["a", "b", "c", "d"];
  const calls = digits.map((digit) =>
    rpc("tools/call", { name: "list_sites", _meta: { traceparent: traceparent(digit) } }, 7),
  );
  await overLines([rpc("initialize"), ...calls]);
  expect(spans()).toHaveLength(1 + 2 * digits.length);
  for (const digit of digits) {
    const [inner, outer] = spans().filter((span) => span.spanContext().traceId === digit.repeat(32));
    expect([inner.name, inner.parentSpanContext.spanId]).toEqual(["identify", idOf(outer)]);
    expect(outer.attributes).toMatchObject({ "network.transport": "pipe", "jsonrpc.request.id": "7" });
  }
});

test("a REST call is named by its route, and probes have no span", async () => {
  await post("/api/tools/look_up", { label: "select" }, { traceparent: traceparent("a") });
  const [inner, outer] = spans();
  expect([inner.parentSpanContext.spanId, outer.parentSpanContext.spanId[0]]).toEqual([idOf(outer), "a"]);
  expect(outer.attributes).toEqual({
    "http.request.method": "POST",
    "http.route": "/api/tools/:name",
    "http.response.status_code": 200,
    "url.scheme": "http",
    "gen_ai.tool.name": "look_up",
  });

  exporter.reset();
  await post(`/api/tools/${SECRET}?${SECRET}`, {});
  await post("/api/tools/look_up", { label: SECRET });
  await post(`/api/${SECRET}`, {});
  for (const probe of ["healthz", "readyz", "metrics"]) await fetch(`http://localhost/${probe}`);
  expect(spans().map(outcomeOf)).toEqual([
    ["POST /api/tools/:name", false, undefined, undefined, "NOT_FOUND"],
    ["POST /api/tools/:name", true, "500", undefined, "INTERNAL"],
    ["POST", false, undefined, undefined, "NOT_FOUND"],
  ]);
  expect(allText()).not.toContain(SECRET);
});

test("with no SDK registered, no context is read", async () => {
  for (const api of [trace, propagation]) api.disable();
  const extract = vi.fn((active) => active);
  propagation.setGlobalPropagator({ extract, inject() {}, fields: () => [] });
  const responses = [await post("/mcp", toolCall("list_sites")), await post("/api/tools/list_sites", {})];
  await overLines([rpc("initialize")]);
  expect([responses.map(({ status }) => status), extract.mock.calls]).toEqual([[200, 200], []]);
});

test("each request of a batch has a span of its own", async () => {
  await post("/mcp", [toolCall("list_sites", {}, 1), toolCall("list_pieces", { nmae: "x" }, 2)]);
  expect(spans().map((span) => [span.attributes["jsonrpc.request.id"], ...outcomeOf(span).slice(0, 2)])).toEqual([
    ["1", "tools/call list_sites", false],
    ["2", "tools/call list_pieces", true],
  ]);
});
