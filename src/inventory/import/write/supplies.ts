import { newId } from "../../../core/ids.js";
import { listed } from "../../../core/lists.js";
import type { Supply } from "../../../store/inventory-tables.js";
import { touchOwners } from "../../kernel/records.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { nextRank } from "../../subjects/structure/lines.js";
import { supplyKey, usualSupply } from "../../subjects/suppliers/supplies.js";
import type { Planned } from "../plan/merging.js";
import type { PlannedSupply } from "../plan/supplies.js";

/** The entry that a sheet's one stands for. A bare name adds nothing beside a reference, and a reference fills a bare entry. */
function counterpartOf(wanted: PlannedSupply, entries: Supply[]): Supply | undefined {
  const same = entries.filter(({ constructeurId }) => constructeurId === wanted.constructeurId);
  const exact = same.find((entry) => supplyKey(entry) === supplyKey(wanted));
  const exported = same.find(({ id }) => id === wanted.entryId);
  if (exported && (!exact || wanted.reference === null)) return exported;
  if (exact || wanted.reference === null) return exact ?? same[0];
  return same.find(({ reference }) => reference === null);
}

function entriesAfter(work: UnitOfWork, { entity, supplies }: Planned, stored: Supply[]): Supply[] {
  const entries = [...stored];
  for (const planned of supplies) {
    const { entryId, ...wanted } = planned;
    const known = counterpartOf(planned, entries);
    const references =
      known?.id === entryId ? [wanted.reference, known?.reference] : [known?.reference, wanted.reference];
    if (known) entries[entries.indexOf(known)] = { ...known, ...wanted, reference: references.find(Boolean) ?? null };
    else
      entries.push(
        work.schema.completed("supplies", { id: newId("sup"), ownerId: entity.id, rank: nextRank(entries), ...wanted }),
      );
  }
  return entries;
}

/** Adds entries and corrects their terms. It removes none. Returns the warnings. */
export async function writeSupplies(work: UnitOfWork, records: Planned[]): Promise<string[]> {
  const suppliesOf = await work.ownedByEach(
    "supplies",
    records.flatMap(({ existing }) => existing?.id ?? []),
  );
  const added: Supply[] = [];
  const updates: { row: Supply; patch: Supply }[] = [];
  const unsupplied: string[] = [];
  for (const record of records) {
    const stored = suppliesOf.get(record.entity.id) ?? [];
    const entries = entriesAfter(work, record, stored);
    const usual = usualSupply(entries);
    if (!usual) unsupplied.push(String(record.rows[0].row));
    for (const [index, entry] of entries.entries()) {
      const [row, patch] = [
        stored[index],
        entry === usual && record.usualTerms ? { ...entry, ...record.usualTerms } : entry,
      ];
      if (row) updates.push({ row, patch });
      else added.push(patch);
    }
  }
  await work.updateAll("supplies", updates);
  await work.insertAll("supplies", added);
  const changed = [...added, ...updates.map(({ row }) => row).filter(({ id }) => work.editOf("supplies", id))];
  await touchOwners(
    work,
    "supplies",
    changed.filter(({ ownerId }) => !work.editOf("entities", ownerId)),
  );
  return unsupplied.length > 0
    ? [`A lead time, a pack size or a supplier's price needs a supplier, and is left out of row ${listed(unsupplied)}.`]
    : [];
}
