import { newId } from "../../../core/ids.js";
import { chunks, groupBy } from "../../../core/lists.js";
import type { Entity } from "../../../store/inventory-tables.js";
import { mention } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { type Structure, structureOf } from "../model-structure.js";
import { FREE_SLOT, fits } from "../structure/lines.js";
import { planSlots, planValues, type Step } from "./plan.js";

/** What it takes to bring these items in step with a structure. It writes nothing. */
export async function planSync(reader: Reader, items: Entity[], structure: Structure): Promise<Step[]> {
  const steps: Step[] = [];
  for (const some of chunks(items, 500)) {
    const ids = some.map(({ id }) => id);
    const slots = await reader.ownedByEach("lines", ids);
    const values = await reader.ownedByEach("fieldValues", ids);
    const held = await reader.entities([...slots.values()].flat().map(({ itemId }) => itemId));
    for (const item of some) {
      steps.push(
        ...planSlots(item, slots.get(item.id) ?? [], structure, held),
        ...planValues(item, values.get(item.id) ?? [], structure),
      );
    }
  }
  return steps;
}

export async function applySteps(work: UnitOfWork, steps: Step[]): Promise<void> {
  const slotsTo = (action: "addSlot" | "removeEmptySlot") =>
    steps.flatMap((step) => (step.action === action ? step.slot : []));
  await work.remove("lines", slotsTo("removeEmptySlot"));
  await work.insertAll("lines", slotsTo("addSlot"));
  await work.updateAll(
    "lines",
    steps.flatMap((step) => ("slot" in step && "patch" in step ? { row: step.slot, patch: step.patch } : [])),
  );
  await work.updateAll(
    "fieldValues",
    steps.flatMap((step) => ("value" in step ? { row: step.value, patch: step.patch } : [])),
  );
}

/** Tells of all that these steps make free. */
export const freedBy = (work: UnitOfWork, steps: Step[]) =>
  steps.flatMap(({ action, name, item }) => {
    const freed = (text: string) => work.warning(text, { code: "KEPT_FREE", item: item.name, name });
    if (action === "freeSlot") return freed(`What filled "${name}" in ${mention(item)} is now in a free slot.`);
    return action === "freeValue" ? freed(`"${name}" of ${mention(item)} is now a free field.`) : [];
  });

/** The slots elsewhere that hold these items and ask for another model type than they now have. */
async function planHolders(reader: Reader, items: Entity[]): Promise<Step[]> {
  const holding = groupBy(
    await reader.rows(
      "lines",
      "itemId",
      items.map(({ id }) => id),
    ),
    ({ itemId }) => itemId,
  );
  const misfits = items.flatMap((item) => (holding.get(item.id) ?? []).filter((slot) => !fits(item, slot)));
  const owners = await reader.entities(misfits.map(({ ownerId }) => ownerId));
  return misfits.flatMap((slot): Step[] => {
    const about = { item: owners.at(slot.ownerId), name: slot.requirementName ?? "" };
    const emptied = { ...slot, id: newId("slt"), itemId: null, quantity: slot.defaultQuantity ?? slot.quantity };
    return [
      { ...about, action: "freeSlot", slot, patch: FREE_SLOT },
      { ...about, action: "addSlot", slot: emptied },
    ];
  });
}

/** For items that are new or have another model type. Gives a warning for all that became free. */
export async function followModelType(work: UnitOfWork, items: Entity[]): Promise<string[]> {
  const modelTypes = await work.entities(items.map(({ modelTypeId }) => modelTypeId));
  const warnings: string[] = [];
  const apply = async (steps: Step[]) => {
    await applySteps(work, steps);
    for (const warning of freedBy(work, steps)) warnings.push(warning);
  };
  for (const [modelTypeId, some] of groupBy(items, (item) => item.modelTypeId)) {
    await apply(await planSync(work, some, structureOf(modelTypes.get(modelTypeId ?? ""))));
  }
  await apply(await planHolders(work, items));
  return warnings;
}
