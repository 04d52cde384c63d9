import { distinct, groupBy } from "../../../core/lists.js";
import type { Entity, Movement, StockLevel } from "../../../store/inventory-tables.js";
import type { Demands } from "../../kernel/demands.js";
import { changesAny, type Edit, editsOf, ownerIdOf, rowOf } from "../../kernel/edits.js";
import { mention } from "../../kernel/kinds.js";
import { type Entities, MOST_SITE_LEVELS } from "../../kernel/reader.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { levelsWithinReach } from "../stock/drawing.js";
import { placeKey } from "../stock/ledger.js";
import { SETTINGS } from "../stock/levels.js";

/** A record that a change writes to, and the sites of which any one will do for it. Null is what all sites share. */
interface Spot {
  ownerId: string;
  siteIds: (string | null)[];
}

const sides = ({ before, after }: Edit) => distinct([before, after]);

/** A site that is made, or moved, also changes the sites around it. So no batch can pull another site into its scope. */
function spotsOfSite(edit: Edit<"entities">): Spot[] {
  const { id } = rowOf(edit);
  const isPlaced = edit.after !== null && (!edit.before || changesAny(edit, ["parentId"]));
  const parents = isPlaced ? distinct([edit.before, edit.after]).map(({ parentId }) => parentId) : [];
  return [id, ...parents].map((siteId) => ({ ownerId: id, siteIds: [siteId] }));
}

/** Whether a movement is part of a machine's use of its store: a withdrawal, or taking back one that was made. */
function servesMachine(edit: Edit<"movements">, machineSiteId: string, known: Entities, levels: StockLevel[]): boolean {
  const { kind, siteId, interventionId }: Movement = rowOf(edit);
  if (!known.has(siteId) || !known.has(machineSiteId)) return false;
  if (kind === "withdrawal" && !edit.before)
    return levelsWithinReach(known, machineSiteId, levels).some((level) => level.siteId === siteId);
  // A nearer store may have opened since.
  const topOf = (id: string) => known.lineage(id).at(-1)?.id;
  const isOfAJob = kind === "withdrawal" || (kind === "return" && interventionId !== null);
  return isOfAJob && topOf(siteId) === topOf(machineSiteId);
}

/** A level's sums, and the rows that balance its ledger, go wherever the movements that cause them may go. */
async function spotsOfStock(work: UnitOfWork, edits: Edit[], undoesOwn: boolean): Promise<Spot[]> {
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
      isOwnAct && machineSiteId && servesMachine(edit, machineSiteId, known, levelsOf.get(ownerId) ?? []);
    return [{ ownerId, siteIds: isForMachine ? [siteId, machineSiteId] : [siteId] }];
  });
  const settings = editsOf(edits, "stock")
    .filter((edit) => changesAny(edit, SETTINGS))
    .map(rowOf);
  const uncaused = [...editsOf(edits, "stock").map(rowOf), ...movements.map(rowOf)].filter(
    (row) => !caused.has(placeKey(row)),
  );
  return [...ofCauses, ...[...settings, ...uncaused].map(({ ownerId, siteId }) => ({ ownerId, siteIds: [siteId] }))];
}

async function spotsOf(work: UnitOfWork, undoesOwn: boolean): Promise<Spot[]> {
  const { allEdits, schema } = work;
  // Anyone may comment on anything, and take their own comment back.
  const isFreeComment = ({ table, before, after }: Edit) =>
    table === "comments" && (work.undoes.length === 0 ? !before : undoesOwn && !(before && after));
  // An undo of two changes that cancel out leaves their rows as they are, and still marks both as undone.
  const plain = [...allEdits, ...work.idleEdits].filter(
    (edit) => edit.table !== "stock" && edit.table !== "movements" && !isFreeComment(edit),
  );
  const owners = await work.entitiesEvenDeleted(plain.flatMap(sides).map(ownerIdOf));
  const ofRows = plain.flatMap((edit) =>
    sides(edit).map((row) => {
      const ownerId = ownerIdOf(row);
      return { ownerId, siteIds: [schema.of(edit.table).siteOf(row, owners.at(ownerId))] };
    }),
  );
  const sites = editsOf(allEdits, "entities").filter((edit) => rowOf(edit).kind === "site");
  return [...ofRows, ...sites.flatMap(spotsOfSite), ...(await spotsOfStock(work, allEdits, undoesOwn))];
}

/** These sites and all that they lie in, as the change leaves them, with those that it deletes. */
async function sitesAround(work: UnitOfWork, siteIds: string[]): Promise<Map<string, Entity>> {
  const sites = new Map<string, Entity>();
  for (let wanted = siteIds; wanted.length > 0; ) {
    const found = [...(await work.entitiesEvenDeleted(wanted)).values()];
    for (const site of found) sites.set(site.id, site);
    wanted = distinct(found.map(({ parentId }) => parentId)).filter((id) => !sites.has(id));
  }
  return sites;
}

function lineageIn(sites: Map<string, Entity>, siteId: string | null): Entity[] {
  const lineage: Entity[] = [];
  for (
    let site = sites.get(siteId ?? "");
    site && lineage.length < MOST_SITE_LEVELS;
    site = sites.get(site.parentId ?? "")
  )
    lineage.push(site);
  return lineage;
}

/** Where a change writes, with one example for each place. `undoesOwn` is for an undo of its caller's own changes. */
export async function placesOf(work: UnitOfWork, undoesOwn: boolean): Promise<Demands["places"]> {
  const bySites = groupBy(await spotsOf(work, undoesOwn), ({ siteIds }) => siteIds.join());
  const spots = distinct([...bySites.values()].map(([first]) => first));
  const sites = await sitesAround(work, distinct(spots.flatMap(({ siteIds }) => siteIds)));
  const owners = await work.entitiesEvenDeleted(spots.map(({ ownerId }) => ownerId));
  return spots.map(({ ownerId, siteIds }) => {
    const lineages = siteIds.map((id) => lineageIn(sites, id));
    const owner = owners.get(ownerId);
    const path = (lineages[0] ?? [])
      .map(({ name }) => name)
      .reverse()
      .join(" / ");
    const isTopSite = owner?.kind === "site" && !path;
    const where = path ? ` at "${path}"` : isTopSite ? " at the top of the tree" : ", which all sites share";
    const isThatSite = siteIds[0] === ownerId;
    return {
      siteIds: distinct(lineages.flat().map(({ id }) => id)),
      what: `${owner ? mention(owner) : ownerId}${isThatSite ? "" : where}`,
    };
  });
}
