import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { setUpFor } from "../../dist/access/client-setup.js";
import { atEnd } from "../support/places.js";
import { openServer } from "../support/plant.js";
import { run } from "../support/program.js";

const url = "https://plant.example/mcp";
const local = { command: "/opt/my node/node", args: ["C:\\mw.js", "stdio"], env: { MILLWRIGHT_TOKEN: "mw_1" } };

test("what connect prints starts a server that takes the token", async () => {
  const { place, token } = await openServer();
  const { stdout } = await run(place, ["connect", "claude-desktop", "--token", (await token()).token]);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport(JSON.parse(stdout).mcpServers.millwright));
  atEnd(() => client.close());
  expect((await client.callTool({ name: "list_sites" })).structuredContent.total).toBe(0);
  expect(await run(place, ["connect", "chatgpt", "--url", "https://plant.example/"])).toMatchObject({
    stdout: `${url}\n`,
  });
});

test("connect passes on every setting of the embeddings, and makes a folder's path whole", async () => {
  const names = ["MILLWRIGHT_EMBEDDINGS_MODEL", "MILLWRIGHT_EMBEDDINGS_KEY", "HF_ENDPOINT", "HF_TOKEN", "HTTPS_PROXY"];
  const env = Object.fromEntries(names.map((name) => [name, `a ${name}`]));
  const { stdout } = await run({}, ["connect", "cursor"], { env: { ...env, MILLWRIGHT_EMBEDDINGS: "docs" } });
  expect(JSON.parse(stdout).mcpServers.millwright.env).toMatchObject({
    ...env,
    MILLWRIGHT_EMBEDDINGS: resolve("docs"),
  });
  const compose = parse(readFileSync("compose.yaml", "utf8")).services.millwright.environment;
  expect(Object.keys(compose)).toEqual(expect.arrayContaining([...names, "MILLWRIGHT_EMBEDDINGS", "NO_PROXY"]));
});

test.each([
  [
    "claude-code",
    local,
    "claude mcp add --scope user --transport stdio millwright --env MILLWRIGHT_TOKEN=mw_1 -- '/opt/my node/node' 'C:\\mw.js' stdio",
  ],
  [
    "claude-code",
    { url, token: "mw_1" },
    `claude mcp add --scope user --transport http millwright ${url} --header 'Authorization: Bearer mw_1'`,
  ],
  ["claude-desktop", { url, token: "mw_1" }, url],
  [
    "codex",
    local,
    '[mcp_servers.millwright]\ncommand = "/opt/my node/node"\nargs = ["C:\\\\mw.js","stdio"]\nenv = { MILLWRIGHT_TOKEN = "mw_1" }',
  ],
  [
    "codex",
    { url, token: "mw_1" },
    `[mcp_servers.millwright]\nurl = "${url}"\nhttp_headers = { Authorization = "Bearer mw_1" }`,
  ],
  ["cursor", { url }, { mcpServers: { millwright: { url } } }],
  ["vscode", local, { servers: { millwright: { type: "stdio", ...local } } }],
  [
    "vscode",
    { url, token: "mw_1" },
    { servers: { millwright: { type: "http", url, headers: { Authorization: "Bearer mw_1" } } } },
  ],
])("%s gets its own form", (client, target, expected) => {
  const { text } = setUpFor(client, target);
  expect(typeof expected === "string" ? text : JSON.parse(text)).toEqual(expected);
});

test("a client that connects from the internet is told that it needs a tunnel", () => {
  expect(() => setUpFor("chatgpt", local)).toThrow("--public-url");
  expect(() => setUpFor("claude-desktop", { url: "http://localhost:8081/mcp" })).toThrow("HTTPS");
});
