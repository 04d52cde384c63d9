import type { Values } from "../api/client";
import { KINDS, kinds } from "../api/kinds";
import type { Brief, Kind, Schema } from "../api/types";
import type { Fault } from "../text/causes";
import { label, language } from "../text/translate";

export interface Field {
  name: string;
  /** By default the label of its name. */
  text?: string;
  hint?: string;
  required?: boolean;
  control?:
    | "long"
    | "number"
    | "date"
    | "datetime-local"
    | "password"
    | "check"
    | "checks"
    | "choice"
    | "record"
    | "list"
    | "hidden";
  /** It is seldom filled in, and waits behind "More". */
  isExtra?: boolean;
  /** For a number. A phone's keypad has a minus only for a signed one. */
  sign?: "positive" | "any";
  /** For a text, they are only suggestions. */
  options?: string[];
  /** The options are the users' own words, and so are never translated. */
  verbatim?: boolean;
  /** What an option is called, where that is not its label. */
  labelOf?(option: string): string;
  /** What a choice is called while none is made. */
  blank?: string;
  /** For a record: its kinds, the arguments that narrow their list, and the machine whose parts come first. */
  kinds?: Kind[];
  among?: Values;
  fittedTo?: string;
  /** For a list. A row that was read has a `key`, by which two people's edits of the list are told apart. */
  rows?: { fields(row: Values): Field[]; blank?: Values; add?: string };
  /** Where the tool takes something else than what the control gives. */
  toArgument?(value: unknown): unknown;
}

export const textOf = ({ name, text }: Field) => text ?? label(name.replace(/Id$/, ""));

export const rowsIn = (value: unknown) => (value ?? []) as Values[];

export const recordField = (name: string, kinds: Kind[], rest?: Partial<Field>): Field => ({
  name,
  control: "record",
  kinds,
  ...rest,
});

export const SITE = recordField("siteId", ["site"]);
export const MACHINE = recordField("machineId", ["machine"]);
export const SUPPLIER = recordField("constructeurId", ["constructeur"]);
export const PART = recordField("itemId", ["piece", "composant", "product"]);
export const QUANTITY: Field = { name: "quantity", control: "number", sign: "positive", required: true };

/** A list of records, sent as their ids. */
export const recordList = (name: string, record: Field): Field => ({
  name,
  control: "list",
  rows: { fields: () => [{ ...record, required: true }] },
  toArgument: (rows) => rowsIn(rows).map((row) => row[record.name]),
});

export const recordRows = (record: Field, records: Brief[] = []) =>
  records.map((each) => ({ key: each.id, [record.name]: each }));

/** The arguments that name a record, and are not called after its kind. */
const RECORD_KINDS: Record<string, Kind[]> = { parentId: ["site"], replacedById: ["piece", "composant", "product"] };

function controlOf(name: string, schema: Schema): Partial<Field> {
  const kind = kinds.find((each) => KINDS[each].idArgument === name);
  const types = [schema.type].flat();
  if (kind) return { control: "record", kinds: [kind] };
  if (RECORD_KINDS[name]) return { control: "record", kinds: RECORD_KINDS[name] };
  const options = schema.enum ?? schema.anyOf?.[0]?.enum;
  if (options) return { control: "choice", options };
  if (name === "description" || name === "address") return { control: "long" };
  if (types.includes("boolean")) return { control: "check" };
  return name === "prix" || types.includes("number") ? { control: "number" } : {};
}

/** A form's fields, from a tool's schema. */
export const fieldsOf = ({ properties = {}, required = [] }: Schema = {}, omitted: string[] = []): Field[] =>
  Object.entries(properties)
    .filter(([name]) => !omitted.includes(name))
    .map(([name, schema]) => ({ name, required: required.includes(name), ...controlOf(name, schema) }));

/** The value of a date's control while only some of its parts are filled in, which the browser gives as empty. */
export const HALF_A_DATE = "\u0000";

export const isBlank = (value: unknown) => value == null || (typeof value === "string" && value.trim() === "");

/** In French a comma is always the decimal mark. In English the server refuses one that could be either. */
export const numberTyped = (value: unknown) =>
  language === "fr"
    ? String(value)
        .replace(",", ".")
        .replace(/(?<=\d)\s(?=\d{3}\b)/g, "")
        .trim()
    : String(value).trim();

function typedValue({ control, rows }: Field, value: unknown): unknown {
  if (rows) return rowsIn(value).map((row) => argumentsOf(rows.fields(row), row));
  if (control === "check") return Boolean(value);
  if (isBlank(value)) return null;
  if (control === "record") return (value as Brief).id;
  if (control === "number") return numberTyped(value);
  if (control === "datetime-local") return new Date(String(value)).toJSON() ?? value;
  return value;
}

/** What was typed, as a tool takes it. An empty field is null. */
export const argumentsOf = (fields: Field[], values: Values): Values =>
  Object.fromEntries(
    fields.map(({ toArgument = (value) => value, ...field }) => [
      field.name,
      toArgument(typedValue(field, values[field.name])),
    ]),
  );

export const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** Only these are sent with an edit, which then leaves other people's changes alone. */
export function changedArguments(fields: Field[], before: Values, after: Values): Values {
  const [was, is] = [argumentsOf(fields, before), argumentsOf(fields, after)];
  return Object.fromEntries(Object.entries(is).filter(([name, value]) => !isSame(value, was[name])));
}

/** The browser takes a year that is typed as 28 for 0028. */
const isHalfADate = (control: Field["control"], value: unknown) =>
  value === HALF_A_DATE || (Boolean(control?.startsWith("date")) && String(value).startsWith("00"));

/** What is wrong before anything is sent. The browser's own check would speak its language, and not the console's. */
export const faultsIn = (fields: Field[], values: Values, path = ""): Fault[] =>
  fields.flatMap(({ name, control, required, sign, rows }): Fault[] => {
    const [value, argument] = [values[name], path + name];
    if (rows) return rowsIn(value).flatMap((row, index) => faultsIn(rows.fields(row), row, `${argument}[${index}].`));
    if (isHalfADate(control, value)) return [{ code: "HALF_A_DATE", argument }];
    if (isBlank(value)) return required ? [{ code: "REQUIRED", argument }] : [];
    const isNotPositive = sign === "positive" && /^(-|[0.,]+$)/.test(String(value).trim());
    return isNotPositive ? [{ code: "NOT_OVER", limit: 0, argument }] : [];
  });

/** A tool may nest a form's field, as in `slots[0].quantity`. Gives that field, and the path from it on. */
export function placeOf(fields: Field[], { argument = "" }: Fault): { field: Field; path: string } | undefined {
  const steps = argument.split(".");
  for (const [index, step] of steps.entries()) {
    const field = fields.find(({ name }) => name === step.replace(/\[\d+\]$/, ""));
    if (field) return { field, path: steps.slice(index).join(".") };
  }
  return undefined;
}
