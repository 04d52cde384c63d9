import { PassThrough } from "node:stream";
import { describe, expect, test, vi } from "vitest";
import { revokeToken } from "../../dist/access/tokens.js";
import { serveLines } from "../../dist/mcp/stdio.js";
import { bearer, rpc, toolCall } from "../support/clients.js";
import { openServer } from "../support/plant.js";

const server = await openServer();
const auth = bearer(await server.token());
const notification = { jsonrpc: "2.0", method: "notifications/initialized" };
const initialize = (protocolVersion) => rpc("initialize", { protocolVersion }, "opening");
const cancel = (requestId) => ({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } });
const outcomeOf = ({ id, error, result }) => [id, error?.code ?? result._meta?.["millwright/code"] ?? "ok"];
const many = (length, make) => Array.from({ length }, (_, id) => make(id));

/** Each call waits for `held`, if it is given. */
function openStdio({ token }, held) {
  const { gate } = server.app;
  const [input, lines] = [new PassThrough(), []];
  const identify = async () => {
    await held?.();
    return gate.identify({ kind: "token", token });
  };
  const ended = serveLines({ gate, identify }, input, async (line) => void lines.push(JSON.parse(line)));
  const send = (...messages) => input.write(messages.map((message) => `${JSON.stringify(message)}\n`).join(""));
  const end = () => input.end() && ended.then(() => lines);
  return { send, end, lines };
}

const TRANSPORTS = {
  async HTTP(batch, token, revision = "2025-03-26") {
    const { body } = await server.post("/mcp", batch, { ...bearer(token), "mcp-protocol-version": revision });
    return body || undefined;
  },
  async stdio(batch, token, revision = "2025-03-26") {
    const { send, end } = openStdio(token);
    send(initialize(revision), batch);
    return (await end())[1];
  },
};

describe.each(Object.entries(TRANSPORTS))("over %s", (_, send) => {
  test("each request of a batch is answered, metered and audited by itself", async () => {
    const plant = await server.newPlant();
    const calls = many(3, (id) => toolCall("create_site", { name: `Site ${id}` }, id));
    const batch = [...calls, notification, 42, [], rpc("nothing", {}, "a"), rpc("resources/list", {}, "b")];
    expect((await send(batch, await plant.token({ rate: 2 }))).map(outcomeOf)).toEqual([
      [0, "ok"],
      [1, "ok"],
      [2, "RATE_LIMIT"],
      [null, -32600],
      [null, -32600],
      ["a", -32601],
      ["b", "ok"],
    ]);
    const audited = await plant.audit({ tool: "create_site" });
    expect(audited.map(({ status }) => status).sort()).toEqual(["refused", "success", "success"]);
  });

  test("a batch is refused whole if it is empty, long, opens the session or is in a later revision", async () => {
    const plant = await server.newPlant();
    const token = await plant.token();
    const write = toolCall("create_site", { name: "Never" });
    const modern = rpc("ping", { _meta: { "io.modelcontextprotocol/protocolVersion": "2026-07-28" } });
    const replies = [
      await send([], token),
      await send(Array(51).fill(write), token),
      await send([write, initialize("2025-03-26")], token),
      await send([write, modern], token),
      await send([write], token, "2025-06-18"),
      await send([write], token, "2026-07-28"),
    ];
    expect(replies.map(outcomeOf)).toEqual(Array(6).fill([null, -32600]));
    expect(replies[1].error.message).toContain("1 to 50");
    expect((await plant.call("list_sites")).total).toBe(0);
    expect(await send([notification, notification], token)).toBeUndefined();
  });

  test("once the reply is full, the rest of a batch is not run", async () => {
    const plant = await server.newPlant();
    const large = many(4, (id) => rpc("ping", {}, String(id).repeat(1024 * 1024)));
    const replies = await send([...large, toolCall("create_site", { name: "Late" })], await plant.token());
    expect(replies.map(({ error }) => error?.message.slice(0, 7))).toEqual([...Array(4), "Not run"]);
    expect((await plant.call("list_sites")).total).toBe(0);
  });
});

test("over HTTP, a batch needs no header, and has the statuses and the session of any request", async () => {
  const statusOf = async (...args) => (await server.post("/mcp", ...args)).status;
  const { headers, body } = await server.post("/mcp", [rpc("ping")]);
  expect(body).toEqual([{ jsonrpc: "2.0", id: 1, result: {} }]);
  const session = headers.get("mcp-session-id");
  expect(await statusOf([notification], { "mcp-session-id": session })).toBe(202);
  expect(await statusOf([rpc("ping")], { "mcp-session-id": `${session}x` })).toBe(404);
  expect(await statusOf([rpc("ping"), toolCall("list_sites")])).toBe(401);
  expect(await statusOf([notification], { authorization: "Bearer wrong" })).toBe(401);
  expect((await server.post("/_mcp", [rpc("ping")])).headers.get("www-authenticate")).toMatch(/^Bearer/);
  expect(await statusOf([], auth)).toBe(400);
});

test("a revocation stops a batch at its next call, and each refusal is audited", async () => {
  const plant = await server.newPlant();
  const token = await plant.token();
  const { prototype } = server.app.gate.constructor;
  const { call } = prototype;
  const spy = vi.spyOn(prototype, "call").mockImplementationOnce(async function (...args) {
    const outcome = await call.apply(this, args);
    await revokeToken(server.access, plant.tenantId, token.id);
    return outcome;
  });
  const batch = many(2, (id) => toolCall("list_sites", {}, id));
  const [first, second] = (await server.post("/mcp", batch, bearer(token))).body;
  spy.mockRestore();
  expect([first.result.structuredContent.total, second.error.data.code]).toEqual([0, "TOKEN_REVOKED"]);
  expect((await server.post("/mcp", batch, bearer(token))).status).toBe(401);
  expect((await plant.audit({ tool: "list_sites" })).filter(({ status }) => status === "refused")).toHaveLength(3);
});

test("on stdio, a cancelled request is audited and not answered, alone or in a batch", async () => {
  const plant = await server.newPlant();
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const { send, end, lines } = openStdio(await plant.token(), () => held);
  const call = (id) => toolCall("list_sites", {}, id);
  send(initialize("2025-03-26"), cancel("opening"), call(0), call("0"), [call(1), call(2)], [call(3)]);
  // The last one takes the id of a cancelled call that still runs.
  send(cancel(0), [cancel(1), cancel(3)], cancel("unknown"), cancel(), rpc("ping", {}, 0));
  await expect.poll(() => lines.length).toBe(2);
  expect(lines[1]).toEqual({ jsonrpc: "2.0", id: 0, result: {} });
  release();
  const later = (await end()).slice(2).flat();
  expect(later.map(({ id }) => id).sort()).toEqual(["0", 2]);
  expect(await plant.audit({ tool: "list_sites" })).toHaveLength(5);
});

test("a cancelled call that never ends does not hold stdio open", async () => {
  const { send, end, lines } = openStdio(await server.token(), () => new Promise(() => {}));
  send(toolCall("list_sites", {}, 1), cancel(1), rpc("ping", {}, 2));
  await expect.poll(() => lines.length).toBe(1);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const ended = end();
  await new Promise(setImmediate);
  vi.runAllTimers();
  vi.useRealTimers();
  expect((await ended).map(({ id }) => id)).toEqual([2]);
});
