import { z } from "zod";
import { at, invalid } from "../../../core/errors.js";
import { newId } from "../../../core/ids.js";
import { line, name, quantity, text } from "../../../core/inputs.js";
import { firstTwins } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import type { Kind } from "../../../store/inventory-tables.js";
import { canHold, PART_KINDS } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { findModelType, recordId } from "../../search/find.js";
import type { FieldDefinition, Requirement, Structure } from "../model-structure.js";
import { paired } from "./plan.js";

const MOST_ENTRIES = 200;

const entry = { id: line().optional(), name, required: z.boolean().optional() };
const requirementInput = z.strictObject({
  ...entry,
  type: z.enum(PART_KINDS),
  modelTypeId: recordId.optional(),
  quantity: quantity.optional(),
});
const fieldInput = z.strictObject({
  ...entry,
  type: z.enum(["text", "number", "boolean", "date", "select"]),
  options: z.array(name).max(500).optional(),
  unit: line(50).optional(),
});

export const structureInput = z.strictObject({
  requirements: z.array(requirementInput).max(MOST_ENTRIES).optional(),
  customFields: z.array(fieldInput).max(MOST_ENTRIES).optional(),
});

export const MODEL_TYPE = {
  is: "what gives composants, pieces or products their slots and custom fields",
  fields: {
    name: { input: name, required: true, meaning: "Unique within its category." },
    category: {
      input: z.enum(PART_KINDS),
      required: true,
      meaning: "composant, piece or product. It cannot be changed.",
    },
    description: { input: text(), required: false, meaning: "Free text." },
    structure: {
      input: structureInput,
      required: false,
      meaning: "Its requirements, which become slots, and its customFields.",
    },
  },
};

/** Gives each entry the id of the stored one that it stands for, so that a rename is not a removal. */
async function identified<Given extends { id?: string; name: string }, Entry>(
  list: string,
  given: Given[],
  stored: { id: string; name: string }[],
  read: (entry: Given) => Promise<Entry> | Entry,
): Promise<(Entry & { id: string })[]> {
  const twice = firstTwins(given, (each) => fold(each.name));
  if (twice)
    throw invalid(`structure.${list} has the name ${quote(twice[0].name)} more than once. Give each its own`, {
      code: "REPEATED",
      given: twice[0].name,
      argument: `structure.${list}`,
    });
  const { rowOf } = paired(
    given,
    stored,
    (known) => known.id,
    (known) => known.name,
  );
  const entries = [];
  for (const [index, each] of given.entries()) {
    const id = rowOf.get(each)?.id ?? newId(list === "requirements" ? "req" : "fld");
    entries.push({ id, ...(await at(`structure.${list}[${index}]`, () => read(each))) });
  }
  return entries;
}

function readField({
  name,
  type,
  required = false,
  options = [],
  unit,
}: z.output<typeof fieldInput>): Omit<FieldDefinition, "id"> {
  if (type === "select" && options.length === 0)
    throw invalid("a select needs options", { code: "REQUIRED", argument: "options" });
  if (type !== "select" && options.length > 0)
    throw invalid(`options are for a select, and ${quote(name)} is a ${type}`);
  if (type !== "number" && unit) throw invalid(`unit is for a number, and ${quote(name)} is a ${type}`);
  return { name, type, required, ...(type === "select" && { options }), ...(unit && { unit }) };
}

/** A list that is left out stays as it is stored. */
export async function readStructure(
  reader: Reader,
  category: Kind,
  given: z.output<typeof structureInput>,
  stored: Structure,
): Promise<Structure> {
  async function readRequirement(each: z.output<typeof requirementInput>): Promise<Omit<Requirement, "id">> {
    const { name, type, quantity = "1", required = false } = each;
    if (!canHold(category, type)) {
      throw invalid(
        `a ${category} holds ${category === "piece" ? "only products" : "nothing"}, so it cannot require a ${type}`,
      );
    }
    return {
      name,
      type,
      quantity,
      required,
      modelTypeId: each.modelTypeId ? (await findModelType(reader, type, each.modelTypeId)).id : null,
    };
  }
  const { requirements, customFields } = given;
  return {
    requirements: requirements
      ? await identified("requirements", requirements, stored.requirements, readRequirement)
      : stored.requirements,
    customFields: customFields
      ? await identified("customFields", customFields, stored.customFields, readField)
      : stored.customFields,
  };
}
