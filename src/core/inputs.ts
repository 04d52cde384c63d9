import type Big from "big.js";
import { z } from "zod";
import type { Cause } from "./causes.js";
import { isCalendarDate, MOMENT_FORMS, now, readMoment } from "./dates.js";
import { causeOfNumber, priceText, readDecimal } from "./decimal.js";
import { invalid } from "./errors.js";
import { quote, visibleText } from "./text.js";

export const LONGEST_LINE = 500;
const LONGEST_TEXT = 20_000;

/** Fails a transform. `problem` follows the argument's name in the message. */
function refuse(context: z.core.$RefinementCtx, problem: string, cause: Cause): never {
  context.addIssue({ code: "custom", message: problem, params: { cause } });
  return z.NEVER;
}

/** Text of several lines, without the characters that hide from a reader. */
export const text = (longest = LONGEST_TEXT) =>
  z.string().transform((value, context) => {
    if (value.length > longest)
      return refuse(context, `has ${value.length} characters, and may have ${longest}`, {
        code: "TOO_LONG",
        limit: longest,
      });
    if (value.includes("\0")) return refuse(context, "must not contain a NUL character", { code: "INVALID" });
    return visibleText(value).trim();
  });

export const line = (longest = LONGEST_LINE) => text(longest).transform((value) => value.replace(/\s+/g, " "));

export const nonEmpty = <Schema extends z.ZodType<string>>(schema: Schema) =>
  schema.refine((value) => value !== "", { message: "must not be empty", params: { cause: { code: "REQUIRED" } } });

export const name = nonEmpty(line());

function decimal(value: string, context: z.core.$RefinementCtx, finish: (number: Big) => string): string {
  const number = readDecimal(value);
  return typeof number === "string"
    ? refuse(context, `${quote(value)} ${number}`, causeOfNumber(number))
    : finish(number);
}

/** Gives canonical decimal text, or "" for a blank. */
export const price = line(100).transform(
  (value, context) =>
    value &&
    decimal(value, context, (number) =>
      number.lt(0) ? refuse(context, "must not be negative", { code: "UNDER", limit: 0 }) : priceText(number),
    ),
);

/** Gives canonical decimal text, so that no arithmetic is done on the double. */
export const exact = (number: z.ZodNumber) =>
  number.transform((value, context) => decimal(String(value), context, (parsed) => parsed.toFixed()));

export const amount = exact(z.number().min(0));

export const quantity = exact(z.number().positive());

const refuseTime = (context: z.core.$RefinementCtx, value: string) =>
  refuse(context, `must be ${MOMENT_FORMS}, not ${quote(value)}`, { code: "NOT_A_TIME" });

/** As the `end` of a range, a date takes in its whole day. */
export const moment = (side: "start" | "end") =>
  line(100).transform(
    (value, context) =>
      readMoment(side === "end" && isCalendarDate(value) ? `${value}T23:59:59.999Z` : value, "ago") ??
      refuseTime(context, value),
  );

export function refuseBackwardRange(since: string | undefined, until: string | undefined): void {
  if (since && until && since > until)
    throw invalid(`since is after until: ${since} and ${until}. Swap them`, { code: "BACKWARD_RANGE" });
}

/** A client's clock may run this much ahead. */
const CLOCK_SLACK_MS = 60_000;

/** When something happened. Today's date, like no time at all, means now, and gives null. */
export const pastMoment = line(100).transform((value, context) => {
  const [at, present] = [readMoment(value, "ago"), now()];
  if (!at) return refuseTime(context, value);
  if (Date.parse(at) > Date.now() + CLOCK_SLACK_MS)
    return refuse(
      context,
      `${quote(value)} is in the future: it is ${present} now. Give a past time, or leave it out`,
      { code: "IN_THE_FUTURE" },
    );
  return at >= present || value === present.slice(0, 10) ? null : at;
});
