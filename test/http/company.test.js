import { afterEach, expect, test, vi } from "vitest";
import { groupsIn } from "../../dist/access/company-groups.js";
import { readCompanySettings } from "../../dist/access/company-settings.js";
import { editProfile, listProfiles } from "../../dist/access/profiles.js";
import { listTokens } from "../../dist/access/tokens.js";
import { createMillwright } from "../../dist/index.js";
import { checkCompanySignIn } from "../../dist/operations/company-check.js";
import { bearer, toolCall } from "../support/clients.js";
import { companyBrowser, companyProvider, connectByCompany, signInByCompany } from "../support/company.js";
import { oauthApplication } from "../support/oauth.js";
import { atEnd } from "../support/places.js";
import { openServer } from "../support/plant.js";

const ORIGIN = "https://plant.example";
const DISCOVERY = "/.well-known/openid-configuration";
const DAY_MS = 86_400_000;
const company = await companyProvider();
const http = { publicUrl: ORIGIN, clientHosts: [] };
const server = await openServer({ env: company.env, http });
const { access, tenantId, place } = server;
const replica = await openServer({ place, env: { ...company.env, MILLWRIGHT_PASSWORDS: "off" }, http });

afterEach(() => {
  Object.assign(company, { failsAt: undefined, foreignKeys: false, claimsInToken: true });
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

let requests = 0;
/** Each request goes to the other replica, and from a new address, so that no limit is met. */
const fetch = (url, init) =>
  (++requests % 2 ? server : replica).fetch(url, { ...init, clientAddress: `2001:db8::${requests}` });

let people = 0;
function newPerson(groups, claims) {
  const subject = `subject-${++people}`;
  company.people[subject] = { name: `Person ${people}`, groups, ...claims };
  return subject;
}

const signIn = (subject, more) => signInByCompany(company, subject, { origin: ORIGIN, fetch, ...more });
const connect = (subject, more) => connectByCompany(company, subject, { origin: ORIGIN, fetch, ...more });
const sessionOf = async ({ api }) => (await api("GET", "session")).body;
const statusOf = async ({ kept }) =>
  (await server.post("/mcp", toolCall("list_sites"), bearer({ token: kept.tokens.access_token }))).status;
const grantsOf = async (subject) =>
  (await listTokens(access, tenantId)).filter(({ profile }) => profile === company.people[subject].name);
const auditOf = async (subject) =>
  (await server.audit())
    .filter(({ callerName }) => callerName === company.people[subject].name)
    .map(({ toolName, errorCode, target }) => [toolName, errorCode, target].filter(Boolean).join(" "))
    .reverse();

test("a person lands on the page asked for with their highest role, which each sign-in sets again", async () => {
  const subject = newPerson(["staff", "it", "canteen"]);
  const first = await signIn(subject, { page: "#/proposals/prp_1?a=b" });
  expect(first.returned.href).toBe(`${ORIGIN}/#/proposals/prp_1?a=b`);
  expect(first.headers.getSetCookie().at(-1)).toMatch(/; Path=\/api; HttpOnly; Secure; SameSite=Strict$/);
  const { id, role } = await sessionOf(first);
  expect(role).toBe("ROLE_ADMIN");
  expect((await first.api("POST", "tools/list_sites", {})).status).toBe(200);

  await editProfile(access, tenantId, id, { scopes: ["tool:list_sites"], approval: "always" });
  company.people[subject].groups = "planners";
  const second = await signIn(subject);
  expect((await listProfiles(access, tenantId)).find((profile) => profile.id === id)).toMatchObject({
    role: "ROLE_GESTIONNAIRE",
    scopes: ["tool:list_sites"],
    approval: "always",
    issuer: company.issuer,
  });
  await second.api("DELETE", "session");
  expect((await second.api("GET", "session")).status).toBe(401);

  await editProfile(access, tenantId, id, { disabled: true });
  expect(await signIn(subject)).toMatchObject({ status: 403, text: expect.stringContaining("disabled") });
  expect(await auditOf(subject)).toEqual([
    `session:add_profile ${id} ROLE_ADMIN`,
    `session:sign_in ${id}`,
    "list_sites console",
    `session:change_role ${id} ROLE_ADMIN to ROLE_GESTIONNAIRE`,
    `session:sign_in ${id}`,
    `session:sign_out ${id}`,
    `session:sign_in TOKEN_REVOKED ${id}`,
  ]);
});

test("a person is known by subject alone, joins no other profile, and never has a password", async () => {
  await server.profile({ name: "camille@plant.example", role: "admin" });
  const claims = { name: undefined, email: "Camille@plant.example" };
  const [one, other] = [newPerson(["staff"], claims), newPerson(["staff"], claims)];
  const [first, twin] = await Promise.all([signIn(one).then(sessionOf), signIn(one).then(sessionOf)]);
  expect(first).toMatchObject({ id: twin.id, name: "Camille@plant.example (2)", role: "ROLE_VIEWER" });
  expect((await sessionOf(await signIn(other))).name).toBe("Camille@plant.example (3)");
  expect((await sessionOf(await signIn(newPerson(["staff"], { name: "Operator" })))).name).toBe("Operator (2)");

  await expect(editProfile(access, tenantId, first.id, { password: "a long password" })).rejects.toThrow("cannot have");
  const headers = { "x-profile-id": first.id, "x-profile-password": "a long password" };
  expect((await server.post("/mcp", toolCall("list_sites"), headers)).status).toBe(401);
});

test("a grant takes the button on the consent page, and keeps the read-only choice", async () => {
  const subject = newPerson(["planners"]);
  const { browser } = await signIn(subject);
  const page = await browser.open(await oauthApplication(`${ORIGIN}/mcp`, fetch).begin());
  expect((await browser.open(`${page.url}?company=1`)).text).toContain("Allow with your company account");
  expect((await companyBrowser(company, ORIGIN, fetch).submit(page, { company: "1" })).status).toBe(400);
  // The provider asks again, though this browser is signed in there.
  expect((await browser.submit(page, { company: "1" })).url).toContain(`${company.issuer}/interaction/`);
  expect(await grantsOf(subject)).toEqual([]);

  const create = async ({ client }) => await client.callTool({ name: "create_site", arguments: { name: "North" } });
  expect((await create(await connect(subject, { readOnly: true })))._meta["millwright/code"]).toBe("FORBIDDEN_ROLE");
  expect((await create(await connect(subject))).structuredContent.changeId).toMatch(/^chg_/);
});

test("no matching group ends sessions and grants for good, which an overage or an outage does not", async () => {
  const subject = newPerson(["staff"]);
  const [session, grant] = [await signIn(subject), await connect(subject)];
  const statuses = async () => [(await session.api("GET", "session")).status, await statusOf(grant)];

  Object.assign(company.people[subject], { groups: undefined, hasgroups: true });
  expect(await signIn(subject)).toMatchObject({ status: 403, text: expect.stringContaining("groups overage") });
  company.people[subject].hasgroups = undefined;
  company.failsAt = "/me";
  expect((await signIn(subject)).status).toBe(503);
  expect(await statuses()).toEqual([200, 200]);

  company.failsAt = undefined;
  const refused = await signIn(subject, { headers: { "accept-language": "de, fr-CH;q=0.8, en;q=0.5" } });
  expect(refused).toMatchObject({ status: 403, text: expect.stringContaining("Aucun de vos groupes") });
  expect(await statuses()).toEqual([401, 401]);
  company.people[subject].groups = ["staff"];
  expect((await sessionOf(await signIn(subject))).role).toBe("ROLE_VIEWER");
  expect(await statuses()).toEqual([401, 401]);
});

test("a stranger gets no profile and no grant, and is audited", async () => {
  const subject = newPerson(["/staff", "IT"]);
  const before = await listProfiles(access, tenantId);
  expect([(await signIn(subject)).status, (await connect(subject)).status]).toEqual([403, 403]);
  expect(await listProfiles(access, tenantId)).toEqual(before);
  expect(await auditOf(subject)).toEqual(["session:sign_in FORBIDDEN_ROLE", "oauth:consent FORBIDDEN_ROLE"]);
});

test("a grant lapses 30 days after the last sign-in, and a later one does not bring it back", async () => {
  const subject = newPerson(["staff"]);
  await connect(subject);
  const [{ id: grantId }] = await grantsOf(subject);
  const started = Date.now();
  async function statusOnDay(day) {
    vi.setSystemTime(started + day * DAY_MS);
    const { refusal } = await server.app.gate.identify({ kind: "grant", grantId });
    return [refusal?.code, (await grantsOf(subject))[0].status];
  }
  expect(await statusOnDay(29)).toEqual([undefined, "active"]);
  await signIn(subject);
  expect(await statusOnDay(58)).toEqual([undefined, "active"]);
  expect(await statusOnDay(59.1)).toEqual(["TOKEN_REVOKED", "expired"]);
  expect((await signIn(subject)).returned).toBeDefined();
  expect(await statusOnDay(59.2)).toEqual(["TOKEN_REVOKED", "revoked"]);
});

test("the provider's answer counts once, in the browser that asked, and leads only to the console", async () => {
  const browser = companyBrowser(company, ORIGIN, fetch);
  const login = await browser.open("/api/session/company?from=https://other.example/a/%23//other.example");
  await browser.open("/api/session/company");
  const { returned: callback } = await browser.logIn(login, newPerson(["staff"]), { stopAt: "/callback" });
  expect((await companyBrowser(company, ORIGIN, fetch).open(callback)).status).toBe(400);
  expect((await browser.open(callback.href.replace(/state=([^&]+)/, "state=$1x"))).status).toBe(400);
  expect((await browser.open(callback)).returned.href).toBe(`${ORIGIN}/#//other.example`);
  expect((await browser.open(callback)).status).toBe(400);
});

test("new keys and userinfo are used, and a refusal, a false signature or an outage lets nobody in", async () => {
  const subject = newPerson(["planners"]);
  company.rotateKeys();
  company.claimsInToken = false;
  expect(await sessionOf(await signIn(subject))).toMatchObject({ name: `Person ${people}`, role: "ROLE_GESTIONNAIRE" });
  expect(await signIn(undefined)).toMatchObject({ status: 403, text: expect.stringContaining("refused") });
  company.foreignKeys = true;
  expect((await signIn(subject)).status).toBe(503);
  company.failsAt = DISCOVERY;
  expect([(await signIn(subject)).status, (await connect(subject)).status]).toEqual([503, 503]);
  const logs = JSON.stringify([server.logs, replica.logs]);
  expect(logs).toContain("signature verification failed");
  expect(logs).not.toMatch(/secret_of|eyJ/);
});

test("with passwords off, none works over HTTP, while tokens and stdio go on", async () => {
  const { name: profile, password } = await server.profile({ name: "local" });
  const call = async (on, headers) => (await on.post("/mcp", toolCall("list_sites"), headers)).status;
  const headers = { "x-profile-id": profile, "x-profile-password": password };
  expect([await call(server, headers), await call(replica, headers)]).toEqual([200, 401]);
  expect((await replica.post("/api/session", { profile, password }, { "x-millwright-console": "1" })).status).toBe(401);
  const browser = companyBrowser(company, ORIGIN, replica.fetch);
  const page = await browser.open(await oauthApplication(`${ORIGIN}/mcp`, replica.fetch).begin());
  expect(page.text).not.toContain('name="password"');
  expect((await browser.submit(page, { profile, password })).status).toBe(401);
  expect(await call(replica, bearer(await server.token()))).toBe(200);
  expect((await replica.app.gate.identify({ kind: "profile", profile, password })).caller.name).toBe("local");
  expect(await (await replica.fetch("/api/session/methods")).json()).toEqual({ company: true, passwords: false });
});

test("the library reads the environment, starts with the provider down, and follows the console's address", async () => {
  const options = { home: place.home, database: place.database, logger: server.app.logger };
  vi.stubEnv("MILLWRIGHT_PASSWORDS", "off");
  await expect(createMillwright(options)).rejects.toThrow("needs a provider");
  for (const [name, value] of Object.entries(company.env)) vi.stubEnv(name, value);
  company.failsAt = DISCOVERY;
  const millwright = await createMillwright(options);
  atEnd(millwright.close);
  expect(await checkCompanySignIn()).toEqual(["warning", expect.stringContaining("HTTP 503")]);
  company.failsAt = undefined;
  expect((await checkCompanySignIn())[0]).toBe("ok");

  async function callbackFor(from) {
    const { headers } = await millwright.fetch(new Request(`http://localhost:81/api/session/company?from=${from}`));
    return new URL(headers.get("location")).searchParams.get("redirect_uri");
  }
  expect(await callbackFor("https://localhost:81/plant/")).toBe("https://localhost:81/plant/api/session/callback");
  expect(await callbackFor("https://other.example/")).toBe("http://localhost:81/api/session/callback");
});

test.each([
  [{ MILLWRIGHT_OIDC_CLIENT_SECRET: "" }, "also needs MILLWRIGHT_OIDC_CLIENT_SECRET"],
  [{ MILLWRIGHT_OIDC_ISSUER: "http://login.example" }, "only on loopback"],
  [{ MILLWRIGHT_OIDC_ISSUER: `https://login.example${DISCOVERY}` }, "the issuer alone"],
  [{ MILLWRIGHT_OIDC_ROLES: "staff=vewer,it=admin" }, 'not "vewer"'],
  [{ MILLWRIGHT_OIDC_ROLES: "staff" }, "must be group=role"],
  [{ MILLWRIGHT_PASSWORDS: "no" }, "on or off"],
])("%j is refused", async (change, message) => {
  expect(await checkCompanySignIn({ ...company.env, ...change })).toEqual([
    "failure",
    expect.stringContaining(message),
  ]);
});

test("a group's name may hold spaces, slashes, equal signs, and the commas of a directory", () => {
  const MILLWRIGHT_OIDC_ROLES = "Night shift = viewer, /plant/a=b=admin,CN=admin,OU=Groups,DC=plant=gestionnaire,";
  expect(readCompanySettings({ ...company.env, MILLWRIGHT_OIDC_ROLES }).roles).toEqual([
    { group: "Night shift", role: "ROLE_VIEWER" },
    { group: "/plant/a=b", role: "ROLE_ADMIN" },
    { group: "CN=admin,OU=Groups,DC=plant", role: "ROLE_GESTIONNAIRE" },
  ]);
});

test.each([
  ["groups", { groups: "Night shift" }, ["Night shift"]],
  ["realm_access.roles", { realm_access: { roles: ["a", 1] } }, ["a"]],
  ["resource_access.plant.example.roles", { resource_access: { "plant.example": { roles: ["a"] } } }, ["a"]],
  ["https://plant.example/groups", { "https://plant.example/groups": ["a"] }, ["a"]],
  ["groups", { _claim_names: { groups: "src1" } }, "overage"],
  ["roles", { _claim_names: { groups: "src1" }, roles: ["a"] }, ["a"]],
  ["constructor", {}, undefined],
])("the claim %s is read from %j", (claim, claims, groups) => {
  expect(groupsIn(claims, claim)).toEqual(groups);
});
