import type { Kysely } from "kysely";
import { LRUCache } from "lru-cache";
import type { Budget } from "../core/budget.js";
import { BUDGET_ROWS } from "../core/budget.js";
import { executorOf, kyselyOn, type Statement } from "./builder.js";
import { engineOf, fitters } from "./database.js";

/** What a statement costs before its rows, and how much stored text costs as much as one row. */
const STATEMENT_ROWS = 12;
const CHARACTERS_A_ROW = 400;

/** The same string each time, which the cache of statements need not read again to hash it. */
const cappedTexts = new LRUCache<string, string>({ max: 300 });

/** A result that this cuts short is over any budget, so no caller sees it. */
function capped(sql: string): string {
  const known = cappedTexts.get(sql);
  if (known) return known;
  const isUnlimited = sql.startsWith("select") && !/ limit \S+( offset \S+)?$/.test(sql.slice(-60));
  const text = isUnlimited ? `${sql} limit ${BUDGET_ROWS + 1}` : sql;
  cappedTexts.set(sql, text);
  return text;
}

function textLength(values: readonly unknown[]): number {
  let length = 0;
  for (const value of values) if (typeof value === "string" || value instanceof Uint8Array) length += value.length;
  return length;
}

/** The same connection, on which each statement and each row is paid for from `budget`. */
export function metered<Tables>(db: Kysely<Tables>, budget: Budget | undefined): Kysely<Tables> {
  if (!budget) return db;
  const execute = executorOf(db);
  const paying = kyselyOn<Tables>(engineOf(db), async <Row>({ sql, parameters }: Statement) => {
    budget.spend(STATEMENT_ROWS + parameters.length / 4 + textLength(parameters) / CHARACTERS_A_ROW);
    const result = await execute<Row>({ sql: capped(sql), parameters });
    for (const row of result.rows) budget.spend(1 + textLength(Object.values(Object(row))) / CHARACTERS_A_ROW);
    return result;
  });
  const fitter = fitters.get(db);
  if (fitter) fitters.set(paying, fitter);
  return paying;
}
