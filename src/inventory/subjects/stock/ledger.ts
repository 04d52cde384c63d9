import Big from "big.js";
import { priceText } from "../../../core/decimal.js";
import { newId } from "../../../core/ids.js";
import { distinct } from "../../../core/lists.js";
import type { Movement, StockLevel } from "../../../store/inventory-tables.js";
import { type Edit, editsOf, rowOf } from "../../kernel/edits.js";
import type { Reader } from "../../kernel/reader.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";

export type Place = Pick<StockLevel, "ownerId" | "siteId">;

export const placeKey = ({ ownerId, siteId }: Place) => `${ownerId} ${siteId}`;

export type NewMovement = Place & Pick<Movement, "kind" | "delta"> & Partial<Omit<Movement, "id" | "seq" | "changeId">>;

export const movementsOf = ({ db, tenantId }: Reader) => db.selectFrom("movements").where("tenantId", "=", tenantId);

/** Adds lines to the ledger. The caller moves their levels by as much, which a rule checks. */
export async function recordMovements(work: UnitOfWork, movements: NewMovement[]): Promise<Movement[]> {
  if (movements.length === 0) return [];
  const last = await movementsOf(work).select("seq").orderBy("seq", "desc").limit(1).executeTakeFirst();
  const { changeId, at } = work;
  return work.insertAll(
    "movements",
    movements.map((movement, index) => ({
      id: newId("mov"),
      seq: (last?.seq ?? 0) + index + 1,
      changeId,
      at,
      origin: "entry",
      isVoid: 0,
      ...movement,
    })),
  );
}

/** A reversal cancels a movement, or brings a void one back. Neither it nor what it cancels counts any more. */
export async function reverse(work: UnitOfWork, movements: Movement[]): Promise<void> {
  await recordMovements(
    work,
    movements.flatMap(
      ({
        id,
        ownerId,
        siteId,
        kind,
        isVoid,
        delta,
        unitPrice,
        machineId,
        interventionId,
        constructeurId,
      }): NewMovement[] => {
        if (kind === "order") return [];
        const opposite = isVoid ? delta : new Big(delta).neg().toFixed();
        const about = { ownerId, siteId, unitPrice, machineId, interventionId, constructeurId, reversesId: id };
        return [
          { ...about, kind: kind === "merge" ? kind : "reversal", origin: "balance", isVoid: 1, delta: opposite },
        ];
      },
    ),
  );
  await work.updateAll(
    "movements",
    movements.map((row) => ({ row, patch: { isVoid: row.isVoid ? 0 : 1 } })),
  );
}

export const valueOfMovement = ({ delta, unitPrice }: Pick<Movement, "delta" | "unitPrice">) =>
  unitPrice === null ? null : priceText(new Big(delta).times(unitPrice));

export const orderMovement = ({ ownerId, siteId }: Place, ordered: string | null): NewMovement => ({
  ownerId,
  siteId,
  kind: "order",
  delta: "0",
  ordered: ordered ?? "0",
});

export const gapTo = (counted: string, level: Big | string) => new Big(counted).minus(level).toFixed();

/** A physical count, which is a movement even when it finds no gap. */
export const countMovement = (
  level: Place & { quantity: string },
  counted: string,
  unitPrice: string | null,
): NewMovement => ({
  ownerId: level.ownerId,
  siteId: level.siteId,
  kind: "count",
  delta: gapTo(counted, level.quantity),
  counted,
  unitPrice,
});

/** For a question about a time that the ledger does not reach, whose answer would otherwise pass for whole. */
export async function ledgerNotice(reader: Reader, time: string | undefined): Promise<string | undefined> {
  if (!time) return undefined;
  const first = await movementsOf(reader).select("at").orderBy("seq").limit(1).executeTakeFirst();
  return first && first.at > time
    ? `The ledger began at ${first.at}. Of earlier times it has only what was backdated.`
    : undefined;
}

export const isBalancing = (edit: Edit) => editsOf([edit], "movements").some((one) => rowOf(one).origin === "balance");

/** The ids of the levels that these edits change by a movement of one kind. */
function levelsMovedBy(edits: readonly Edit[], kind: Movement["kind"]): string[] {
  const movements = editsOf(edits, "movements").filter(({ before, after }) => !before && after?.kind === kind);
  const places = new Set(movements.map(rowOf).map(placeKey));
  return editsOf(edits, "stock")
    .map(rowOf)
    .flatMap((level) => (places.has(placeKey(level)) ? level.id : []));
}

/** An order replaces what was on order, whatever that was. */
export const sumsSetBy = (edits: readonly Edit[]) =>
  new Map(levelsMovedBy(edits, "order").map((id) => [id, "onOrder"]));

/** Two people who both receive what they saw on order would enter one delivery twice. */
export function sumsReliedOnBy(edits: readonly Edit[]): Map<string, string[]> {
  const relied = new Map(levelsMovedBy(edits, "count").map((id) => [id, ["quantity"]]));
  for (const id of distinct([...levelsMovedBy(edits, "order"), ...levelsMovedBy(edits, "receipt")]))
    relied.set(id, [...(relied.get(id) ?? []), "onOrder"]);
  return relied;
}

export async function isCountedSince(reader: Reader, { ownerId, siteId }: Place, time: string): Promise<boolean> {
  const counts = movementsOf(reader)
    .where("ownerId", "=", ownerId)
    .where("siteId", "=", siteId)
    .where("counted", "is not", null);
  return Boolean(await counts.select("id").where("isVoid", "=", 0).where("at", ">", time).limit(1).executeTakeFirst());
}
