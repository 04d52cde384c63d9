import { z } from "zod";
import { at, invalid, ToolError } from "../../../core/errors.js";
import { newId } from "../../../core/ids.js";
import { name, quantity } from "../../../core/inputs.js";
import { distinct, listed } from "../../../core/lists.js";
import { pageOf, pagingInput } from "../../../core/paging.js";
import { clip, fold, quote } from "../../../core/text.js";
import type { Entity, ItemKind, Line, PartKind } from "../../../store/inventory-tables.js";
import { HOLDS, mention, PART_KINDS } from "../../kernel/kinds.js";
import { paged } from "../../kernel/reader.js";
import { readTool, writeTool } from "../../kernel/tool.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { entityInput, find, findEntity, findOptionalEntity, optionalEntityInput, recordId } from "../../search/find.js";
import { fits } from "../model-types/plan.js";
import { isLink, nextRank } from "./graph.js";
import { slotViews } from "./line-views.js";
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
async function selection(work: UnitOfWork, entry: Entry, slot?: Line): Promise<Entity | null | undefined> {
  const [kind, other] = PART_KINDS.filter((each) => entry[SELECTORS[each]]);
  if (kind && other) throw invalid(`give one of ${SELECTORS[kind]} and ${SELECTORS[other]}, not both`);
  if (kind) return find(work, kind, entry[SELECTORS[kind]] as string, SELECTORS[kind]);
  // Some clients send null for every argument that they do not use, so only the slot's own kind empties it.
  return slot && entry[SELECTORS[slot.type]] === null ? null : undefined;
}

function checkHolds(owner: Entity, item: Entity): void {
  if (HOLDS[owner.kind as ItemKind].includes(item.kind as PartKind)) return;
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
    throw new ToolError(
      "NOT_FOUND",
      `Slot not found: ${clip(slotId)}${owner ? ` in ${mention(owner)}` : ""}. list_slots gives each slotId.`,
    );
  }
  if (!requirementName) throw invalid("give slotId, requirementName or add: true");
  if (!owner) throw invalid("entityId is required to name a slot by requirementName");
  const slots = await work.owned("lines", [owner.id]);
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
  const rank = nextRank(
    await work.from("lines").where("ownerId", "=", owner.id).orderBy("rank", "desc").limit(1).execute(),
  );
  const row = {
    id: newId("slt"),
    ownerId: owner.id,
    rank,
    type: item.kind as PartKind,
    itemId: item.id,
    quantity: entry.quantity ?? "1",
    required: 0 as const,
  };
  return (await work.insert("lines", [row]))[0] as Line;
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
    throw invalid(`the slot "${slot.requirementName}" takes a ${slot.type}${ofType}, which ${mention(item)} is not`);
  }
  return work.update("lines", slot, { itemId: item.id, type: item.kind as PartKind, quantity: entry.quantity });
}

async function applyEntry(work: UnitOfWork, entry: Entry, owner: Entity | undefined): Promise<Line> {
  if (entry.add) return addFreeSlot(work, entry, owner);
  const slot = await findSlot(work, entry, owner);
  if (!entry.remove) return fill(work, slot, entry);
  if (slot.requirementId !== null) {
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
    input: z.strictObject({ ...entityInput(OWNER_KINDS), ...pagingInput }),
    async run(args, reader) {
      const owner = await findEntity(reader, OWNER_KINDS, args);
      const { rows, total } = await paged(
        reader.from("lines").where("ownerId", "=", owner.id).orderBy("rank").orderBy("id"),
        args,
      );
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
  }),
];
