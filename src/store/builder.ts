import {
  type DatabaseConnection,
  DummyDriver,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from "kysely";
import type { Engine } from "./database.js";

const DIALECTS = {
  sqlite: { Adapter: SqliteAdapter, Compiler: SqliteQueryCompiler, Introspector: SqliteIntrospector },
  postgres: { Adapter: PostgresAdapter, Compiler: PostgresQueryCompiler, Introspector: PostgresIntrospector },
};

/** A query builder whose statements all go to `executeQuery`. */
export function kyselyOn<Tables>(engine: Engine, executeQuery: DatabaseConnection["executeQuery"]): Kysely<Tables> {
  const { Adapter, Compiler, Introspector } = DIALECTS[engine];
  const connection: DatabaseConnection = {
    executeQuery,
    streamQuery() {
      throw new Error("Page through rows by key: a stream would hold the connection.");
    },
  };
  return new Kysely<Tables>({
    dialect: {
      createDriver: () => Object.assign(new DummyDriver(), { acquireConnection: async () => connection }),
      createAdapter: () => new Adapter(),
      createQueryCompiler: () => new Compiler(),
      createIntrospector: (db) => new Introspector(db),
    },
  });
}
