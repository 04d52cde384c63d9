import { z } from "zod";
import { line, name, text } from "../../../core/inputs.js";
import { distinct, firstOf, groupBy, warningsOf } from "../../../core/lists.js";
import { sortedByName } from "../../../core/natural-order.js";
import { pageOf, pagingInput } from "../../../core/paging.js";
import { fold, quote } from "../../../core/text.js";
import type { Entity, PartKind } from "../../../store/inventory-tables.js";
import { mention } from "../../kernel/kinds.js";
import { contains, paged, type Reader } from "../../kernel/reader.js";
import { checkVersion, deleteRecord, expectedVersion } from "../../kernel/records.js";
import { ownId, readTool, writeTool } from "../../kernel/tool.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { find, findById, findOwn, recordId } from "../../search/find.js";
import { structureOf } from "../model-structure.js";
import type { Step } from "./plan.js";
import { MODEL_TYPE, readStructure, structureInput } from "./structure-input.js";
import { applySteps, planSync } from "./sync.js";
import { modelTypeRow, modelTypeView } from "./views.js";

const category = MODEL_TYPE.fields.category.input;

export const modelTypes = (reader: Reader, wanted?: PartKind) => {
  const all = reader.from("entities").where("kind", "=", "model_type").orderBy("sortKey").orderBy("id");
  return wanted ? all.where("category", "=", wanted) : all;
};

async function storeStructure(
  work: UnitOfWork,
  modelType: Entity,
  given: z.output<typeof structureInput> | null | undefined,
): Promise<Entity> {
  if (given === undefined || modelType.category === null) return modelType;
  const structure = await readStructure(
    work,
    modelType.category,
    given ?? { requirements: [], customFields: [] },
    structureOf(modelType),
  );
  return work.update("entities", modelType, { structure: JSON.stringify(structure) });
}

async function stepsFor(reader: Reader, modelType: Entity): Promise<Step[]> {
  const items = await reader.rows("entities", "modelTypeId", [modelType.id]);
  return planSync(reader, sortedByName(items), structureOf(modelType));
}

const itemCount = (steps: Step[]) => distinct(steps.map(({ item }) => item.id)).length;

/** What a step gives a slot or a value, where that is not what it has. */
function noveltiesOf(step: Step): { newName?: string; quantity?: number } {
  if (!("patch" in step)) return {};
  const newName = "value" in step ? step.patch.name : step.patch.requirementName;
  const quantity = "slot" in step && step.patch.quantity !== step.slot.quantity ? step.patch.quantity : undefined;
  return { ...(newName && newName !== step.name && { newName }), ...(quantity && { quantity: Number(quantity) }) };
}

export function stepView(step: Step) {
  const { action, item, name } = step;
  return { item: { id: item.id, name: item.name }, action, name, ...noveltiesOf(step) };
}

/** A value that was free and stays so takes no step, and would go unmentioned. */
async function valuesLeftFree(work: UnitOfWork, modelType: Entity): Promise<string[]> {
  const names = structureOf(modelType).customFields.map((field) => fold(field.name));
  if (names.length === 0) return [];
  const itemIds = work.from("entities").clearSelect().select("id").where("modelTypeId", "=", modelType.id);
  const free = await work.from("fieldValues").where("ownerId", "in", itemIds).where("fieldId", "is", null).execute();
  const values = free.filter((value) => names.includes(fold(value.name)));
  const items = await work.entities(values.map(({ ownerId }) => ownerId));
  return values
    .map(({ name, value, ownerId }) =>
      work.warning(
        `${quote(name)} of ${mention(items.at(ownerId))} is kept as the free text ${quote(value)}: the field cannot hold it as typed.`,
        { code: "KEPT_FREE", item: items.at(ownerId).name, name },
      ),
    )
    .sort();
}

