import { type Kysely, type QueryExecutorProvider, sql } from "kysely";
import { messageOf, systemCodeOf, ToolError } from "../core/errors.js";
import { type Database, type Engine, engineOf } from "./database.js";

/** A statement, or a function for what SQL cannot do alike on both engines. */
type MigrationStep<Db> = string | ((db: Db) => Promise<void>);

/** Gives the steps that take a schema one version further. A released migration never changes. */
export type Migration<Db = QueryExecutorProvider> = (engine: Engine) => MigrationStep<Db>[];

export async function storedVersion<Tables>(db: Kysely<Tables>, schema: string): Promise<number> {
  const found =
    engineOf(db) === "sqlite"
      ? sql`select 1 from sqlite_schema where name = 'schemaVersions'`
      : sql`select 1 from pg_tables where schemaname = current_schema() and tablename = 'schemaVersions'`;
  if ((await found.execute(db)).rows.length === 0) return 0;
  const { rows } = await sql<{ version: number }>`select version from "schemaVersions" where name = ${schema}`.execute(
    db,
  );
  return rows[0]?.version ?? 0;
}

export async function storeVersion<Tables>(db: Kysely<Tables>, schema: string, version: number): Promise<void> {
  await sql`create table if not exists "schemaVersions" (name text primary key, version integer not null)`.execute(db);
  await sql`insert into "schemaVersions" values (${schema}, ${version})
    on conflict (name) do update set version = excluded.version`.execute(db);
}

const INSUFFICIENT_PRIVILEGE = "42501";

/** Changing tables takes more than using them does, so the remedy is another. */
function explainRights(error: unknown): never {
  const cause = error instanceof ToolError ? error.cause : undefined;
  if (systemCodeOf(cause) !== INSUFFICIENT_PRIVILEGE) throw error;
  throw new ToolError(
    "UNAVAILABLE",
    `The tables must be created or upgraded, and this role may not: ${messageOf(cause)}. Run millwright doctor once as the role that owns the schema and its tables. For a new database it is enough that the schema's owner runs: grant usage, create on schema SCHEMA to ROLE`,
    { cause },
  );
}

/**
 * Brings a schema up to date in one transaction, so several processes may start at once. An up-to-date schema
 * takes no lock: a process must be able to start during another's long import.
 */
export async function migrate<Tables>(
  database: Database<Tables>,
  schema: string,
  migrations: Migration<Kysely<Tables>>[],
) {
  const pending = async (db: Kysely<Tables>) => {
    const version = await storedVersion(db, schema);
    if (version <= migrations.length) return migrations.slice(version);
    throw new ToolError(
      "UNAVAILABLE",
      `The "${schema}" part of the database has format ${version}, and this Millwright knows only up to ${migrations.length}. Upgrade Millwright.`,
    );
  };
  if ((await database.snapshot(pending)).length === 0) return;

  await database
    .write(
      async (db) => {
        const steps = (await pending(db)).flatMap((migration) => migration(database.engine));
        await storeVersion(db, schema, migrations.length);
        for (const step of steps) await (typeof step === "string" ? sql.raw(step).execute(db) : step(db));
      },
      { lock: "migrations" },
    )
    .catch(explainRights);
}
