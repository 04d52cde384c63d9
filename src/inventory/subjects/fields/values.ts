import { isCalendarDate } from "../../../core/dates.js";
import { exactValue, readNumber } from "../../../core/decimal.js";
import { filled, firstOf } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import type { Entity, FieldValue } from "../../../store/inventory-tables.js";
import { type FieldDefinition, structureOf } from "../model-structure.js";

/** A value's columns, apart from who owns it. */
export type Typed = Omit<FieldValue, "id" | "ownerId" | "linkId">;

const BOOLEANS = new Map([
  ...["true", "yes", "oui", "vrai", "1"].map((word) => [word, "true"] as const),
  ...["false", "no", "non", "faux", "0"].map((word) => [word, "false"] as const),
]);

/** `text` without the field's unit at its end. */
function withoutUnit(text: string, unit: string | undefined): string {
  if (!unit) return text;
  const tail = text.slice(-unit.length);
  // People type "4 KW" for kW, but only case tells milli from mega.
  const swapsMilliAndMega = /^[WVAJNPHΩ]/.test(unit.slice(1)) && /^m/i.test(tail) && tail[0] !== unit[0];
  return fold(tail) === fold(unit) && !swapsMilliAndMega ? text.slice(0, -tail.length) : text;
}

function numberIn(text: string, unit: string | undefined): string | undefined {
  const number = readNumber(withoutUnit(text, unit));
  return typeof number === "string" ? undefined : number.toFixed();
}

/** "0090", "12.10", "+33" and "12E3" may be codes, which a number would spell otherwise. "7,50 kW" is a measure. */
function keepsItsDigits(text: string, number: string, unit: string | undefined): boolean {
  const bare = withoutUnit(text, unit);
  return bare !== text || bare.replace(/\s/g, "").replace(",", ".") === number;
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

/** A stored value in another field, or undefined when it does not fit or would lose some of what was typed. */
export function converted(stored: Typed, definition: FieldDefinition): Typed | undefined {
  const text = valueText(stored);
  const typed = fitted(text, definition);
  return typed?.type === "number" && !keepsItsDigits(text, typed.value, definition.unit) ? undefined : typed;
}

/** Whether a value is stored just as this field would store it. */
export function isStoredAs(stored: Typed, definition: FieldDefinition): boolean {
  const typed = fitted(valueText(stored), definition);
  return typed?.type === stored.type && typed.unit === stored.unit && fold(typed.value) === fold(stored.value);
}

/** The number that a value such as "4,5 kW" starts with. */
export function leadingNumber(value: string): number | null {
  const number = readNumber(/^[-+]?\d{1,15}(?:\s\d{3}(?!\d)){0,4}(?:[.,]\d{1,15})?/.exec(value)?.[0] ?? "");
  return typeof number === "string" ? null : number.toNumber();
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

function jsonValue({ type, value }: Typed): string | number | boolean {
  if (type === "boolean") return value === "true";
  return type === "number" ? exactValue(value) : value;
}

export const shownValue = (typed: Typed) => ({ value: jsonValue(typed), ...filled({ unit: typed.unit }) });

export const valueView = (row: FieldValue) => ({
  valueId: row.id,
  name: row.name,
  ...shownValue(row),
  type: row.type,
  ...(row.fieldId === null && { free: true }),
});

/** Of a machine's values, its own, or those of one link's nameplate. */
export const valuesOn = (values: FieldValue[], linkId: string | null = null) =>
  values.filter((value) => value.linkId === linkId);

export const namedValue = (row: FieldValue) => ({ name: row.name, ...shownValue(row) });

/** Required fields are reported, never enforced. */
export function missingFields(values: FieldValue[], modelType: Entity | undefined): { missingFields?: string[] } {
  const missing = structureOf(modelType).customFields.filter(
    ({ id, required }) => required && !values.some(({ fieldId }) => fieldId === id),
  );
  return missing.length > 0 ? { missingFields: missing.map(({ name }) => name) } : {};
}

export const fieldsView = (values: FieldValue[], modelType: Entity | undefined) => ({
  ...firstOf("customFields", valuesOn(values).map(valueView)),
  ...missingFields(values, modelType),
});
