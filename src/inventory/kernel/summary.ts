import { distinct, firstOf, SHOWN } from "../../core/lists.js";
import type { Action } from "../../store/inventory-tables.js";
import { actionOf, byRecord, ownerIdOf, rowOf } from "./edits.js";
import { differencesOf } from "./history/diff.js";
import { entriesOf } from "./history/entries.js";
import { hasKind, PART_KINDS } from "./kinds.js";
import type { UnitOfWork } from "./unit-of-work.js";

/** Comments, files and stock are about an item, and do not change what it is. */
const defining = ({ schema, edits }: UnitOfWork) => edits.filter(({ table }) => schema.of(table).role !== "annotating");

/** The catalogue items that were there before, and that this work changes for every machine that holds them. */
export const sharedItemsIn = (work: UnitOfWork) =>
  byRecord(defining(work)).flatMap(([id, own]) => (hasKind(id, PART_KINDS) && actionOf(own) === "update" ? id : []));

/** The machines that a change edited, or that hold something that it edited. */
export async function affectedMachineIds(work: UnitOfWork): Promise<string[]> {
  const ownerIds = defining(work).map((edit) => ownerIdOf(rowOf(edit)));
  const holding = await work.schema.subjects.machinesHolding(work, sharedItemsIn(work));
  return distinct([...ownerIds.filter((id) => hasKind(id, ["machine"])), ...holding]);
}

export const machinesAffected = async (work: UnitOfWork) => (await affectedMachineIds(work)).length;

/** What a change comes to, for whoever must approve it. */
export async function summaryOf(work: UnitOfWork, shown = SHOWN) {
  const groups = byRecord(work.edits);
  const count = (action: Action) => groups.filter(([, edits]) => actionOf(edits) === action).length;
  const records = (await entriesOf(work, groups.slice(0, shown))).map(({ edits, names, ...about }) => ({
    ...about,
    ...(about.action === "update" && firstOf("diff", differencesOf(work.schema, { edits, names }))),
  }));
  return {
    created: count("create"),
    updated: count("update"),
    deleted: count("delete"),
    machinesAffected: await machinesAffected(work),
    ...firstOf("records", records, { shown, total: groups.length }),
  };
}

export type Summary = Awaited<ReturnType<typeof summaryOf>>;
