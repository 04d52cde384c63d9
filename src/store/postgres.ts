import { Kysely, PostgresDialect, sql } from "kysely";
import pg from "pg";
import { messageOf, systemCodeOf, ToolError } from "../core/errors.js";
import { sha256 } from "../core/ids.js";
import { KeyedSemaphore, LONGEST_WAIT_MS, waitedTooLong } from "../core/semaphore.js";
import type { Database, Queries } from "./database.js";

const LOCK_NOT_AVAILABLE = "55P03";
/** SQLSTATE classes: connection, rollback by the server, resources, shutdown, system; and a read-only standby. */
const OUTAGE_STATES = /^(08|40|53|57|58|25006)/;

function isOutage(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return error.severity === "FATAL" || OUTAGE_STATES.test(systemCodeOf(error));
  // The driver reports a lost or slow connection as a plain Error, known only by its text.
  return (
    /^E(CONN|PIPE|TIMEDOUT|HOSTUNREACH|NETUNREACH|NOTFOUND|AI_AGAIN)/.test(systemCodeOf(error)) ||
    /Connection terminated|not queryable|timeout exceeded when trying to connect/.test(messageOf(error))
  );
}

function translate(error: unknown): never {
  if (systemCodeOf(error) === LOCK_NOT_AVAILABLE) throw waitedTooLong();
  if (!isOutage(error)) throw error;
  throw new ToolError("UNAVAILABLE", "Storage is unavailable: the database is down or full. Try again.", {
    cause: error,
  });
}

/** Autovacuum looks once a minute. Until then, a plan made for an empty table can take minutes on a full one. */
const FEWEST_ANALYSED = 500;

const lockNumber = (name: string) => Number.parseInt(sha256(`millwright ${name}`).slice(0, 12), 16);

export async function openPostgres<Tables>(url: string, connections = 10): Promise<Database<Tables>> {
  const pool = new pg.Pool({
    connectionString: url,
    max: connections,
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

  try {
    await pool.query("select 1");
  } catch (error) {
    await pool.end();
    const reason = messageOf(error) || systemCodeOf(error);
    throw new ToolError(
      "UNAVAILABLE",
      `Cannot connect to PostgreSQL: ${reason}. Check its address, usually MILLWRIGHT_DATABASE_URL.`,
    );
  }

  const kysely = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  const transaction = <Result>(begin: string, work: Queries<Tables, Result>) =>
    kysely
      .connection()
      .execute(async (db) => {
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
