// The doctor's checks of how a PostgreSQL is set up.
import { sql } from "kysely";
import { plural } from "../core/text.js";
import type { ServerFacts } from "../store/database.js";
import { CREATE_UTF8, GRANT_ROWS } from "../store/postgres-errors.js";
import type { Records } from "../store/store.js";
import type { Verdict } from "./doctor.js";

const SECURITY: Record<ServerFacts["security"], string> = {
  plain: "It is not encrypted.",
  encrypted: "It is encrypted, but the server's certificate is not checked.",
  authority: "It is encrypted, and the server's certificate is checked, but not its name.",
  "authority and name": "It is encrypted, and the server's certificate and name are checked.",
};

/** Version 0.1.0 took each of these for verify-full. */
const ONCE_VERIFIED = ["allow", "prefer", "require", "verify-ca"];

function connection({ security, sslmode = "" }: ServerFacts): Verdict {
  if (security === "authority and name" || !ONCE_VERIFIED.includes(sslmode)) return ["ok", SECURITY[security]];
  return [
    "warning",
    `${SECURITY[security]} That is sslmode=${sslmode} as psql reads it, while Millwright 0.1.0 checked both certificate and name. To check them, set sslmode=verify-full, with sslrootcert=FILE for an authority of your own.`,
  ];
}

function encoding({ encoding: name }: ServerFacts): Verdict {
  if (name === "UTF8") return ["ok", "It is UTF8."];
  const effect = name === "SQL_ASCII" ? "counts bytes for characters" : "refuses text with a character that it lacks";
  return [
    "warning",
    `It is ${name}, which ${effect}. To move to UTF8, stop the servers, run "${CREATE_UTF8}", then "pg_dump --encoding UTF8 OLD | psql NEW", and point MILLWRIGHT_DATABASE_URL at the new one.`,
  ];
}

async function rights(records: Records): Promise<Verdict> {
  // The schema may hold another program's tables, which then have another owner.
  const lacking = sql<{ name: string }>`
    select own.relname as name from pg_class own join pg_class known using (relnamespace, relowner)
    where known.oid = '"schemaVersions"'::regclass and own.relkind = 'r' and own.oid <> known.oid and not (
      select bool_and(has_table_privilege(own.oid, privilege))
      from unnest(array['select', 'insert', 'update', 'delete']) as privilege)
    order by 1`;
  const { rows } = await records.read((db) => lacking.execute(db));
  if (!rows[0]) return ["ok", "The role may read and write every table."];
  const tables = `${plural(rows.length, "table")}, such as ${rows[0].name}`;
  return ["failure", `The role lacks rights on ${tables}. Have their owner run: ${GRANT_ROWS}`];
}

export const postgresChecks = (records: Records, server: ServerFacts) => ({
  connection: async () => connection(server),
  encoding: async () => encoding(server),
  rights: () => rights(records),
});
