import { isCalendarDate } from "../../../core/dates.js";
import { clip, fold, quote } from "../../../core/text.js";
import type { FieldType, FieldValue } from "../../../store/inventory-tables.js";
import type { Edit } from "../../kernel/edits.js";
import { rowOf } from "../../kernel/edits.js";
import type { Difference } from "../../kernel/history/diff.js";
import { difference, LONGEST_SHOWN } from "../../kernel/history/diff.js";
import { ITEM_KINDS } from "../../kernel/kinds.js";
import type { TableDescription } from "../../kernel/table.js";
import { PLAIN_UNDO, siteOfOwner } from "../../kernel/table.js";
import { leadingNumber, valueText } from "./values.js";

const IS_READABLE: Record<FieldType, (value: string) => boolean> = {
  text: () => true,
  select: () => true,
  number: (value) => /^-?\d+(\.\d+)?$/.test(value),
  boolean: (value) => value === "true" || value === "false",
  date: isCalendarDate,
};

function faultOf({ name, type, unit, value, fieldId }: FieldValue): string | undefined {
  if (!IS_READABLE[type](value)) return `The field ${quote(name)} is a ${type}, and cannot hold ${quote(value)}.`;
  if (fieldId === null && type !== "text") return `The field ${quote(name)} would be a ${type} with no model type.`;
  return unit !== null && type !== "number" ? `The field ${quote(name)} is a ${type}, and has no unit.` : undefined;
}

function diff(edit: Edit<"fieldValues">): Difference[] {
  const { before, after } = edit;
  const isRenamed = before && after && before.name !== after.name;
  const side = (row: FieldValue | null) =>
    row && (isRenamed ? `${row.name}: ` : "") + clip(valueText(row), LONGEST_SHOWN);
  return difference("customField", rowOf(edit).name, side(before), side(after));
}

export const FIELD_VALUES: TableDescription<"fieldValues"> = {
  noun: "field value",
  columns: { fieldId: "innerIds", name: "data", type: "data", unit: "data", value: "data" },
  derive: ({ name, value }) => ({ nameKey: fold(name), valueKey: fold(value), number: leadingNumber(value) }),
  owners: ITEM_KINDS,
  isLedger: false,
  role: "defining",
  siteOf: siteOfOwner,
  rules: { faultOf, onePerOwner: { what: "value for one field", keyOf: ({ name }) => fold(name) }, across: [] },
  diff,
  undo: { ...PLAIN_UNDO, together: [["type", "unit", "value"]] },
  toolFor: () => "upsert_custom_field_values",
  search: { references: [], texts: ["value", "unit"] },
  clone: () => ({}),
  export: {
    as: "cells",
    cellsOf: (values) => Object.fromEntries(values.map((value) => [`field:${value.name}`, valueText(value)])),
  },
  beforeDelete: null,
};
