import { Kysely, PostgresDialect, type PostgresPool, type PostgresPoolClient, sql } from "kysely";
import pg from "pg";
import { sha256 } from "../core/ids.js";
import { KeyedSemaphore, LONGEST_WAIT_MS } from "../core/semaphore.js";
import { type Database, fitters, type Queries } from "./database.js";
import { fitterFor } from "./postgres-encoding.js";
import { cannotConnect, lacksTls, refusesTransport, translated } from "./postgres-errors.js";
import { type TlsPlan, tlsPlanOf } from "./postgres-tls.js";

/** Autovacuum looks once a minute. Until then, a plan made for an empty table can take minutes on a full one. */
const FEWEST_ANALYSED = 500;

const lockNumber = (name: string) => Number.parseInt(sha256(`millwright ${name}`).slice(0, 12), 16);

function newPool(config: pg.PoolConfig): pg.Pool {
  const pool = new pg.Pool({
    ...config,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    application_name: "millwright",
    types: {
      getTypeParser: (oid, format) => (oid === pg.types.builtins.INT8 ? Number : pg.types.getTypeParser(oid, format)),
    },
  });
  // A lost connection also fails its query, which is where it is reported. Unheard, the event ends the process.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  return pool;
}

/** The pool keeps the first transport that the server takes. */
async function connect({ connectionString, mode, transports }: TlsPlan, max: number) {
  let failure: unknown;
  for (const { ssl, security } of transports) {
    const pool = newPool({ connectionString, ssl, max });
    try {
      const { rows } = await pool.query<{ server_encoding: string }>("show server_encoding");
      return { pool, server: { encoding: String(rows[0]?.server_encoding), security, sslmode: mode } };
    } catch (error) {
      await pool.end();
      if (!failure || !lacksTls(error)) failure = error;
      if (!refusesTransport(error)) break;
    }
  }
  throw cannotConnect(failure, mode);
}

/** No row holds a character that the encoding lacks, so looking for one finds nothing, where PostgreSQL would fail. */
function withFittedLookUps(pool: pg.Pool, fitter: (text: string) => string): PostgresPool {
  const fitted = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(fitted) : typeof value === "string" ? fitter(value) : value;
  return {
    async connect() {
      const client = await pool.connect();
      const query = (text: string, values: unknown[]) =>
        client.query(text, /^\s*select\s/.test(text) ? values.map(fitted) : values);
      // Kysely's other form of `query` is for cursors, which are not used.
      return { query, release: () => client.release() } as unknown as PostgresPoolClient;
    },
    end: () => pool.end(),
  };
}

export async function openPostgres<Tables>(url: string, connections = 10): Promise<Database<Tables>> {
  const { pool, server } = await connect(tlsPlanOf(url), connections);
  const fitter = fitterFor(server.encoding);
  const translate = (error: unknown) => Promise.reject(translated(error, server.encoding));

  const kysely = new Kysely<Tables>({
    dialect: new PostgresDialect({ pool: fitter ? withFittedLookUps(pool, fitter) : pool }),
  });
  const transaction = <Result>(begin: string, work: Queries<Tables, Result>) =>
    kysely
      .connection()
      .execute(async (db) => {
        if (fitter) fitters.set(db, fitter);
        try {
          await sql.raw(begin).execute(db);
          const result = await work(db);
          await sql`commit`.execute(db);
          return result;
        } catch (error) {
          await sql`rollback`.execute(db).catch(() => {});
          throw error;
        }
      })
      .catch(translate);

  // Writers queue here first, so that those who wait do not take the pool from readers.
  const writers = new KeyedSemaphore();
  return {
    engine: "postgres",
    server,
    read: (work) => work(kysely).catch(translate),
    snapshot: (work) => transaction("begin isolation level repeatable read read only", work),
    write(work, { lock, durable = true } = {}) {
      const begin = [
        "begin isolation level read committed",
        `set local lock_timeout = ${LONGEST_WAIT_MS}`,
        ...(durable ? [] : ["set local synchronous_commit = off"]),
        ...(lock ? [`select pg_advisory_xact_lock(${lockNumber(lock)})`] : []),
      ].join("; ");
      return lock ? writers.run(lock, () => transaction(begin, work)) : transaction(begin, work);
    },
    async refreshStatistics(rowsWritten) {
      for (const [table, written] of rowsWritten) {
        if (written < FEWEST_ANALYSED) continue;
        const known = sql<{ reltuples: number }>`select reltuples from pg_class where oid = ${`"${table}"`}::regclass`;
        const { rows } = await known.execute(kysely);
        if (written > (rows[0]?.reltuples ?? 0) / 10) await sql`analyze (skip_locked) ${sql.id(table)}`.execute(kysely);
      }
    },
    async clock(db) {
      const { rows } = await sql<{
        ms: number;
      }>`select (extract(epoch from clock_timestamp()) * 1000)::bigint as ms`.execute(db);
      return Number(rows[0]?.ms);
    },
    close: () => pool.end(),
  };
}
