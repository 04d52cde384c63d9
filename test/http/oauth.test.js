import { generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { afterEach, expect, test, vi } from "vitest";
import { editProfile } from "../../dist/access/profiles.js";
import { listTokens, revokeToken } from "../../dist/access/tokens.js";
import { bearer, rpc, toolCall } from "../support/clients.js";
import { proxyTo } from "../support/loopback.js";
import { browserOn, oauthApplication } from "../support/oauth.js";
import { atEnd, newPlace } from "../support/places.js";
import { openServer } from "../support/plant.js";
import { serve } from "../support/program.js";

const ORIGIN = "https://plant.example";
const PASSWORD = "a long password";
const server = await openServer({ http: { publicUrl: ORIGIN, clientHosts: ["client.example"] } });
const { access, tenantId } = server;
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

let people = 0;
/** Each has an address of their own, and so their own limits. */
async function newPerson({ role, headers, path = "/mcp", on = server, ...application } = {}) {
  const clientAddress = `192.0.2.${++people}`;
  const fetch = (url, init) => on.fetch(url, { ...init, clientAddress });
  const { name, id } = await server.profile({ name: `person ${people}`, password: PASSWORD, ...(role && { role }) });
  const browser = browserOn(ORIGIN, fetch, headers);
  const app = oauthApplication(ORIGIN + path, fetch, application);
  const post = async (route, fields) => {
    const body = new URLSearchParams({ client_id: app.kept.client.client_id, ...fields });
    const response = await fetch(`${ORIGIN}/oauth/${route}`, { method: "POST", body });
    return JSON.parse((await response.text()) || "{}");
  };
  return {
    ...app,
    name,
    id,
    browser,
    fetch,
    post,
    refresh: (token = app.kept.tokens.refresh_token) =>
      post("token", { grant_type: "refresh_token", refresh_token: token }),
    async signIn(fields) {
      const page = await browser.open(await app.begin());
      return app.finish((await browser.submit(page, { profile: name, password: PASSWORD, ...fields })).returned);
    },
  };
}

const statusWith = async (token, on = server) =>
  (await on.post("/mcp", toolCall("list_sites"), bearer({ token }))).status;
const pass = (seconds) => vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + seconds * 1000 });
const createSite = (client, name) => client.callTool({ name: "create_site", arguments: { name } });

test("given only the URL, a client signs in, acts as the person, refreshes, and is shut out with them", async () => {
  const { signIn, kept, name, id, refresh } = await newPerson();
  const client = await signIn();
  const { changeId } = (await createSite(client, "North")).structuredContent;
  expect((await server.audit({ limit: 1 }))[0]).toMatchObject({
    changeId,
    profileId: id,
    callerName: `${name} (Helper)`,
  });

  const first = kept.tokens;
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 2 * 3600_000 });
  expect(await statusWith(first.access_token)).toBe(401);
  await editProfile(access, tenantId, id, { role: "viewer" });
  expect((await createSite(client, "South"))._meta["millwright/code"]).toBe("FORBIDDEN_ROLE");
  expect(kept.tokens.refresh_token).not.toBe(first.refresh_token);

  await editProfile(access, tenantId, id, { disabled: true });
  expect(await statusWith(kept.tokens.access_token)).toBe(401);
  expect(await refresh()).toMatchObject({ error: "invalid_grant" });
  await expect(client.listTools()).rejects.toThrow();
});

test("with a public URL nothing is open, and the 401 says where to sign in", async () => {
  const { status, headers } = await server.post("/mcp", rpc("tools/list"));
  expect(status).toBe(401);
  expect(headers.get("www-authenticate")).toContain(
    `resource_metadata="${ORIGIN}/.well-known/oauth-protected-resource/mcp"`,
  );
  expect(await (await server.fetch("/.well-known/oauth-authorization-server")).json()).toMatchObject({
    issuer: ORIGIN,
    token_endpoint: `${ORIGIN}/oauth/token`,
    code_challenge_methods_supported: ["S256"],
    client_id_metadata_document_supported: true,
  });
});

test("a read-only grant writes nothing, and no grant administers", async () => {
  const { signIn, kept } = await newPerson({ role: "admin", path: "/_mcp?toolsets=browse,setup" });
  const client = await signIn({ readOnly: "on" });
  expect((await client.listTools()).tools.every(({ annotations }) => annotations.readOnlyHint)).toBe(true);
  expect((await createSite(client, "East")).content[0].text).toContain("read-only");
  const headers = bearer({ token: kept.tokens.access_token });
  expect((await server.fetch("/api/admin/tokens", { headers })).status).toBe(403);
});

