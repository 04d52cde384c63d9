import { groupBy } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import type { Supply } from "../../../store/inventory-tables.js";
import { mention } from "../../kernel/kinds.js";
import { reconciled } from "../../kernel/merging.js";
import { touchOwners } from "../../kernel/records.js";
import type { Merge } from "../../kernel/table.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { shownTerm, TERMS } from "./supplies.js";

/** Of a constructeur's entries, the one for the same article: it has the same reference, or one of the two has none. */
const twinOf = ({ reference }: Supply, entries: Supply[]) =>
  entries.find((entry) => fold(entry.reference ?? "") === fold(reference ?? "")) ??
  entries.find((entry) => reference === null || entry.reference === null);

async function absorb(work: UnitOfWork, merge: Merge, [twin, entry]: [Supply, Supply], of: string, rank: number) {
  const terms = reconciled<"supplies">(merge, [twin, entry], TERMS, of, shownTerm);
  await work.remove("supplies", [entry]);
  await work.update("supplies", twin, { ...terms, reference: twin.reference ?? entry.reference, rank });
}

/** The kept part's entries stay first, so its usual supplier stays. */
async function mergeEntriesOfParts(work: UnitOfWork, merge: Merge): Promise<void> {
  const coming = await work.owned("supplies", [merge.old.id]);
  const makers = await work.entities(coming.map(({ constructeurId }) => constructeurId));
  for (const entry of coming) {
    const own = await work.owned("supplies", [merge.kept.id]);
    const twin = twinOf(
      entry,
      own.filter(({ constructeurId }) => constructeurId === entry.constructeurId),
    );
    if (twin) await absorb(work, merge, [twin, entry], makers.at(entry.constructeurId).name, twin.rank);
    else await work.update("supplies", entry, { ownerId: merge.kept.id, rank: (own.at(-1)?.rank ?? -1) + 1 });
  }
}

/** Only where an item has both. The kernel turns the other entries to the kept constructeur. */
async function mergeEntriesOfConstructeurs(work: UnitOfWork, merge: Merge): Promise<void> {
  const keptEntries = groupBy(await work.rows("supplies", "constructeurId", [merge.kept.id]), ({ ownerId }) => ownerId);
  const doubled = (await work.rows("supplies", "constructeurId", [merge.old.id])).filter(({ ownerId }) =>
    keptEntries.has(ownerId),
  );
  const items = await work.entities(doubled.map(({ ownerId }) => ownerId));
  for (const entry of doubled) {
    const present = (keptEntries.get(entry.ownerId) ?? []).map((row) => work.editOf("supplies", row.id)?.after ?? row);
    const twin = twinOf(entry, present);
    if (twin)
      await absorb(work, merge, [twin, entry], mention(items.at(entry.ownerId)), Math.min(twin.rank, entry.rank));
  }
  await touchOwners(work, "supplies", doubled);
}

export const mergeSupplies = (work: UnitOfWork, merge: Merge) =>
  (merge.old.kind === "constructeur" ? mergeEntriesOfConstructeurs : mergeEntriesOfParts)(work, merge);
