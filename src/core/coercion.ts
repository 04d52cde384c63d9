import { readNumber } from "./decimal.js";
import { invalid } from "./errors.js";
import { type JsonSchema, typesOf } from "./json-schema.js";
import { isObject } from "./lists.js";
import { clip } from "./text.js";

const MOST_VALUES = 50_000;
const DEEPEST = 32;

export const pathText = (path: readonly PropertyKey[]) =>
  path
    .map((step) => (typeof step === "number" ? `[${step}]` : `.${clip(String(step))}`))
    .join("")
    .slice(1) || "arguments";

/**
 * Undoes what clients do to arguments: JSON inside a string, a number for a text, null for "not given".
 * The schema decides, so a name of "[1]" stays text. Oversized input is refused before any validator walks it.
 */
export function coerceArguments(raw: unknown, root: JsonSchema): unknown {
  let values = 0;

  function coerce(given: unknown, schema: JsonSchema, path: PropertyKey[]): unknown {
    if (++values > MOST_VALUES) throw invalid(`the arguments hold more than ${MOST_VALUES} values: split the call`);
    if (path.length > DEEPEST) throw invalid(`${pathText(path.slice(0, 3))} is nested over ${DEEPEST} levels deep`);
    const value = retyped(given, typesOf(schema));
    if (Array.isArray(value)) {
      const { items = {}, maxItems = MOST_VALUES } = branchFor(schema, "array");
      if (value.length > maxItems) {
        throw invalid(`${pathText(path)} has ${value.length} entries, and may have at most ${maxItems}`, {
          code: "TOO_MANY",
          limit: maxItems,
          argument: pathText(path),
        });
      }
      return value.map((entry, index) => coerce(entry, items, [...path, index]));
    }
    if (!isObject(value)) return value;

    const { properties = {} } = branchFor(schema, "object");
    // Where null clears a record's other fields, a null for a text is an attempt to clear it, not "not given".
    const clears = Object.values(properties).some((property) => typesOf(property).includes("null"));
    const isAbsent = (property: JsonSchema) =>
      !typesOf(property).includes("null") && !(clears && property.type === "string" && path.length === 0);
    return Object.fromEntries(
      Object.keys(value).flatMap((key) => {
        const property = Object.hasOwn(properties, key) ? properties[key] : undefined;
        if (value[key] === null && property?.type && isAbsent(property)) return [];
        return [[key, coerce(value[key], property ?? {}, [...path, key])]];
      }),
    );
  }

  return coerce(raw ?? {}, root, []);
}

const branchFor = (schema: JsonSchema, type: string) =>
  schema.anyOf?.find((branch) => typesOf(branch).includes(type)) ?? schema;

function retyped(value: unknown, types: string[]): unknown {
  const wantsNumber = types.includes("number") || types.includes("integer");
  if (typeof value === "number") return types.includes("string") && !wantsNumber ? String(value) : value;
  if (typeof value !== "string" || types.length === 0 || types.includes("string")) return value;
  const number = wantsNumber && value.length < 100 ? readNumber(value) : value;
  if (typeof number !== "string") return number.toNumber();
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}
