// PostgreSQL as an IT department hands it over: each set-up works, or is named with its remedy.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { copyTable, tablesOf } from "../../dist/store/copy.js";
import { migrate } from "../../dist/store/migrate.js";
import { CALL_MIGRATIONS } from "../../dist/store/migrations/calls.js";
import { RECORD_MIGRATIONS } from "../../dist/store/migrations/records.js";
import { openPostgres } from "../../dist/store/postgres.js";
import { openSqlite } from "../../dist/store/sqlite.js";
import { verify } from "../support/chains.js";
import { ownPostgres, selfSigned } from "../support/own-postgres.js";
import { newFolder, POSTGRES_URL } from "../support/places.js";
import { openServer } from "../support/plant.js";
import { execute, run } from "../support/program.js";

const PASSWORD = "tr0ub4dor";
const { port, certificate, query } = await ownPostgres([
  "hostssl all tls_only 127.0.0.1/32 scram-sha-256",
  "hostnossl all plain_only 127.0.0.1/32 scram-sha-256",
  "host all owner,clerk 127.0.0.1/32 scram-sha-256",
]);
await query("postgres", `create role owner login password '${PASSWORD}'`);
await query("postgres", `create role clerk login password '${PASSWORD}'`);
for (const role of ["tls_only", "plain_only"])
  await query("postgres", `create role ${role} login password '${PASSWORD}' in role owner`);

const urlOf = (role, database, host = "127.0.0.1") => `postgres://${role}:${PASSWORD}@${host}:${port}/${database}`;

const serverOn = (database) => openServer({ place: { home: newFolder(), database } });

let databases = 0;
async function newDatabase(encoding = "UTF8") {
  const name = `plant${databases++}`;
  await query("postgres", `create database ${name} owner owner encoding '${encoding}' locale 'C' template template0`);
  return name;
}

/** All that a command prints, which never holds the password. */
async function said(url, args, env) {
  const home = newFolder();
  const place = { env: { HOME: home, MILLWRIGHT_HOME: home, MILLWRIGHT_DATABASE_URL: url } };
  const { stdout, stderr } = await run(place, args, { env });
  expect(stdout + stderr).not.toContain(PASSWORD);
  return stdout + stderr;
}

/** The sample has characters that such a database would have refused. */
const ONLY_LATIN1 = {
  transformQuery: ({ node }) => node,
  transformResult: ({ result }) => ({
    rows: result.rows.map((row) =>
      Object.fromEntries(Object.entries(row).map(([name, cell]) => [name, inLatin1(cell)])),
    ),
  }),
};
const inLatin1 = (cell) => (typeof cell === "string" ? cell.replace(/[\u0100-\u{10ffff}]/gu, "?") : cell);

/** As the first release left it, with the plant of test/formats/1. */
async function releasedDatabase(encoding) {
  const name = await newDatabase(encoding);
  const backup = gunzipSync(readFileSync(new URL("../formats/1/backup.sqlite.gz", import.meta.url)));
  const file = await openSqlite(join(newFolder({ backup }), "backup"));
  const database = await openPostgres(urlOf("owner", name));
  await migrate(database, "records", RECORD_MIGRATIONS.slice(0, 1));
  await migrate(database, "calls", CALL_MIGRATIONS.slice(0, 1));
  await file.snapshot((from) =>
    database.write(async (to) => {
      for (const table of ["settings", "tenants"]) await to.deleteFrom(table).execute();
      for (const table of await tablesOf(from))
        if (table !== "searchWords") await copyTable(from.withPlugin(ONLY_LATIN1), to, table, () => {});
    }),
  );
  await Promise.all([file.close(), database.close()]);
  return name;
}

