import { distinct, groupBy } from "../../../core/lists.js";
import type { Movement, StockLevel } from "../../../store/inventory-tables.js";
import { changesAny, type Edit, editsOf, rowOf } from "../../kernel/edits.js";
import type { Entities } from "../../kernel/reader.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { usedPartsIn } from "../repairs/used-parts.js";
import { levelsWithinReach } from "../stock/drawing.js";
import { placeKey } from "../stock/ledger.js";
import { SETTINGS } from "../stock/levels.js";

/** A record that a change writes to, and the sites of which any one will do for it. Null is what all sites share. */
export interface Spot {
  ownerId: string;
  siteIds: (string | null)[];
  isStock?: boolean;
}

/** Whether it corrects a job that had drawn this part from this store already. */
function correctsAJob(work: UnitOfWork, { interventionId, ownerId, siteId }: Movement): boolean {
  const job = work.editOf("interventions", interventionId ?? "")?.before ?? null;
  return usedPartsIn(job).some((part) => part.itemId === ownerId && part.siteId === siteId);
}

/** Whether a movement is part of a machine's use of its store: a withdrawal, or taking back one that was made. */
function servesMachine(
  work: UnitOfWork,
  edit: Edit<"movements">,
  machineSiteId: string,
  known: Entities,
  levels: StockLevel[],
): boolean {
  const { kind, siteId, interventionId }: Movement = rowOf(edit);
  if (!known.has(siteId) || !known.has(machineSiteId)) return false;
  if (kind === "withdrawal" && !edit.before && !correctsAJob(work, rowOf(edit)))
    return levelsWithinReach(known, machineSiteId, levels).some((level) => level.siteId === siteId);
  // A nearer store may have opened since.
  const topOf = (id: string) => known.lineage(id).at(-1)?.id;
  const isOfAJob = kind === "withdrawal" || (kind === "return" && interventionId !== null);
  return isOfAJob && topOf(siteId) === topOf(machineSiteId);
}

/** A level's sums, and the rows that balance its ledger, go wherever the movements that cause them may go. */
export async function spotsOfStock(work: UnitOfWork, edits: Edit[], undoesOwn: boolean): Promise<Spot[]> {
  const movements = editsOf(edits, "movements");
  const causes = movements.filter((edit) => rowOf(edit).origin !== "balance");
  const caused = new Set(causes.map((edit) => placeKey(rowOf(edit))));
  const forMachines = causes.map(rowOf).filter(({ machineId }) => machineId !== null);
  const machines = await work.entities(forMachines.map(({ machineId }) => machineId));
  const levels = await work.rows("stock", "ownerId", distinct(forMachines.map(({ ownerId }) => ownerId)));
  const levelsOf = groupBy(levels, ({ ownerId }) => ownerId);
  const known = await work.entities([...levels, ...forMachines, ...machines.values()].map(({ siteId }) => siteId));

  const ofCauses = causes.flatMap((edit): Spot[] => {
    const { ownerId, siteId, kind, delta, machineId } = rowOf(edit);
    const isOwnAct = edit.before === null || undoesOwn;
    // The movement by which it left is what must be in scope.
    if (isOwnAct && kind === "transfer" && !delta.startsWith("-")) return [];
    const machineSiteId = machines.get(machineId ?? "")?.siteId;
    const isForMachine =
      isOwnAct && machineSiteId && servesMachine(work, edit, machineSiteId, known, levelsOf.get(ownerId) ?? []);
    return [{ ownerId, siteIds: isForMachine ? [siteId, machineSiteId] : [siteId] }];
  });
  const settings = editsOf(edits, "stock")
    .filter((edit) => changesAny(edit, SETTINGS))
    .map(rowOf);
  const uncaused = [...editsOf(edits, "stock").map(rowOf), ...movements.map(rowOf)].filter(
    (row) => !caused.has(placeKey(row)),
  );
  const others = [...settings, ...uncaused].map(({ ownerId, siteId }) => ({ ownerId, siteIds: [siteId] }));
  return [...ofCauses, ...others].map((spot) => ({ ...spot, isStock: true }));
}
