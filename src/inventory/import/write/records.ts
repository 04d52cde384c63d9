import { newId } from "../../../core/ids.js";
import type { Entity, StockLevel } from "../../../store/inventory-tables.js";
import type { NewRow } from "../../kernel/edits.js";
import type { UnitOfWork, Update } from "../../kernel/unit-of-work.js";
import { setValuesOfEach } from "../../subjects/fields/setting.js";
import { storeSubstitutes } from "../../subjects/lifecycle/substitutes.js";
import { followModelType } from "../../subjects/model-types/sync.js";
import type { NewMovement } from "../../subjects/stock/ledger.js";
import { countMovement, orderMovement, recordMovements } from "../../subjects/stock/ledger.js";
import type { Planned } from "../plan/merging.js";
import { writeSupplies } from "./supplies.js";

const existingIds = (records: Planned[]) => records.flatMap(({ existing }) => existing?.id ?? []);

/** A quantity in a sheet opens its level, or is a count of it. One that agrees with the level changes nothing. */
async function writeStock(work: UnitOfWork, records: Planned[]): Promise<void> {
  const levelsOf = await work.ownedByEach("stock", existingIds(records));
  const added: NewRow<StockLevel>[] = [];
  const updates: Update<"stock">[] = [];
  const movements: NewMovement[] = [];
  for (const { entity, stock } of records) {
    for (const level of stock) {
      const { siteId, quantity } = level;
      const onOrder = level.onOrder === "0" ? null : level.onOrder;
      const row = levelsOf.get(entity.id)?.find((known) => known.siteId === siteId);
      if (row) {
        updates.push({ row, patch: { ...level, onOrder } });
        if (quantity !== undefined && quantity !== row.quantity)
          movements.push(countMovement(row, quantity, entity.prix));
      } else {
        added.push({ id: newId("stk"), ownerId: entity.id, ...level, onOrder, quantity: quantity ?? "0" });
        movements.push({ ownerId: entity.id, siteId, kind: "opening", delta: quantity ?? "0", unitPrice: entity.prix });
      }
      if (onOrder !== undefined && onOrder !== (row?.onOrder ?? null))
        movements.push(orderMovement({ ownerId: entity.id, siteId }, onOrder));
    }
  }
  await work.updateAll("stock", updates);
  await work.insertAll("stock", added);
  await recordMovements(work, movements);
}

/** Writes the records in bulk, with the sites, constructeurs and model types that they need. Returns the warnings. */
export async function writeRecords(work: UnitOfWork, records: Planned[], needed: Entity[]): Promise<string[]> {
  await work.insertAll("entities", [...needed, ...records.flatMap(({ existing, entity }) => (existing ? [] : entity))]);
  await work.updateAll(
    "entities",
    records.flatMap(({ existing, entity }) => (existing ? { row: existing, patch: entity } : [])),
  );
  const unsupplied = await writeSupplies(
    work,
    records.filter(({ supplies, usualTerms }) => supplies.length > 0 || usualTerms),
  );
  for (const { entity, substituteIds } of records)
    if (substituteIds) await storeSubstitutes(work, entity, substituteIds);
  await setValuesOfEach(
    work,
    records.flatMap(({ entity, values }) => (values.length > 0 ? { ownerId: entity.id, values } : [])),
  );
  await writeStock(
    work,
    records.filter(({ stock }) => stock.length > 0),
  );
  const retyped = records.filter(({ existing, entity }) => entity.modelTypeId !== (existing?.modelTypeId ?? null));
  return [
    ...unsupplied,
    ...(await followModelType(
      work,
      retyped.map(({ entity }) => entity),
    )),
  ];
}
