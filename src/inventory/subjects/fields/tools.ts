import { z } from "zod";
import { invalid } from "../../../core/errors.js";
import { looksLikeId } from "../../../core/ids.js";
import { name, nonEmpty, text } from "../../../core/inputs.js";
import { filled, firstTwins, warningsOf } from "../../../core/lists.js";
import { pageOf, pagingInput, sliceOf } from "../../../core/paging.js";
import { fold, quote } from "../../../core/text.js";
import type { Entity, ItemKind } from "../../../store/inventory-tables.js";
import { ITEM_KINDS } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { readTool, writeTool } from "../../kernel/tool.js";
import { entityInput, find, findEntity, optionalEntityInput, recordId } from "../../search/find.js";
import { structureOf } from "../model-structure.js";
import { freeFieldWarning, LONGEST_VALUE, setValues, typedValue } from "./setting.js";
import { missingFields, valuesOn, valueView } from "./values.js";

export const scalar = z
  .union([z.string(), z.number(), z.boolean()])
  .transform(String)
  .pipe(nonEmpty(text(LONGEST_VALUE)));

const modelTypeOf = async (reader: Reader, { modelTypeId }: Entity) =>
  (await reader.rows("entities", "id", [modelTypeId]))[0];

export const fieldsInput = z
  .array(z.strictObject({ name, value: scalar }))
  .min(1)
  .max(200);

export function refuseRepeatedFields(fields: { name: string }[]): void {
  const twice = firstTwins(fields, (field) => fold(field.name));
  if (twice)
    throw invalid(`fields has ${quote(twice[0].name)} more than once`, {
      code: "REPEATED",
      given: twice[0].name,
      argument: "fields",
    });
}

/** An item, or the machine whose link `entityId` is. */
async function findHolder(reader: Reader, args: { entityType?: ItemKind; entityId: string }) {
  if (!looksLikeId(args.entityId) || !args.entityId.startsWith("lnk"))
    return { item: await findEntity(reader, ITEM_KINDS, args), linkId: null };
  const { id, ownerId } = await reader.row("lines", args.entityId, "Link", "list_machine_links gives each linkId.");
  return { item: (await reader.entities([ownerId])).at(ownerId), linkId: id };
}

export const fieldTools = [
  readTool({
    name: "list_custom_field_values",
    description: "Lists the custom field values of an item or a link, and the required fields that have none.",
    readsByKey: true,
    input: z.strictObject({ ...entityInput(ITEM_KINDS), ...pagingInput }),
    async run(args, reader) {
      const { item, linkId } = await findHolder(reader, args);
      const values = valuesOn(await reader.owned("fieldValues", [item.id]), linkId);
      return {
        ...pageOf(sliceOf(values, args).map(valueView), values.length, args),
        ...missingFields(values, await modelTypeOf(reader, item)),
      };
    },
  }),

  writeTool({
    name: "upsert_custom_field_values",
    description:
      "Sets an item's custom fields, all or nothing. A name that its model type defines is checked against its type; any other is free text. A linkId as entityId sets the nameplate of what that one machine has fitted. To clear one, use delete_custom_field_value.",
    idempotent: true,
    input: z.strictObject({
      ...optionalEntityInput(ITEM_KINDS),
      machineId: recordId.optional().describe("In place of entityId"),
      fields: fieldsInput,
    }),
    async run({ machineId, fields, ...entity }, work) {
      if (machineId && (entity.entityId || (entity.entityType ?? "machine") !== "machine")) {
        throw invalid("machineId stands for the entityId of a machine: give one or the other");
      }
      const { entityType, entityId } = entity;
      if (!machineId && !entityId) throw invalid("entityId is required");
      const { item, linkId } = entityId
        ? await findHolder(work, { entityType, entityId })
        : { item: await find(work, "machine", machineId ?? ""), linkId: null };
      refuseRepeatedFields(fields);

      const modelType = await modelTypeOf(work, item);
      const { customFields } = structureOf(modelType);
      const rows = await setValues(
        work,
        item.id,
        fields.map((field) => typedValue(field.name, field.value, customFields)),
        linkId,
      );
      const warnings = rows
        .filter(({ fieldId }) => fieldId === null && linkId === null)
        .map((row) => freeFieldWarning(work, row.name, customFields));
      return {
        entityType: item.kind,
        entityId: item.id,
        ...filled({ linkId }),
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