test.each(
  Object.entries({
    "a scheme of its own": {
      redirectUrl: "cursor://app/callback",
      metadata: { redirect_uris: ["cursor://app/callback"] },
    },
    "a secret and scopes of its own": {
      redirectUrl: "https://chat.example/back",
      metadata: {
        redirect_uris: ["https://chat.example/back"],
        token_endpoint_auth_method: "client_secret_post",
        scope: "openid chat",
      },
    },
  }),
)("a client with %s signs in, and the database holds none of its secrets", async (_, application) => {
  const { signIn, kept } = await newPerson(application);
  await signIn();
  const stored = JSON.stringify(await access.read((db) => db.selectFrom("oauthEntries").selectAll().execute()));
  const secrets = [kept.tokens.access_token, kept.tokens.refresh_token, kept.client.client_secret].filter(Boolean);
  expect(secrets.filter((secret) => stored.includes(secret))).toEqual([]);
  expect(await statusWith(kept.tokens.access_token)).toBe(200);
});

test("a token holds on a replica, and is refused as another resource", async () => {
  const { signIn, kept } = await newPerson();
  await signIn();
  const statusOn = async (publicUrl) =>
    statusWith(kept.tokens.access_token, await openServer({ place: server.place, http: { publicUrl } }));
  expect([await statusOn(ORIGIN), await statusOn("https://other.example"), await statusOn(undefined)]).toEqual([
    200, 401, 401,
  ]);
});

test.each(
  Object.entries({
    "an administrator": async ({ name }) => {
      const grant = (await listTokens(access, tenantId)).find(({ profile }) => profile === name);
      expect(grant).toMatchObject({ kind: "grant", name: "Helper", returnsTo: "localhost:4711", status: "active" });
      await revokeToken(access, tenantId, grant.id);
    },
    "the client": ({ post, kept }) => post("revoke", { token: kept.tokens.refresh_token }),
    "a new password": ({ id }) => editProfile(access, tenantId, id, { password: "another password" }),
    "a refresh token used again after 30 seconds, which no use extends": async ({ refresh }) => {
      await refresh();
      pass(20);
      expect(await refresh()).toHaveProperty("access_token");
      pass(20);
      await refresh();
    },
    "the use of a parallel answer that the client did not keep": async ({ refresh, kept }) => {
      const [own, other] = [await refresh(), await refresh()];
      pass(3600);
      kept.tokens = await refresh(own.refresh_token);
      pass(40);
      await refresh(other.refresh_token);
    },
  }),
)("a grant is ended by %s", async (_, end) => {
  const person = await newPerson();
  await person.signIn();
  await end(person);
  expect(await statusWith(person.kept.tokens.access_token)).toBe(401);
  expect(await person.refresh()).toMatchObject({ error: "invalid_grant" });
  expect((await listTokens(access, tenantId)).find(({ profile }) => profile === person.name).status).toBe("revoked");
});

test("parallel calls on an expired token all pass, hour after hour", async () => {
  const { signIn, kept } = await newPerson();
  const client = await signIn();
  const { refresh_token } = kept.tokens;
  for (let hour = 0; hour < 2; hour++) {
    pass(3700);
    const replies = await Promise.all([0, 1, 2].map(() => client.callTool({ name: "list_sites" })));
    expect(replies.map(({ isError }) => isError)).toEqual([undefined, undefined, undefined]);
  }
  expect(kept.tokens.refresh_token).not.toBe(refresh_token);
});

test.each([0, 1, 2])("answer %i of a burst of refreshes still works an hour later", async (index) => {
  const { signIn, refresh } = await newPerson();
  await signIn();
  const answers = await Promise.all([refresh(), refresh()]);
  // A slower call refreshes with what the first one saved. Only that token is spent.
  answers.push(await refresh(), await refresh(answers.shift().refresh_token));
  pass(3600);
  expect(await statusWith((await refresh(answers[index].refresh_token)).access_token)).toBe(200);
});

test("the page is in the browser's language, shows who asks as text, and can refuse", async () => {
  const { begin, browser } = await newPerson({
    headers: { "accept-language": "fr-FR,en;q=0.5" },
    metadata: { client_name: "<b>Chat</b>" },
  });
  const page = await browser.open(await begin());
  expect(page.text).toMatch(/&lt;b&gt;Chat.*en votre nom.*localhost:4711/s);
  expect(page.headers.get("content-security-policy")).toContain("frame-ancestors 'none'");
  expect((await browser.submit(page, { deny: "1" })).returned.searchParams.get("error")).toBe("access_denied");
});

test("the page is under the sign-in limit, and is only for the browser that began", async () => {
  const { begin, browser, name, fetch } = await newPerson();
  const page = await browser.open(await begin());
  const right = { profile: name, password: PASSWORD };
  expect((await browserOn(ORIGIN, fetch).submit(page, right)).status).toBe(400);
  for (let guess = 0; guess < 5; guess++)
    expect((await browser.submit(page, { profile: name, password: "wrong" })).text).toContain("wrong password");
  expect((await browser.submit(page, right)).status).toBe(429);
});

