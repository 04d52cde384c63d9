// What is amiss in a catalogue, but for its duplicates. Retired machines, and what only they hold, are left out.
import { groupBy } from "../../../core/lists.js";
import type { Entity } from "../../../store/inventory-tables.js";
import { ITEM_KINDS, isPart } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { stockedAt } from "../sites/contents.js";
import { reachable } from "../structure/graph.js";
import { filledLines } from "../structure/lines.js";

export const CHECKS = ["unpriced", "unused", "emptySlots", "obsoleteInUse", "noStock", "noManual"] as const;

type Item = Pick<Entity, "id" | "kind" | "siteId" | "prix" | "status" | "replacedById">;

const idsOf = (items: Item[]) => items.map(({ id }) => id);

/** For each check, the ids of the records or slots at fault, in order of name. */
export async function findingsOf(
  reader: Reader,
  siteIds: string[] | undefined,
): Promise<Record<(typeof CHECKS)[number], string[]>> {
  const items: Item[] = await reader
    .from("entities")
    .clearSelect()
    .select(["id", "kind", "siteId", "prix", "status", "replacedById"])
    .where("kind", "in", ITEM_KINDS)
    .orderBy("sortKey")
    .orderBy("id")
    .execute();
  const lines = await reader
    .from("lines")
    .clearSelect()
    .select(["id", "ownerId", "itemId"])
    .orderBy("rank")
    .orderBy("id")
    .execute();
  const ownersOf = (table: "stock" | "documents") => reader.from(table).clearSelect().select("ownerId");
  const asSet = (rows: { ownerId: string }[]) => new Set(rows.map(({ ownerId }) => ownerId));
  const inStock = asSet(await ownersOf("stock").where("quantity", "!=", "0").execute());
  const documented = asSet(await ownersOf("documents").execute());
  const substitutes = await reader.from("substitutes").execute();

  const parts = items.filter(({ kind }) => isPart(kind));
  const running = items.filter(({ kind, status }) => kind === "machine" && status === null);
  const sites = siteIds && new Set<string | null>(siteIds);
  const machines = running.filter(({ siteId }) => sites?.has(siteId) ?? true);
  const fitted = reachable(idsOf(machines), lines);
  const stockedHere = siteIds && new Set(await stockedAt(reader, siteIds));
  const partsHere = parts.filter(({ id }) => !stockedHere || stockedHere.has(id) || fitted.has(id));

  // A spare assembly on a shelf is in no machine, and still needs what it holds.
  const held = new Set(lines.map(({ itemId }) => itemId));
  const loose = parts.filter(({ id }) => !held.has(id));
  const alive = reachable(idsOf([...running, ...loose]), lines);
  const needed = new Set([
    ...lines.filter(({ ownerId }) => alive.has(ownerId)).map(({ itemId }) => itemId),
    ...substitutes
      .filter(({ ownerId }) => held.has(ownerId) && alive.has(ownerId))
      .map(({ substituteId }) => substituteId),
    ...parts.filter(({ id }) => held.has(id) && alive.has(id)).map(({ replacedById }) => replacedById),
  ]);

  const filled = filledLines(lines);
  const assemblies = asSet(filled);
  const upwards = filled.map(({ ownerId, itemId }) => ({ ownerId: itemId, itemId: ownerId }));
  const withManual = reachable(documented, upwards);
  const emptySlotsOf = groupBy(
    lines.filter(({ itemId }) => itemId === null),
    ({ ownerId }) => ownerId,
  );
  const partsWhere = (isAtFault: (part: Item) => boolean) => idsOf(partsHere.filter(isAtFault));
  return {
    // An assembly costs what it holds, unless it is itself in stock.
    unpriced: partsWhere(
      ({ id, prix }) => prix === null && (inStock.has(id) || (alive.has(id) && !assemblies.has(id))),
    ),
    unused: partsWhere(({ id }) => !needed.has(id)),
    emptySlots: partsWhere(({ id }) => alive.has(id)).flatMap(
      (id) => emptySlotsOf.get(id)?.map((slot) => slot.id) ?? [],
    ),
    obsoleteInUse: partsWhere(({ id, status }) => status !== null && fitted.has(id)),
    noStock: partsWhere(({ id }) => fitted.has(id) && !inStock.has(id)),
    noManual: idsOf(machines.filter(({ id }) => !withManual.has(id))),
  };
}
