import { isDeepStrictEqual } from "node:util";
import type { Compilable, Kysely } from "kysely";
import { LRUCache } from "lru-cache";
import { executorOf } from "./builder.js";
import { engineOf } from "./database.js";

const texts = new LRUCache<string, string>({ max: 500 });

/**
 * For the queries of every call, where building one costs more than running it. `build` runs once for each `name`,
 * and must bind exactly `values`, in that order.
 */
export async function prepared<Tables, Row>(
  db: Kysely<Tables>,
  name: string,
  values: unknown[],
  build: () => Compilable<Row>,
): Promise<Row[]> {
  const key = `${engineOf(db)} ${name}`;
  let text = texts.get(key);
  if (!text) {
    const { sql, parameters } = build().compile();
    if (!isDeepStrictEqual(parameters, values)) throw new Error(`The query "${name}" binds other values than its own.`);
    text = sql;
    texts.set(key, text);
  }
  return (await executorOf(db)<Row>({ sql: text, parameters: values })).rows;
}
