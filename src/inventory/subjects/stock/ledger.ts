import Big from "big.js";
import { newId } from "../../../core/ids.js";
import type { Movement, StockLevel } from "../../../store/inventory-tables.js";
import type { Reader } from "../../kernel/reader.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";

export type Place = Pick<StockLevel, "ownerId" | "siteId">;

export const placeKey = ({ ownerId, siteId }: Place) => `${ownerId} ${siteId}`;

export type NewMovement = Place &
  Pick<Movement, "kind" | "delta"> &
  Partial<Omit<Movement, "id" | "seq" | "changeId" | "at">>;

export const movementsOf = ({ db, tenantId }: Reader) => db.selectFrom("movements").where("tenantId", "=", tenantId);

/** Adds lines to the ledger. The caller moves their levels by as much, which a rule checks. */
export async function recordMovements(work: UnitOfWork, movements: NewMovement[]): Promise<void> {
  if (movements.length === 0) return;
  const last = await movementsOf(work).select("seq").orderBy("seq", "desc").limit(1).executeTakeFirst();
  const { changeId, at } = work;
  await work.insertAll(
    "movements",
    movements.map((movement, index) => ({
      id: newId("mov"),
      seq: (last?.seq ?? 0) + index + 1,
      changeId,
      at,
      origin: "entry",
      ...movement,
    })),
  );
}

/** A physical count, which is a movement even when it finds no gap. */
export const countMovement = (
  level: Place & { quantity: string },
  counted: string,
  unitPrice: string | null,
): NewMovement => ({
  ownerId: level.ownerId,
  siteId: level.siteId,
  kind: "count",
  delta: new Big(counted).minus(level.quantity).toFixed(),
  counted,
  unitPrice,
});
