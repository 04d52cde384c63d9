import { byId, distinct, groupBy } from "../../../core/lists.js";
import { plural, quote } from "../../../core/text.js";
import { forKeys } from "../../../store/bulk.js";
import type { Entity, FieldValue, Line } from "../../../store/inventory-tables.js";
import { cell, changesAny, createdIn, editsOf, survivors } from "../../kernel/edits.js";
import { mention } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { Entities } from "../../kernel/reader.js";
import { BrokenRule } from "../../kernel/rules.js";
import type { Past } from "../../kernel/undo/past.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { isStoredAs, valueText } from "../fields/values.js";
import type { Structure } from "../model-structure.js";
import { structureOf } from "../model-structure.js";
import { applySteps, freedBy, planSync } from "./sync.js";

// An item may be out of step with its model type, between update_model_type and a sync. An undo may bring such a state
// back, but must not make a new one, in which a slot or a value answers to nothing.

/** A slot or a value that says it comes from its owner's model type. */
type Bound = { table: "lines"; row: Line } | { table: "fieldValues"; row: FieldValue };

/** Those that say what a row answers to, and what it holds for it. */
const BINDING = { lines: ["requirementId", "type", "modelTypeId"], fieldValues: ["fieldId", "type", "unit", "value"] };

function answersTo({ table, row }: Bound, { requirements, customFields }: Structure): boolean {
  if (table === "fieldValues") return customFields.some((field) => field.id === row.fieldId && isStoredAs(row, field));
  return requirements.some(
    ({ id, type, modelTypeId }) => id === row.requirementId && type === row.type && modelTypeId === row.modelTypeId,
  );
}

/** Many items share one structure, which is stored as JSON. */
function structureReader() {
  const parsed = new Map<string | null | undefined, Structure>();
  return (modelType: Entity | null | undefined): Structure => {
    const structure = parsed.get(modelType?.structure) ?? structureOf(modelType);
    parsed.set(modelType?.structure, structure);
    return structure;
  };
}

/** The items whose slots, values, model type or model type's structure this work changed. */
async function itemsConcerned(work: UnitOfWork): Promise<Entity[]> {
  const { edits } = work;
  const records = editsOf(edits, "entities");
  const changed = (column: "structure" | "modelTypeId") =>
    survivors(
      records.filter((edit) => changesAny(edit, [column])),
      "entities",
    ).map(({ id }) => id);
  const ownerIds = [
    ...survivors(edits, "lines").filter(({ requirementId }) => requirementId !== null),
    ...survivors(edits, "fieldValues").filter(({ fieldId }) => fieldId !== null),
  ].map(({ ownerId }) => ownerId);
  const ofRestructured = await work.rows("entities", "modelTypeId", changed("structure"));
  const others = await work.rows("entities", "id", [...changed("modelTypeId"), ...ownerIds]);
  return [...byId([...ofRestructured, ...others]).values()];
}

async function boundRowsOf(reader: Reader, itemIds: string[]): Promise<Bound[]> {
  const slots = await forKeys(itemIds, (ids) =>
    reader.from("lines").where("ownerId", "in", ids).where("requirementId", "is not", null).execute(),
  );
  const values = (await reader.rows("fieldValues", "ownerId", itemIds)).filter(({ fieldId }) => fieldId !== null);
  return [
    ...slots.map((row): Bound => ({ table: "lines", row })),
    ...values.map((row): Bound => ({ table: "fieldValues", row })),
  ];
}

/** The rows of these items that answer to nothing in their model type, and that did not do so in the past. */
async function newMisfits(work: UnitOfWork, items: Entities, past: Past): Promise<Bound[]> {
  const structure = structureReader();
  const modelTypes = await work.entities([...items.values()].map(({ modelTypeId }) => modelTypeId));
  const structureNow = (itemId: string) => structure(modelTypes.get(items.at(itemId).modelTypeId ?? ""));
  const misfits = (await boundRowsOf(work, [...items.keys()])).filter(
    (bound) => !answersTo(bound, structureNow(bound.row.ownerId)),
  );

  const ownerIds = distinct(misfits.map(({ row }) => row.ownerId));
  await past.load(ownerIds);
  const typeIdAt = (moment: number, id: string) =>
    past.rowAt(moment, "entities", id, items.at(id))?.modelTypeId ?? null;
  const pastTypeIds = distinct(ownerIds.flatMap((id) => distinct(past.moments.map((moment) => typeIdAt(moment, id)))));
  await past.load(pastTypeIds);
  const pastTypes = await work.entities(pastTypeIds);

  function wasMisfitAt(moment: number, bound: Bound): boolean {
    const { table, row } = bound;
    const then = past.rowAt(moment, table, row.id, row);
    if (!then || BINDING[table].some((column) => cell(then, column) !== cell(row, column))) return false;
    const typeId = typeIdAt(moment, row.ownerId);
    return !answersTo(bound, structure(typeId ? past.rowAt(moment, "entities", typeId, pastTypes.get(typeId)) : null));
  }
  return misfits.filter((bound) => !past.moments.some((moment) => wasMisfitAt(moment, bound)));
}

