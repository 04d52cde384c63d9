import { sql } from "kysely";
import { expect, test } from "vitest";
import { editProfile } from "../../dist/access/profiles.js";
import { listTokens } from "../../dist/access/tokens.js";
import { ACCESS_MIGRATIONS } from "../../dist/store/migrations/access.js";
import { companyBrowser } from "../support/company.js";
import { oauthApplication } from "../support/oauth.js";
import { openServer } from "../support/plant.js";

const ORIGIN = "https://plant.example";
const http = { publicUrl: ORIGIN, clientHosts: [] };
const server = await openServer({ http });
const replica = await openServer({ place: server.place, http });
const { access, tenantId } = server;

let requests = 0;
const fetch = (url, init) =>
  (++requests % 2 ? server : replica).fetch(url, { ...init, clientAddress: `2001:db8::${requests}` });

async function atConsentPage() {
  const { id, name, password } = await server.profile({ name: `person ${requests}` });
  const browser = companyBrowser({}, ORIGIN, fetch);
  const application = oauthApplication(`${ORIGIN}/mcp`, fetch);
  const page = await browser.open(await application.begin());
  return {
    id,
    browser,
    credentials: { profile: name, password },
    click: (fields, more) => browser.submit(page, { profile: name, password, ...fields }, more),
    connect: ({ returned }) => application.finish(returned),
    activeGrants: async () =>
      (await listTokens(access, tenantId)).filter(({ profile, status }) => profile === name && status === "active"),
  };
}

const DROPPED = { stopAt: "/oauth/authorize/" };

test.each([
  ["with the first", async ({ click }) => (await Promise.all([click({}, DROPPED), click()]))[1]],
  ["once the first is answered", ({ click }) => click({}, DROPPED).then(() => click())],
  ["on the way back to the application", ({ click }) => click().then(() => click())],
  [
    "once the application has its token",
    ({ click, connect }) =>
      click()
        .then(connect)
        .then(() => click()),
  ],
])("a second click that comes %s leaves the person connected, with one grant", async (_, doubleClick) => {
  const person = await atConsentPage();
  const client = await person.connect(await doubleClick(person));
  expect((await client.callTool({ name: "list_sites" })).structuredContent.total).toBe(0);
  expect(await person.activeGrants()).toHaveLength(1);
});

test("another answer to the same request replaces the first, and still takes the password", async () => {
  const { click, activeGrants } = await atConsentPage();
  await click();
  expect((await click({ password: "not this one" })).status).toBe(401);
  await click({ readOnly: "on" });
  expect(await activeGrants()).toMatchObject([{ readOnly: true }]);
  expect((await click({ deny: "1" })).returned.searchParams.get("error")).toBe("access_denied");
  expect(await activeGrants()).toEqual([]);
});

const disableInPlace = (id) =>
  access.write((db) => db.updateTable("profiles").set({ disabled: 1 }).where("id", "=", id).execute());
const setDisabled = (id, disabled) => editProfile(access, tenantId, id, { disabled });

test.each([
  ["it is disabled", (id) => setDisabled(id, true)],
  ["it is disabled and enabled", (id) => setDisabled(id, true).then(() => setDisabled(id, false))],
  ["it is enabled after an earlier version disabled it", (id) => disableInPlace(id).then(() => setDisabled(id, false))],
  [
    "a database in which it is disabled is upgraded",
    async (id) => {
      await disableInPlace(id);
      for (const step of ACCESS_MIGRATIONS[2]().filter((statement) => /^(delete|update)/.test(statement)))
        await access.write((db) => sql.raw(step).execute(db));
    },
  ],
])("a profile's session and grants are gone once %s", async (_, change) => {
  const { id, browser, credentials, click, connect, activeGrants } = await atConsentPage();
  const client = await connect(await click());
  const signIn = { method: "POST", headers: { "x-millwright-console": "1" }, body: JSON.stringify(credentials) };
  expect((await browser.request("/api/session", signIn)).status).toBe(201);
  await change(id);
  expect((await (await browser.request("/api/session")).json()).message).toContain("the session has ended");
  expect(await activeGrants()).toEqual([]);
  await expect(client.listTools()).rejects.toThrow();
});
