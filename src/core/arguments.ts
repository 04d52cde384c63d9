import type { z } from "zod";
import type { Cause } from "./causes.js";
import { coerceArguments, pathText } from "./coercion.js";
import { causeOfNumber, readNumber } from "./decimal.js";
import { invalid } from "./errors.js";
import { type JsonSchema, typesOf } from "./json-schema.js";
import { isObject, listed, SHOWN } from "./lists.js";
import { clip, didYouMean, nearMatches, quote } from "./text.js";

type Issue = z.core.$ZodIssue;

/** Reads arguments as real clients send them, or throws a message that names each one at fault. */
export function readArguments<Input extends z.ZodType>(
  raw: unknown,
  input: Input,
  schema: JsonSchema,
): z.output<Input> {
  const result = input.safeParse(coerceArguments(raw, schema), { reportInput: true });
  if (result.success) return result.data;
  const problems = result.error.issues.flatMap((issue) => explain(issue, issue.path, schema));
  const texts = problems.map(({ text }) => text);
  throw invalid(listed(texts, texts.length, "; "), ...problems.slice(0, SHOWN).map(({ cause }) => cause));
}

interface Problem {
  text: string;
  cause: Cause;
}

function explain(issue: Issue, path: PropertyKey[], root: JsonSchema): Problem[] {
  const argument = pathText(path);
  const schema = schemaAt(root, path);
  const said = (text: string, cause: Cause = { code: "INVALID" }) => [
    { text: `${argument} ${text}`, cause: { ...cause, argument } },
  ];
  if (issue.input === undefined && issue.code !== "custom")
    return said(`is required${schema?.enum ? `: one of ${schema.enum.join(", ")}` : ""}`, { code: "REQUIRED" });
  const got = `, not ${shown(issue.input)}`;
  switch (issue.code) {
    case "unrecognized_keys": {
      const text = unknownArguments(issue.keys, path, Object.keys(schema?.properties ?? {}));
      return [{ text, cause: { code: "INVALID" } }];
    }
    case "invalid_type": {
      const number =
        issue.expected === "number" && typeof issue.input === "string" && readNumber(issue.input.slice(0, 100));
      const cause = typeof number === "string" ? causeOfNumber(number) : undefined;
      if (cause?.code === "AMBIGUOUS_NUMBER") return said(`${shown(issue.input)} ${number}`, cause);
      if (issue.expected === "int") return said(`must be ${expected(schema)}${got}`, { code: "NOT_WHOLE" });
      return said(`must be ${expected(schema)}${got}`, issue.input === null ? { code: "REQUIRED" } : cause);
    }
    case "invalid_value":
      return said(`must be one of ${issue.values.join(", ")}${got}`);
    case "too_small": {
      const limit = Number(issue.minimum);
      if (issue.origin === "array" || issue.origin === "string")
        return limit === 1
          ? said("must not be empty", { code: "REQUIRED" })
          : said(`must have a length of ${limit} or more`, { code: "TOO_SHORT", limit });
      return issue.inclusive
        ? said(`must be at least ${limit}${got}`, { code: "UNDER", limit })
        : said(`must be over ${limit}${got}`, { code: "NOT_OVER", limit });
    }
    case "too_big": {
      const limit = Number(issue.maximum);
      if (issue.origin === "string")
        return said(`must be at most ${limit} characters long`, { code: "TOO_LONG", limit });
      return issue.inclusive
        ? said(`must be at most ${limit}${got}`, { code: "OVER", limit })
        : said(`must be under ${limit}${got}`, { code: "NOT_UNDER", limit });
    }
    case "invalid_union": {
      // The branch that the value's own type fits has the useful complaint.
      const meant = issue.errors.find((all) => all.every((one) => one.code !== "invalid_type" || one.path.length > 0));
      if (!meant) return said(`must be ${expected(schema)}${got}`);
      return meant.flatMap((inner) => explain(inner, [...path, ...inner.path], root));
    }
    default:
      return said(issue.message, issue.code === "custom" ? issue.params?.cause : undefined);
  }
}

export function unknownArguments(names: string[], path: PropertyKey[], known: string[]): string {
  const place = path.length > 0 ? ` in ${pathText(path)}` : "";
  const near = didYouMean(nearMatches(names[0] ?? "", known));
  return `unknown argument ${listed(names.map(quote))}${place}.${near} Expected: ${known.join(", ") || "none"}`;
}

function schemaAt(root: JsonSchema, path: PropertyKey[]): JsonSchema | undefined {
  let schema: JsonSchema | undefined = root;
  for (const step of path) {
    schema = typeof step === "number" ? schema?.items : schema?.properties?.[String(step)];
    const objectBranch: JsonSchema | undefined = schema?.anyOf?.find((branch) => branch.properties);
    if (objectBranch) schema = { ...schema, properties: objectBranch.properties };
  }
  return schema;
}

const TYPE_NAMES: Record<string, string> = {
  string: "a string",
  number: "a number",
  integer: "an integer",
  boolean: "true or false",
  array: "an array",
  object: "an object",
};

const expected = (schema: JsonSchema = {}) =>
  typesOf(schema)
    .map((type) => TYPE_NAMES[type] ?? type)
    .join(" or ");

function shown(value: unknown): string {
  if (Array.isArray(value)) return "an array";
  if (isObject(value)) return "an object";
  return typeof value === "string" ? quote(value) : clip(String(value));
}
