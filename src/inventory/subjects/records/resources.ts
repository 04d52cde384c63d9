import { z } from "zod";
import { publishedSchema, typesOf } from "../../../core/json-schema.js";
import { keysOf } from "../../../core/lists.js";
import { HOLDS, isItem, KINDS, PART_KINDS } from "../../kernel/kinds.js";
import { readTool } from "../../kernel/tool.js";
import { MODEL_TYPE } from "../model-types/structure-input.js";
import { modelTypes } from "../model-types/tools.js";
import { modelTypeRow } from "../model-types/views.js";
import { RECORDS } from "./fields.js";
import { statsOf } from "./stats.js";

const DESCRIBED = { ...RECORDS, model_type: MODEL_TYPE };

const entitySchemas = () =>
  keysOf(DESCRIBED).map((kind) => {
    const { is, fields } = DESCRIBED[kind];
    return {
      name: kind,
      description: is,
      idArgument: KINDS[kind].idArgument,
      ...(isItem(kind) && { holds: HOLDS[kind] }),
      fields: Object.entries(fields).map(([field, { input, required, meaning }]) => ({
        name: field,
        type: typesOf(publishedSchema(input)).join(" or "),
        nullable: !required,
        description: meaning,
      })),
    };
  });

export const resources = [
  readTool({
    name: "resource:schema",
    description: "Each kind of record, its fields, and what it may hold.",
    unlisted: { scope: null },
    resourceUri: "inventory://schema/entities",
    readsByKey: true,
    input: z.strictObject({}),
    run: async () => ({ entities: entitySchemas(), everyRecordHas: ["id", "version", "createdAt", "updatedAt"] }),
  }),
  readTool({
    name: "resource:model-types",
    description: "The model types of one category, with their requirements and custom fields.",
    unlisted: { scope: "list_model_types" },
    resourceUri: "inventory://model-types/{category}",
    input: z.strictObject({ category: z.enum(PART_KINDS) }),
    run: async ({ category }, reader) => ({
      category,
      items: (await modelTypes(reader, category).execute()).map(modelTypeRow),
    }),
  }),
  readTool({
    name: "resource:stats",
    description: "How many records of each kind there are, and how many open comments.",
    unlisted: { scope: "get_dashboard_stats" },
    resourceUri: "inventory://stats",
    input: z.strictObject({}),
    run: (_, reader) => statsOf(reader),
  }),
];
