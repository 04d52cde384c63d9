import { quantityValue } from "../../../core/decimal.js";
import { filled } from "../../../core/lists.js";
import type { Entity, Line } from "../../../store/inventory-tables.js";
import type { Reader } from "../../kernel/reader.js";
import { OVERRIDES } from "../../kernel/rows.js";

export const overridesOf = (link: Line) => filled(Object.fromEntries(OVERRIDES.map((name) => [name, link[name]])));

/** An item as a line shows it, with what a link overrides. */
export const heldView = (line: Line, item: Entity) => ({
  name: line.name ?? item.name,
  reference: line.reference ?? item.reference,
  quantity: quantityValue(line.quantity),
  ...filled({ unit: item.unit, prix: line.prix ?? item.prix }),
});

export async function linkViews(reader: Reader, links: Line[]) {
  const items = await reader.entities(links.map(({ itemId }) => itemId));
  return links.map((link) => {
    const item = items.at(link.itemId as string);
    return {
      linkId: link.id,
      type: link.type,
      entityId: item.id,
      ...heldView(link, item),
      overrides: overridesOf(link),
    };
  });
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
      modelType: known.brief(modelTypeId),
      required: required === 1 || null,
      free: requirementId === null || null,
    }),
  }));
}
