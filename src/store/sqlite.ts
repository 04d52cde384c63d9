import { setTimeout as sleep } from "node:timers/promises";
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from "@photostructure/sqlite";
import { type Kysely, type QueryResult, sql } from "kysely";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { ToolError } from "../core/errors.js";
import { KeyedSemaphore, LONGEST_WAIT_MS, waitedTooLong } from "../core/semaphore.js";
import { kyselyOn, type Statement } from "./builder.js";
import type { Database, Queries, WriteOptions } from "./database.js";
import { WriteAheadLog } from "./write-ahead-log.js";

const BUSY = 5;
const FAILURES: Record<number, string> = {
  7: "the server is out of memory",
  8: "the database file is read-only",
  10: "the disk failed or is full",
  11: "the database file is damaged",
  13: "the disk is full",
  14: "the database file cannot be opened",
  26: "the file is not a SQLite database",
};

const primaryCode = (error: unknown) => Number(Object(error).errcode) & 0xff;

function translated(error: unknown): unknown {
  const failure = FAILURES[primaryCode(error)];
  return failure ? new ToolError("UNAVAILABLE", `Storage is unavailable: ${failure}.`, { cause: error }) : error;
}

const columnsOf = (statement: StatementSyncInstance) => statement.columns().map(({ name }) => name);

function rowOf(columns: string[], values: unknown[]): object {
  const row: Record<string, unknown> = {};
  for (let index = 0; index < columns.length; index++) row[columns[index] as string] = values[index];
  return row;
}

class Connection<Tables> {
  readonly db: Kysely<Tables> = kyselyOn("sqlite", (query) => this.#execute(query));
  /** Called before each statement that writes, and may refuse it. */
  beforeWrite: (() => void) | undefined;
  readonly #native: DatabaseSyncInstance;
  readonly #statements = new LRUCache<string, { statement: StatementSyncInstance; columns: string[] }>({ max: 300 });

  constructor(file: string) {
    this.#native = new DatabaseSync(file, { timeout: 0 });
  }

  /** The first value that a pragma gives, without waiting for any lock. */
  pragma(text: string): number {
    const [values] = this.#prepare(`pragma ${text}`).statement.all();
    return Number(values?.[0]);
  }

  #prepare(sql: string) {
    const known = this.#statements.get(sql);
    if (known) return known;
    const statement = this.#native.prepare(sql);
    // The driver is slow to make objects.
    statement.setReturnArrays(true);
    const prepared = { statement, columns: columnsOf(statement) };
    this.#statements.set(sql, prepared);
    return prepared;
  }

  /** The driver blocks, so a lock that another process holds is awaited with a timer. */
  async #whenFree<T>(attempt: () => T): Promise<T> {
    let deadline: number | undefined;
    for (let pause = 1; ; pause = Math.min(pause * 2, 20)) {
      try {
        return attempt();
      } catch (error) {
        if (primaryCode(error) !== BUSY) throw translated(error);
        deadline ??= performance.now() + LONGEST_WAIT_MS;
        if (performance.now() > deadline) throw waitedTooLong();
      }
      await sleep(pause * (0.5 + Math.random()));
    }
  }

  exec(sql: string): Promise<void> {
    return this.#whenFree(() => this.#native.exec(sql));
  }

  #execute<Row>({ sql, parameters }: Statement): Promise<QueryResult<Row>> {
    return this.#whenFree(() => {
      const prepared = this.#prepare(sql);
      const { statement } = prepared;
      if (prepared.columns.length === 0) {
        this.beforeWrite?.();
        return { rows: [], numAffectedRows: BigInt(statement.run(...parameters).changes) };
      }
      const rows: unknown[][] = statement.all(...parameters);
      // A connection learns of a migration only as it runs a statement, and its `select *` then gains columns.
      if (rows[0] && rows[0].length !== prepared.columns.length) prepared.columns = columnsOf(statement);
      return { rows: rows.map((values) => rowOf(prepared.columns, values) as Row) };
    });
  }

  async transaction<Result>(begin: string, work: Queries<Tables, Result>): Promise<Result> {
    await this.exec(begin);
    try {
      const result = await work(this.db);
      await this.exec("commit");
      return result;
    } catch (error) {
      // After some failures, such as a full disk, SQLite has already rolled back.
      if (this.#native.isOpen && this.#native.isTransaction) this.#native.exec("rollback");
      throw error;
    }
  }

  close(): void {
    if (this.#native.isOpen) this.#native.close();
  }
}

const MOST_READERS = 4;

/** Opens a file that other processes may share. Reads have their own connections, so no write holds them up. */
export async function openSqlite<Tables>(file: string): Promise<Database<Tables>> {
  const connections: Connection<Tables>[] = [];
  const connect = () => {
    const connection = new Connection<Tables>(file);
    connections.push(connection);
    return connection;
  };
  const closeAll = () => {
    for (const connection of connections) connection.close();
  };

  try {
    const writer = connect();
    await writer.exec("pragma journal_mode = wal; pragma journal_size_limit = 8388608; pragma cache_size = -32000");
    const log = new WriteAheadLog(file, (text) => writer.pragma(text));
    const writes = new KeyedSemaphore();
    const reader = connect();
    const idleReaders = [connect()];
    const whenReaderIsFree = pLimit(MOST_READERS);

    async function snapshot<Result>(work: Queries<Tables, Result>): Promise<Result> {
      const connection = idleReaders.pop() ?? connect();
      return connection.transaction("begin", work).finally(() => idleReaders.push(connection));
    }

    async function write<Result>(work: Queries<Tables, Result>, { durable = true, mayBeLarge }: WriteOptions) {
      // A plain BEGIN fails, instead of waiting, when it turns from reading to writing.
      const begin = `pragma synchronous = ${durable ? "full" : "normal"}; begin immediate`;
      if (!mayBeLarge) return writer.transaction(begin, work);
      log.empty();
      try {
        return await writer.transaction(begin, async (db) => {
          const checkRoom = log.roomGuard();
          writer.beforeWrite = checkRoom;
          const result = await work(db);
          checkRoom();
          return result;
        });
      } finally {
        writer.beforeWrite = undefined;
        await log.giveRoomBack();
      }
    }

    return {
      engine: "sqlite",
      read: (work) => work(reader.db),
      snapshot: (work) => whenReaderIsFree(() => snapshot(work)),
      write: (work, options = {}) => writes.run("write", () => write(work, options)),
      refreshStatistics: async () => {},
      clock: async () => Date.now(),
      close: () => writes.run("write", async () => closeAll()),
    };
  } catch (error) {
    closeAll();
    const failure = translated(error);
    if (failure instanceof ToolError) failure.message += ` Check ${file}.`;
    throw failure;
  }
}

/** The first fault that SQLite finds in a file's structure, if any. */
export async function damageIn<Tables>(database: Database<Tables>): Promise<string | undefined> {
  const { rows } = await database.read((db) => sql<{ quick_check: string }>`pragma quick_check(1)`.execute(db));
  return rows.find((row) => row.quick_check !== "ok")?.quick_check.replace(/\s+/g, " ");
}
