import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { sql } from "kysely";
import { describe, expect, test } from "vitest";
import { editProfile } from "../../dist/access/profiles.js";
import { setProjectStatus } from "../../dist/access/projects.js";
import { setTenantStatus } from "../../dist/access/tenants.js";
import { revokeToken } from "../../dist/access/tokens.js";
import { SlidingWindow } from "../../dist/gate/sliding-window.js";
import { bearer, rpc, signIn, toolCall } from "../support/clients.js";
import { newFolder } from "../support/places.js";
import { openServer } from "../support/plant.js";
import { serve } from "../support/program.js";

const server = await openServer();
const { post, access } = server;
const listSites = (headers, init) => post("/mcp", toolCall("list_sites"), headers, init);

describe("callers", () => {
  test("revoking, expiring, disabling and suspending give 401 at once, and are audited", async () => {
    const plant = await server.newPlant();
    const [revoked, expired, good] = [
      await plant.token(),
      await plant.token({ expires: "2001-01-01" }),
      await plant.token(),
    ];
    const profile = await plant.profile();
    const asProfile = signIn(profile.id, profile.password);
    for (const headers of [bearer(revoked), asProfile]) expect((await listSites(headers)).status).toBe(200);

    await revokeToken(access, plant.tenantId, revoked.id);
    await editProfile(access, plant.tenantId, profile.id, { disabled: true });
    const refused = { status: 401, body: { error: { data: { code: "TOKEN_REVOKED" } } } };
    for (const headers of [bearer(revoked), bearer(expired), asProfile])
      expect(await listSites(headers)).toMatchObject(refused);
    await setTenantStatus(access, plant.tenantId, "suspended");
    expect(await listSites(bearer(good))).toMatchObject(refused);
    await setTenantStatus(access, plant.tenantId, "active");
    expect((await listSites(bearer(good))).status).toBe(200);
    expect((await plant.audit({ status: "refused" })).map(({ errorCode }) => errorCode)).toEqual(
      Array(4).fill("TOKEN_REVOKED"),
    );
  });

  test("a profile's name serves as its id only in the server's tenant", async () => {
    const { password } = await (await server.newPlant()).profile({ name: "foreign" });
    expect((await listSites(signIn("foreign", password), { clientAddress: "a" })).status).toBe(401);
    await server.profile({ name: "Hélène", password: "clé à molette" });
    const asUtf8 = (text) => Buffer.from(text).toString("latin1");
    expect((await listSites(signIn("helene", "clé à molette"))).status).toBe(200);
    expect((await listSites(signIn(asUtf8("Hélène"), asUtf8("clé à molette")))).status).toBe(200);
  });

  test("no secret is stored, logged or repeated", async () => {
    const [token, profile] = [await server.token(), await server.profile({ name: "secretive" })];
    const replies = [
      await listSites(bearer(token)),
      await listSites(signIn("secretive", profile.password)),
      await listSites(bearer({ token: `${token.token}x` })),
      await listSites(signIn(profile.password, `${profile.password}x`), { clientAddress: "b" }),
    ];
    const files = readdirSync(server.place.home).filter((name) => name.includes("sqlite"));
    const everything = JSON.stringify([
      replies,
      server.logs,
      await server.audit(),
      await access.read((db) => db.selectFrom("tokens").selectAll().execute()),
      await access.read((db) => db.selectFrom("profiles").selectAll().execute()),
    ]);
    for (const text of [everything, ...files.map((name) => readFileSync(join(server.place.home, name), "latin1"))]) {
      expect([text.includes(token.token), text.includes(profile.password)]).toEqual([false, false]);
    }
  });
});

