import { at, invalid } from "../../../core/errors.js";
import { newId } from "../../../core/ids.js";
import type { Entity } from "../../../store/inventory-tables.js";
import { rowOf } from "../../kernel/edits.js";
import { codeOrName, mention, PART_KINDS } from "../../kernel/kinds.js";
import { recordTool } from "../../kernel/records.js";
import type { Merge, TableDescription } from "../../kernel/table.js";
import { PLAIN_UNDO, siteOfOwner } from "../../kernel/table.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { findAmong } from "../../search/find.js";

/** Replaces a part's list, and gives the part as it then is. */
export async function setSubstitutes(work: UnitOfWork, part: Entity, given: string[]): Promise<Entity> {
  const ids = new Set<string>();
  for (const [index, text] of given.entries()) {
    const other = await at(`substituteIds[${index}]`, () => findAmong(work, PART_KINDS, text, "substituteIds"));
    if (other.id === part.id)
      throw invalid(`substituteIds has ${mention(part)} itself. Give only other parts`, {
        code: "ITSELF",
        argument: "substituteIds",
      });
    ids.add(other.id);
  }
  return storeSubstitutes(work, part, [...ids]);
}

export async function storeSubstitutes(work: UnitOfWork, part: Entity, ids: string[]): Promise<Entity> {
  const existing = await work.owned("substitutes", [part.id]);
  if (existing.map(({ substituteId }) => substituteId).join() === ids.join()) return part;
  await work.remove(
    "substitutes",
    existing.filter(({ substituteId }) => !ids.includes(substituteId)),
  );
  for (const [rank, substituteId] of ids.entries()) {
    const row = existing.find((known) => known.substituteId === substituteId);
    if (row) await work.update("substitutes", row, { rank });
    else await work.insert("substitutes", { id: newId("sub"), ownerId: part.id, rank, substituteId });
  }
  await work.touch([part]);
  return work.editOf("entities", part.id)?.after ?? part;
}

async function merge(work: UnitOfWork, { kept, old }: Merge): Promise<void> {
  const own = await work.owned("substitutes", [kept.id]);
  const needless = new Set([kept.id, ...own.map(({ substituteId }) => substituteId)]);
  const coming = await work.owned("substitutes", [old.id]);
  const firstRank = (own.at(-1)?.rank ?? -1) + 1;
  await work.remove("substitutes", [
    ...own.filter(({ substituteId }) => substituteId === old.id),
    ...coming.filter(({ substituteId }) => needless.has(substituteId)),
  ]);
  const moving = coming.filter(({ substituteId }) => !needless.has(substituteId));
  await work.updateAll(
    "substitutes",
    moving.map((row, index) => ({ row, patch: { ownerId: kept.id, rank: firstRank + index } })),
  );
}

export const SUBSTITUTES: TableDescription<"substitutes"> = {
  noun: "substitute",
  // A part that is replaced everywhere may still be fitted while it lasts.
  columns: { rank: "data", substituteId: { pointsAt: PART_KINDS, follows: false } },
  derive: () => ({}),
  owners: PART_KINDS,
  isLedger: false,
  role: "versioned",
  siteOf: siteOfOwner,
  rules: {
    faultOf: ({ ownerId, substituteId }, known) =>
      ownerId === substituteId ? `The ${mention(known.at(ownerId))} would be its own substitute.` : undefined,
    onePerOwner: { what: "entry for one substitute", keyOf: ({ substituteId }) => substituteId },
    across: [],
  },
  diff: (edit, words) => words.line("substitute", words.nameOf(rowOf(edit).substituteId), ["substituteId"]),
  undo: PLAIN_UNDO,
  toolFor: (_edit, owner) => owner && recordTool(owner),
  search: null,
  clone: null,
  merge,
  export: {
    as: "cells",
    cellsOf: (rows, known) => ({
      substitutes: rows.map(({ substituteId }) => codeOrName(known.at(substituteId))).join("\n"),
    }),
  },
  beforeDelete: null,
};
