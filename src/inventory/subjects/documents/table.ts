import { rowOf, survivors } from "../../kernel/edits.js";
import { ANNOTATED_KINDS } from "../../kernel/kinds.js";
import { movingAll } from "../../kernel/merging.js";
import { BrokenRule } from "../../kernel/rules.js";
import type { Rule, TableDescription } from "../../kernel/table.js";
import { PLAIN_UNDO, siteOfOwner } from "../../kernel/table.js";
import { blobsOf, KEPT_DAYS } from "./blobs.js";

const contentIsKept: Rule = async (work, edits) => {
  const documents = survivors(edits, "documents");
  const blobs = await blobsOf(work, documents);
  const lost = documents.find(({ contentHash }) => !blobs.has(contentHash));
  if (lost) throw new BrokenRule(`The file "${lost.name}" was deleted over ${KEPT_DAYS} days ago, and is gone.`, []);
};

export const DOCUMENTS: TableDescription<"documents"> = {
  noun: "document",
  columns: { name: "data", mediaType: "data", size: "data", contentHash: "data", createdAt: "time" },
  derive: () => ({}),
  owners: ANNOTATED_KINDS,
  isLedger: false,
  role: "annotating",
  siteOf: siteOfOwner,
  rules: {
    faultOf: () => undefined,
    onePerOwner: {
      what: "copy of one file under one name",
      keyOf: ({ name, contentHash }) => `${contentHash} ${name}`,
    },
    across: [contentIsKept],
  },
  diff: (edit, words) => words.line("document", rowOf(edit).name, ["name", "size"]),
  undo: PLAIN_UNDO,
  toolFor: ({ before, after }) => (before ? (after ? "update_document" : "delete_document") : "add_document"),
  // Their text has an index of its own.
  search: null,
  clone: (_document, at) => ({ createdAt: at }),
  merge: movingAll("documents"),
  export: null,
  beforeDelete: null,
};
