import { distinct, groupBy } from "../../../core/lists.js";
import type { Entity } from "../../../store/inventory-tables.js";
import type { Demands } from "../../kernel/demands.js";
import { changesAny, type Edit, editsOf, ownerIdOf, rowOf } from "../../kernel/edits.js";
import { mention, nounOf } from "../../kernel/kinds.js";
import { MOST_SITE_LEVELS } from "../../kernel/reader.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { type Spot, spotsOfStock } from "./stock-places.js";

const sides = ({ before, after }: Edit) => distinct([before, after]);

/** A site that is made, or moved, also changes the sites around it. So no batch can pull another site into its scope. */
function spotsOfSite(edit: Edit<"entities">): Spot[] {
  const { id } = rowOf(edit);
  const isPlaced = edit.after !== null && (!edit.before || changesAny(edit, ["parentId"]));
  const parents = isPlaced ? distinct([edit.before, edit.after]).map(({ parentId }) => parentId) : [];
  return [id, ...parents].map((siteId) => ({ ownerId: id, siteIds: [siteId] }));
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

/** A refusal names things as they still are, and not as the refused change would have left them. */
function asItIs(
  work: UnitOfWork,
  { ownerId, siteIds: [siteId], isStock }: Spot,
  owner: Entity | undefined,
  lineage: Entity[],
): string {
  const before = (record: Entity) => work.editOf("entities", record.id)?.before ?? record;
  const isNew = work.editOf("entities", ownerId)?.before === null;
  const record = owner ? (isNew ? `a new ${nounOf(owner.kind)} "${owner.name}"` : mention(before(owner))) : ownerId;
  if (siteId === ownerId) return record;
  const path = lineage
    .map((site) => before(site).name)
    .reverse()
    .join(" / ");
  if (!path) return `${record}${owner?.kind === "site" ? " at the top of the tree" : ", which all sites share"}`;
  return `${isStock ? "the stock of " : ""}${record} at "${path}"`;
}

const STOCK_ADVICE =
  "From outside your sites, you may only withdraw for one of your machines, named in machineId, from the nearest store that stocks the part. To put back, correct the job or undo it. Otherwise, ask whoever keeps that store.";

/** Where a change writes, with one example for each place. `undoesOwn` is for an undo of its caller's own changes. */
export async function placesOf(work: UnitOfWork, undoesOwn: boolean): Promise<Demands["places"]> {
  const bySites = groupBy(await spotsOf(work, undoesOwn), ({ siteIds }) => siteIds.join());
  const spots = distinct([...bySites.values()].map(([first]) => first));
  const sites = await sitesAround(work, distinct(spots.flatMap(({ siteIds }) => siteIds)));
  const owners = await work.entitiesEvenDeleted(spots.map(({ ownerId }) => ownerId));
  return spots.map((spot) => {
    const lineages = spot.siteIds.map((id) => lineageIn(sites, id));
    return {
      siteIds: distinct(lineages.flat().map(({ id }) => id)),
      what: asItIs(work, spot, owners.get(spot.ownerId), lineages[0] ?? []),
      advice: spot.isStock ? STOCK_ADVICE : "Ask someone who may, or leave a comment.",
    };
  });
}
