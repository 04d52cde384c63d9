import { newId } from "../../../core/ids.js";
import type { Entity, StockLevel, Supply } from "../../../store/inventory-tables.js";
import type { NewRow } from "../../kernel/edits.js";
import type { UnitOfWork, Update } from "../../kernel/unit-of-work.js";
import { setValuesOfEach } from "../../subjects/fields/setting.js";
import { followModelType } from "../../subjects/model-types/sync.js";
import type { NewMovement } from "../../subjects/stock/ledger.js";
import { countMovement, recordMovements } from "../../subjects/stock/ledger.js";
import { nextRank } from "../../subjects/structure/lines.js";
import { supplyKey } from "../../subjects/suppliers/supplies.js";
import type { Planned } from "../plan/merging.js";

const existingIds = (records: Planned[]) => records.flatMap(({ existing }) => existing?.id ?? []);

async function writeSupplies(work: UnitOfWork, records: Planned[]): Promise<void> {
  const suppliesOf = await work.ownedByEach("supplies", existingIds(records));
  const added: Supply[] = [];
  const updates: Update<"supplies">[] = [];
  const resupplied = new Set<Entity>();
  for (const { existing, entity, supplies } of records) {
    const present = suppliesOf.get(entity.id) ?? [];
    // Those with a reference go first, so that a bare name adds nothing beside them.
    for (const supply of supplies.toSorted((a, b) => Number(!a.reference) - Number(!b.reference))) {
      const same = present.filter(({ constructeurId }) => constructeurId === supply.constructeurId);
      if (same.some((known) => !supply.reference || supplyKey(known) === supplyKey(supply))) continue;
      const bare = same.find(({ reference }) => reference === null);
      if (bare) {
        updates.push({ row: bare, patch: supply });
        present[present.indexOf(bare)] = { ...bare, ...supply };
      } else {
        const row = work.schema.completed("supplies", {
          id: newId("sup"),
          ownerId: entity.id,
          rank: nextRank(present),
          ...supply,
        });
        present.push(row);
        added.push(row);
      }
      if (existing) resupplied.add(existing);
    }
  }
  await work.updateAll("supplies", updates);
  await work.insertAll("supplies", added);
  await work.touch([...resupplied]);
}

/** A quantity in a sheet opens its level, or is a count of it. One that agrees with the level changes nothing. */
async function writeStock(work: UnitOfWork, records: Planned[]): Promise<void> {
  const levelsOf = await work.ownedByEach("stock", existingIds(records));
  const added: NewRow<StockLevel>[] = [];
  const updates: Update<"stock">[] = [];
  const movements: NewMovement[] = [];
  for (const { entity, stock } of records) {
    for (const level of stock) {
      const { siteId, quantity } = level;
      const row = levelsOf.get(entity.id)?.find((known) => known.siteId === siteId);
      if (row) {
        updates.push({ row, patch: level });
        if (quantity !== undefined && quantity !== row.quantity)
          movements.push(countMovement(row, quantity, entity.prix));
      } else {
        added.push({ id: newId("stk"), ownerId: entity.id, ...level, quantity: quantity ?? "0" });
        movements.push({ ownerId: entity.id, siteId, kind: "opening", delta: quantity ?? "0", unitPrice: entity.prix });
      }
    }
  }
  await work.updateAll("stock", updates);
  await work.insertAll("stock", added);
  await recordMovements(work, movements);
}

/** Writes the records in bulk, with the sites and constructeurs that they need. Returns the warnings. */
export async function writeRecords(work: UnitOfWork, records: Planned[], needed: Entity[]): Promise<string[]> {
  await work.insertAll("entities", [...needed, ...records.flatMap(({ existing, entity }) => (existing ? [] : entity))]);
  await work.updateAll(
    "entities",
    records.flatMap(({ existing, entity }) => (existing ? { row: existing, patch: entity } : [])),
  );
  await writeSupplies(
    work,
    records.filter(({ supplies }) => supplies.length > 0),
  );
  await setValuesOfEach(
    work,
    records.flatMap(({ entity, values }) => (values.length > 0 ? { ownerId: entity.id, values } : [])),
  );
  await writeStock(
    work,
    records.filter(({ stock }) => stock.length > 0),
  );
  const retyped = records.filter(({ existing, entity }) => entity.modelTypeId !== (existing?.modelTypeId ?? null));
  return followModelType(
    work,
    retyped.map(({ entity }) => entity),
  );
}
