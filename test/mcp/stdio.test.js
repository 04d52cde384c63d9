import { expect, test } from "vitest";
import { editProfile } from "../../dist/access/profiles.js";
import { revokeToken } from "../../dist/access/tokens.js";
import { overStdio, rpc, toolCall } from "../support/clients.js";
import { newFolder } from "../support/places.js";
import { openServer } from "../support/plant.js";
import { run } from "../support/program.js";

const server = await openServer();

async function piped(lines, env) {
  const input = lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line))).join("\n");
  const { stdout, status } = await run(server.place, ["stdio"], { input, env });
  expect(status).toBe(0);
  return stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

test("a single piped line is answered, with no handshake and no credentials", async () => {
  const [[initialized], [listed], [echoed]] = await Promise.all([
    piped(['{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}\n']),
    piped(['{"jsonrpc":"2.0","id":2,"method":"tools/list"}\n']),
    piped([
      '{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"ping","arguments":{"message":"bonjour"}}}\n',
    ]),
  ]);
  expect(initialized.result).toMatchObject({ protocolVersion: "2025-11-25", serverInfo: { name: "millwright" } });
  // The command's bundle has its schemas ready, and the library works them out.
  expect(listed.result.tools).toEqual(await server.app.gate.list(undefined));
  expect(JSON.parse(echoed.result.content[0].text)).toEqual({ status: "ok", echo: "bonjour" });
});

test("a bad line gets its error, and the loop goes on", async () => {
  const huge = JSON.stringify(toolCall("ping", { message: "x".repeat(17_000_000) }));
  const notification = { jsonrpc: "2.0", method: "notifications/initialized" };
  const lines = [
    "{oops",
    "42",
    [rpc("ping")],
    { id: 7, method: "ping" },
    "",
    huge,
    notification,
    rpc("nothing", {}, 8),
    `${JSON.stringify(rpc("ping", {}, 9))}\r`,
  ];
  const replies = await piped(lines);
  expect(replies.slice(0, 5).map(({ id, error }) => [id, error.code])).toEqual([
    [null, -32700],
    [null, -32600],
    [null, -32600],
    [7, -32600],
    [null, -32600],
  ]);
  expect(replies[4].error.message).toContain("16 MB");
  expect(
    replies
      .slice(5)
      .map(({ id, error, result }) => [id, error?.code ?? result])
      .sort(),
  ).toEqual([
    [8, -32601],
    [9, {}],
  ]);
});

test("without credentials only ping runs, and each tool refuses in its own form", async () => {
  const replies = await piped([toolCall("list_sites", {}, 1), toolCall("list_docs", {}, 2), toolCall("pong", {}, 3)]);
  const [inventory, docs, unknown] = replies.sort((a, b) => a.id - b.id);
  expect(inventory.result).toMatchObject({ isError: true, _meta: { "millwright/code": "AUTH_REQUIRED" } });
  expect(inventory.result.content[0].text).toMatch(/^auth_error: Authentication failed.*MILLWRIGHT_TOKEN/);
  expect(docs.error).toMatchObject({
    data: { code: "AUTH_REQUIRED" },
    message: expect.stringMatching(/^AUTH_REQUIRED/),
  });
  expect(unknown.error).toMatchObject({ code: -32602, message: expect.stringContaining("Did you mean ping?") });
});

test("every reply is written before the process exits, slow ones included", async () => {
  const { password } = await server.profile({ name: "slow" });
  const calls = Array.from({ length: 20 }, (_, id) => toolCall("create_site", { name: `Site ${id}` }, id));
  const replies = await piped(calls, { MCP_PROFILE_ID: "slow", MCP_PROFILE_PASSWORD: password });
  expect(replies.filter(({ result }) => result.structuredContent.changeId)).toHaveLength(20);
});

test("a running server sees a revocation, a new role and a new password at its next call", async () => {
  const token = await server.token();
  const { password } = await server.profile({ name: "dominique" });
  const [byToken, byProfile] = await Promise.all([
    overStdio(server.place, ["stdio"], { env: { MILLWRIGHT_TOKEN: token.token } }),
    overStdio(server.place, ["stdio"], { env: { MCP_PROFILE_ID: "dominique", MCP_PROFILE_PASSWORD: password } }),
  ]);
  await byToken.call("list_sites");
  await revokeToken(server.access, server.tenantId, token.id);
  expect(await byToken.attempt("list_sites")).toMatchObject({ form: "result", code: "TOKEN_REVOKED" });

  await byProfile.call("create_site", { name: "Before" });
  await editProfile(server.access, server.tenantId, "dominique", { role: "viewer" });
  expect(await byProfile.refusal("create_site", { name: "After" })).toMatch(/^FORBIDDEN_ROLE/);
  await editProfile(server.access, server.tenantId, "dominique", { password: "another password" });
  expect(await byProfile.refusal("list_sites")).toMatch(/^AUTH_REQUIRED/);
});

test("docs serves the three docs tools on a folder, with no account", async () => {
  const folder = newFolder({ "oil.md": "# Vidange\n\nChanger l'huile tous les ans." });
  const { client, call, toolNames } = await overStdio(server.place, ["docs", folder]);
  expect(await toolNames()).toEqual(["list_docs", "read_doc", "search_docs"]);
  expect(JSON.stringify(await client.listTools())).not.toContain("project");
  expect((await call("search_docs", { query: "huile" })).hits).toMatchObject([{ path: "oil.md" }]);
  expect((await server.audit({ tool: "search_docs" }))[0]).toMatchObject({ callerName: "operator", status: "success" });
});
