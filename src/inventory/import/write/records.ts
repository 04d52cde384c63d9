import { newId } from "../../../core/ids.js";
import { breathe } from "../../../core/turns.js";
import type { Entity, FieldValue, StockLevel, Supply } from "../../../store/inventory-tables.js";
import type { NewRow } from "../../kernel/rows.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { rowFor } from "../../subjects/fields/setting.js";
import { followModelType } from "../../subjects/model-types/sync.js";
import { nextRank } from "../../subjects/structure/graph.js";
import { supplyKey } from "../../subjects/suppliers/supplies.js";
import type { Planned } from "../plan/merging.js";

const existingIds = (records: Planned[]) => records.flatMap(({ existing }) => existing?.id ?? []);

async function writeSupplies(work: UnitOfWork, records: Planned[]): Promise<void> {
  const suppliesOf = await work.ownedByEach("supplies", existingIds(records));
  const added: Supply[] = [];
  for (const { existing, entity, supplies } of records) {
    await breathe();
    const present = suppliesOf.get(entity.id) ?? [];
    // Those with a reference go first, so that a bare name adds nothing beside them.
    for (const supply of supplies.toSorted((a, b) => Number(!a.reference) - Number(!b.reference))) {
      const same = present.filter(({ constructeurId }) => constructeurId === supply.constructeurId);
      if (same.some((known) => !supply.reference || supplyKey(known) === supplyKey(supply))) continue;
      const bare = same.find(({ reference }) => reference === null);
      if (bare) present[present.indexOf(bare)] = await work.update("supplies", bare, supply);
      else {
        const row = { id: newId("sup"), ownerId: entity.id, rank: nextRank(present), ...supply };
        present.push(row);
        added.push(row);
      }
      if (existing) await work.touch(existing);
    }
  }
  await work.insert("supplies", added);
}

async function writeValues(work: UnitOfWork, records: Planned[]): Promise<void> {
  const valuesOf = await work.ownedByEach("fieldValues", existingIds(records));
  const added: FieldValue[] = [];
  for (const { entity, values } of records) {
    await breathe();
    for (const typed of values) {
      const row = rowFor(typed, valuesOf.get(entity.id) ?? []);
      if (row) await work.update("fieldValues", row, typed.fieldId === null ? { ...typed, name: row.name } : typed);
      else added.push({ id: newId("val"), ownerId: entity.id, ...typed });
    }
  }
  await work.insert("fieldValues", added);
}

async function writeStock(work: UnitOfWork, records: Planned[]): Promise<void> {
  const levelsOf = await work.ownedByEach("stock", existingIds(records));
  const added: NewRow<StockLevel>[] = [];
  for (const { entity, stock } of records) {
    await breathe();
    for (const level of stock) {
      const row = levelsOf.get(entity.id)?.find(({ siteId }) => siteId === level.siteId);
      if (row) await work.update("stock", row, level);
      else added.push({ id: newId("stk"), ownerId: entity.id, ...level, quantity: level.quantity ?? "0" });
    }
  }
  await work.insert("stock", added);
}

/** Writes the records in bulk, with the sites and constructeurs that they need. Returns the warnings. */
export async function writeRecords(work: UnitOfWork, records: Planned[], needed: Entity[]): Promise<string[]> {
  await work.insert("entities", [...needed, ...records.flatMap(({ existing, entity }) => (existing ? [] : entity))]);
  for (const { existing, entity } of records) {
    await breathe();
    if (existing) await work.update("entities", existing, entity);
  }
  await writeSupplies(
    work,
    records.filter(({ supplies }) => supplies.length > 0),
  );
  await writeValues(
    work,
    records.filter(({ values }) => values.length > 0),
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