export const modelTypeTools = [
  readTool({
    name: "list_model_types",
    description: "Lists model types, which give composants, pieces and products their slots and custom fields.",
    input: z.strictObject({ category: category.optional(), name: line().optional(), ...pagingInput }),
    async run(args, reader) {
      const all = modelTypes(reader, args.category);
      const { rows, total } = await paged(args.name ? all.where(contains("nameKey", args.name)) : all, args);
      return pageOf(rows.map(modelTypeRow), total, args);
    },
  }),

  readTool({
    name: "get_model_type",
    description:
      "Reads a model type's requirements and custom fields, and the fields of the model types that it requires.",
    readsByKey: true,
    input: z.strictObject({ modelTypeId: recordId }),
    run: async ({ modelTypeId }, reader) => modelTypeView(reader, await findOwn(reader, "model_type", modelTypeId)),
  }),

  writeTool({
    name: "create_model_type",
    description:
      "Creates a model type. Each requirement becomes a slot of its items. required is reported, not enforced.",
    toolset: "setup",
    onlyAdds: true,
    input: z.strictObject({ name, category, description: text().optional(), structure: structureInput.optional() }),
    async run({ structure = {}, description, ...fields }, work) {
      const created = await work.create({ kind: "model_type", ...fields, description: description || null });
      return modelTypeView(work, await storeStructure(work, created, structure));
    },
    idsOf: ownId,
  }),

  writeTool({
    name: "update_model_type",
    description:
      "Changes a model type, and counts the items left out of step until sync_model_type. A given list replaces the stored one; keep an entry's id to rename it.",
    toolset: "setup",
    idempotent: true,
    input: z.strictObject({
      modelTypeId: recordId,
      name: name.optional(),
      description: text().nullable().optional(),
      structure: structureInput.nullable().optional(),
      expectedVersion,
    }),
    async run({ modelTypeId, expectedVersion, structure, name, description }, work) {
      const before = await findOwn(work, "model_type", modelTypeId);
      checkVersion(before, expectedVersion);
      const renamed = await work.update("entities", before, {
        name,
        description: description === "" ? null : description,
      });
      const modelType = await storeStructure(work, renamed, structure);
      return { ...(await modelTypeView(work, modelType)), itemsOutOfStep: itemCount(await stepsFor(work, modelType)) };
    },
    idsOf: ownId,
  }),

  writeTool({
    name: "delete_model_type",
    description: "Deletes a model type by id, unless something uses it.",
    effect: "delete",
    toolset: "setup",
    input: z.strictObject({ modelTypeId: recordId }),
    async run({ modelTypeId }, work) {
      const modelType = await findById(work, "model_type", modelTypeId);
      await deleteRecord(work, modelType);
      return { ...modelTypeRow(modelType), deleted: true };
    },
    idsOf: ownId,
  }),

  writeTool({
    name: "sync_model_type",
    description:
      "Previews or applies a model type's structure (the given one, else the stored one) to all its items. Nothing is lost: what no longer fits becomes a free slot or field.",
    toolset: "setup",
    idempotent: true,
    input: z.strictObject({
      modelTypeId: recordId,
      action: z.enum(["preview", "sync"]),
      structure: structureInput.optional(),
    }),
    // The preview is the sync itself, rolled back, so the two cannot disagree.
    isDryRun: ({ action }) => action === "preview",
    async run({ modelTypeId, action, structure }, work) {
      const modelType = await storeStructure(work, await find(work, "model_type", modelTypeId), structure);
      const steps = await stepsFor(work, modelType);
      await applySteps(work, steps);
      return {
        modelTypeId: modelType.id,
        action,
        itemsAffected: itemCount(steps),
        summary: Object.fromEntries(
          [...groupBy(steps, (step) => step.action)].map(([kind, some]) => [kind, some.length]),
        ),
        ...firstOf("changes", steps.map(stepView)),
        ...warningsOf(await valuesLeftFree(work, modelType)),
      };
    },
    idsOf: ({ modelTypeId }) => [modelTypeId],
  }),
];
