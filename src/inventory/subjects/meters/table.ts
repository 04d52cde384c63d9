import { quantityValue } from "../../../core/decimal.js";
import type { Meter } from "../../../store/inventory-tables.js";
import { difference } from "../../kernel/history/diff.js";
import type { TableDescription } from "../../kernel/table.js";
import { PLAIN_UNDO, siteOfOwner } from "../../kernel/table.js";

const shown = (row: Meter | null) => (row?.value ? quantityValue(row.value) : null);

export const METERS: TableDescription<"meters"> = {
  noun: "meter",
  columns: { value: "data", at: "time" },
  derive: () => ({}),
  owners: ["machine"],
  isLedger: false,
  role: "versioned",
  siteOf: siteOfOwner,
  rules: { faultOf: () => undefined, onePerOwner: { what: "meter", keyOf: () => "meter" }, across: [] },
  diff: ({ before, after }) => difference("meter", null, shown(before), shown(after)),
  undo: { ...PLAIN_UNDO, together: [["value", "at"]] },
  toolFor: () => "update_machine",
  search: null,
  clone: null,
  merge: null,
  export: null,
  beforeDelete: null,
};
