import { type Kysely, PostgresIntrospector, sql } from "kysely";

export type Engine = "sqlite" | "postgres";

const engines = new WeakMap<object, Engine>();

export const noteEngine = (db: object, engine: Engine) => void engines.set(db, engine);

export function engineOf<Tables>(db: Kysely<Tables>): Engine {
  const known = engines.get(db);
  if (known) return known;
  const engine = db.introspection instanceof PostgresIntrospector ? "postgres" : "sqlite";
  noteEngine(db, engine);
  return engine;
}

/** For each transaction on a PostgreSQL that is not UTF8: replaces the characters that it cannot hold. */
export const fitters = new WeakMap<object, (text: string) => string>();

/** What a connection to PostgreSQL found. */
export interface ServerFacts {
  encoding: string;
  security: "plain" | "encrypted" | "authority" | "authority and name";
  sslmode: string | undefined;
}

export type Queries<Tables, Result> = (db: Kysely<Tables>) => Promise<Result>;

export interface WriteOptions {
  /** Writes with the same lock take turns, across processes. SQLite has one lock for each file. */
  lock?: string;
  /** False skips the wait for the disk, for rows that a power cut may take. */
  durable?: boolean;
  /** On SQLite, it is then refused before it fills the disk, and its log is emptied after it. */
  mayBeLarge?: boolean;
}

/** One body of queries runs through this on both engines. A storage failure comes out as `UNAVAILABLE`. */
export interface Database<Tables> {
  readonly engine: Engine;
  readonly server?: ServerFacts;
  /** For a single statement. */
  read<Result>(work: Queries<Tables, Result>): Promise<Result>;
  /** For several reads that must see one state. */
  snapshot<Result>(work: Queries<Tables, Result>): Promise<Result>;
  /** One transaction, rolled back if `work` throws. */
  write<Result>(work: Queries<Tables, Result>, options?: WriteOptions): Promise<Result>;
  /** Tells the planner of a write that gave these tables so many rows, when that is a large share of them. */
  refreshStatistics(rowsWritten: ReadonlyMap<string, number>): Promise<void>;
  /** Milliseconds on the clock that all processes share. */
  clock(db: Kysely<Tables>): Promise<number>;
  close(): Promise<void>;
}

/** Checks now what a commit would check, which on PostgreSQL can take seconds. The commit is then brief. */
export async function checkDeferredConstraints<Tables>(db: Kysely<Tables>): Promise<void> {
  if (engineOf(db) === "postgres") await sql`set constraints all immediate`.execute(db);
}
