// A quantity or a price is typed beside a unit that is stored elsewhere, and means something else once that changes.
import { distinct } from "../core/lists.js";
import type { Entity } from "../store/inventory-tables.js";
import type { ColumnOf, Edit, TableName } from "./kernel/edits.js";
import { cell, changesAny, editsOf, survivors } from "./kernel/edits.js";
import type { ReliedUnit } from "./kernel/schema.js";
import type { UnitOfWork } from "./kernel/unit-of-work.js";
import { structureOf } from "./subjects/model-structure.js";
import { usedPartsIn } from "./subjects/repairs/used-parts.js";

function partsMeasuredIn(edits: readonly Edit[]): string[] {
  const partsOf = <T extends TableName>(table: T, part: ColumnOf<T>, numbers: ColumnOf<T>[]) =>
    editsOf(edits, table)
      .filter((edit) => edit.after && changesAny(edit, numbers))
      .map(({ after }) => cell(after, part) as string | null);
  return distinct([
    ...partsOf("entities", "id", ["prix"]),
    ...partsOf("supplies", "ownerId", ["prix", "packSize"]),
    ...partsOf("stock", "ownerId", ["quantity", "minimum", "maximum", "onOrder"]),
    ...partsOf("lines", "itemId", ["itemId", "quantity", "prix"]),
    ...partsOf("routineParts", "itemId", ["itemId", "quantity"]),
    ...editsOf(edits, "interventions")
      .filter((edit) => changesAny(edit, ["parts"]))
      .flatMap(({ after }) => usedPartsIn(after).map(({ itemId }) => itemId)),
  ]);
}

const ownUnit = ({ name, unit }: Entity) => ({ name, unit });

const unitOfField = (fieldId: string | null) => (modelType: Entity) => {
  const field = structureOf(modelType).customFields.find(({ id }) => id === fieldId);
  return field && { name: field.name, unit: field.unit ?? null };
};

export async function unitsReliedOn(work: UnitOfWork): Promise<ReliedUnit[]> {
  const { edits } = work;
  const numbers = survivors(edits, "fieldValues").filter(({ type }) => type === "number");
  const owners = await work.entities(numbers.map(({ ownerId }) => ownerId));
  const fields = new Map(numbers.map(({ fieldId, ownerId }) => [fieldId, owners.at(ownerId).modelTypeId]));
  return [
    ...partsMeasuredIn(edits).map((recordId) => ({ recordId, unitIn: ownUnit })),
    ...[...fields].flatMap(([fieldId, recordId]) => (recordId ? { recordId, unitIn: unitOfField(fieldId) } : [])),
  ];
}
