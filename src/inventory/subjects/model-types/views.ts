import { quantityValue } from "../../../core/decimal.js";
import { filled } from "../../../core/lists.js";
import type { Entity } from "../../../store/inventory-tables.js";
import { recordLink } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { stampOf } from "../../kernel/records.js";
import { requiredModelTypeIds, structureOf } from "../model-structure.js";

/** `structure` is shown just as the tools take it, so that it can be edited and sent back. */
export const modelTypeRow = (modelType: Entity) => {
  const { id, name, category, description } = modelType;
  const { requirements, customFields } = structureOf(modelType);
  const shown = requirements.map(({ id, name, type, quantity, required, modelTypeId }) => ({
    id,
    name,
    type,
    quantity: quantityValue(quantity),
    required,
    ...filled({ modelTypeId }),
  }));
  return { id, name, category, description, structure: { requirements: shown, customFields } };
};

export async function modelTypeView(reader: Reader, modelType: Entity) {
  const required = await reader.entities(requiredModelTypeIds(modelType));
  return {
    ...modelTypeRow(modelType),
    type: modelType.kind,
    requiredModelTypes: [...required.values()].map((each) => ({
      id: each.id,
      name: each.name,
      customFields: structureOf(each).customFields,
    })),
    ...stampOf(modelType),
    ...recordLink(reader.channel, modelType),
  };
}
