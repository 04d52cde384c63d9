import { z } from "zod";
import { at, gone, invalid, ToolError } from "../../../core/errors.js";
import { name, quantity } from "../../../core/inputs.js";
import { distinct, listed } from "../../../core/lists.js";
import { pageOf, pagingInput } from "../../../core/paging.js";
import { clip, fold, quote } from "../../../core/text.js";
import type { Entity, Line, PartKind } from "../../../store/inventory-tables.js";
import type { EntityOf } from "../../kernel/kinds.js";
import { canHold, mention, PART_KINDS } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { paged } from "../../kernel/reader.js";
import { readTool, writeTool } from "../../kernel/tool.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { entityInput, find, findEntity, findOptionalEntity, optionalEntityInput, recordId } from "../../search/find.js";
import { structureOf } from "../model-structure.js";
import { slotViews } from "./line-views.js";
import { fits, isLink, linesInOrder, newLine, rankAfterLast } from "./lines.js";
import { MOST_ENTRIES } from "./links.js";

const OWNER_KINDS = ["composant", "piece"] as const;
const SELECTORS = { composant: "selectedComposantId", piece: "selectedPieceId", product: "selectedProductId" } as const;

const selector = recordId.nullable().optional();
const entryInput = z.strictObject({
  slotId: recordId.optional(),
  requirementName: name.optional(),
  add: z.boolean().optional(),
  remove: z.boolean().optional(),
  selectedComposantId: selector,
  selectedPieceId: selector,
  selectedProductId: selector,
  quantity: quantity.optional(),
});
type Entry = z.output<typeof entryInput>;

/** The item that an entry selects; null when it empties the slot, and undefined when it leaves it. */
async function selection(work: UnitOfWork, entry: Entry, slot?: Line): Promise<EntityOf<PartKind> | null | undefined> {
  const [chosen, other] = PART_KINDS.flatMap((kind) => {
    const text = entry[SELECTORS[kind]];
    return text ? { kind, text, argument: SELECTORS[kind] } : [];
  });
  if (chosen && other) throw invalid(`give one of ${chosen.argument} and ${other.argument}, not both`);
  if (chosen) return find(work, chosen.kind, chosen.text, chosen.argument);
  // Some clients send null for every argument that they do not use, so only the slot's own kind empties it.
  return slot && entry[SELECTORS[slot.type]] === null ? null : undefined;
}

function checkHolds(owner: Entity, item: Entity): void {
  if (canHold(owner.kind, item.kind)) return;
  throw invalid(`a piece holds only products, so ${mention(owner)} cannot hold ${mention(item)}`);
}

async function findSlot(
  work: UnitOfWork,
  { slotId, requirementName }: Entry,
  owner: Entity | undefined,
): Promise<Line> {
  if (slotId) {
    const [slot] = await work.rows("lines", "id", [slotId]);
    if (slot && !isLink(slot) && (!owner || slot.ownerId === owner.id)) return slot;
    throw gone(`Slot not found: ${clip(slotId)}${owner ? ` in ${mention(owner)}` : ""}. list_slots gives each slotId.`);
  }
  if (!requirementName) throw invalid("give slotId, requirementName or add: true");
  if (!owner) throw invalid("entityId is required to name a slot by requirementName");
  const slots = await linesInOrder(work, owner.id).where("requirementId", "is not", null).execute();
  const slot = slots.find((known) => fold(known.requirementName ?? "") === fold(requirementName));
  if (slot) return slot;
  const names = distinct(slots.map((known) => known.requirementName)).map(quote);
  throw new ToolError(
    "NOT_FOUND",
    `Slot not found: ${requirementName} in ${mention(owner)}. It has ${listed(names) || "no named slot"}; add: true makes a free one.`,
  );
}

