import { isCalendarDate } from "../../../core/dates.js";
import { byId } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import type { FieldType, FieldValue } from "../../../store/inventory-tables.js";
import type { Edit } from "../../kernel/edits.js";
import { editsOf, rowOf, survivors } from "../../kernel/edits.js";
import type { Difference } from "../../kernel/history/diff.js";
import { type DiffWords, difference } from "../../kernel/history/diff.js";
import { hasKind, ITEM_KINDS } from "../../kernel/kinds.js";
import { moveRows } from "../../kernel/merging.js";
import { BrokenRule } from "../../kernel/rules.js";
import type { Merge, Rule, TableDescription } from "../../kernel/table.js";
import { PLAIN_UNDO, siteOfOwner } from "../../kernel/table.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { rowFor } from "./setting.js";
import { leadingNumber, valuesOn, valueText } from "./values.js";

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

/** A nameplate goes with its link, which is no record, so the kernel does not know it as a pointer. */
const nameplatesHaveTheirLink: Rule = async (work, edits) => {
  const removedIds = editsOf(edits, "lines").flatMap(({ before, after }) =>
    before && !after && hasKind(before.ownerId, ["machine"]) ? before.id : [],
  );
  const values = [...survivors(edits, "fieldValues"), ...(await work.rows("fieldValues", "linkId", removedIds))];
  const links = byId(
    await work.rows(
      "lines",
      "id",
      values.map(({ linkId }) => linkId),
    ),
  );
  const stray = values.find(({ linkId }) => linkId !== null && !links.has(linkId));
  if (stray?.linkId)
    throw new BrokenRule(`The nameplate field ${quote(stray.name)} would be left without its link.`, [
      stray,
      { id: stray.linkId, ownerId: stray.ownerId },
    ]);
};

async function merge(work: UnitOfWork, { kept, old, overrule }: Merge): Promise<void> {
  const own = await work.owned("fieldValues", [kept.id]);
  for (const value of await work.owned("fieldValues", [old.id])) {
    const twin = rowFor(value, own);
    if (twin && fold(valueText(twin)) !== fold(valueText(value)))
      overrule("customField", twin.name, valueText(twin), valueText(value));
    await (twin ? work.remove("fieldValues", [value]) : moveRows(work, "fieldValues", [value], kept.id));
  }
}

function diff(edit: Edit<"fieldValues">, words: DiffWords): Difference[] {
  const { before, after } = edit;
  const isRenamed = before && after && before.name !== after.name;
  const side = (row: FieldValue | null) => row && (isRenamed ? `${row.name}: ` : "") + words.text(valueText(row));
  const { linkId, name } = rowOf(edit);
  const of = words.knows(linkId) ? `${words.nameOf(linkId)}: ${name}` : name;
  return difference(linkId ? "nameplate" : "customField", of, side(before), side(after));
}

export const FIELD_VALUES: TableDescription<"fieldValues"> = {
  noun: "field value",
  columns: { linkId: "data", fieldId: "innerIds", name: "data", type: "data", unit: "data", value: "data" },
  derive: ({ name, value }) => ({ nameKey: fold(name), valueKey: fold(value), number: leadingNumber(value) }),
  owners: ITEM_KINDS,
  isLedger: false,
  role: "defining",
  siteOf: siteOfOwner,
  rules: {
    faultOf,
    onePerOwner: { what: "value for one field", keyOf: ({ linkId, name }) => `${linkId} ${fold(name)}` },
    across: [nameplatesHaveTheirLink],
  },
  diff,
  undo: { ...PLAIN_UNDO, together: [["type", "unit", "value"]] },
  toolFor: () => "upsert_custom_field_values",
  search: { texts: ["value", "unit"], isOfFittedPart: ({ linkId }) => linkId !== null },
  // A nameplate is that of one machine, like a serial number.
  clone: ({ linkId }) => (linkId === null ? {} : null),
  merge,
  export: {
    as: "cells",
    cellsOf: (values) => Object.fromEntries(valuesOn(values).map((value) => [`field:${value.name}`, valueText(value)])),
  },
  beforeDelete: null,
};
