import { quantityValue } from "../../../core/decimal.js";
import { filled } from "../../../core/lists.js";
import type { Entity, Line } from "../../../store/inventory-tables.js";
import type { Reader } from "../../kernel/reader.js";
import { filledLines } from "./lines.js";

export const overridesOf = ({ name, reference, prix, position, serialNumber }: Line) =>
  filled({ name, reference, prix, position, serialNumber });

/** An item as a line shows it, with what a link overrides. */
export const heldView = (line: Line, item: Entity) => ({
  name: line.name ?? item.name,
  reference: line.reference ?? item.reference,
  quantity: quantityValue(line.quantity),
  ...filled({ unit: item.unit, prix: line.prix ?? item.prix }),
});

export const linkView = (link: Line, item: Entity) => ({
  linkId: link.id,
  type: link.type,
  entityId: item.id,
  ...heldView(link, item),
  overrides: overridesOf(link),
});

export async function linkViews(reader: Reader, links: Line[]) {
  const items = await reader.entities(links.map(({ itemId }) => itemId));
  return filledLines(links).map((link) => linkView(link, items.at(link.itemId)));
}

export async function slotViews(reader: Reader, slots: Line[]) {
  const known = await reader.entities(slots.flatMap(({ itemId, modelTypeId }) => [itemId, modelTypeId]));
  return slots.map(({ id, type, requirementId, requirementName, quantity, itemId, modelTypeId, required }) => ({
    slotId: id,
    type,
    requirementName,
    quantity: quantityValue(quantity),
    selected: itemId === null ? null : { ...known.brief(itemId), reference: known.at(itemId).reference },
    ...filled({
      unit: itemId === null ? null : known.at(itemId).unit,
      modelType: known.brief(modelTypeId),
      required: required === 1 || null,
      free: requirementId === null || null,
    }),
  }));
}

export type SlotView = Awaited<ReturnType<typeof slotViews>>[number];
