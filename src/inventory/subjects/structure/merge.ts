import Big from "big.js";
import { quantityValue } from "../../../core/decimal.js";
import { distinct } from "../../../core/lists.js";
import type { Line } from "../../../store/inventory-tables.js";
import type { Merge } from "../../kernel/table.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { FREE_SLOT, filledLines, fits, nextRank } from "./lines.js";

const totalHeld = (lines: Line[], itemId: string) =>
  quantityValue(
    lines.filter((line) => line.itemId === itemId).reduce((sum, { quantity }) => sum.plus(quantity), new Big(0)),
  );

/** What both hold is held once: two records of one gearbox do not make four bearings. The kept one gains the rest. */
export async function mergeSlots(work: UnitOfWork, { kept, old, overrule }: Merge): Promise<void> {
  const [own, coming] = [await work.owned("lines", [kept.id]), await work.owned("lines", [old.id])];
  const items = await work.entities([...own, ...coming].map(({ itemId }) => itemId));
  const heldIds = new Set(own.map(({ itemId }) => itemId));
  const dropped = new Set(coming);
  let rank = nextRank(own);

  for (const itemId of distinct(coming.map((slot) => slot.itemId)).filter((id) => heldIds.has(id))) {
    const [here, there] = [totalHeld(own, itemId), totalHeld(coming, itemId)];
    if (here !== there) overrule("quantity", items.at(itemId).name, here, there);
  }
  for (const slot of filledLines(coming).filter(({ itemId }) => !heldIds.has(itemId))) {
    const item = items.at(slot.itemId);
    const same = own.find(({ requirementId }) => requirementId !== null && requirementId === slot.requirementId);
    if (same?.itemId) overrule("slot", same.requirementName, items.at(same.itemId).name, item.name);
    else if (same && fits(item, same)) await work.update("lines", same, { itemId: item.id, quantity: slot.quantity });
    else {
      const staysBound = !same && kept.modelTypeId === old.modelTypeId;
      dropped.delete(slot);
      await work.update("lines", slot, { ownerId: kept.id, rank: rank++, ...(!staysBound && FREE_SLOT) });
    }
  }
  await work.remove("lines", [...dropped]);
}
