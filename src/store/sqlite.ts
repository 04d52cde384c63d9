import { setTimeout as sleep } from "node:timers/promises";
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from "@photostructure/sqlite";
import {
  type CompiledQuery,
  type DatabaseConnection,
  DummyDriver,
  Kysely,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
  sql,
} from "kysely";
import { LRUCache } from "lru-cache";
import { ToolError } from "../core/errors.js";
import { breathe, LONGEST_WAIT_MS, Turns, waitedTooLong } from "../core/turns.js";
import type { Database, Queries } from "./database.js";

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

const primaryCode = (error: unknown) => Number((error as { errcode?: number } | undefined)?.errcode) & 0xff;

function translated(error: unknown): unknown {
  const failure = FAILURES[primaryCode(error)];
  return failure ? new ToolError("UNAVAILABLE", `Storage is unavailable: ${failure}.`, { cause: error }) : error;
}

function rowOf(columns: string[], values: unknown[]): object {
  const row: Record<string, unknown> = {};
  for (let index = 0; index < columns.length; index++) row[columns[index] as string] = values[index];
  return row;
}

class Connection<Tables> implements DatabaseConnection {
  readonly db: Kysely<Tables>;
  readonly #native: DatabaseSyncInstance;
  readonly #statements = new LRUCache<string, { statement: StatementSyncInstance; columns: string[] }>({ max: 300 });
  readonly #yields: boolean;

  constructor(file: string, { yields }: { yields: boolean }) {
    this.#native = new DatabaseSync(file, { timeout: 0 });
    this.#yields = yields;
    const driver = Object.assign(new DummyDriver(), { acquireConnection: async () => this });
    this.db = new Kysely<Tables>({
      dialect: {
        createDriver: () => driver,
        createAdapter: () => new SqliteAdapter(),
        createQueryCompiler: () => new SqliteQueryCompiler(),
        createIntrospector: (db) => new SqliteIntrospector(db),
      },
    });
  }

  /** The driver blocks, so a lock that another process holds is awaited with a timer. */
  async #whenFree<T>(attempt: () => T): Promise<T> {
    const deadline = performance.now() + LONGEST_WAIT_MS;
    for (let pause = 1; ; pause = Math.min(pause * 2, 20)) {
      try {
        return attempt();
      } catch (error) {
        if (primaryCode(error) !== BUSY) throw translated(error);
        if (performance.now() > deadline) throw waitedTooLong();
      }
      await sleep(pause * (0.5 + Math.random()));
    }
  }

  exec(sql: string): Promise<void> {
    return this.#whenFree(() => this.#native.exec(sql));
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    if (this.#yields) await breathe();
    return this.#whenFree(() => {
      let prepared = this.#statements.get(sql);
      if (!prepared) {
        const statement = this.#native.prepare(sql);
        // The driver is slow to make objects.
        statement.setReturnArrays(true);
        prepared = { statement, columns: statement.columns().map(({ name }) => name) };
        this.#statements.set(sql, prepared);
      }
      const { statement, columns } = prepared;
      if (columns.length === 0) return { rows: [], numAffectedRows: BigInt(statement.run(...parameters).changes) };
      return { rows: statement.all(...parameters).map((values) => rowOf(columns, values as unknown[]) as Row) };
    });
  }

  streamQuery(): never {
    throw new Error("Page through rows by key: a stream would hold the connection.");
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

/** Opens a file that other processes may share. Reads have their own connections, so no write holds them up. */
export async function openSqlite<Tables>(file: string): Promise<Database<Tables>> {
  const connections: Connection<Tables>[] = [];
  const connect = (yields: boolean) => {
    const connection = new Connection<Tables>(file, { yields });
    connections.push(connection);
    return connection;
  };
  const closeAll = () => {
    for (const connection of connections) connection.close();
  };

  try {
    const writer = connect(true);
    await writer.exec("pragma journal_mode = wal; pragma journal_size_limit = 67108864; pragma cache_size = -32000");
    const reader = connect(false);
    const snapshots = connect(false);
    const turns = new Turns();
    return {
      engine: "sqlite",
      read: (work) => work(reader.db),
      snapshot: (work) => turns.take("snapshot", () => snapshots.transaction("begin", work)),
      write: (work, { durable = true } = {}) =>
        turns.take("write", () =>
          // A plain BEGIN fails, instead of waiting, when it turns from reading to writing.
          writer.transaction(`pragma synchronous = ${durable ? "full" : "normal"}; begin immediate`, work),
        ),
      clock: async () => Date.now(),
      close: () => turns.take("write", async () => closeAll()),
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