describe("the sign-in limit", async () => {
  const { password } = await server.profile({ name: "guarded" });
  const right = signIn("guarded", password);
  const wrong = (n) => signIn("guarded", `wrong ${n}`);

  test("lets 5 parallel guesses through, across servers, then refuses even the right password", async () => {
    const replica = await openServer({ place: server.place });
    const from = { clientAddress: "192.0.2.1" };
    expect((await listSites(right, from)).status).toBe(200);
    const guesses = await Promise.all(
      Array.from({ length: 30 }, (_, n) => [server, replica][n % 2].post("/mcp", rpc("ping"), wrong(n), from)),
    );
    expect(guesses.map(({ status }) => status).sort()).toEqual([...Array(5).fill(401), ...Array(25).fill(429)]);
    const blocked = await listSites(right, from);
    expect([blocked.status, Number(blocked.headers.get("retry-after")) > 0]).toEqual([429, true]);
    expect((await listSites(bearer(await server.token()), from)).status).toBe(200);
    expect((await listSites(right, { clientAddress: "192.0.2.2" })).status).toBe(200);
  });

  test("a remembered password hidden among parallel guesses is not let through", async () => {
    const from = { clientAddress: "192.0.2.3" };
    const replies = await Promise.all(
      [...Array.from({ length: 40 }, (_, n) => wrong(n)), right].map((headers) => listSites(headers, from)),
    );
    expect(replies.at(-1).status).toBe(429);
  });

  test("right passwords, missing credentials and bad tokens do not count", async () => {
    const from = { clientAddress: "192.0.2.4" };
    const fresh = await server.profile({ name: "fresh" });
    const kinds = [signIn("fresh", fresh.password), {}, bearer({ token: "bad" }), { "x-profile-id": "fresh" }];
    const replies = await Promise.all(Array.from({ length: 32 }, (_, n) => listSites(kinds[n % 4], from)));
    expect(replies.map(({ status }) => status)).toEqual(replies.map((_, n) => (n % 4 === 0 ? 200 : 401)));
  });

  test("X-Forwarded-For is read only behind a trusted proxy, and then only its last entry", async () => {
    const proxied = await openServer({ place: server.place, http: { trustProxy: true } });
    const via = (target, headers, forwarded, clientAddress) =>
      target.post("/mcp", rpc("ping"), { ...headers, "x-forwarded-for": forwarded }, { clientAddress });
    for (let n = 0; n < 5; n++) {
      await via(server, wrong(n), `198.51.100.${n}`, "192.0.2.5");
      await via(proxied, wrong(n), `198.51.100.${n}, 203.0.113.1`, "192.0.2.6");
    }
    expect((await via(server, right, "198.51.100.9", "192.0.2.5")).status).toBe(429);
    expect((await via(proxied, right, "198.51.100.9, 203.0.113.1", "192.0.2.6")).status).toBe(429);
    expect((await via(proxied, right, "203.0.113.1, 203.0.113.2", "192.0.2.6")).status).toBe(200);
  });
});

describe("projects", async () => {
  const plant = await server.newPlant();
  const pageOf = async (client, args) => (await client.call("list_docs", args)).documents[0].path;
  const schemaOf = async ({ client }) =>
    (await client.listTools()).tools.find(({ name }) => name === "list_docs")?.inputSchema;

  test("the list and the default follow what the caller can reach", async () => {
    expect(await schemaOf(plant)).toBeUndefined();
    const alpha = await plant.project("alpha", newFolder({ "a.md": "a" }));
    expect(await pageOf(plant)).toBe("a.md");
    await plant.project("beta", newFolder({ "b.md": "b" }));
    expect(await schemaOf(plant)).toMatchObject({
      required: ["project"],
      properties: { project: { enum: ["alpha", "beta"] } },
    });
    expect(await plant.refusal("list_docs")).toMatch(/^FORBIDDEN_PROJECT.*alpha, beta/);

    const scoped = await plant.connect({ scopes: ["tool:*", "project:beta"] });
    expect((await schemaOf(scoped)).properties.project.enum).toEqual(["beta"]);
    expect(await pageOf(scoped)).toBe("b.md");
    expect(await scoped.refusal("list_docs", { project: "alpha" })).toMatch(/^FORBIDDEN_PROJECT/);
    expect(await pageOf(await plant.connect({ scopes: ["tool:*", "project:*", "project:beta"] }))).toBe("b.md");

    expect(await pageOf(plant, { project: "alpha" })).toBe("a.md");
    expect((await plant.audit())[0].projectId).toBe(alpha.id);
    await setProjectStatus(access, alpha, "suspended");
    expect(await plant.refusal("list_docs", { project: "alpha" })).toMatch(/^FORBIDDEN_PROJECT/);
  });

  test("another tenant's project is answered like an unknown one, with 403", async () => {
    const headers = bearer(await (await server.newPlant()).token());
    const [foreign, unknown] = [
      await post("/mcp", toolCall("list_docs", { project: "beta" }), headers),
      await post("/mcp", toolCall("list_docs", { project: "zeta" }), headers),
    ];
    expect(foreign.status).toBe(403);
    expect(foreign.body.error.message.replace("beta", "zeta")).toBe(unknown.body.error.message);
  });
});

test("the steps come in order: tool scope, project, arguments, quota", async () => {
  const plant = await server.newPlant();
  await plant.project("manual", newFolder({ "a.md": "a" }));
  const codeWith = async (rights, args) =>
    (await (await plant.connect({ rate: 1, ...rights })).attempt("list_docs", args)).code;
  await plant.call("list_docs");
  expect(await codeWith({ scopes: [] }, { limit: 0 })).toBe("FORBIDDEN_TOOL");
  expect(await codeWith({ scopes: ["tool:*"] }, { limit: 0 })).toBe("FORBIDDEN_PROJECT");
  expect(await codeWith({}, { limit: 0 })).toBe("VALIDATION");
  expect(await codeWith({}, {})).toBe("RATE_LIMIT");
});

