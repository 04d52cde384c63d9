import { expect, test } from "vitest";
import { editProfile } from "../../dist/access/profiles.js";
import { rpc } from "../support/clients.js";
import { openServer } from "../support/plant.js";

const CONSOLE = { "x-millwright-console": "1" };

async function signedIn(origin = "http://localhost") {
  const server = await openServer();
  const { name: profile, password } = await server.profile({ role: "admin" });
  const { headers, body } = await server.post("/api/session", { profile, password }, { ...CONSOLE, origin });
  const line = headers.get("set-cookie");
  const cookie = { cookie: line.split(";")[0] };
  const status = async () => (await server.fetch("/api/session", { headers: cookie })).status;
  return { ...server, line, cookie, body, status, password };
}

test("a session's cookie is closed to scripts, to other sites and to MCP", async () => {
  const { line, cookie, body, post } = await signedIn("https://localhost");
  expect(line).toMatch(/; Max-Age=43200; HttpOnly; Secure; SameSite=Strict$/);
  expect(body).toMatchObject({ name: "camille", role: "ROLE_ADMIN" });
  expect((await post("/api/tools/create_site", { name: "A" }, cookie)).status).toBe(403);
  expect(
    (await post("/api/tools/create_site", { name: "A" }, { ...cookie, ...CONSOLE, origin: "https://other.example" }))
      .status,
  ).toBe(403);
  expect((await post("/api/tools/list_sites", {}, { ...cookie, ...CONSOLE })).body.total).toBe(0);
  expect((await post("/_mcp", rpc("tools/list"), { ...cookie, ...CONSOLE })).status).toBe(401);
});

test.each([
  [
    "signing out",
    ({ fetch, cookie }) => fetch("/api/session", { method: "DELETE", headers: { ...cookie, ...CONSOLE } }),
  ],
  [
    "a new password",
    ({ access, tenantId }) => editProfile(access, tenantId, "camille", { password: "another long one" }),
  ],
  ["its time", ({ access }) => access.write((db) => db.updateTable("sessions").set({ expiresAt: "2020" }).execute())],
])("a session ends with %s", async (_, end) => {
  const session = await signedIn();
  expect(await session.status()).toBe(200);
  await end(session);
  expect(await session.status()).toBe(401);
});

test("signing in is under the sign-in limit, needs the header, and never repeats a password", async () => {
  const { post, password } = await signedIn();
  const attempt = async (given, headers = CONSOLE) =>
    (await post("/api/session", { profile: "camille", password: given }, headers)).status;
  expect(await attempt(password, {})).toBe(403);
  expect((await post("/api/session", '{"password": secret}', CONSOLE)).body.message).not.toContain("secret");
  for (let guess = 0; guess < 5; guess++) expect(await attempt("wrong")).toBe(401);
  expect(await attempt(password)).toBe(429);
});

test("an admin gets calls by the hour, and each client's set-up", async () => {
  const { post, fetch, cookie } = await signedIn();
  for (const tool of ["list_sites", "list_sites", "get_site"])
    await post(`/api/tools/${tool}`, {}, { ...cookie, ...CONSOLE });
  const read = async (path) => (await fetch(`/api/admin/${path}`, { headers: cookie })).json();
  const { items } = await read("audit/hourly?since=1h");
  const total = (wanted) => items.reduce((sum, { status, count }) => sum + (status === wanted ? count : 0), 0);
  expect([total("success"), total("refused")]).toEqual([3, 1]);
  expect(await read("clients?url=http://plant/mcp&token=T")).toMatchObject({
    chatgpt: null,
    codex: expect.stringContaining("Bearer T"),
  });
});

test("the console is served under a strict policy, and nothing beside it is", async () => {
  const { fetch } = await openServer();
  const page = await fetch("/");
  expect(page.headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self';/);
  const [, script] = /src="\.(\/assets\/.*?\.js)"/.exec(await page.text());
  expect((await fetch(script)).headers.get("content-type")).toMatch(/^text\/javascript/);
  expect((await fetch("/assets/..%2f..%2fapp.js")).status).toBe(404);
});
