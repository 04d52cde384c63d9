import { fold } from "../../../core/text.js";
import type { Entity, FieldValue, Line } from "../../../store/inventory-tables.js";
import { cell } from "../../kernel/edits.js";
import type { Entities } from "../../kernel/reader.js";
import { converted, freeValue, type Typed, valueText } from "../fields/values.js";
import type { Requirement, Structure } from "../model-structure.js";
import { FREE_SLOT, fits, newLine, nextRank } from "../structure/lines.js";

/** One thing that bringing an item in step with a structure does. `name` is the slot's or the field's. */
export type Step = { item: Entity; name: string } & (
  | { action: "addSlot"; slot: Line }
  | { action: "removeEmptySlot"; slot: Line }
  | { action: "updateSlot" | "freeSlot"; slot: Line; patch: Partial<Line> }
  | { action: "updateValue" | "freeValue"; value: FieldValue; patch: Typed }
);

const differs = (row: object, patch: object) =>
  Object.entries(patch).some(([column, value]) => cell(row, column) !== value);

/** Pairs each entry with a row: by id first, then by name among the rows that are left. */
export function paired<Entry extends { id?: string; name: string }, Row>(
  entries: Entry[],
  rows: Row[],
  idOf: (row: Row) => string | null,
  nameOf: (row: Row) => string,
): { rowOf: Map<Entry, Row>; unpaired: Row[] } {
  const rowOf = new Map<Entry, Row>();
  const left = new Set(rows);
  const pairBy = (entryKey: (entry: Entry) => string | undefined, rowKey: (row: Row) => string | null) => {
    const byKey = new Map([...left].map((row) => [rowKey(row), row]));
    for (const entry of entries) {
      const row = rowOf.has(entry) ? undefined : byKey.get(entryKey(entry) ?? "");
      if (row && left.delete(row)) rowOf.set(entry, row);
    }
  };
  pairBy(({ id }) => id, idOf);
  pairBy(
    ({ name }) => fold(name),
    (row) => fold(nameOf(row)),
  );
  return { rowOf, unpaired: [...left] };
}

const slotColumns = ({ id, name, type, modelTypeId, required, quantity }: Requirement) =>
  ({
    requirementId: id,
    requirementName: name,
    type,
    modelTypeId,
    required: required ? 1 : 0,
    defaultQuantity: quantity,
  }) as const;

export function planSlots(item: Entity, slots: Line[], { requirements }: Structure, held: Entities): Step[] {
  const bound = slots.filter(({ requirementId }) => requirementId !== null);
  const { rowOf, unpaired } = paired(
    requirements,
    bound,
    (slot) => slot.requirementId,
    (slot) => slot.requirementName ?? "",
  );
  const release = (slot: Line): Step => {
    const name = slot.requirementName ?? "";
    return slot.itemId === null
      ? { item, name, action: "removeEmptySlot", slot }
      : { item, name, action: "freeSlot", slot, patch: FREE_SLOT };
  };

  const steps = unpaired.map(release);
  let rank = nextRank(slots);
  for (const requirement of requirements) {
    const { name, quantity } = requirement;
    const slot = rowOf.get(requirement);
    if (slot && (slot.itemId === null || fits(held.at(slot.itemId), requirement))) {
      // A quantity that someone set on this item is theirs. One that came from the model type follows it.
      const patch = {
        ...slotColumns(requirement),
        quantity: slot.quantity === slot.defaultQuantity ? quantity : slot.quantity,
      };
      if (differs(slot, patch)) steps.push({ item, name, action: "updateSlot", slot, patch });
      continue;
    }
    if (slot) steps.push(release(slot));
    const added = newLine({ ownerId: item.id, rank: rank++, quantity, ...slotColumns(requirement) });
    steps.push({ item, name, action: "addSlot", slot: added });
  }
  return steps;
}

export function planValues(item: Entity, values: FieldValue[], { customFields }: Structure): Step[] {
  const { rowOf } = paired(
    customFields,
    values,
    (value) => value.fieldId,
    (value) => value.name,
  );
  const kept = new Map<FieldValue, Typed>();
  for (const [definition, value] of rowOf) {
    const typed = converted(value, definition);
    if (typed) kept.set(value, typed);
  }

  // A renamed field may take the name of a free value, which then gives way.
  const taken = new Set([...kept.values()].map(({ name }) => fold(name)));
  const inUse = new Set(values.map(({ name }) => fold(name)));
  const unusedName = (wanted: string) => {
    let name = wanted;
    for (let copy = 2; taken.has(fold(name)) || (name !== wanted && inUse.has(fold(name))); copy++)
      name = `${wanted} (${copy})`;
    taken.add(fold(name));
    return name;
  };
  return values.flatMap((value): Step[] => {
    const patch = kept.get(value) ?? freeValue(unusedName(value.name), valueText(value));
    const action = value.fieldId !== null && patch.fieldId === null ? "freeValue" : "updateValue";
    return differs(value, patch) ? [{ item, name: value.name, action, value, patch }] : [];
  });
}