describe("the quota", () => {
  test("is shared by a tenant's tokens, but for one that has its own", async () => {
    const plant = await server.newPlant();
    const [first, second] = [await plant.connect({ rate: 2 }), await plant.connect({ rate: 2 })];
    const own = await plant.connect({ rate: 2, ownQuota: true });
    const codes = [];
    for (const { attempt } of [own, own, first, second, first, own]) codes.push((await attempt("list_sites")).code);
    expect(codes).toEqual([undefined, undefined, undefined, undefined, "RATE_LIMIT", "RATE_LIMIT"]);
  });

  test("agrees with a list of every allowed call, whatever the rates, bursts and pauses", async () => {
    let time = 1_000_000;
    let runs = 0;
    const calls = { ...server.app.store.calls, clock: async () => time };
    const windows = [new SlidingWindow(calls), new SlidingWindow(calls)];
    const step = fc.record({
      pause: fc.constantFrom(0, 1, 999, 15_000, 30_000, 59_999, 60_000),
      window: fc.nat(1),
      burst: fc.array(fc.record({ key: fc.constantFrom("a", "b"), rate: fc.integer({ min: 1, max: 8 }) }), {
        maxLength: 12,
      }),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 12 }), async (steps) => {
        const allowed = { a: [], b: [] };
        runs++;
        for (const { pause, window, burst } of steps) {
          time += pause;
          const expected = burst.map(({ key, rate }) => {
            const recent = allowed[key].filter((at) => at > time - 60_000);
            if (recent.length >= rate)
              return { allowed: false, retryAfterSeconds: Math.ceil((recent.at(-rate) + 60_000 - time) / 1000) };
            allowed[key].push(time);
            return { allowed: true };
          });
          expect(
            await Promise.all(burst.map(({ key, rate }) => windows[window].consume(`${runs} ${key}`, rate))),
          ).toEqual(expected);
        }
      }),
      { numRuns: 60 },
    );
  });

  test("is counted for each tenant and tool, and refused calls and profiles use none", async () => {
    const plant = await server.newPlant();
    const { id, password } = await plant.profile();
    const [first, second] = [await plant.connect({ rate: 2 }), await plant.connect({ rate: 3 })];
    for (let n = 0; n < 3; n++) {
      await listSites(signIn(id, password));
      await first.refusal("list_sites", { limit: 0 });
    }
    await first.call("list_sites");
    await first.call("list_sites");
    expect(await first.refusal("list_sites")).toMatch(
      /^RATE_LIMIT rate_limited: Rate limited: try again in \d+ seconds/,
    );
    await second.call("list_sites");
    await second.refusal("list_sites");
    await first.call("list_machines");
    await (await (await server.newPlant()).connect({ rate: 1 })).call("list_sites");
  });

  test("is shared between processes", async () => {
    const headers = bearer(await (await server.newPlant()).token({ rate: 10 }));
    const { url, stop } = await serve(server.place);
    const remote = async () =>
      (await fetch(`${url}/mcp`, { method: "POST", headers, body: JSON.stringify(toolCall("list_sites")) })).json();
    const replies = await Promise.all(
      Array.from({ length: 40 }, async (_, n) => (n < 35 ? remote() : (await listSites(headers)).body)),
    );
    expect(replies.filter(({ result }) => !result.isError)).toHaveLength(10);
    await stop();
  });
});

describe("the audit", () => {
  const rename = (target, from, to) =>
    target.write((db) => sql.raw(`alter table "${from}" rename to "${to}"`).execute(db));

  test("has one entry for each call, there when the reply is", async () => {
    const plant = await server.newPlant();
    const token = await plant.token();
    await plant.toolNames();
    const { body } = await post("/mcp", toolCall("create_site", { name: "Nord" }), bearer(token));
    await plant.refusal("get_site", { siteId: "Sud" });
    await plant.refusal("no_such_tool\0");
    expect(await plant.audit()).toMatchObject([
      { toolName: "no_such_tool", status: "refused" },
      { toolName: "get_site", status: "refused", errorCode: "NOT_FOUND", changeId: null },
      {
        tenantId: plant.tenantId,
        projectId: null,
        apiClientId: token.id,
        profileId: null,
        toolName: "create_site",
        status: "success",
        errorCode: null,
        timestamp: expect.stringMatching(/^\d{4}-.*Z$/),
        durationMs: expect.any(Number),
        changeId: body.result.structuredContent.changeId,
      },
    ]);
  });

  test("a fault shows a log id and nothing of its cause, and half a write is rolled back", async () => {
    const broken = await openServer();
    const client = await broken.connect();
    await rename(broken.records, "history", "elsewhere");
    const message = await client.refusal("create_site", { name: "Nord" });
    await rename(broken.records, "elsewhere", "history");
    expect(message).toMatch(/^INTERNAL internal_error: Internal error[^"]*log_\w+\.$/);
    expect(message).not.toContain("history");
    expect(broken.logs.find(({ logId }) => message.includes(logId)).err.message).toContain("history");
    expect(await broken.audit()).toMatchObject([{ status: "error", errorCode: "INTERNAL" }]);
    expect(await broken.dump()).toEqual([]);
  });

  test("no data leaves when the entry cannot be written", async () => {
    const broken = await openServer();
    const client = await broken.connect();
    await rename(broken.app.store.calls, "audit", "elsewhere");
    expect(await client.refusal("list_sites")).toMatch(/^UNAVAILABLE.*Try again/);
    expect(await client.refusal("create_site", { name: "Nord" })).toMatch(
      /^UNAVAILABLE.*saved as chg_\w+: do not repeat it/,
    );
  });
});