describe("TLS", async () => {
  const name = await newDatabase();
  await said(urlOf("owner", name), ["tenant", "list"]);
  const other = (await selfSigned(newFolder())).certificate;
  const byAddress = urlOf("tls_only", name);
  const byName = urlOf("tls_only", name, "localhost");
  const withoutTls = urlOf("plain_only", name);
  const UNCHECKED = /warning +connection: .*certificate is not checked.*sslmode=verify-full/;

  test.each([
    ["require takes a self-signed certificate, and doctor tells", `${byAddress}?sslmode=require`, UNCHECKED],
    ["PGSSLMODE does the same", byAddress, UNCHECKED, { PGSSLMODE: "require" }],
    ["the driver's own spelling does too", `${byAddress}?uselibpqcompat=true&sslmode=require`, UNCHECKED],
    ["a server that demands it needs no setting", byAddress, /ok +connection: It is encrypted/],
    ["a server that refuses it needs none", withoutTls, /ok +connection: It is not encrypted/],
    ["allow takes it when it must", `${byAddress}?sslmode=allow`, /connection: It is encrypted/],
    ["prefer does without, and doctor tells", `${withoutTls}?sslmode=prefer`, /warning +connection: It is not enc/],
    ["require never does without", `${withoutTls}?sslmode=require`, /failure.*pg_hba\.conf/],
    ["disable is named", `${byAddress}?sslmode=disable`, /failure.*demand TLS.*sslmode=require/],
    ["verify-full asks for the authority", `${byName}?sslmode=verify-full`, /failure.*self-signed.*sslrootcert=/],
    ["ssl=true still verifies", `${byName}?ssl=true`, /failure.*self-signed/],
    ["verify-full takes it", `${byName}?sslmode=verify-full&sslrootcert=${certificate}`, /ok +conn.*and name are/],
    [
      "verify-full checks the name",
      `${byAddress}?sslmode=verify-full&sslrootcert=${certificate}`,
      /failure.*verify-ca/,
    ],
    ["verify-ca does not", `${byAddress}?sslmode=verify-ca&sslrootcert=${certificate}`, /connection: .*not its name/],
    [
      "require checks an authority that is given",
      `${byName}?sslmode=require`,
      /failure.*self-s/,
      { PGSSLROOTCERT: other },
    ],
    [
      "prefer stops at a bad certificate",
      `${urlOf("owner", name)}?sslmode=prefer&sslrootcert=${other}`,
      /failure.*self-s/,
    ],
    ["a missing file is named", `${byName}?sslmode=require&sslrootcert=/absent.crt`, /failure.*sslrootcert.*ENOENT/],
    ["a mistyped mode is named", `${byName}?sslmode=required`, /failure.*sslmode must be/],
    ["a wrong password is named", byAddress.replace(PASSWORD, `${PASSWORD}x`), /failure.*role's name and password/],
    ["a password that breaks the URL is named", byAddress.replace(PASSWORD, `${PASSWORD}#`), /failure.*%23/],
  ])("%s", async (_, url, expected, env) => {
    const output = await said(url, ["doctor"], env);
    expect(output).toMatch(expected);
    expect(output).not.toContain("SECURITY WARNING");
  });

  test("require names a server that has none", async () => {
    expect(await said(`${POSTGRES_URL}?sslmode=require`, ["doctor"])).toMatch(/failure.*Turn ssl on/);
  });
});

describe("encodings", () => {
  test("nothing is created in a database that is not UTF8", async () => {
    const name = await newDatabase("WIN1252");
    expect(await said(urlOf("owner", name), ["doctor"])).toMatch(/failure.*WIN1252.*encoding 'UTF8'/);
    expect(await query(name, "select 1 from pg_tables where schemaname = 'public'")).toEqual([]);
  });

  test.each(["WIN1252", "LATIN1", "SQL_ASCII"])("a released plant in %s works, and moves to UTF8", async (encoding) => {
    const name = await releasedDatabase(encoding);
    // The search index spells these signs with characters that the database lacks.
    await query(name, "update entities set name = 'Tamis 10 µm, ½ pouce' where reference = 'P-101'");
    const database = urlOf("owner", name);
    const server = await serverOn(database);
    const { call } = await server.connect();
    const found = async (text) => JSON.stringify(await call("search_inventory", { query: text }));
    for (const text of ["P-101", "tamis", "tami", "tamis 10 µm"]) expect(await found(text), text).toContain('"P-101"');
    expect(await found("Ω 泵")).not.toContain('"P-101"');
    await call("create_piece", { name: "Crépine 25 µm" });
    expect(await found("crepine")).toContain("Crépine 25 µm");

    await call("log_intervention", { machineId: "P-101", kind: "breakdown", text: "Filtre 25 µm colmaté" });

    const create = ["call", "create_piece", '{"name": "Résistance 10 Ω"}'];
    expect(await said(database, create)).toMatch(encoding === "SQL_ASCII" ? /"id"/ : /VALIDATION.*"Ω".*doctor/);
    expect(await said(database, ["call", "泵"])).toContain("NOT_FOUND");
    expect(await verify(server)).toMatchObject({ ok: true });
    expect(await said(database, ["doctor"])).toMatch(/warning +encoding: .*pg_dump/);

    const moved = urlOf("owner", await newDatabase());
    await execute("bash", ["-ec", 'pg_dump --encoding UTF8 "$0" | psql --set ON_ERROR_STOP=1 "$1"', database, moved]);
    const copy = await serverOn(moved);
    expect(await verify(copy)).toMatchObject({ ok: true });
    const there = await copy.connect();
    await there.call("create_piece", { name: "Sonde 100 Ω" });
    expect(JSON.stringify(await there.call("search_inventory", { query: "crepine 25 µm" }))).toContain("Crépine");
  });
});

describe("roles", () => {
  const DML = "grant select, insert, update, delete on all tables in schema public to clerk";
  const CREATE = ["call", "create_piece", '{"name": "Joint"}'];

  test("one that may not create tables is told so", async () => {
    const name = await newDatabase();
    await query(name, "revoke create on schema public from public");
    expect(await said(urlOf("clerk", name), CREATE)).toMatch(/UNAVAILABLE.*grant usage, create on schema/);
  });

  test("a search_path with no schema that it may use is named", async () => {
    const name = await newDatabase();
    await query(name, "create schema closed");
    const url = `${urlOf("clerk", name)}?options=-c%20search_path%3Dabsent,closed`;
    expect(await said(url, CREATE)).toMatch(/UNAVAILABLE.*search_path.*grant usage/);
  });

  test("an upgrade needs the tables' owner, and from then on grants are enough", async () => {
    const name = await releasedDatabase();
    const clerk = urlOf("clerk", name);
    await query(name, `${DML}; grant create on schema public to clerk`);
    expect(await said(clerk, CREATE)).toMatch(/UNAVAILABLE.*once as the role that owns/);
    await query(name, "revoke create on schema public from clerk");
    await said(urlOf("owner", name), ["doctor"]);
    expect(await said(clerk, ["doctor"])).toMatch(/failure.*grant select, insert, update, delete/);

    await query(name, DML);
    expect(await said(clerk, ["doctor"])).toMatch(/ok +rights/);
    const { call } = await (await serverOn(clerk)).connect();
    // Enough rows for their tables to be analysed, which only an owner may do.
    const bolts = Array.from({ length: 600 }, (_, index) => `Bolt ${index},B-${index}`);
    await call("import_table", { as: "pieces", csv: ["Name,Reference", ...bolts].join("\n") });
    expect((await call("list_pieces", { name: "Bolt" })).total).toBe(600);
  });

  test("one that only reads is refused, and the log says why", async () => {
    const name = await newDatabase();
    await said(urlOf("owner", name), ["doctor"]);
    await query(name, "grant select on all tables in schema public to clerk");
    expect(await said(urlOf("clerk", name), ["call", "list_sites"])).toMatch(/grant select, insert.*UNAVAILABLE/s);
    await query(name, `${DML}; alter database ${name} set default_transaction_read_only = on`);
    expect(await said(urlOf("clerk", name), ["call", "list_sites"])).toMatch(/read-only.*primary.*UNAVAILABLE/s);
  });
});
