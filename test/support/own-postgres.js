import { spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import pg from "pg";
import { atEnd } from "./places.js";
import { execute } from "./program.js";

const WITH_POSTGRES = fileURLToPath(new URL("../../.ci/with-postgres", import.meta.url));

/** A self-signed certificate for localhost, and not for 127.0.0.1. */
export async function selfSigned(folder) {
  const [certificate, key] = ["server.crt", "server.key"].map((name) => join(folder, name));
  const request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=localhost".split(" ");
  await execute("openssl", [...request, "-out", certificate, "-keyout", key]);
  return { certificate, key };
}

/** A server with TLS, for a test that changes roles and rules. `rules` are lines of pg_hba.conf. */
export async function ownPostgres(rules) {
  // It lasts until its input is closed.
  const script = 'echo "$MILLWRIGHT_TEST_DATABASE_URL $MILLWRIGHT_TEST_PG_CTL"; cat';
  const child = spawn(WITH_POSTGRES, ["sh", "-c", script], { stdio: ["pipe", "pipe", "inherit"] });
  atEnd(() => once(child.stdin.end() && child, "close"));
  const [url, control] = String(await once(child.stdout, "data"))
    .trim()
    .split(" ");
  const adminUrl = (database) => new URL(database, url).href;

  async function query(database, statement) {
    const client = new pg.Client(adminUrl(database));
    await client.connect();
    return (await client.query(statement).finally(() => client.end())).rows;
  }

  const [{ data_directory: data }] = await query("postgres", "show data_directory");
  const { certificate, key } = await selfSigned(data);
  chownSync(key, statSync(data).uid, statSync(data).gid);
  writeFileSync(join(data, "pg_hba.conf"), ["host all millwright 127.0.0.1/32 trust", ...rules, ""].join("\n"));
  writeFileSync(join(data, "postgresql.auto.conf"), "ssl = on\nfsync = off\n");
  await execute(control, ["restart"]);
  return { port: new URL(url).port, certificate, query };
}