test("a request needs PKCE, this resource and a registered return address, and a code its verifier", async () => {
  const { begin, browser, name, post, kept } = await newPerson();
  const address = await begin();
  const altered = (change) => {
    const url = new URL(address);
    change(url.searchParams);
    return browser.open(url);
  };
  const errorOf = async (change) => (await altered(change)).returned.searchParams.get("error");
  expect(await errorOf((query) => [query.delete("code_challenge"), query.delete("code_challenge_method")])).toBe(
    "invalid_request",
  );
  expect(await errorOf((query) => query.set("resource", "https://other.example/mcp"))).toBe("invalid_target");
  expect(await altered((query) => query.set("redirect_uri", "https://other.example/"))).toMatchObject({ status: 400 });

  const { returned } = await browser.submit(await browser.open(address), { profile: name, password: PASSWORD });
  const code = returned.searchParams.get("code");
  const exchange = (code_verifier) =>
    post("token", {
      grant_type: "authorization_code",
      code,
      code_verifier,
      redirect_uri: "http://localhost:4711/callback",
    });
  expect((await exchange("x".repeat(43))).error).toBe("invalid_grant");
  expect((await exchange(kept.verifier)).access_token).toBeDefined();
  expect((await exchange(kept.verifier)).error).toBe("invalid_grant");
});

test("registration is limited, and only a client that nobody used expires", async () => {
  const [used, unused] = [await newPerson(), await newPerson()];
  await used.signIn();
  const address = await unused.begin();
  const body = JSON.stringify({ redirect_uris: ["https://chat.example/back"] });
  const statuses = [];
  for (let count = 0; count < 10; count++)
    statuses.push(
      (await unused.fetch("/oauth/register", { method: "POST", body, headers: { "content-type": "application/json" } }))
        .status,
    );
  expect(statuses).toEqual([...Array(9).fill(201), 429]);

  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 8 * 86_400_000 });
  expect((await unused.browser.open(address)).status).toBe(400);
  expect((await used.refresh()).access_token).toBeDefined();
});

/** Whatever the server asks for, only this stand-in is ever reached. `fault` is a status, or "reset". */
async function clientHost(documents) {
  const host = { asked: [], fault: undefined };
  const standIn = createServer((request, response) => {
    if (host.fault === "reset") return request.socket.destroy();
    response.writeHead(host.fault ?? 200).end(host.fault ? "<p>Down</p>" : JSON.stringify(documents[request.url]));
  }).listen(0, "127.0.0.1");
  await once(standIn, "listening");
  atEnd(() => standIn.close());
  const realFetch = fetch;
  vi.stubGlobal("fetch", (url, init) => {
    host.asked.push(String(url));
    return realFetch(`http://127.0.0.1:${standIn.address().port}${new URL(url).pathname}`, init);
  });
  return host;
}

const documentAt = (client_id, more) => ({
  [new URL(client_id).pathname]: {
    client_id,
    client_name: "Chat",
    redirect_uris: ["http://localhost/callback"],
    ...more,
  },
});
const replicaWith = (clientHosts) => openServer({ place: server.place, http: { publicUrl: ORIGIN, clientHosts } });

test("of a host where anyone can publish, only the known client's document is trusted", async () => {
  const [known, other] = ["copilot/cli", "someone/cli"].map(
    (path) => `https://github.com/${path}/client-metadata.json`,
  );
  const { asked } = await clientHost({ ...documentAt(known), ...documentAt(other) });
  const on = await replicaWith(undefined);
  const person = await newPerson({ on, clientMetadataUrl: known });
  await person.signIn();
  expect(person.kept.client.client_id).toBe(known);
  const { browser, begin } = await newPerson({ on, clientMetadataUrl: other, headers: { accept: "text/html" } });
  expect((await browser.open(await begin())).text).toMatch(/<p.*github\.com.*--client-hosts/s);
  expect(asked).toEqual([known]);
});

