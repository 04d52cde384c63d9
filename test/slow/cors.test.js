import { fileURLToPath } from "node:url";
import { build } from "vite";
import { expect, test } from "vitest";
import { listen } from "../../dist/http/listen.js";
import { launchBrowser } from "../support/browser.js";
import { browserOn } from "../support/oauth.js";
import { atEnd } from "../support/places.js";
import { openServer } from "../support/plant.js";

async function listening(answer) {
  const server = await listen(answer, "127.0.0.1", 0);
  atEnd(server.close);
  return server.url;
}

const { app, profile } = await openServer();
const { name, password } = await profile();
const url = await listening((...args) => answer(...args));
const answer = await app.http({ publicUrl: url, clientHosts: [] });
// Another port is another origin, but the same site: the console's cookie would go along.
const pageUrl = await listening(
  () => new Response("<title>Client</title>", { headers: { "content-type": "text/html" } }),
);
const page = await (await launchBrowser()).newPage();

test("the official client signs in, calls and revokes from a page of another origin", async () => {
  const entry = fileURLToPath(import.meta.resolve("@modelcontextprotocol/client"));
  const lib = { entry, name: "mcp", formats: ["iife"] };
  const [{ output }] = await build({
    configFile: false,
    logLevel: "silent",
    build: { write: false, minify: false, lib },
  });
  await page.goto(pageUrl);
  await page.addScriptTag({ content: output[0].code });
  await page.exposeFunction("signIn", async (address) => {
    const browser = browserOn(url, fetch);
    return (await browser.submit(await browser.open(address), { profile: name, password })).returned.search;
  });
  const outcome = await page.evaluate(async (url) => {
    const { Client, StreamableHTTPClientTransport } = window.mcp;
    const kept = {};
    const redirectUrl = `${location.origin}/callback`;
    const authProvider = {
      redirectUrl,
      clientMetadata: { redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
      clientInformation: () => kept.client,
      saveClientInformation: (client) => Object.assign(kept, { client }),
      tokens: () => kept.tokens,
      saveTokens: (tokens) => Object.assign(kept, { tokens }),
      codeVerifier: () => kept.verifier,
      saveCodeVerifier: (verifier) => Object.assign(kept, { verifier }),
      redirectToAuthorization: (address) => Object.assign(kept, { address }),
    };
    const newTransport = () => new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { authProvider });
    const newClient = (mode) => new Client({ name: "page", version: "1" }, { versionNegotiation: { mode } });
    const first = newTransport();
    await newClient("legacy")
      .connect(first)
      .catch((error) => kept.address ?? Promise.reject(error));
    await first.finishAuth(new URLSearchParams(await window.signIn(kept.address.href)));

    const calls = [];
    for (const mode of ["legacy", { pin: "2026-07-28" }]) {
      const [client, transport] = [newClient(mode), newTransport()];
      await client.connect(transport);
      calls.push([
        (await client.callTool({ name: "list_sites" })).structuredContent.total,
        Boolean(transport.sessionId),
      ]);
    }
    const body = new URLSearchParams({ client_id: kept.client.client_id, token: kept.tokens.refresh_token });
    const revoked = await fetch(`${url}/oauth/revoke`, { method: "POST", body });
    const refused = await fetch(`${url}/_mcp`, {
      method: "POST",
      headers: { authorization: `Bearer ${kept.tokens.access_token}` },
    });
    return { calls, statuses: [revoked.status, refused.status], challenge: refused.headers.get("www-authenticate") };
  }, url);
  expect(outcome).toEqual({
    calls: [
      [0, true],
      [0, false],
    ],
    statuses: [200, 401],
    challenge: expect.stringContaining("resource_metadata"),
  });
});

test("that page gets nothing with the console's cookie", async () => {
  const headers = { "x-millwright-console": "1" };
  const statusOf = (path, init) =>
    page.evaluate(
      ([address, init]) =>
        fetch(address, init).then(
          ({ status }) => status,
          () => "blocked",
        ),
      [url + path, { credentials: "include", ...init }],
    );
  await page.goto(`${url}/api/session`);
  expect(
    await statusOf("/api/session", { method: "POST", headers, body: JSON.stringify({ profile: name, password }) }),
  ).toBe(201);
  expect(await statusOf("/api/session")).toBe(200);
  await page.goto(pageUrl);
  expect([
    await statusOf("/api/session"),
    await statusOf("/api/tools/list_sites", { method: "POST", headers }),
    await statusOf("/mcp", { method: "POST" }),
    await statusOf("/mcp", { method: "POST", credentials: "omit" }),
  ]).toEqual(["blocked", "blocked", "blocked", 401]);
});
