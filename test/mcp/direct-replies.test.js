import { expect, test } from "vitest";
import { eraOfPlainRequest } from "../../dist/mcp/direct.js";
import { bearer, rpc } from "../support/clients.js";
import { newFolder } from "../support/places.js";
import { openServer } from "../support/plant.js";

const server = await openServer();
await server.project("manuals", newFolder({ "a.md": "# Pump" }));
await (await server.connect()).call("create_site", { name: "Étang" });
const callers = [
  {},
  bearer(await server.token()),
  bearer(await server.token({ role: "viewer", scopes: ["tool:create_site", "tool:list_docs"] })),
];
const KEY = "io.modelcontextprotocol/";
const ENVELOPE = { [`${KEY}protocolVersion`]: "2026-07-28", [`${KEY}clientCapabilities`]: {} };

function modern(method, name) {
  const headers = { "content-type": "application/json", "mcp-protocol-version": "2026-07-28", "mcp-method": method };
  return { headers: { ...headers, ...(name && { "mcp-name": name }) }, _meta: ENVELOPE };
}
const eraOf = (message, headers) => eraOfPlainRequest(new Request("http://localhost", { headers }), message);

test.each([
  ["tools/list"],
  ["tools/call", "get_site", { siteId: "Étang" }],
  ["tools/call", "get_site", { siteId: "none" }],
  ["tools/call", "create_site", { name: 1, more: 2 }],
  ["tools/call", "list_docs", {}],
  ["tools/call", "read_doc", { path: "../a.md" }],
  ["tools/call", "read_doc", { path: "b.md" }],
  ["tools/call", "made_up", {}],
])("%s %s gets the same reply with the SDK's server and without", async (method, name, args) => {
  const params = name && { name, arguments: args };
  for (const [era, { headers, _meta }] of Object.entries({ handshake: {}, modern: modern(method, name) })) {
    const plain = rpc(method, { ...params, _meta: { ..._meta, progressToken: 1, "example/note": 1 } }, "é");
    const unusual = rpc(method, { ...plain.params, unknown: 1 }, "é");
    expect([eraOf(plain, headers), eraOf(unusual, headers)]).toEqual([era, undefined]);
    for (const caller of callers) {
      const [direct, throughSdk] = await Promise.all(
        [plain, unusual].map((message) => server.post("/mcp", message, { ...headers, ...caller })),
      );
      expect([direct.status, direct.body]).toEqual([throughSdk.status, throughSdk.body]);
    }
  }
});

test.each([
  [{ "mcp-name": "get_site" }, {}],
  [{ "mcp-method": "tools/list" }, {}],
  [{ "mcp-protocol-version": "2025-11-25" }, {}],
  [{ "content-type": "text/plain" }, {}],
  [{}, { [`${KEY}protocolVersion`]: "2099-01-01" }],
  [{}, { [`${KEY}clientCapabilities`]: undefined }],
  [{}, { [`${KEY}clientCapabilities`]: { sampling: 1 } }],
  [{}, { [`${KEY}clientInfo`]: { name: 1 } }],
])("a wrong header %j or envelope %j is still refused", async (header, meta) => {
  const { headers, _meta } = modern("tools/call", "list_sites");
  const message = rpc("tools/call", { name: "list_sites", _meta: { ..._meta, ...meta } });
  expect([400, 415]).toContain((await server.post("/mcp", message, { ...headers, ...header, ...callers[1] })).status);
});
