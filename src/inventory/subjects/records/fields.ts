import { z } from "zod";
import { amount, line, name, price, text } from "../../../core/inputs.js";
import { SHOWN } from "../../../core/lists.js";
import type { Kind } from "../../../store/inventory-tables.js";
import { recordId } from "../../search/find.js";
import { constructeursInput } from "../suppliers/supplies.js";

export type PlainKind = Exclude<Kind, "model_type">;

export interface RecordField {
  input: z.ZodType;
  required?: boolean;
  /** For the schema resource and the manual. Tool schemas leave it out: they are paid for in every conversation. */
  meaning: string;
}

const reference: RecordField = { input: line(), meaning: "The plant's own code. Unique within its kind." };
const description: RecordField = { input: text(), meaning: "Free text." };
const constructeurs: RecordField = {
  input: constructeursInput,
  meaning: "Makers and suppliers, each with its own reference, role, price for one unit, pack size and lead time.",
};

const part = {
  name: { input: name, required: true, meaning: "Need not be unique." },
  reference,
  description,
  modelTypeId: { input: recordId, meaning: "The model type that gives it slots and custom fields." },
  prix: { input: price, meaning: "Unit price as a decimal string, without a currency." },
  unit: { input: line(50), meaning: "What a quantity counts, such as m, L or kg." },
  constructeurs,
  status: { input: z.enum(["active", "obsolete"]), meaning: "An obsolete part is never to order." },
  replacedById: { input: recordId, meaning: "The part that took its place." },
  substituteIds: {
    input: z.array(recordId).max(SHOWN),
    meaning: "The parts that may be fitted instead. It holds one way.",
  },
};

/** One description for each kind of record. Its five tools, its replies and its entry in the schema come from it. */
export const RECORDS: Record<PlainKind, { is: string; fields: Record<string, RecordField> }> = {
  site: {
    is: "a place, such as a plant, a building, a line or a store",
    fields: {
      name: { input: name, required: true, meaning: "Unique among the sites of one parent." },
      parentId: { input: recordId, meaning: "The site that it lies in." },
      address: { input: text(), meaning: "Street address." },
      city: { input: line(), meaning: "Town or city." },
      contact: { input: line(), meaning: "Whom to ask there." },
      description,
    },
  },
  constructeur: {
    is: "a maker or supplier",
    fields: {
      name: { input: name, required: true, meaning: "Unique." },
      email: { input: line(), meaning: "Where to write." },
      phone: { input: line(), meaning: "Where to call." },
      website: { input: line(), meaning: "Its web address." },
    },
  },
  machine: {
    is: "a physical machine on a site",
    fields: {
      name: part.name,
      siteId: { input: recordId, required: true, meaning: "The site where it stands." },
      reference,
      description,
      constructeurs,
      status: {
        input: z.enum(["active", "retired"]),
        meaning: "A retired machine is left out of the checks and of what is due.",
      },
      meter: { input: amount, meaning: "Running hours or cycles. It never goes down: clear it when it is replaced." },
    },
  },
  composant: { is: "an assembly, such as a gear motor, that machines share", fields: part },
  piece: { is: "a part, such as a bearing, that machines share", fields: part },
  product: { is: "a consumable, such as grease, that machines share", fields: part },
};
