import { type Kysely, PostgresIntrospector } from "kysely";

export type Engine = "sqlite" | "postgres";

const engines = new WeakMap<object, Engine>();

export function engineOf<Tables>(db: Kysely<Tables>): Engine {
  const engine = engines.get(db) ?? (db.introspection instanceof PostgresIntrospector ? "postgres" : "sqlite");
  engines.set(db, engine);
  return engine;
}

export type Queries<Tables, Result> = (db: Kysely<Tables>) => Promise<Result>;

export interface WriteOptions {
  /** Writes with the same lock take turns, across processes. SQLite has one lock for each file. */
  lock?: string;
  /** False skips the wait for the disk, for rows that a power cut may take. */
  durable?: boolean;
}

/** One body of queries runs through this on both engines. A storage failure comes out as `UNAVAILABLE`. */
export interface Database<Tables> {
  readonly engine: Engine;
  /** For a single statement. */
  read<Result>(work: Queries<Tables, Result>): Promise<Result>;
  /** For several reads that must see one state. */
  snapshot<Result>(work: Queries<Tables, Result>): Promise<Result>;
  /** One transaction, rolled back if `work` throws. */
  write<Result>(work: Queries<Tables, Result>, options?: WriteOptions): Promise<Result>;
  /** Milliseconds on the clock that all processes share. */
  clock(db: Kysely<Tables>): Promise<number>;
  close(): Promise<void>;
}
