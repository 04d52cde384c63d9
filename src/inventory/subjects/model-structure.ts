import type { Entity, FieldType, PartKind } from "../../store/inventory-tables.js";

export interface Requirement {
  id: string;
  name: string;
  type: PartKind;
  modelTypeId: string | null;
  quantity: string;
  required: boolean;
}

export interface FieldDefinition {
  id: string;
  name: string;
  type: FieldType;
  required: boolean;
  options?: string[];
  unit?: string;
}

/** What a model type asks of its items. */
export interface Structure {
  requirements: Requirement[];
  customFields: FieldDefinition[];
}

export const structureOf = (modelType: Pick<Entity, "structure"> | null | undefined): Structure =>
  modelType?.structure ? JSON.parse(modelType.structure) : { requirements: [], customFields: [] };

export const requiredModelTypeIds = (entity: Entity) =>
  structureOf(entity).requirements.flatMap(({ modelTypeId }) => modelTypeId ?? []);
