import { distinct, firstOf, SHOWN } from "../../core/lists.js";
import type { Action } from "../../store/inventory-tables.js";
import { isLink, linesAbove } from "../subjects/structure/graph.js";
import { differencesOf } from "./diff.js";
import { actionOf, byRecord, entriesOf } from "./history-format.js";
import { hasKind, PART_KINDS } from "./kinds.js";
import type { Reader } from "./reader.js";
import { ownerIdOf } from "./rows.js";
import { type Edit, rowOf, type UnitOfWork } from "./unit-of-work.js";

/** Comments, files and stock are about an item, and do not change what it is. */
const defining = (edits: Edit[]) => edits.filter(({ table }) => !["comments", "documents", "stock"].includes(table));

/** The catalogue items that were there before, and that these edits change for every machine that holds them. */
export const sharedItemsIn = (edits: Edit[]) =>
  byRecord(defining(edits)).flatMap(([id, own]) => (hasKind(id, PART_KINDS) && actionOf(own) === "update" ? id : []));

export const machinesHolding = async (reader: Reader, itemIds: string[]) =>
  new Set((await linesAbove(reader, itemIds)).filter(isLink).map(({ ownerId }) => ownerId));

/** The machines that a change edited, or that hold something that it edited. */
export async function machinesAffected(work: UnitOfWork): Promise<number> {
  const edits = defining(work.edits);
  const edited = edits.map((edit) => ownerIdOf(rowOf(edit))).filter((id) => hasKind(id, ["machine"]));
  return distinct([...edited, ...(await machinesHolding(work, sharedItemsIn(edits)))]).length;
}

/** What a change comes to, for whoever must approve it. */
export async function summaryOf(work: UnitOfWork) {
  const groups = byRecord(work.edits);
  const count = (action: Action) => groups.filter(([, edits]) => actionOf(edits) === action).length;
  const records = (await entriesOf(work, groups.slice(0, SHOWN))).map(({ edits, names, ...about }) => ({
    ...about,
    ...(about.action === "update" &&
      firstOf(
        "diff",
        differencesOf(edits, (id) => names[id] ?? id),
      )),
  }));
  return {
    created: count("create"),
    updated: count("update"),
    deleted: count("delete"),
    machinesAffected: await machinesAffected(work),
    records,
    ...(groups.length > SHOWN && { recordsTotal: groups.length }),
  };
}