test("while its host is down a client refreshes on any replica, until its document is withdrawn or unlisted", async () => {
  const clientId = "https://client.example/kept.json";
  const documents = documentAt(clientId);
  const host = await clientHost(documents);
  const on = { fetch: server.fetch };
  const { signIn, refresh, kept } = await newPerson({ on, clientMetadataUrl: clientId });
  const client = await signIn();
  const [replica, unlisting] = [await replicaWith(["client.example"]), await replicaWith([])];

  on.fetch = replica.fetch;
  // An invalid document never replaces the good one.
  Object.assign(documents, documentAt(clientId, { redirect_uris: "none" }));
  expect((await refresh()).error).toBe("invalid_client");
  Object.assign(documents, documentAt(clientId));
  for (const fault of ["reset", 503, 429, 403, 200]) {
    host.fault = fault;
    host.asked.length = 0;
    pass(3700);
    expect((await client.callTool({ name: "list_sites" })).isError).toBeUndefined();
    expect(host.asked).toEqual([clientId]);
  }
  on.fetch = unlisting.fetch;
  expect(await refresh()).toEqual({
    error: "invalid_client",
    error_description: expect.stringContaining("--client-hosts"),
  });

  on.fetch = replica.fetch;
  pass(3700);
  host.fault = 410;
  expect((await refresh()).error).toBe("invalid_client");
  host.fault = 503;
  await expect(client.listTools()).rejects.toMatchObject({ code: "temporarily_unavailable" });
  host.fault = undefined;
  expect(await refresh(kept.tokens.refresh_token)).toHaveProperty("access_token");
});

test("with no good copy, the page says that the client's host is down", async () => {
  (await clientHost({})).fault = "reset";
  const { browser, begin } = await newPerson({
    clientMetadataUrl: "https://client.example/new.json",
    headers: { accept: "text/html" },
  });
  expect(await browser.open(await begin())).toMatchObject({
    status: 503,
    text: expect.stringMatching(/<p.*client\.example/s),
  });
});

test("a client's keys outlast an outage too", async () => {
  const clientId = "https://client.example/signed.json";
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const host = await clientHost({
    ...documentAt(clientId, { token_endpoint_auth_method: "private_key_jwt", jwks_uri: "https://client.example/keys" }),
    "/keys": { keys: [publicKey.export({ format: "jwk" })] },
  });
  function assertion() {
    const claims = {
      iss: clientId,
      sub: clientId,
      aud: ORIGIN,
      jti: randomUUID(),
      exp: Math.floor(Date.now() / 1000) + 60,
    };
    const signed = [{ alg: "ES256" }, claims]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    const signature = sign("sha256", Buffer.from(signed), { key: privateKey, dsaEncoding: "ieee-p1363" });
    return {
      client_assertion_type: "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
      client_assertion: `${signed}.${signature.toString("base64url")}`,
    };
  }
  const { begin, browser, name, post, kept } = await newPerson({ clientMetadataUrl: clientId });
  const { returned } = await browser.submit(await browser.open(await begin()), { profile: name, password: PASSWORD });
  const code = returned.searchParams.get("code");
  const fields = {
    grant_type: "authorization_code",
    code,
    code_verifier: kept.verifier,
    redirect_uri: "http://localhost:4711/callback",
  };
  host.fault = 502;
  expect((await post("token", { ...fields, ...assertion() })).error).toBe("temporarily_unavailable");
  host.fault = undefined;
  const { refresh_token } = await post("token", { ...fields, ...assertion() });
  host.fault = 502;
  pass(3700);
  expect(await post("token", { grant_type: "refresh_token", refresh_token, ...assertion() })).toHaveProperty(
    "access_token",
  );
});

test("a client's metadata document is fetched only from a listed host", async () => {
  const clientId = "https://client.example/client.json";
  const { asked } = await clientHost(documentAt(clientId));
  const listed = await newPerson({ clientMetadataUrl: clientId });
  await listed.signIn();
  expect(listed.kept.client.client_id).toBe(clientId);
  const other = await newPerson({ clientMetadataUrl: "https://other.example/client.json" });
  expect((await other.browser.open(await other.begin())).text).toMatch(/other\.example.*--client-hosts/);
  const sector = {
    redirect_uris: ["https://chat.example/back"],
    sector_identifier_uri: "https://other.example/sector",
  };
  await server.post("/oauth/register", sector);
  expect(asked).toEqual([clientId]);
});

test("a client's metadata document is fetched through HTTPS_PROXY", async () => {
  const proxy = await proxyTo();
  const { host } = new URL(proxy.url);
  const args = ["serve", "--public-url", ORIGIN, "--client-hosts", `127.0.0.1,${host}`];
  const { url } = await serve(await newPlace(), args, { HTTPS_PROXY: proxy.url, NO_PROXY: "" });
  const { authorization_endpoint } = await (
    await server.fetch(`${ORIGIN}/.well-known/oauth-authorization-server`)
  ).json();
  const query = new URLSearchParams({ client_id: `https://${host}/client.json`, response_type: "code" });
  vi.unstubAllGlobals();
  await fetch(`${url}${new URL(authorization_endpoint).pathname}?${query}`, { redirect: "manual" });
  expect(proxy.asked).toContain(`CONNECT ${host}`);
});
