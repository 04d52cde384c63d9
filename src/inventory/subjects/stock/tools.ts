import Big from "big.js";
import { z } from "zod";
import { quantityValue, readDecimal } from "../../../core/decimal.js";
import { conflict, invalid } from "../../../core/errors.js";
import { newId } from "../../../core/ids.js";
import { exact, line } from "../../../core/inputs.js";
import { filled, listed, SHOWN } from "../../../core/lists.js";
import { pageOf, pagingInput } from "../../../core/paging.js";
import type { Entity, StockLevel } from "../../../store/inventory-tables.js";
import { mention, PART_KINDS } from "../../kernel/kinds.js";
import { type Entities, paged, type Reader } from "../../kernel/reader.js";
import { DERIVE } from "../../kernel/rows.js";
import { readTool, writeTool } from "../../kernel/tool.js";
import { find, findAmong, recordId } from "../../search/find.js";
import { supplyView } from "../suppliers/supplies.js";

export const levelView = (level: StockLevel, known: Entities) => ({
  site: known.brief(level.siteId),
  quantity: quantityValue(level.quantity),
  bin: level.bin,
  minimum: level.minimum && quantityValue(level.minimum),
  belowMinimum: DERIVE.stock(level).belowMinimum === 1,
});

/** The one site that stocks the item or, if none does, the plant's only site. */
async function onlySite(reader: Reader, item: Entity, levels: StockLevel[]): Promise<Entity> {
  const sites = await (levels.length > 0
    ? reader.rows(
        "entities",
        "id",
        levels.map(({ siteId }) => siteId),
      )
    : reader.from("entities").where("kind", "=", "site").orderBy("nameKey").limit(SHOWN).execute());
  if (sites.length === 1 && sites[0]) return sites[0];
  throw invalid(
    `siteId is required for ${mention(item)}: ${sites.length > 0 ? `one of ${listed(sites.map(mention).sort())}` : "create a site first"}`,
  );
}

const amount = exact(z.number().min(0));

export const stockTools = [
  readTool({
    name: "list_stock",
    description:
      "Lists spare-part stock by item and site, with bin, minimum and suppliers. belowMinimum gives what to order.",
    input: z.strictObject({
      itemId: recordId.optional(),
      siteId: recordId.optional(),
      belowMinimum: z.boolean().optional(),
      ...pagingInput,
    }),
    async run(args, reader) {
      let query = reader.db
        .selectFrom("stock")
        .innerJoin("entities", (join) =>
          join.onRef("entities.tenantId", "=", "stock.tenantId").onRef("entities.id", "=", "ownerId"),
        )
        .selectAll("stock")
        .where("stock.tenantId", "=", reader.tenantId);
      if (args.itemId)
        query = query.where("ownerId", "=", (await findAmong(reader, PART_KINDS, args.itemId, "itemId")).id);
      if (args.siteId) query = query.where("stock.siteId", "=", (await find(reader, "site", args.siteId)).id);
      if (args.belowMinimum) query = query.where("belowMinimum", "=", 1);
      const { rows, total } = await paged(query.orderBy("nameKey").orderBy("ownerId").orderBy("stock.siteId"), args);

      const supplies = await reader.ownedByEach(
        "supplies",
        rows.map(({ ownerId }) => ownerId),
      );
      const makers = [...supplies.values()].flat().map(({ constructeurId }) => constructeurId);
      const known = await reader.entities([...rows.flatMap(({ ownerId, siteId }) => [ownerId, siteId]), ...makers]);
      const levels = rows.map((level) => {
        const { reference, unit, prix } = known.at(level.ownerId);
        const constructeurs = (supplies.get(level.ownerId) ?? []).map((supply) => supplyView(supply, known));
        return {
          item: { ...known.typed(level.ownerId), reference, ...filled({ unit, prix }) },
          ...levelView(level, known),
          constructeurs,
        };
      });
      return pageOf(levels, total, args);
    },
  }),

  writeTool({
    name: "adjust_stock",
    description:
      "Moves a part's stock on a site by delta (negative to withdraw) or sets it to count, and sets its bin and minimum. machineId says what it was for, and gives the site.",
    input: z.strictObject({
      itemId: recordId,
      siteId: recordId.optional(),
      delta: exact(z.number()).optional(),
      count: amount.optional(),
      bin: line().nullable().optional(),
      minimum: amount.nullable().optional(),
      machineId: recordId.optional(),
      note: line().optional(),
    }),
    async run({ itemId, siteId, machineId, delta, count, bin, minimum, note }, work) {
      const item = await findAmong(work, PART_KINDS, itemId, "itemId");
      if (delta !== undefined && count !== undefined) throw invalid("give delta or count, not both");
      if ([delta, count, bin, minimum].every((given) => given === undefined))
        throw invalid("give delta, count, bin or minimum");
      const machine = machineId ? await find(work, "machine", machineId) : undefined;
      const levels = await work.owned("stock", [item.id]);
      const siteName = siteId ?? machine?.siteId;
      const site = siteName ? await find(work, "site", siteName) : await onlySite(work, item, levels);
      const known = await work.entities([site.id, ...levels.map((level) => level.siteId)]);

      const before = levels.find((level) => level.siteId === site.id);
      const quantity = count ?? new Big(before?.quantity ?? 0).plus(delta ?? 0).toFixed();
      if (quantity.startsWith("-")) {
        const others = levels
          .filter((level) => level !== before && level.quantity !== "0")
          .map((level) => `${level.quantity} at ${known.at(level.siteId).name}`);
        const elsewhere = others.length > 0 ? ` Elsewhere: ${listed(others)}.` : "";
        throw conflict(
          `${site.name} has ${before?.quantity ?? 0} of ${mention(item)}, so ${delta?.slice(1)} cannot be withdrawn.${elsewhere}`,
        );
      }
      const checked = readDecimal(quantity);
      if (typeof checked === "string") throw invalid(`the stock ${checked}`);

      const patch = { quantity, minimum, bin: bin === "" ? null : bin };
      const [level] = before
        ? [await work.update("stock", before, patch)]
        : await work.insert("stock", [{ id: newId("stk"), ownerId: item.id, siteId: site.id, ...patch }]);
      work.reasons.push(
        ...[machine && `For ${mention(machine)}`, note].filter((reason): reason is string => Boolean(reason)),
      );
      return { id: item.id, name: item.name, ...levelView(level as StockLevel, known) };
    },
  }),
];
