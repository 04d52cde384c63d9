import { priceText, quantityValue } from "../../../core/decimal.js";
import { filled } from "../../../core/lists.js";
import { clip } from "../../../core/text.js";
import type { Entity, Intervention } from "../../../store/inventory-tables.js";
import type { Entities, Reader } from "../../kernel/reader.js";
import { lastKnown, withReference } from "../../search/former.js";
import { usedPartsIn } from "./used-parts.js";

/** Machines have namesakes on other sites. */
export const machineView = ({ id, name, reference, siteId }: Entity, sites: Entities) => ({
  id,
  name,
  ...filled({ reference }),
  site: sites.pathOf(siteId ?? ""),
});

export async function interventionViews(reader: Reader, rows: Intervention[], longestText = Number.POSITIVE_INFINITY) {
  const ids = rows.flatMap((row) => [row.ownerId, row.itemId, ...usedPartsIn(row).map(({ itemId }) => itemId)]);
  const known = await lastKnown(reader, ids);
  const sites = await reader.entities(rows.map(({ ownerId }) => known.record(ownerId).siteId));
  return rows.map((row) => {
    const { id, at, kind, by, itemId, downtimeMinutes, labourMinutes, otherCost, routine, meter, reference } = row;
    const parts = usedPartsIn(row).map((part) => ({
      itemId: known.brief(part.itemId).id,
      name: known.brief(part.itemId).name,
      ...filled({ reference: known.record(part.itemId).reference, unit: known.record(part.itemId).unit }),
      quantity: quantityValue(part.quantity),
      ...(part.siteId === null && { fromStock: false }),
    }));
    return {
      id,
      at,
      kind,
      machine: machineView(known.record(row.ownerId), sites),
      text: clip(row.text, longestText),
      ...filled({ by, item: itemId && withReference(known, itemId), downtimeMinutes, labourMinutes }),
      parts,
      partsCost: priceText(row.partsCost ?? "0"),
      ...filled({ otherCost, routine, meter: meter && quantityValue(meter), reference }),
    };
  });
}