async function addFreeSlot(work: UnitOfWork, entry: Entry, owner: Entity | undefined): Promise<Line> {
  if (!owner) throw invalid("entityId is required with add");
  if (entry.slotId || entry.requirementName || entry.remove)
    throw invalid("add makes a free slot, and takes no slotId, requirementName or remove");
  const item = await selection(work, entry);
  if (!item) throw invalid(`add needs one of ${Object.values(SELECTORS).join(", ")}`);
  checkHolds(owner, item);
  const rank = await rankAfterLast(work, owner.id);
  const slot = newLine({ ownerId: owner.id, rank, type: item.kind, itemId: item.id, quantity: entry.quantity ?? "1" });
  return work.insert("lines", slot);
}

/** False for a slot whose requirement has left the model type, and that no sync has dropped yet. */
async function isAskedFor(reader: Reader, { ownerId, requirementId }: Line): Promise<boolean> {
  if (requirementId === null) return false;
  const { modelTypeId } = (await reader.entities([ownerId])).at(ownerId);
  const [modelType] = await reader.rows("entities", "id", [modelTypeId]);
  return structureOf(modelType).requirements.some(({ id }) => id === requirementId);
}

async function fill(work: UnitOfWork, slot: Line, entry: Entry): Promise<Line> {
  const item = await selection(work, entry, slot);
  if (item === undefined && entry.quantity === undefined)
    throw invalid(`give ${SELECTORS[slot.type]}, quantity or remove`);
  if (!item) return work.update("lines", slot, { itemId: item, quantity: entry.quantity });

  const known = await work.entities([slot.ownerId, slot.modelTypeId]);
  checkHolds(known.at(slot.ownerId), item);
  if (slot.requirementId !== null && !fits(item, slot)) {
    const ofType = slot.modelTypeId ? ` of the model type "${known.at(slot.modelTypeId).name}"` : "";
    throw invalid(`the slot "${slot.requirementName}" takes a ${slot.type}${ofType}, which ${mention(item)} is not`, {
      code: "DOES_NOT_FIT",
      field: slot.requirementName ?? "",
      argument: SELECTORS[item.kind],
    });
  }
  return work.update("lines", slot, { itemId: item.id, type: item.kind, quantity: entry.quantity });
}

async function applyEntry(work: UnitOfWork, entry: Entry, owner: Entity | undefined): Promise<Line> {
  if (entry.add) return addFreeSlot(work, entry, owner);
  const slot = await findSlot(work, entry, owner);
  if (!entry.remove) return fill(work, slot, entry);
  if (await isAskedFor(work, slot)) {
    throw invalid(
      `the slot "${slot.requirementName}" comes from a model type, so it stays: empty it with ${SELECTORS[slot.type]}: null`,
    );
  }
  await work.remove("lines", [slot]);
  return slot;
}

export const slotTools = [
  readTool({
    name: "list_slots",
    description: "Lists the slots of a composant or piece: what each asks for, and what fills it.",
    readsByKey: true,
    input: z.strictObject({ ...entityInput(OWNER_KINDS), ...pagingInput }),
    async run(args, reader) {
      const owner = await findEntity(reader, OWNER_KINDS, args);
      const { rows, total } = await paged(linesInOrder(reader, owner.id), args);
      return pageOf(await slotViews(reader, rows), total, args);
    },
  }),

  writeTool({
    name: "update_slots",
    description:
      "Fills or empties (null) slots of composants and pieces, all or nothing. Name a slot by slotId, or by requirementName with entityId. add: true gives entityId a free slot; remove: true drops one.",
    input: z.strictObject({ ...optionalEntityInput(OWNER_KINDS), slots: z.array(entryInput).min(1).max(MOST_ENTRIES) }),
    async run({ slots, entityType, entityId }, work) {
      const owner = entityId ? await findOptionalEntity(work, OWNER_KINDS, { entityType, entityId }) : undefined;
      const rows: Line[] = [];
      for (const [index, entry] of slots.entries())
        rows.push(await at(`slots[${index}]`, () => applyEntry(work, entry, owner)));
      return {
        slots: (await slotViews(work, rows)).map((view, index) =>
          slots[index]?.remove ? { ...view, deleted: true } : view,
        ),
      };
    },
    idsOf: ({ slots }) => slots.map(({ slotId }) => slotId),
  }),
];
