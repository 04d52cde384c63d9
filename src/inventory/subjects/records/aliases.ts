import { newId } from "../../../core/ids.js";
import { fold } from "../../../core/text.js";
import { rowOf } from "../../kernel/edits.js";
import { PART_KINDS } from "../../kernel/kinds.js";
import { moveRows } from "../../kernel/merging.js";
import type { TableDescription } from "../../kernel/table.js";
import { PLAIN_UNDO, siteOfOwner } from "../../kernel/table.js";

export const MERGED_KINDS = [...PART_KINDS, "constructeur"] as const;

export const ALIASES: TableDescription<"aliases"> = {
  noun: "merged record",
  columns: { formerId: "data", name: "data", reference: "data" },
  derive: ({ name, reference }) => ({ nameKey: fold(name), referenceKey: reference === null ? null : fold(reference) }),
  owners: MERGED_KINDS,
  isLedger: false,
  role: "versioned",
  siteOf: siteOfOwner,
  rules: { faultOf: () => undefined, onePerOwner: null, across: [] },
  diff: (edit, words) => words.line("merged", rowOf(edit).name, ["formerId", "reference"]),
  undo: PLAIN_UNDO,
  toolFor: () => "merge_records",
  search: { references: ["reference"], texts: ["name"] },
  clone: null,
  async merge(work, { kept, old: { id, name, reference } }) {
    await moveRows(work, "aliases", await work.owned("aliases", [id]), kept.id);
    await work.insert("aliases", { id: newId("als"), ownerId: kept.id, formerId: id, name, reference });
  },
  export: null,
  beforeDelete: null,
};
