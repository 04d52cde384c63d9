import { isCalendarDate } from "../../../core/dates.js";
import { exactValue, readNumber } from "../../../core/decimal.js";
import { filled, firstOf } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import type { Entity, FieldValue } from "../../../store/inventory-tables.js";
import { type FieldDefinition, structureOf } from "../model-structure.js";

/** A value's columns, apart from who owns it. */
export type Typed = Omit<FieldValue, "id" | "ownerId">;

const BOOLEANS = new Map([
  ...["true", "yes", "oui", "vrai", "1"].map((word) => [word, "true"] as const),
  ...["false", "no", "non", "faux", "0"].map((word) => [word, "false"] as const),
]);

function numberIn(text: string, unit: string | undefined): string | undefined {
  const tail = unit ? text.slice(-unit.length) : "";
  // People type "4 KW" for kW, but only case tells milli from mega.
  const swapsMilliAndMega = /^m[WVAJNPHΩ]/.test(`m${unit?.slice(1)}`) && /^m/i.test(tail) && tail[0] !== unit?.[0];
  const hasUnit = unit !== undefined && fold(tail) === fold(unit) && !swapsMilliAndMega;
  const number = readNumber(hasUnit ? text.slice(0, -tail.length) : text);
  return typeof number === "string" ? undefined : number.toFixed();
}

/** The stored form of `text` in a field, or undefined when it does not fit. */
export function fitted(text: string, { id, name, type, unit, options = [] }: FieldDefinition): Typed | undefined {
  const value = {
    text: () => text,
    number: () => numberIn(text, unit),
    boolean: () => BOOLEANS.get(fold(text)),
    date: () => (isCalendarDate(text) ? text : undefined),
    select: () => options.find((option) => fold(option) === fold(text)),
  }[type]();
  return value === undefined
    ? undefined
    : { fieldId: id, name, type, unit: (type === "number" && unit) || null, value };
}

export const expectation = ({ type, unit, options = [] }: FieldDefinition) =>
  ({
    text: "text",
    number: `a number${unit ? ` in ${unit}` : ""}, such as 1500 or 1.5`,
    boolean: "true or false",
    date: "a date such as 2027-03-01",
    select: `one of ${options.join(", ")}`,
  })[type];

export const freeValue = (name: string, value: string): Typed => ({
  fieldId: null,
  name,
  type: "text",
  unit: null,
  value,
});

/** All that a value says, for when it leaves its field. */
export const valueText = ({ value, unit }: Pick<Typed, "value" | "unit">) => (unit ? `${value} ${unit}` : value);

export const shownValue = ({ type, value, unit }: Typed) => ({
  value: type === "number" ? exactValue(value) : type === "boolean" ? value === "true" : value,
  ...filled({ unit }),
});

export const valueView = (row: FieldValue) => ({
  valueId: row.id,
  name: row.name,
  ...shownValue(row),
  type: row.type,
  ...(row.fieldId === null && { free: true }),
});

/** Required fields are reported, never enforced. */
export function missingFields(values: FieldValue[], modelType: Entity | undefined): { missingFields?: string[] } {
  const missing = structureOf(modelType).customFields.filter(
    ({ id, required }) => required && !values.some(({ fieldId }) => fieldId === id),
  );
  return missing.length > 0 ? { missingFields: missing.map(({ name }) => name) } : {};
}

export const fieldsView = (values: FieldValue[], modelType: Entity | undefined) => ({
  ...firstOf("customFields", values.map(valueView)),
  ...missingFields(values, modelType),
});
