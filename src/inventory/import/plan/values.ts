import { fold } from "../../../core/text.js";
import type { FieldValue } from "../../../store/inventory-tables.js";
import type { SheetField } from "../../sheets/fields.js";
import type { CustomCell, SheetRow } from "../../sheets/rows.js";
import { expectation, fitted, freeValue, type Typed, valueText } from "../../subjects/fields/values.js";
import type { FieldDefinition } from "../../subjects/model-structure.js";
import { firstSaid, type Said } from "./agreeing.js";
import { LOOSE_REFERENCE } from "./matching.js";
import type { Planning } from "./planning.js";

/** What the rows say of each custom field, by its folded name. It is spelled as it first comes. */
function customFieldsOf(rows: SheetRow[]) {
  const fields = new Map<string, { name: string; said: (Said & Omit<CustomCell, "name">)[] }>();
  function add(row: SheetRow, { name, ...cell }: CustomCell): void {
    const key = fold(name);
    const field = fields.get(key) ?? { name, said: [] };
    fields.set(key, field);
    const rowHasSaid = field.said.at(-1)?.row === row;
    if (!rowHasSaid) field.said.push({ row, ...cell });
  }
  for (const row of rows) {
    for (const cell of row.custom ?? []) add(row, cell);
    for (const { constructeur, reference } of row.supplies ?? [])
      if (reference && !constructeur) add(row, { name: LOOSE_REFERENCE, value: reference });
  }
  return fields;
}

export function valuesOf(
  planning: Planning,
  rows: SheetRow[],
  definitions: FieldDefinition[],
  present: FieldValue[],
): Typed[] {
  const values: Typed[] = [];
  for (const [key, { name, said }] of customFieldsOf(rows)) {
    const field: SheetField = `field:${name}`;
    const text = firstSaid(planning, field, said) ?? "";
    // A value that is out of step with its model type comes back as it went out.
    if (present.some((value) => valueText(value) === text && fold(value.name) === key)) continue;
    const definition = definitions.find((known) => fold(known.name) === key);
    if (!definition) {
      values.push(freeValue(name, text));
      continue;
    }
    const read = (definition.type === "number" && said[0]?.asMeasure) || { text };
    const typed = "text" in read && fitted(read.text, definition);
    const problem = "problem" in read ? read.problem : `must be ${expectation(definition)}`;
    if (typed) values.push(typed);
    else
      for (const row of rows)
        planning.refuse(row, field, text, "problem" in read ? "AMBIGUOUS_NUMBER" : "BAD_CELL", problem);
  }
  return values;
}
