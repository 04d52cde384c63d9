// Keeps the stock in step with an intervention's parts.
import Big from "big.js";
import { quantityValue } from "../../../core/decimal.js";
import { at, invalid, ToolError } from "../../../core/errors.js";
import { filled } from "../../../core/lists.js";
import type { Entity, Intervention } from "../../../store/inventory-tables.js";
import { mention } from "../../kernel/kinds.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { find } from "../../search/find.js";
import { presentIds } from "../../search/former.js";
import { adjustLevel } from "../stock/adjusting.js";
import { siteIdDrawnFrom } from "../stock/drawing.js";
import { priceAt } from "../stock/entering.js";
import { isCountedSince } from "../stock/ledger.js";
import { type UsedPart, usedPartsIn } from "./used-parts.js";

export interface GivenPart {
  item: Entity;
  quantity: string;
  siteId?: string;
  fromStock?: boolean;
}

/** A part that the intervention already had keeps its price and, unless another is given, its store. */
export async function usedPartsOf(
  work: UnitOfWork,
  machine: Entity,
  given: GivenPart[],
  when: string,
  was?: Intervention,
) {
  const earlier = usedPartsIn(was ?? null);
  const presentId = await presentIds(
    work,
    earlier.map(({ itemId }) => itemId),
  );
  async function storeOf({ item, siteId, fromStock }: GivenPart, known: UsedPart | undefined) {
    if (fromStock === false && siteId)
      throw invalid("give siteId or fromStock: false, not both", { code: "INVALID", argument: "siteId" });
    if (fromStock === false) return null;
    if (siteId) return (await find(work, "site", siteId)).id;
    if (known && (known.siteId || fromStock === undefined)) return known.siteId;
    return siteIdDrawnFrom(work, machine.siteId ?? "", item, await work.owned("stock", [item.id]));
  }

  const parts: UsedPart[] = [];
  for (const [index, part] of given.entries()) {
    const { item, quantity } = part;
    const known = earlier.find(({ itemId }) => presentId(itemId) === item.id);
    const siteId = await at(`parts[${index}]`, () => storeOf(part, known));
    const unitPrice = known?.unitPrice ?? (when === work.askedAt ? item.prix : await priceAt(work, item, when));
    parts.push({ itemId: item.id, name: item.name, quantity, siteId, unitPrice });
  }
  return parts;
}

/** A job that passes to another plant's machine took its parts from that plant, unless the call says from where. */
export async function drawnAgain(
  work: UnitOfWork,
  machine: Entity,
  parts: UsedPart[],
  given: { siteId?: string }[] = [],
) {
  const known = await work.entities([machine.siteId, ...parts.flatMap(({ siteId, itemId }) => [siteId, itemId])]);
  const topOf = (siteId: string | null) => (siteId && known.has(siteId) ? known.lineage(siteId).at(-1)?.id : undefined);
  const drawn: UsedPart[] = [];
  for (const [index, part] of parts.entries()) {
    const item = known.get(part.itemId);
    const stays = !item || !part.siteId || given[index]?.siteId || topOf(part.siteId) === topOf(machine.siteId);
    drawn.push(
      stays
        ? part
        : {
            ...part,
            siteId: await siteIdDrawnFrom(work, machine.siteId ?? "", item, await work.owned("stock", [item.id])),
          },
    );
  }
  return drawn;
}

interface Move {
  itemId: string;
  siteId: string;
  machineId: string;
  when: string;
  unitPrice: string | null;
  delta: Big;
}

/** What goes back comes first, since what is taken may need it. */
async function movesBetween(work: UnitOfWork, before: Intervention | undefined, after: Intervention): Promise<Move[]> {
  const presentId = await presentIds(
    work,
    [...usedPartsIn(before ?? null), ...usedPartsIn(after)].map(({ itemId }) => itemId),
  );
  const moves = new Map<string, Move>();
  for (const [side, sign] of [
    [before, 1],
    [after, -1],
  ] as const) {
    if (!side) continue;
    for (const { itemId, siteId, quantity, unitPrice } of usedPartsIn(side)) {
      if (!siteId) continue;
      const place = { itemId: presentId(itemId), siteId, machineId: side.ownerId, when: side.at, unitPrice };
      const key = JSON.stringify(place);
      moves.set(key, { ...place, delta: new Big(quantity).times(sign).plus(moves.get(key)?.delta ?? 0) });
    }
  }
  return [...moves.values()].filter(({ delta }) => !delta.eq(0)).sort((a, b) => b.delta.s - a.delta.s);
}

function withAdvice(error: unknown): never {
  if (error instanceof ToolError && error.code === "CONFLICT")
    error.message +=
      " Nothing was written. Give that part another siteId, or fromStock: false if it did not come from the store, or correct the stock first with adjust_stock.";
  throw error;
}

/** Gives each level that moved, as it now is. */
export async function moveStock(work: UnitOfWork, before: Intervention | undefined, after: Intervention) {
  const moves = await movesBetween(work, before, after);
  const known = await work.entities(moves.flatMap(({ itemId, siteId }) => [itemId, siteId]));
  const warnings: string[] = [];
  const saidOfLevels = new Map<string, string[]>();
  const stock = [];
  for (const { itemId, siteId, machineId, when, unitPrice, delta } of moves) {
    const item = known.get(itemId);
    if (!item || !known.has(siteId)) {
      const text = `No stock moved for ${item ? mention(item) : itemId}: the part or its store has been deleted.`;
      warnings.push(work.warning(text, { code: "NO_STOCK_MOVED", names: [item?.name ?? itemId] }));
      continue;
    }
    // A count that was made while the job waited for approval has already found its parts gone.
    const isPast =
      when !== work.askedAt || (work.approved && (await isCountedSince(work, { ownerId: itemId, siteId }, when)));
    const about = { machineId, interventionId: after.id, unitPrice, ...(isPast && { at: when }) };
    const entry = { kind: delta.gt(0) ? "return" : "withdrawal", delta: delta.toFixed(), ...about } as const;
    const { view, warnings: said } = await adjustLevel(work, item, siteId, entry, {}).catch(withAdvice);
    const { site, quantity, bin, belowMinimum } = view;
    const level = { site, delta: quantityValue(delta), quantity, ...filled({ bin }), belowMinimum };
    stock.push({ id: item.id, name: item.name, ...filled({ reference: item.reference }), ...level });
    // A correction moves a level twice, and only what is said of its last state holds.
    saidOfLevels.set(
      `${itemId} ${siteId}`,
      said.map((warning) => work.warning(`${item.name}: ${warning}`, work.cautionOf(warning))),
    );
  }
  return { stock, warnings: [...warnings, ...[...saidOfLevels.values()].flat()] };
}
