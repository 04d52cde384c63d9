// Exact arithmetic in SQL, on decimals that are stored as text with six places at most. PostgreSQL has it. SQLite has
// 64-bit integers, which count millionths here.
import Big from "big.js";
import { type Expression, sql } from "kysely";
import type { Engine } from "./database.js";

type Decimal = Expression<unknown>;

const numeric = (value: Decimal) => sql`(${value})::numeric`;

/** A double holds the fifteen digits of an amount, so nothing is lost on the way. */
const millionths = (value: Decimal) => sql`cast(round(${value} * 1e6) as integer)`;

const textOf = (count: Decimal) => sql<string>`rtrim(rtrim(printf('%.6f', ${count} / 1e6), '0'), '.')`;

/** Short terms are added up as integers. The few others are passed on as they are, for `readSum` to add. */
const sumWithRest = (term: Decimal, isShort: Decimal, spelled: Decimal) =>
  sql<string>`coalesce(sum(${millionths(term)}) filter (where ${isShort}), 0) || 'e-6'
    || coalesce(' ' || group_concat(${spelled}, ' ') filter (where not ${isShort}), '')`;

export const exactSum = (engine: Engine, value: Decimal) =>
  engine === "postgres"
    ? sql<string | null>`sum(${numeric(value)})::text`
    : sumWithRest(value, sql`(length(${value}) <= 7)`, value);

/** Ten characters in all leave a product six places at most, and keep it far from the end of a double's digits. */
export const exactSumOfProducts = (engine: Engine, quantity: Decimal, price: Decimal) =>
  engine === "postgres"
    ? sql<string | null>`sum(${numeric(quantity)} * ${numeric(price)})::text`
    : sumWithRest(
        sql`${quantity} * ${price}`,
        sql`(length(${quantity}) + length(${price}) <= 10)`,
        sql`${quantity} || '*' || ${price}`,
      );

/** The value of an `exactSum` or an `exactSumOfProducts`. */
export function readSum(text: string | null): Big {
  let sum = new Big(0);
  for (const term of text?.split(" ") ?? []) {
    const [quantity = "0", price] = term.split("*");
    sum = sum.plus(price === undefined ? quantity : new Big(quantity).times(price));
  }
  return sum;
}

/** A sum that is itself an amount, such as a level, as a decimal that further SQL can use. */
export const sumAsDecimal = (engine: Engine, value: Decimal) =>
  engine === "postgres"
    ? sql<string>`trim_scale(sum(${numeric(value)}))::text`
    : textOf(sql`sum(${millionths(value)})`);

/** The least multiple of `step` that is `value` or more. Both are positive. */
export const roundedUpTo = (engine: Engine, value: Decimal, step: Decimal) =>
  engine === "postgres"
    ? sql<string>`(div(${numeric(value)} + ${numeric(step)} - 0.000001, ${numeric(step)}) * ${numeric(step)})::text`
    : textOf(sql`(${millionths(value)} + ${millionths(step)} - 1) / ${millionths(step)} * ${millionths(step)}`);
