import { type Expression, type SqlBool, sql } from "kysely";
import { z } from "zod";
import { isCalendarDate } from "../../../core/dates.js";
import { invalid } from "../../../core/errors.js";
import { name } from "../../../core/inputs.js";
import { didYouMean, fold, nearMatches, quote } from "../../../core/text.js";
import { contains, type Reader } from "../../kernel/reader.js";
import { scalar } from "./tools.js";
import { leadingNumber } from "./values.js";

const OPERATORS = { eq: "=", lt: "<", lte: "<=", gt: ">", gte: ">=" } as const;

export const fieldFilter = z.strictObject({
  name,
  op: z.enum(["eq", "lt", "lte", "gt", "gte", "contains"]).default("eq"),
  value: scalar,
});
export type FieldFilter = z.output<typeof fieldFilter>;

function comparison({ name, op, value }: FieldFilter): Expression<SqlBool> {
  if (op === "contains") return contains("valueKey", value);
  const operator = sql.raw(OPERATORS[op]);
  if (isCalendarDate(value)) return sql`"valueKey" like '____-__-__' and "valueKey" ${operator} ${value}`;
  const number = leadingNumber(value);
  // "400 V" is a number and its unit. "6205-2RS" is a code, which must not equal "6205-ZZ".
  const isMeasure = number !== null && /^[-+]?[\d\s.,]+([^\d-][^-]*)?$/.test(value);
  if (op === "eq" && !isMeasure) return sql`"valueKey" = ${fold(value)}`;
  if (number === null)
    throw invalid(`${op} on ${quote(name)} needs a number such as 1500 or 1.5, or a date, not ${quote(value)}`);
  return sql`number ${operator} ${number}`;
}

const valuesNamed = ({ db, tenantId }: Reader, field: string) =>
  db
    .selectFrom("fieldValues")
    .select("ownerId")
    .where("fieldValues.tenantId", "=", tenantId)
    .where("fieldValues.nameKey", "=", fold(field));

/** The ids of the records that pass one filter. */
export const ownersPassing = (reader: Reader, filter: FieldFilter) =>
  valuesNamed(reader, filter.name).where(comparison(filter));

/** The condition that the record whose id is in `column` passes them all. */
export const passesAll = (reader: Reader, filters: FieldFilter[], column: string) =>
  sql<SqlBool>`${sql.join(
    filters.map(
      (filter) => sql`exists ${ownersPassing(reader, filter).where("ownerId", "=", sql.ref<string>(column))}`,
    ),
    sql` and `,
  )}`;

/** When nothing was found, a field that nothing has is the likely reason. */
export async function unknownFieldNotice(reader: Reader, filters: FieldFilter[]): Promise<string | undefined> {
  for (const filter of filters) {
    if (await valuesNamed(reader, filter.name).limit(1).executeTakeFirst()) continue;
    const used = await reader
      .from("fieldValues")
      .clearSelect()
      .select("name")
      .distinct()
      .orderBy("name")
      .limit(1000)
      .execute();
    const names = used.map((row) => row.name);
    return `No record has a field named ${quote(filter.name)}.${didYouMean(nearMatches(filter.name, names)) || ` In use: ${names.slice(0, 50).join(", ") || "none"}.`}`;
  }
  return undefined;
}
