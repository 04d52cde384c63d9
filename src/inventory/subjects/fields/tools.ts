import { z } from "zod";
import { invalid } from "../../../core/errors.js";
import { name, nonEmpty, text } from "../../../core/inputs.js";
import { firstTwins, warningsOf } from "../../../core/lists.js";
import { pageOf, pagingInput, sliceOf } from "../../../core/paging.js";
import { fold, quote } from "../../../core/text.js";
import type { Entity } from "../../../store/inventory-tables.js";
import { ITEM_KINDS } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { readTool, writeTool } from "../../kernel/tool.js";
import { entityInput, find, findEntity, findOptionalEntity, optionalEntityInput, recordId } from "../../search/find.js";
import { structureOf } from "../model-structure.js";
import { freeFieldWarning, LONGEST_VALUE, setValues, typedValue } from "./setting.js";
import { missingFields, valueView } from "./values.js";

export const scalar = z
  .union([z.string(), z.number(), z.boolean()])
  .transform(String)
  .pipe(nonEmpty(text(LONGEST_VALUE)));

const modelTypeOf = async (reader: Reader, { modelTypeId }: Entity) =>
  (await reader.rows("entities", "id", [modelTypeId]))[0];

export const fieldTools = [
  readTool({
    name: "list_custom_field_values",
    description: "Lists an item's custom field values, and the required fields that have none.",
    readsByKey: true,
    input: z.strictObject({ ...entityInput(ITEM_KINDS), ...pagingInput }),
    async run(args, reader) {
      const item = await findEntity(reader, ITEM_KINDS, args);
      const values = await reader.owned("fieldValues", [item.id]);
      return {
        ...pageOf(sliceOf(values, args).map(valueView), values.length, args),
        ...missingFields(values, await modelTypeOf(reader, item)),
      };
    },
  }),

  writeTool({
    name: "upsert_custom_field_values",
    description:
      "Sets an item's custom fields, all or nothing. A name that its model type defines is checked against its type; any other is free text. To clear one, use delete_custom_field_value.",
    idempotent: true,
    input: z.strictObject({
      ...optionalEntityInput(ITEM_KINDS),
      machineId: recordId.optional().describe("In place of entityId"),
      fields: z
        .array(z.strictObject({ name, value: scalar }))
        .min(1)
        .max(200),
    }),
    async run({ machineId, fields, ...entity }, work) {
      if (machineId && (entity.entityId || (entity.entityType ?? "machine") !== "machine")) {
        throw invalid("machineId stands for the entityId of a machine: give one or the other");
      }
      const item = machineId
        ? await find(work, "machine", machineId)
        : await findOptionalEntity(work, ITEM_KINDS, entity);
      if (!item) throw invalid("entityId is required");
      const twice = firstTwins(fields, (field) => fold(field.name));
      if (twice) throw invalid(`fields has ${quote(twice[0].name)} more than once`);

      const modelType = await modelTypeOf(work, item);
      const { customFields } = structureOf(modelType);
      const rows = await setValues(
        work,
        item.id,
        fields.map((field) => typedValue(field.name, field.value, customFields)),
      );
      const warnings = rows
        .filter(({ fieldId }) => fieldId === null)
        .map((row) => freeFieldWarning(row.name, customFields));
      return {
        entityType: item.kind,
        entityId: item.id,
        fields: rows.map(valueView),
        ...warningsOf(warnings),
        ...missingFields(await work.owned("fieldValues", [item.id]), modelType),
      };
    },
    idsOf: ({ fields }) => fields.map(({ valueId }) => valueId),
  }),

  writeTool({
    name: "delete_custom_field_value",
    description: "Deletes one custom field value.",
    effect: "delete",
    input: z.strictObject({ valueId: recordId }),
    async run({ valueId }, work) {
      const value = await work.row(
        "fieldValues",
        valueId,
        "Custom field value",
        "list_custom_field_values gives each valueId.",
      );
      await work.remove("fieldValues", [value]);
      return { ...valueView(value), entityId: value.ownerId, deleted: true };
    },
    idsOf: ({ valueId }) => [valueId],
  }),
];
