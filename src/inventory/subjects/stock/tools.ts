import Big from "big.js";
import { z } from "zod";
import { readDecimal } from "../../../core/decimal.js";
import type { ToolError } from "../../../core/errors.js";
import { conflict, invalid } from "../../../core/errors.js";
import { newId } from "../../../core/ids.js";
import { exact, line } from "../../../core/inputs.js";
import { listed, SHOWN } from "../../../core/lists.js";
import { pageOf, pagingInput } from "../../../core/paging.js";
import type { Entity, Movement, StockLevel } from "../../../store/inventory-tables.js";
import { mention, PART_KINDS } from "../../kernel/kinds.js";
import { type Entities, paged, type Reader } from "../../kernel/reader.js";
import { ownId, readTool, writeTool } from "../../kernel/tool.js";
import { find, findAmong, recordId } from "../../search/find.js";
import { countMovement, recordMovements } from "./ledger.js";
import { levelView, stockViews } from "./views.js";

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

function tooLittle(item: Entity, level: StockLevel, wanted: string, levels: StockLevel[], known: Entities): ToolError {
  const others = levels
    .filter(({ id, quantity }) => id !== level.id && quantity !== "0")
    .map(({ quantity, siteId }) => `${quantity} at ${known.at(siteId).name}`);
  const elsewhere = others.length > 0 ? ` Elsewhere: ${listed(others)}.` : "";
  return conflict(
    `${known.at(level.siteId).name} has ${level.quantity} of ${mention(item)}, so ${wanted} cannot be withdrawn.${elsewhere}`,
  );
}

function kindOfMovement(delta: string, machine: Entity | undefined): Movement["kind"] {
  if (delta.startsWith("-")) return "withdrawal";
  return machine ? "return" : "receipt";
}

/**
 * Some clients send null for every argument that they do not use, which shows where null can mean nothing else. Their
 * withdrawal must not wipe the bin and the minimum.
 */
function shelfSettingsOf(
  args: Partial<Record<"siteId" | "machineId" | "note" | "delta" | "count" | "bin" | "minimum", string | null>>,
) {
  const { siteId, machineId, note, delta, count, bin, minimum } = args;
  const nullsAreUnused =
    [siteId, machineId, note].includes(null) && (delta ?? count ?? bin ?? minimum ?? null) !== null;
  return nullsAreUnused ? { bin: bin ?? undefined, minimum: minimum ?? undefined } : { bin, minimum };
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
      if (args.belowMinimum !== undefined) query = query.where("belowMinimum", "=", args.belowMinimum ? 1 : 0);
      const { rows, total } = await paged(query.orderBy("nameKey").orderBy("ownerId").orderBy("stock.siteId"), args);
      return pageOf(await stockViews(reader, rows), total, args);
    },
  }),

  writeTool({
    name: "adjust_stock",
    description:
      "Moves a part's stock on a site by delta (negative to withdraw) or sets it to count, and sets its bin and minimum. machineId says what it was for, and gives the site.",
    input: z.strictObject({
      itemId: recordId,
      siteId: recordId.nullable().optional(),
      delta: exact(z.number()).optional(),
      count: amount.optional(),
      bin: line().nullable().optional(),
      minimum: amount.nullable().optional(),
      machineId: recordId.nullable().optional(),
      note: line().nullable().optional(),
    }),
    async run(args, work) {
      const { itemId, siteId, machineId, delta, count, note } = args;
      const { bin, minimum } = shelfSettingsOf(args);
      const item = await findAmong(work, PART_KINDS, itemId, "itemId");
      if (delta !== undefined && count !== undefined) throw invalid("give delta or count, not both");
      if ([delta, count, bin, minimum].every((given) => given === undefined))
        throw invalid("give delta, count, bin or minimum");
      const machine = machineId ? await find(work, "machine", machineId) : undefined;
      const levels = await work.owned("stock", [item.id]);
      const siteName = siteId ?? machine?.siteId;
      const site = siteName ? await find(work, "site", siteName) : await onlySite(work, item, levels);
      const known = await work.entities([site.id, ...levels.map((level) => level.siteId)]);

      const stored = levels.find((level) => level.siteId === site.id);
      const place = { ownerId: item.id, siteId: site.id };
      const before = stored ?? { id: newId("stk"), ...place, quantity: "0", bin: null, minimum: null };
      const quantity = count ?? new Big(before.quantity).plus(delta ?? 0).toFixed();
      if (quantity.startsWith("-")) throw tooLittle(item, before, delta?.slice(1) ?? "", levels, known);
      const checked = readDecimal(quantity);
      if (typeof checked === "string") throw invalid(`the stock ${checked}`);

      const about = { machineId: machine?.id, note: note || null, unitPrice: item.prix };
      if (count !== undefined) await recordMovements(work, [{ ...countMovement(before, count, item.prix), ...about }]);
      else if (delta !== undefined && quantity !== before.quantity)
        await recordMovements(work, [{ ...place, kind: kindOfMovement(delta, machine), delta, ...about }]);
      const patch = { quantity, minimum, bin: bin === "" ? null : bin };
      const level = await (stored
        ? work.update("stock", stored, patch)
        : work.insert("stock", { ...before, ...patch }));
      if (machine) work.reasons.push(`For ${mention(machine)}`);
      if (note) work.reasons.push(note);
      return { id: item.id, name: item.name, ...levelView(level, known) };
    },
    idsOf: ownId,
  }),
];
