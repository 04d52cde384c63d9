import {
  CompiledQuery,
  type DatabaseConnection,
  DummyDriver,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from "kysely";
import { type Engine, noteEngine } from "./database.js";

const DIALECTS = {
  sqlite: { Adapter: SqliteAdapter, Compiler: SqliteQueryCompiler, Introspector: SqliteIntrospector },
  postgres: { Adapter: PostgresAdapter, Compiler: PostgresQueryCompiler, Introspector: PostgresIntrospector },
};

export type Statement = Pick<CompiledQuery, "sql" | "parameters">;

type Execute = <Row>(statement: Statement) => Promise<QueryResult<Row>>;

const executors = new WeakMap<object, Execute>();

/** Runs SQL that is already written. Kysely's own way, through its plugins and its pool, costs as much as a small query. */
export const executorOf = <Tables>(db: Kysely<Tables>): Execute =>
  executors.get(db) ?? (({ sql, parameters }) => db.executeQuery(CompiledQuery.raw(sql, [...parameters])));

/** A query builder whose statements all go to `executeQuery`. */
export function kyselyOn<Tables>(engine: Engine, executeQuery: Execute): Kysely<Tables> {
  const { Adapter, Compiler, Introspector } = DIALECTS[engine];
  const connection: DatabaseConnection = {
    executeQuery,
    streamQuery() {
      throw new Error("Page through rows by key: a stream would hold the connection.");
    },
  };
  const db = new Kysely<Tables>({
    dialect: {
      createDriver: () => Object.assign(new DummyDriver(), { acquireConnection: async () => connection }),
      createAdapter: () => new Adapter(),
      createQueryCompiler: () => new Compiler(),
      createIntrospector: (db) => new Introspector(db),
    },
  });
  executors.set(db, executeQuery);
  noteEngine(db, engine);
  return db;
}
