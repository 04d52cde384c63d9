import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { bearer, overHttp, signIn, toolCall } from "../support/clients.js";
import { atEnd, newFolder, newPlace } from "../support/places.js";
import { openServer } from "../support/plant.js";
import { run, runJson, serve } from "../support/program.js";

const server = await openServer();
const { place } = server;
const json = (line, options) => runJson(place, line.split(" "), options);
const statusWith = async (headers, tool = "list_sites") => (await server.post("/mcp", toolCall(tool), headers)).status;

test("a tenant has its own records and audit, and can be suspended", async () => {
  expect(await json("tenant add acme")).toMatchObject({ id: expect.any(String), name: "acme" });
  const site = await json('call create_site {"name":"Nord"} --tenant acme');
  expect(await json("audit --tenant acme --since 1h --tool create_site --status success")).toMatchObject([
    { callerName: "operator", changeId: site.changeId },
  ]);
  expect(await server.rowsOf("entities")).toEqual([]);
  await json("tenant suspend acme");
  expect((await run(place, ["tenant", "list"])).stdout).toMatch(/^ID +NAME +STATUS.*\nten_\w+ +acme +suspended/);
});

test("a token is shown once, scoped by toolset, and revoked", async () => {
  const token = await json("token create agent --toolset browse --read-only --rate 5 --expires 90d");
  expect([await statusWith(bearer(token)), await statusWith(bearer(token), "create_site")]).toEqual([200, 403]);
  const listed = await json("token list");
  expect(listed).toMatchObject([
    {
      id: token.id,
      role: "ROLE_VIEWER",
      rate: 5,
      readOnly: true,
      scopes: expect.arrayContaining(["tool:ping", "project:*"]),
    },
  ]);
  expect(JSON.stringify(listed)).not.toContain(token.token);
  await json(`token revoke ${token.id}`);
  expect(await statusWith(bearer(token))).toBe(401);
});

test("a profile takes its password from stdin, and can be changed and disabled", async () => {
  expect(await json("profile add sam --role viewer --password-stdin", { input: "correct horse\n" })).not.toHaveProperty(
    "password",
  );
  expect(await statusWith(signIn("sam", "correct horse"))).toBe(200);
  const { password, role } = await json("profile set sam --role admin --reset-password");
  expect([role, await statusWith(signIn("sam", "correct horse")), await statusWith(signIn("sam", password))]).toEqual([
    "ROLE_ADMIN",
    401,
    200,
  ]);
  await json("profile disable sam");
  expect(await statusWith(signIn("sam", password))).toBe(401);
});

test("a project is indexed when added, and its index goes when it is removed", async () => {
  const folder = newFolder({ "a.md": "# A\n\ntext", "big.md": "x".repeat(11_000_000) });
  const { stdout, stderr } = await run(place, ["project", "add", "manual", folder]);
  expect([stdout, stderr]).toEqual([
    "Added project manual: 1 page in 1 passage.\n",
    expect.stringMatching(/Skipped big\.md.*10 MB/),
  ]);
  expect(await json("project index manual")).toMatchObject({
    slug: "manual",
    indexed: 0,
    skipped: [{ path: "big.md" }],
  });
  await json("project remove manual");
  expect(readdirSync(join(place.home, "index"))).toEqual([]);
});

test.concurrent.each([
  ["toke", 2, /unknown command.*Did you mean token/s],
  ["profile add x --role boss", 2, /viewer, technicien, gestionnaire or admin/],
  ["token create x --expires 2027-02-30", 2, /expires must be/],
  ["serve --port 99999", 2, /from 0 to 65535/],
  ["call ping {oops", 2, /must be JSON/],
  ['call get_machine {"machineId":"M-12"}', 1, /Machine not found: M-12/],
  ["token list --tenant nobody", 1, /Tenant not found.*default/],
  ["project add manual /no/such/folder", 1, /does not exist/],
])("millwright %s exits with %i and one JSON value", async (line, status, expected) => {
  const result = await run(place, [...line.split(" "), "--json"]);
  expect(result.status).toBe(status);
  expect(JSON.parse(result.stdout)).toEqual({ code: expect.any(String), message: expect.stringMatching(expected) });
});

