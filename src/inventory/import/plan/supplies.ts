import { filled } from "../../../core/lists.js";
import { quote } from "../../../core/text.js";
import type { Supply } from "../../../store/inventory-tables.js";
import type { RowSupply, SheetRow } from "../../sheets/rows.js";
import { supplyKey } from "../../subjects/suppliers/supplies.js";
import type { Names } from "./names.js";
import type { Planning } from "./planning.js";

export type Terms = Partial<Pick<Supply, "role" | "prix" | "packSize" | "leadTimeDays">>;
export type PlannedSupply = Pick<Supply, "constructeurId" | "reference"> & Pick<RowSupply, "entryId"> & Terms;

const termsOf = ({ role, prix, packSize, leadTimeDays }: RowSupply): Terms =>
  filled({ role, prix, packSize, leadTimeDays: leadTimeDays === undefined ? undefined : Number(leadTimeDays) });

function warnOfOtherTerm({ warnings }: Planning, { row }: SheetRow, term: string, value: string, first: string): void {
  warnings.push(
    `Row ${row}: the supplier's ${term} ${quote(value)} differs from ${first} on an earlier row of that record. The first is kept.`,
  );
}

/** The first row that gives a term wins. A firm that both makes and sells a part is its supplier. */
function joined<Known extends Terms>(planning: Planning, row: SheetRow, known: Known, terms: Terms): Known {
  for (const term of ["prix", "packSize", "leadTimeDays"] as const) {
    if (known[term] === undefined || terms[term] === undefined || known[term] === terms[term]) continue;
    warnOfOtherTerm(planning, row, term, String(terms[term]), String(known[term]));
  }
  return { ...terms, ...known, ...(terms.role === "supplier" && { role: terms.role }) };
}

/** A record's entries, each once, and the terms that its rows give with no constructeur. */
export function suppliesOf(planning: Planning, rows: SheetRow[], constructeurs: Names) {
  const entries = new Map<string, PlannedSupply>();
  let usualTerms: Terms = {};
  for (const row of rows) {
    for (const supply of row.supplies ?? []) {
      if (!supply.constructeur && (supply.number ?? 1) > 1) {
        const problem = `is missing for the set of columns numbered ${supply.number}. Say whose terms these are`;
        planning.refuse(row, "constructeur", undefined, "BAD_ROW", problem);
        continue;
      }
      if (!supply.constructeur) {
        usualTerms = joined(planning, row, usualTerms, termsOf({ ...supply, role: undefined }));
        continue;
      }
      const entry: PlannedSupply = {
        constructeurId: constructeurs.findOrDraft(supply.constructeur).id,
        reference: supply.reference ?? null,
        entryId: supply.entryId,
      };
      const key = supply.entryId ?? supplyKey(entry);
      const known = entries.get(key) ?? entry;
      if (supply.entryId && known.reference && entry.reference && known.reference !== entry.reference)
        warnOfOtherTerm(planning, row, "reference", entry.reference, known.reference);
      known.reference ??= entry.reference;
      entries.set(key, joined(planning, row, known, termsOf(supply)));
    }
  }
  return { supplies: [...entries.values()], usualTerms: Object.keys(usualTerms).length > 0 ? usualTerms : undefined };
}
