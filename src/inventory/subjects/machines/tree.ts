import { z } from "zod";
import { quantityValue } from "../../../core/decimal.js";
import { ToolError } from "../../../core/errors.js";
import { filled } from "../../../core/lists.js";
import type { Entity, FieldValue, Line, PartKind } from "../../../store/inventory-tables.js";
import { ITEM_KINDS, mention } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { readTool } from "../../kernel/tool.js";
import { find, findAmong, recordId } from "../../search/find.js";
import { shownValue } from "../fields/values.js";
import { recordView } from "../records/views.js";
import { linesAbove } from "../structure/graph.js";
import { heldView, overridesOf } from "../structure/line-views.js";
import { isLink } from "../structure/lines.js";

/** With the machine itself. Clients cut a result at about 10,000 tokens. */
const MOST_NODES = 300;

export interface TreeNode {
  type: PartKind;
  /** Null in an empty slot, as is its name. */
  id: string | null;
  name: string | null;
  reference: string | null;
  quantity: number | string;
  unit?: string;
  prix?: string;
  linkId?: string;
  slotId?: string;
  requirementName?: string;
  required?: true;
  empty?: true;
  overrides?: ReturnType<typeof overridesOf>;
  customFields?: ({ name: string } & ReturnType<typeof shownValue>)[];
  children: TreeNode[];
  truncated?: boolean;
}

type Branch = Pick<TreeNode, "id" | "children" | "truncated">;

function nodeOf(line: Line, item: Entity | undefined, values: FieldValue[] = []): TreeNode {
  const overrides = overridesOf(line);
  return {
    type: line.type,
    id: item?.id ?? null,
    ...(item
      ? heldView(line, item)
      : { name: null, reference: null, quantity: quantityValue(line.quantity), empty: true as const }),
    ...(isLink(line) ? { linkId: line.id } : { slotId: line.id }),
    ...filled({
      requirementName: line.requirementName,
      required: (!item && line.required === 1) || null,
      overrides: Object.keys(overrides).length > 0 ? overrides : null,
      customFields: values.length > 0 ? values.map((value) => ({ name: value.name, ...shownValue(value) })) : null,
    }),
    children: [],
  };
}

/** Fills level by level, so that a cut loses detail and not whole branches. */
async function grow(reader: Reader, root: Branch, depth: number): Promise<void> {
  let room = MOST_NODES - 1;
  for (let level = [root], reached = 0; level.length > 0; reached++) {
    const linesOf = await reader.ownedByEach(
      "lines",
      level.flatMap(({ id }) => id ?? []),
    );
    const shown = level.flatMap((parent) => {
      const lines = linesOf.get(parent.id ?? "") ?? [];
      const fitting = lines.slice(0, reached < depth ? room : 0);
      room -= fitting.length;
      if (fitting.length < lines.length) parent.truncated = true;
      return fitting.map((line) => ({ parent, line }));
    });
    const items = await reader.entities(shown.map(({ line }) => line.itemId));
    const values = await reader.ownedByEach("fieldValues", items.keys());
    level = shown.map(({ parent, line }) => {
      const node = nodeOf(line, items.get(line.itemId ?? ""), values.get(line.itemId ?? ""));
      parent.children.push(node);
      return node;
    });
  }
}

/** `fromId` names an item of the machine, or the link or slot that holds it. */
async function findStart(reader: Reader, machine: Entity, fromId: string): Promise<Entity> {
  const [line] = await reader.rows("lines", "id", [fromId]);
  const start = await findAmong(reader, ITEM_KINDS, line?.itemId ?? fromId, "fromId");
  if (start.id === machine.id || (await linesAbove(reader, [start.id])).some(({ ownerId }) => ownerId === machine.id))
    return start;
  throw new ToolError("NOT_FOUND", `Item not found in ${mention(machine)}: ${mention(start)} (fromId).`);
}

export const getMachineStructure = readTool({
  name: "get_machine_structure",
  description: `Reads a machine as a tree of all that it holds, with quantities, field values and empty slots. Stops at ${MOST_NODES} nodes: open a truncated one with fromId.`,
  readsByKey: true,
  input: z.strictObject({ machineId: recordId, depth: z.int().min(1).optional(), fromId: recordId.optional() }),
  async run({ machineId, depth = MOST_NODES, fromId }, reader) {
    const machine = await find(reader, "machine", machineId);
    const start = fromId ? await findStart(reader, machine, fromId) : machine;
    const root: Branch = { id: start.id, children: [] };
    await grow(reader, root, depth);
    const from = fromId && { from: { type: start.kind, id: start.id, name: start.name } };
    return { ...(await recordView(reader, machine)), ...from, ...root, id: machine.id };
  },
});
