import type { Values } from "../api/client";
import { KINDS, kinds } from "../api/kinds";
import type { Brief, Kind, Schema } from "../api/types";
import { language } from "../text/translate";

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
    | "choice"
    | "record"
    | "suppliers"
    | "sites";
  options?: string[];
  /** The options are the users' own words, and so are never translated. */
  verbatim?: boolean;
  /** What an option is called, where that is not its label. */
  labelOf?(option: string): string;
  /** What a choice is called while none is made. */
  blank?: string;
  /** For a record: its kinds, and the arguments that narrow their list. */
  kinds?: Kind[];
  among?: Values;
}

/** The arguments that name a record, and are not called after its kind. */
const RECORD_KINDS: Record<string, Kind[]> = {
  parentId: ["site"],
  toSiteId: ["site"],
  replacedById: ["piece", "composant", "product"],
};

function controlOf(name: string, schema: Schema): Partial<Field> {
  const kind = kinds.find((each) => KINDS[each].idArgument === name);
  const types = [schema.type].flat();
  if (kind) return { control: "record", kinds: [kind] };
  if (RECORD_KINDS[name]) return { control: "record", kinds: RECORD_KINDS[name] };
  const options = schema.enum ?? schema.anyOf?.[0]?.enum;
  if (options) return { control: "choice", options };
  if (name === "constructeurs") return { control: "suppliers" };
  if (name === "description") return { control: "long" };
  if (types.includes("boolean")) return { control: "check" };
  return name === "prix" || types.includes("number") ? { control: "number" } : {};
}

/** A form's fields, from a tool's schema. */
export const fieldsOf = ({ properties = {}, required = [] }: Schema = {}, omitted: string[] = []): Field[] =>
  Object.entries(properties)
    .filter(([name]) => !omitted.includes(name))
    .map(([name, schema]) => ({ name, required: required.includes(name), ...controlOf(name, schema) }));

function argumentOf({ control }: Field, value: unknown): unknown {
  if (value === "" || value == null) return null;
  if (control === "record") return (value as Brief).id;
  if (control === "sites") return (value as Brief[]).flatMap(({ id }) => id || []);
  if (control === "number" && language === "fr") return String(value).replace(",", ".").replace(/\s/g, "");
  if (control !== "suppliers") return value;
  return (value as Brief[]).flatMap(({ id, reference }) =>
    id ? { constructeurId: id, reference: reference || undefined } : [],
  );
}

/** What was typed, as a tool takes it. An empty field is null. */
export const argumentsOf = (fields: Field[], values: Values): Values =>
  Object.fromEntries(fields.map((field) => [field.name, argumentOf(field, values[field.name])]));

/** Only these are sent with an edit, which then leaves other people's changes alone. */
export function changedArguments(fields: Field[], before: Values, after: Values): Values {
  const [was, is] = [argumentsOf(fields, before), argumentsOf(fields, after)];
  return Object.fromEntries(
    Object.entries(is).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(was[name])),
  );
}
