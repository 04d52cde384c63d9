// The constructeur entries of an export's row, each beside the stored one that it was made from.
import { distinct } from "../../../core/lists.js";
import type { Supply } from "../../../store/inventory-tables.js";
import { SUPPLY_FIELDS } from "../../sheets/fields.js";
import type { RowSupply, SheetRow } from "../../sheets/rows.js";
import { type ComparedCell, compared, labelNow } from "./compared-cell.js";
import type { States } from "./states.js";

const EDITABLE = ["supplierReference", "supplierRole", "supplierPrix", "packSize", "leadTimeDays"] as const;

/** By its constructeur and reference, else by its columns: those two cells may have been corrected or deleted. */
function originsOf(entries: RowSupply[], exported: Supply[], states: States): Map<RowSupply, Supply> {
  const hasFirm = ({ constructeur }: RowSupply, { constructeurId }: Supply) =>
    constructeur !== undefined && states.idThen("constructeur", constructeur) === constructeurId;
  const origins = new Map<RowSupply, Supply>();
  for (const entry of entries) {
    const same = exported.find((supply) => hasFirm(entry, supply) && supply.reference === (entry.reference ?? null));
    if (same) origins.set(entry, same);
  }
  const taken = new Set(origins.values());
  for (const entry of entries.filter((each) => !origins.has(each))) {
    const there = exported[(entry.number ?? 0) - 1];
    if (there && !taken.has(there) && (!entry.constructeur || hasFirm(entry, there))) origins.set(entry, there);
  }
  return origins;
}

function entryCells(row: SheetRow, entry: RowSupply, was: Supply, states: States): ComparedCell[] {
  const is = states.now.owned("supplies", was.ownerId).find(({ id }) => id === was.id);
  const firm = labelNow(states, (is ?? was).constructeurId) ?? undefined;
  const cells = EDITABLE.flatMap((field) => {
    const term = SUPPLY_FIELDS[field];
    return compared(field, entry[term], was[term]?.toString(), is?.[term]?.toString(), () => delete entry[term], firm);
  });
  Object.assign(entry, { constructeur: firm, entryId: is?.id });
  if (is) return cells;

  entry.reference ??= was.reference ?? undefined;
  const spelled = distinct([firm, was.reference]).join(" ");
  const leave = () => Object.assign(row, { supplies: row.supplies?.filter((other) => other !== entry) });
  return [...compared("constructeur", spelled, spelled, null, leave), ...cells];
}

/** `row` is changed where it names a constructeur that has since been renamed or merged. */
export function supplyCells(row: SheetRow, states: States, id: string): ComparedCell[] {
  const entries = row.supplies ?? [];
  const origins = originsOf(entries, states.then.owned("supplies", id), states);
  return entries.flatMap((entry) => {
    const was = origins.get(entry);
    if (was) return entryCells(row, entry, was, states);
    const firmId = entry.constructeur && states.idThen("constructeur", entry.constructeur);
    if (firmId) entry.constructeur = labelNow(states, firmId) ?? undefined;
    return [];
  });
}
