import { keysOf } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import type { Supply } from "../../../store/inventory-tables.js";
import { type Edit, rowOf } from "../../kernel/edits.js";
import { difference } from "../../kernel/history/diff.js";
import { ITEM_KINDS } from "../../kernel/kinds.js";
import type { Entities } from "../../kernel/reader.js";
import { recordTool } from "../../kernel/records.js";
import type { ExportCells, TableDescription } from "../../kernel/table.js";
import { PLAIN_UNDO, siteOfOwner } from "../../kernel/table.js";
import { SUPPLY_FIELDS } from "../../sheets/fields.js";
import { mergeSupplies } from "./merge.js";
import { shownTerm, supplyKey, TERMS } from "./supplies.js";

const numbered = (header: string, index: number) => (index === 0 ? header : `${header} ${index + 1}`);

function cellsOf(supplies: Supply[], known: Entities): ExportCells {
  const cells: ExportCells = {};
  for (const [index, supply] of supplies.entries()) {
    const entry = {
      ...supply,
      constructeur: known.at(supply.constructeurId).name,
      leadTimeDays: supply.leadTimeDays?.toString(),
    };
    for (const field of keysOf(SUPPLY_FIELDS)) cells[numbered(field, index)] = entry[SUPPLY_FIELDS[field]];
  }
  return cells;
}

/** An entry that another has passed may no longer be the usual supplier. */
const demotion = ({ before, after }: Edit<"supplies">, name: string) =>
  before && after && after.rank > before.rank
    ? difference("constructeur", name, { position: before.rank + 1 }, { position: after.rank + 1 })
    : [];

export const SUPPLIES: TableDescription<"supplies"> = {
  noun: "constructeur entry",
  columns: {
    rank: "initial",
    constructeurId: { pointsAt: ["constructeur"], follows: true },
    reference: "data",
    role: "data",
    prix: "data",
    packSize: "data",
    leadTimeDays: "data",
  },
  derive: ({ reference }) => ({ referenceKey: reference === null ? null : fold(reference) }),
  owners: ITEM_KINDS,
  isLedger: false,
  role: "versioned",
  siteOf: siteOfOwner,
  rules: {
    faultOf: () => undefined,
    onePerOwner: { what: "entry for one constructeur", keyOf: supplyKey },
    across: [],
  },
  diff(edit, words) {
    const name = words.nameOf(rowOf(edit).constructeurId);
    return [
      ...words.line("constructeur", name, ["constructeurId", "reference", ...TERMS], shownTerm),
      ...demotion(edit, name),
    ];
  },
  // A reference is one constructeur's own.
  undo: { ...PLAIN_UNDO, together: [["constructeurId", "reference"]] },
  toolFor: (_edit, owner) => owner && recordTool(owner),
  search: { references: ["reference"], related: ["constructeurId"] },
  clone: () => ({}),
  merge: mergeSupplies,
  export: { as: "cells", cellsOf },
  beforeDelete: null,
};
