import { z } from "zod";
import { priceText, quantityValue } from "../../../core/decimal.js";
import { line } from "../../../core/inputs.js";
import { distinct, filled, firstOf, groupBy } from "../../../core/lists.js";
import { pageOf, pagingInput, sliceOf } from "../../../core/paging.js";
import { fold } from "../../../core/text.js";
import type { Line } from "../../../store/inventory-tables.js";
import { ITEM_KINDS, recordLink } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { readTool } from "../../kernel/tool.js";
import { findAmong, recordId } from "../../search/find.js";
import { searchAmong } from "../../search/search.js";
import { availabilityOf } from "../stock/availability.js";
import { levelView } from "../stock/views.js";
import { linesBelow } from "../structure/graph.js";
import { totalsOf } from "./totals.js";

/** where_used has them all. */
const HOLDERS_SHOWN = 10;

/** By what the item is called, and by what this machine calls it: its slot, its position, its override. */
async function matching(reader: Reader, query: string, ids: string[], lines: Line[]): Promise<string[]> {
  const key = fold(query);
  const byPlace = lines.filter((each) =>
    [each.requirementName, each.name, each.reference, each.position].some((text) => text && fold(text).includes(key)),
  );
  return distinct([...(await searchAmong(reader, query, ids)), ...byPlace.map(({ itemId }) => itemId)]);
}

export const getBom = readTool({
  name: "get_bom",
  description:
    "The parts list of a machine or other item, through any depth: each distinct part with its total quantity, cost and stock. query narrows the rows, not totalCost.",
  readsByKey: true,
  input: z.strictObject({ itemId: recordId, query: line().optional(), ...pagingInput }),
  async run({ itemId, query, ...paging }, reader) {
    const root = await findAmong(reader, ITEM_KINDS, itemId, "itemId");
    const lines = await linesBelow(reader, [root.id]);
    const items = await reader.entities([root.id, ...lines.map((each) => each.itemId)]);
    const { quantities, costs, isLeaf, unpriced, total, partsCost } = totalsOf(root.id, lines, items);
    const about = (id: string) => ({
      ...items.typed(id),
      reference: items.at(id).reference,
      quantity: quantityValue(quantities.get(id) ?? "0"),
    });

    const all = items.byName([...items.keys()].filter((id) => id !== root.id));
    const ids = query ? await matching(reader, query, all, lines) : all;
    const shown = sliceOf(ids, paging);
    const availability = await availabilityOf(
      reader,
      shown.map((id) => items.at(id)),
    );
    const holding = groupBy(lines, (each) => each.itemId);
    const rows = shown.map((id) => {
      const { prix, unit, status } = items.at(id);
      const cost = costs.get(id);
      const { levels, sites, alternatives, leadTimeDays } = availability(id);
      const holderIds = items.byName(distinct(holding.get(id)?.map(({ ownerId }) => ownerId) ?? []));
      return {
        ...about(id),
        ...filled({ unit, status }),
        leaf: isLeaf(id),
        prix,
        cost: cost ? priceText(cost) : null,
        ...firstOf(
          "heldBy",
          holderIds.map((holderId) => items.typed(holderId)),
          { shown: HOLDERS_SHOWN },
        ),
        stock: levels.map((level) => levelView(level, sites)),
        ...filled({ alternatives, leadTimeDays }),
      };
    });
    const emptySlots = lines
      .filter((each) => each.itemId === null)
      .map(({ id, type, requirementName, required, ownerId }) => ({
        slotId: id,
        type,
        requirementName,
        required: required === 1,
        in: items.brief(ownerId),
      }));

    return {
      item: items.typed(root.id),
      ...recordLink(reader.channel, root),
      ...pageOf(rows, ids.length, paging),
      totalCost: priceText(total),
      ...(root.prix !== null && partsCost && { partsCost: priceText(partsCost) }),
      ...firstOf("unpriced", items.byName(unpriced).map(about)),
      ...firstOf("emptySlots", emptySlots),
    };
  },
});
