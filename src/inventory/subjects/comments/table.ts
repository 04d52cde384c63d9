import { clip } from "../../../core/text.js";
import { rowOf } from "../../kernel/edits.js";
import { ANNOTATED_KINDS } from "../../kernel/kinds.js";
import { movingAll } from "../../kernel/merging.js";
import type { TableDescription } from "../../kernel/table.js";
import { PLAIN_UNDO, siteOfOwner } from "../../kernel/table.js";

export const COMMENTS: TableDescription<"comments"> = {
  noun: "comment",
  columns: { content: "data", author: "data", role: "data", createdAt: "time", resolvedAt: "time", resolvedBy: "data" },
  derive: () => ({}),
  owners: ANNOTATED_KINDS,
  isLedger: false,
  role: "annotating",
  siteOf: siteOfOwner,
  rules: { faultOf: () => undefined, onePerOwner: null, across: [] },
  diff: (edit, words) => words.line("comment", clip(rowOf(edit).content, 60), ["content", "resolvedBy"]),
  undo: PLAIN_UNDO,
  toolFor: ({ before }) => (before ? "resolve_comment" : "create_comment"),
  search: null,
  clone: null,
  merge: movingAll("comments"),
  export: null,
  beforeDelete: null,
};