function refusal({ table, row }: Bound, item: Entity): BrokenRule {
  const problem =
    table === "lines"
      ? `a slot "${row.requirementName}" that its model type does not ask for`
      : `${quote(valueText(row))} in ${quote(row.name)}, which its model type does not allow`;
  const involved = [row, item, ...(item.modelTypeId ? [{ id: item.modelTypeId }] : [])];
  return new BrokenRule(`The ${mention(item)} would be left with ${problem}.`, involved);
}

/** The items that come back from deletion to a model type that has changed since. */
async function backToAnotherStructure(work: UnitOfWork, items: Entities, past: Past): Promise<Entity[]> {
  const cameBack = [...createdIn(work.edits)].flatMap((id) => items.get(id) ?? []);
  const modelTypes = await work.entities(cameBack.map(({ modelTypeId }) => modelTypeId));
  await past.load(modelTypes.keys());
  const hasChanged = (modelType: Entity) =>
    past.moments.some((moment) => {
      const then = past.rowAt(moment, "entities", modelType.id, modelType);
      return then !== null && then.structure !== modelType.structure;
    });
  const changedIds = new Set([...modelTypes.values()].filter(hasChanged).map(({ id }) => id));
  return cameBack.filter(({ modelTypeId }) => changedIds.has(modelTypeId ?? ""));
}

/** For each model type, what a sync would do to these items of it. */
async function plansByType(reader: Reader, items: Entity[]) {
  const modelTypes = await reader.entities(items.map(({ modelTypeId }) => modelTypeId));
  const plans = [];
  for (const [modelTypeId, some] of groupBy(items, (item) => item.modelTypeId)) {
    const modelType = modelTypes.get(modelTypeId ?? "");
    plans.push({ modelType, steps: await planSync(reader, some, structureOf(modelType)) });
  }
  return plans;
}

/** What comes back from deletion follows its model type as it is now, as if it had been there for the syncs since. */
async function bringInStep(work: UnitOfWork, owners: Entity[], restored: Bound[]): Promise<void> {
  const rowIds = new Set(restored.map(({ row }) => row.id));
  const cameBack = createdIn(work.edits);
  for (const plan of await plansByType(work, owners)) {
    const steps = plan.steps.filter(
      (step) => cameBack.has(step.item.id) || rowIds.has(("slot" in step ? step.slot : step.value).id),
    );
    await applySteps(work, steps);
    for (const warning of freedBy(work, steps)) work.warnings.push(warning);
  }
}

async function warnIfOutOfStep(work: UnitOfWork, items: Entity[]): Promise<void> {
  for (const { modelType, steps } of await plansByType(work, items)) {
    const count = distinct(steps.map(({ item }) => item)).length;
    if (modelType && count > 0)
      work.warnings.push(
        work.warning(
          `The ${mention(modelType)} has ${plural(count, "item")} out of step. sync_model_type mends that.`,
          { code: "OUT_OF_STEP", name: modelType.name, count },
        ),
      );
  }
}

export async function keepItemsInStep(work: UnitOfWork, past: Past): Promise<void> {
  const items = new Entities(byId(await itemsConcerned(work)));
  const misfits = await newMisfits(work, items, past);
  const overtaken = misfits.find(({ table, row }) => work.editOf(table, row.id)?.before !== null);
  if (overtaken) throw refusal(overtaken, items.at(overtaken.row.ownerId));
  const owners = misfits.map(({ row }) => items.at(row.ownerId));
  await bringInStep(work, distinct([...owners, ...(await backToAnotherStructure(work, items, past))]), misfits);
  await warnIfOutOfStep(work, [...items.values()]);
}
