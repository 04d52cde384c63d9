import { expect, test } from "vitest";
import { bearer, overHttp, signIn } from "../support/clients.js";
import { callOn, newToken, placeOn } from "../support/faults.js";
import { browserOn, oauthApplication } from "../support/oauth.js";
import { pdfOf } from "../support/office-files.js";
import { newFolder } from "../support/places.js";
import { runJson, serve } from "../support/program.js";

const ORIGIN = "https://plant.example";
const place = await placeOn("PostgreSQL");
// Each has a home of its own, as on two machines.
const replicas = await Promise.all(
  [0, 1].map(() => serve(place, ["serve", "--public-url", ORIGIN, "--trust-proxy", "--home", newFolder()])),
);
const token = await newToken(place);
const { name: profile, password } = await runJson(place, ["profile", "add", "camille", "--role", "admin"]);

let turn = 0;
const next = () => replicas[turn++ % 2];
const call = (...args) => callOn(next(), ...args);
const onBoth = (...args) => Promise.all([call(...args), call(...args)]);
const statuses = (replies) => replies.map(({ status }) => status).sort();
const balanced = (url, init) => fetch(String(url).replace(ORIGIN, next().url), init);

test("a quota is shared", async () => {
  const limited = await newToken(place, 7);
  const replies = await Promise.all(Array.from({ length: 20 }, () => call(limited, "list_products")));
  expect(statuses(replies)).toEqual([...Array(7).fill(200), ...Array(13).fill(429)]);
});

test("the sign-in limit is shared", async () => {
  const from = (given) => ({ ...signIn(profile, given), "x-forwarded-for": "192.0.2.1" });
  const guesses = await Promise.all(
    Array.from({ length: 9 }, (_, index) => call(from(`guess ${index}`), "list_sites")),
  );
  expect(statuses(guesses)).toEqual([...Array(5).fill(401), ...Array(4).fill(429)]);
  expect(statuses(await onBoth(from(password), "list_sites"))).toEqual([429, 429]);
});

test("a revocation on one holds on both at once", async () => {
  const doomed = await newToken(place);
  expect(statuses(await onBoth(doomed, "list_sites"))).toEqual([200, 200]);
  await balanced(`${ORIGIN}/api/admin/tokens/${doomed.id}`, { method: "DELETE", headers: signIn(profile, password) });
  expect(await onBoth(doomed, "list_sites")).toMatchObject([{ code: "TOKEN_REVOKED" }, { code: "TOKEN_REVOKED" }]);
});

test("an idempotency key sent to both writes once", async () => {
  const steps = [{ tool: "create_product", arguments: { name: "Grease" } }];
  const [first, second] = await onBoth(token, "apply_changes", { steps, idempotencyKey: "once" });
  expect(second).toEqual({ ...first, status: 200 });
  expect((await call(token, "list_products")).total).toBe(1);
});

test("a handshake made with one goes on with the other", async () => {
  const { call } = await overHttp(`${ORIGIN}/mcp`, bearer(token), { era: "sdk 1", fetch: balanced });
  for (const message of ["one", "two"]) expect(JSON.stringify(await call("ping", { message }))).toContain(message);
});

test("an OAuth sign-in goes back and forth between them, and both take one refresh token at once", async () => {
  const [browser, application] = [browserOn(ORIGIN, balanced), oauthApplication(`${ORIGIN}/mcp`, balanced)];
  const page = await browser.open(await application.begin());
  await application.finish((await browser.submit(page, { profile, password })).returned);
  const { client, tokens } = application.kept;
  expect(statuses(await onBoth({ token: tokens.access_token }, "list_sites"))).toEqual([200, 200]);
  const fields = { client_id: client.client_id, grant_type: "refresh_token" };
  const refresh = async (refresh_token) => {
    const body = new URLSearchParams({ ...fields, refresh_token });
    return (await balanced(`${ORIGIN}/oauth/token`, { method: "POST", body })).json();
  };
  const answers = await Promise.all(Array(4).fill(tokens.refresh_token).map(refresh));
  for (const answer of answers) {
    expect(statuses(await onBoth({ token: answer.access_token }, "list_sites"))).toEqual([200, 200]);
    expect(await refresh(answer.refresh_token)).toHaveProperty("access_token");
  }
});

test("a console session opens and closes on both", async () => {
  const headers = { "x-millwright-console": "1" };
  const body = JSON.stringify({ profile, password });
  const opened = await balanced(`${ORIGIN}/api/session`, { method: "POST", headers, body });
  [headers.cookie] = opened.headers.get("set-cookie").split(";");
  expect(statuses(await onBoth(headers, "list_sites"))).toEqual([200, 200]);
  await balanced(`${ORIGIN}/api/session`, { method: "DELETE", headers });
  expect(statuses(await onBoth(headers, "list_sites"))).toEqual([401, 401]);
});

test("what is written or uploaded on one is found, downloaded and removed on both", async () => {
  const found = async () =>
    (await onBoth(token, "search_documents", { query: "purge" })).map(({ hits }) => hits.map(({ name }) => name));
  expect(await found()).toEqual([[], []]);
  const { id } = await call(token, "create_piece", { name: "Impeller" });
  expect(await onBoth(token, "search_inventory", { query: "impeler" })).toMatchObject([{ total: 1 }, { total: 1 }]);

  const [pdf, body] = [await pdfOf(["Purge the casing."]), new FormData()];
  body.append("entityId", id);
  body.append("file", new Blob([pdf]), "Notice.pdf");
  const headers = bearer(token);
  const document = await (await balanced(`${ORIGIN}/api/documents`, { method: "POST", headers, body })).json();
  const download = await balanced(`${ORIGIN}/api/documents/${document.id}/content`, { headers });
  expect(Buffer.from(await download.arrayBuffer())).toEqual(Buffer.from(pdf));
  expect(await found()).toEqual([["Notice.pdf"], ["Notice.pdf"]]);
  await call(token, "delete_document", { documentId: document.id });
  expect(await found()).toEqual([[], []]);
});

test("both search a project's pages", async () => {
  await runJson(place, ["project", "add", "manuals", newFolder({ "pump.md": "# Pump\n\nPrime it first." })]);
  const reply = { hits: [{ path: "pump.md" }] };
  expect(await onBoth(token, "search_docs", { query: "prime" })).toMatchObject([reply, reply]);
});