test("a busy port, an unreachable database, a bad home and a newer format each get one line", async () => {
  const listener = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(listener, "listening");
  atEnd(() => listener.close());
  const { port } = listener.address();
  const newer = await openServer();
  await newer.records.write((db) => sql`update "schemaVersions" set version = 99`.execute(db));
  const results = await Promise.all([
    run(place, ["serve", "--port", String(port)]),
    run(place, ["token", "list"], { env: { MILLWRIGHT_DATABASE_URL: `postgres://user:hunter2@127.0.0.1:${port}/db` } }),
    run({ env: {} }, ["token", "list", "--home", join(newFolder({ file: "" }), "file")]),
    run({ env: {} }, [
      "token",
      "list",
      "--home",
      newFolder({ "records.sqlite": "not a database, but long enough to tell" }),
    ]),
    run(newer.place, ["token", "list"]),
  ]);
  const expected = [
    /port is in use/,
    /Cannot connect to PostgreSQL/,
    /data folder/,
    /not a SQLite database/,
    /format 99.*Upgrade/,
  ];
  expect(results).toEqual(
    expected.map((text) => ({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(new RegExp(`^.*${text.source}.*\\n$`)),
    })),
  );
  expect(results[1].stderr).not.toContain("hunter2");
});

test("the demo serves a plant and its procedures, and a second run keeps both and the credentials", async () => {
  const own = await newPlace();
  const first = await serve(own, ["demo"]);
  const { call } = await overHttp(`${first.url}/mcp`, bearer(first));
  const { hits } = await call("search_docs", { query: "quel couple de serrage pour le réducteur du convoyeur 2 ?" });
  expect(hits[0].excerpt).toContain("85 N·m");
  expect((await call("get_machine_structure", { machineId: "P-101" })).children).toHaveLength(2);
  await call("create_site", { name: "Mine" });
  expect(await first.stop()).toBe(0);

  const second = await serve(own, ["demo"]);
  const again = await overHttp(`${second.url}/mcp`, signIn(first.profile, first.password));
  expect([second.token, (await again.call("list_sites")).total]).toEqual([first.token, 5]);
  expect(readdirSync(own.home)).toEqual(["demo"]);
});

test("the operator holds a token, decides on its proposals and freezes, and all of that is audited", async () => {
  const plant = await server.newPlant();
  const inPlant = (line) => [...line.split(" "), "--tenant", plant.tenantId];
  const command = (line) => runJson(place, inPlant(line));
  const created = await run(place, inPlant("token create helper --role gestionnaire --json"));
  const token = JSON.parse(created.stdout);
  expect(created.stderr).toContain(`millwright token set ${token.id} --approval risky`);
  expect(await command(`token set ${token.id} --approval risky --max-records 0`)).toMatchObject({
    approval: "risky",
    maxRecords: 0,
  });
  const profile = await command("profile add sam --role viewer --approval always --rate 9");
  expect(profile).toMatchObject({ approval: "always", maxRecords: 50, rate: 9 });

  const propose = async (name) =>
    (await server.post("/api/tools/create_site", { name }, bearer(token))).body.proposalId;
  const [good, bad] = [await propose("North"), await propose("South")];
  expect((await command("proposal list")).map(({ id }) => id)).toEqual([bad, good]);
  expect((await run(place, inPlant(`proposal show ${good}`))).stdout).toContain(
    'CREATE site "North"\n  name: nothing -> "North"',
  );
  await command("freeze");
  await expect(command(`proposal approve ${good}`)).rejects.toThrow("FROZEN");
  await command("unfreeze");
  expect(await command(`proposal approve ${good}`)).toMatchObject({ status: "applied", decidedBy: "operator" });
  expect(await command(`proposal reject ${bad} --comment No`)).toMatchObject({ status: "rejected", comment: "No" });
  expect((await plant.call("list_sites")).items).toMatchObject([{ name: "North" }]);

  const done = (await plant.audit({ status: "success" })).filter(
    ({ target, toolName }) => target && toolName !== "proposal:show",
  );
  expect(done.reverse().map(({ toolName, target }) => `${toolName} ${target}`)).toEqual([
    `admin:create_token ${token.id}`,
    `admin:edit_token ${token.id}`,
    `admin:add_profile ${profile.id}`,
    `admin:freeze ${plant.tenantId}`,
    `admin:unfreeze ${plant.tenantId}`,
    `proposal:approve ${good}`,
    `proposal:reject ${bad}`,
  ]);
});
