import { gone, invalid } from "../../../core/errors.js";
import { looksLikeId, newId } from "../../../core/ids.js";
import { didYouMean, fold, nearMatches, quote } from "../../../core/text.js";
import type { FieldValue } from "../../../store/inventory-tables.js";
import type { NewRow } from "../../kernel/edits.js";
import type { UnitOfWork, Update } from "../../kernel/unit-of-work.js";
import type { FieldDefinition } from "../model-structure.js";
import { expectation, fitted, freeValue, type Typed, valuesOn } from "./values.js";

export const LONGEST_VALUE = 2000;

/** What `text` becomes under `name`: checked if the model type defines that name or id, and free text otherwise. */
export function typedValue(name: string, text: string, definitions: FieldDefinition[]): Typed {
  const definition = definitions.find((known) => known.id === name || fold(known.name) === fold(name));
  if (!definition && looksLikeId(name) && name.startsWith("fld"))
    throw gone(`Field not found: ${name}. get_model_type gives the fields that the item has now.`);
  if (!definition) return freeValue(name, text);
  const typed = fitted(text, definition);
  if (typed) return typed;
  throw invalid(`${quote(definition.name)} must be ${expectation(definition)}, not ${quote(text)}`, {
    code: "DOES_NOT_FIT",
    field: definition.name,
    argument: "value",
  });
}

export function freeFieldWarning(work: UnitOfWork, name: string, definitions: FieldDefinition[]): string {
  const near = nearMatches(
    name,
    definitions.map((known) => known.name),
  );
  const text = `${quote(name)} is not defined by a model type, so it is a free text field.${didYouMean(near)}`;
  return work.warning(text, { code: "FREE_FIELD", name });
}

/** The row that `typed` takes the place of. A field that was renamed, and not yet synced, is known by its id. */
export const rowFor = (typed: Typed, existing: FieldValue[]) =>
  existing.find(({ name }) => fold(name) === fold(typed.name)) ??
  existing.find(({ fieldId }) => fieldId !== null && fieldId === typed.fieldId);

/** A free field keeps the spelling that its name was first given. */
export const patchFor = (row: FieldValue, typed: Typed) =>
  typed.fieldId === null ? { ...typed, name: row.name } : typed;

export async function setValues(
  work: UnitOfWork,
  ownerId: string,
  values: Typed[],
  linkId: string | null,
): Promise<FieldValue[]> {
  const existing = valuesOn(await work.owned("fieldValues", [ownerId]), linkId);
  const rows: FieldValue[] = [];
  for (const typed of values) {
    const row = rowFor(typed, existing);
    if (row) {
      existing.splice(existing.indexOf(row), 1);
      rows.push(await work.update("fieldValues", row, patchFor(row, typed)));
    } else rows.push(await work.insert("fieldValues", { id: newId("val"), ownerId, linkId, ...typed }));
  }
  return rows;
}

/** Sets values on many items at once. */
export async function setValuesOfEach(
  work: UnitOfWork,
  wanted: { ownerId: string; linkId?: string; values: Typed[] }[],
): Promise<void> {
  const valuesOf = await work.ownedByEach(
    "fieldValues",
    wanted.map(({ ownerId }) => ownerId),
  );
  const added: NewRow<FieldValue>[] = [];
  const updates: Update<"fieldValues">[] = [];
  for (const { ownerId, linkId, values } of wanted) {
    for (const typed of values) {
      const row = rowFor(typed, valuesOn(valuesOf.get(ownerId) ?? [], linkId));
      if (row) updates.push({ row, patch: patchFor(row, typed) });
      else added.push({ id: newId("val"), ownerId, linkId, ...typed });
    }
  }
  await work.updateAll("fieldValues", updates);
  await work.insertAll("fieldValues", added);
}
