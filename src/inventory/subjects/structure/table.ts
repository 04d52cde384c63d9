import { quantityValue } from "../../../core/decimal.js";
import { because } from "../../../core/errors.js";
import { keysOf, listed } from "../../../core/lists.js";
import type { Line } from "../../../store/inventory-tables.js";
import type { Edit } from "../../kernel/edits.js";
import { changesAny, editsOf, rowOf, survivors } from "../../kernel/edits.js";
import type { Difference, DiffWords } from "../../kernel/history/diff.js";
import { canHold, mention, PART_KINDS } from "../../kernel/kinds.js";
import type { Entities } from "../../kernel/reader.js";
import { BrokenRule } from "../../kernel/rules.js";
import type { Rule, TableDescription } from "../../kernel/table.js";
import { PLAIN_UNDO, siteOfOwner } from "../../kernel/table.js";
import { findCycle } from "./graph.js";
import { FREE_SLOT, filledLines, fits, isLink, OVERRIDES } from "./lines.js";
import { mergeSlots } from "./merge.js";

function faultOf(line: Line, known: Entities): string | undefined {
  const owner = known.at(line.ownerId);
  if (!canHold(owner.kind, line.type)) return `The ${mention(owner)} cannot hold a ${line.type}.`;
  if (line.itemId === null) return isLink(line) ? `A link of ${mention(owner)} would hold nothing.` : undefined;
  const item = known.at(line.itemId);
  if (fits(item, line)) return undefined;
  const place =
    line.requirementName === null ? `a free slot for a ${line.type} in` : `the slot "${line.requirementName}" of`;
  return `The ${mention(item)} would not fit ${place} ${mention(owner)}.`;
}

/** A slot's own row says nothing when it is the part in it that changes its model type. */
const retypedPartsStillFit: Rule = async (work, edits) => {
  const retyped = editsOf(edits, "entities").filter((edit) => edit.before && changesAny(edit, ["modelTypeId"]));
  const ids = survivors(retyped, "entities").map(({ id }) => id);
  const slots = filledLines(await work.rows("lines", "itemId", ids)).filter(({ modelTypeId }) => modelTypeId !== null);
  const known = await work.entities(slots.flatMap(({ itemId, ownerId }) => [itemId, ownerId]));
  for (const slot of slots) {
    const fault = faultOf(slot, known);
    if (fault) throw new BrokenRule(fault, [slot, known.at(slot.itemId)]);
  }
};

const nothingHoldsItself: Rule = async (work, edits) => {
  const refilled = editsOf(edits, "lines").filter((edit) => changesAny(edit, ["itemId", "ownerId"]));
  // Only a composant can hold its own kind.
  const nesting = filledLines(survivors(refilled, "lines")).filter(
    (line) => line.type === "composant" && !isLink(line),
  );
  const cycle = await findCycle(work, nesting);
  if (!cycle) return;
  const names = await work.entities(cycle.map(({ ownerId }) => ownerId));
  const path = [...cycle, ...cycle.slice(0, 1)].map(({ ownerId }) => names.at(ownerId).name);
  const message = `Nothing may hold itself, and this makes a cycle: ${listed(path, path.length, " > ")}.`;
  throw because(new BrokenRule(message, cycle), { code: "CYCLE", path });
};

function shown(column: string, value: unknown): unknown {
  if (column === "required") return value === 1 || null;
  return column === "quantity" ? quantityValue(String(value)) : value;
}

function diff(edit: Edit<"lines">, words: DiffWords): Difference[] {
  const line = rowOf(edit);
  const of = line.requirementName ?? (line.itemId && words.nameOf(line.itemId));
  const columns = ["itemId", "quantity", "requirementName", "modelTypeId", "required", ...OVERRIDES];
  return words.line(isLink(line) ? "link" : "slot", of, columns, shown);
}

function toolFor(edit: Edit<"lines">): string | undefined {
  const line = rowOf(edit);
  if (isLink(line)) return edit.before ? "update_machine_link" : "add_machine_links";
  // An empty slot comes with its owner's model type.
  return line.itemId ? "update_slots" : undefined;
}

export const LINES: TableDescription<"lines"> = {
  noun: "link or slot",
  columns: {
    rank: "initial",
    type: "data",
    itemId: { pointsAt: PART_KINDS, follows: true },
    quantity: "data",
    requirementId: "innerIds",
    requirementName: "data",
    modelTypeId: { pointsAt: ["model_type"], follows: false },
    required: "data",
    defaultQuantity: "data",
    name: "data",
    reference: "data",
    prix: "data",
    position: "data",
    serialNumber: "data",
  },
  derive: () => ({}),
  owners: ["machine", "composant", "piece"],
  isLedger: false,
  role: "defining",
  siteOf: siteOfOwner,
  rules: {
    faultOf,
    onePerOwner: { what: "slot for one requirement", keyOf: ({ requirementId }) => requirementId },
    across: [retypedPartsStillFit, nothingHoldsItself],
  },
  diff,
  undo: { ...PLAIN_UNDO, together: [keysOf(FREE_SLOT)] },
  toolFor,
  search: { references: ["reference", "serialNumber"], texts: ["name", "position"], isOfFittedPart: () => true },
  clone: () => ({ serialNumber: null }),
  merge: mergeSlots,
  // The export of a parts list walks these itself, and gives each the cells of the part that it holds.
  export: null,
  beforeDelete: null,
};
