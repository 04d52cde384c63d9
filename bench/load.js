import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import autocannon from "autocannon";
import * as undici from "undici";
import { BIN } from "./support.js";

export const BASELINES = fileURLToPath(new URL("baselines.js", import.meta.url));

export const QUIET_ENV = { ...process.env, MILLWRIGHT_DATABASE_URL: "", MILLWRIGHT_EMBEDDINGS: "off" };

/** Starts a server that prints `{url}` when ready. It ends with this process. */
export async function startServer(args, env = {}, log = "inherit") {
  const child = spawn(process.execPath, args, {
    env: { ...QUIET_ENV, ...env },
    stdio: ["ignore", "pipe", log, "ipc"],
  });
  const kill = () => child.kill();
  process.on("exit", kill);
  const exited = once(child, "exit").finally(() => process.off("exit", kill));
  const [line] = await Promise.race([once(child.stdout, "data"), exited]);
  if (!Buffer.isBuffer(line)) throw new Error(`node ${args.join(" ")} ended before it was ready.`);
  return { child, url: JSON.parse(line).url, stop: (signal) => child.kill(signal) && exited };
}

/** Millwright itself, on a free port. */
export const serveOn = ({ home, database = "" }, { nodeOptions = [], log } = {}) =>
  startServer(
    [...nodeOptions, BIN, "serve", "--port", "0", "--json", "--home", home],
    {
      MILLWRIGHT_DATABASE_URL: database,
    },
    log,
  );

/** One MCP request, as a client of that revision sends it. */
export function mcpRequest(revision, method, params = {}, credentials = {}) {
  const isModern = revision >= "2026";
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": revision,
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": { name: "bench", version: "1" },
  };
  return {
    method: "POST",
    headers: {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": revision,
      ...(isModern && { "mcp-method": method, ...(params.name && { "mcp-name": params.name }) }),
      ...credentials,
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: isModern ? { ...params, _meta } : params }),
  };
}

export const toolRequest = (token, name, args) =>
  mcpRequest("2026-07-28", "tools/call", { name, arguments: args }, { authorization: `Bearer ${token}` });

/** Calls tools over MCP, and throws on any refusal. */
export const callerOf = (url, token) => async (name, args) => {
  const { result, error } = await (await undici.request(`${url}/mcp`, toolRequest(token, name, args))).body.json();
  if (error || result.isError)
    throw new Error(`${name} ${JSON.stringify(args)}: ${JSON.stringify(error ?? result.content)}`);
  return result.structuredContent;
};

/** Requests a second at 16 connections. Every reply must hold `expected`, so a refusal never counts as speed. */
export async function rateOf(url, request, expected, extent) {
  const result = await autocannon({
    url: `${url}/mcp`,
    ...request,
    connections: 16,
    ...extent,
    verifyBody: (body) => body.includes(expected) && !/"isError":true|"error":\{/.test(body),
  });
  const failed = result.errors + result.non2xx + result.mismatches;
  if (failed > 0) throw new Error(`${failed} requests failed: ${await (await fetch(`${url}/mcp`, request)).text()}`);
  return result["2xx"] / result.duration;
}
