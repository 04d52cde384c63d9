import { z } from "zod";
import { priceText, quantityValue } from "../../../core/decimal.js";
import { ToolError } from "../../../core/errors.js";
import { filled, fitting } from "../../../core/lists.js";
import { AGENT_CHARACTERS } from "../../../core/paging.js";
import { clip } from "../../../core/text.js";
import type { Entity, FieldValue, Line, PartKind } from "../../../store/inventory-tables.js";
import { ITEM_KINDS, mention } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { readTool } from "../../kernel/tool.js";
import { find, findAmong, recordId } from "../../search/find.js";
import { namedValue, valuesOn } from "../fields/values.js";
import type { RecordView } from "../records/views.js";
import { recordView } from "../records/views.js";
import { linesAbove, linesBelow } from "../structure/graph.js";
import { heldView, overridesOf } from "../structure/line-views.js";
import { isLink } from "../structure/lines.js";
import { totalsOf } from "./totals.js";

/** With the machine itself. */
const MOST_NODES = 300;

/** Over MCP, what one list of values may take, and what the marks of a cut add to a node. */
const LIST_CHARACTERS = 2500;
const MARKS_CHARACTERS = 40;

export interface TreeNode {
  type: PartKind;
  /** Null in an empty slot, as is its name. */
  id: string | null;
  name: string | null;
  reference: string | null;
  quantity: number | string;
  unit?: string;
  prix?: string;
  /** On request: its quantity times its price, or times the sum of what it holds. None where nothing has a price. */
  cost?: string;
  linkId?: string;
  slotId?: string;
  requirementName?: string;
  required?: true;
  empty?: true;
  overrides?: ReturnType<typeof overridesOf>;
  status?: Entity["status"];
  customFields?: ReturnType<typeof namedValue>[];
  nameplate?: ReturnType<typeof namedValue>[];
  children: TreeNode[];
  truncated?: boolean;
  childrenTotal?: number;
}

type Branch = Pick<TreeNode, "id" | "children" | "truncated" | "childrenTotal">;

/** Keeps a reply's list within what an agent can afford. */
const listFor = <Name extends string, Entry>({ channel }: Reader, name: Name, entries: Entry[], total?: number) =>
  entries.length > 0 && fitting(name, entries, channel.isMcp ? LIST_CHARACTERS : Number.POSITIVE_INFINITY, total);

function nodeOf(reader: Reader, line: Line, item: Entity | undefined, values: Map<string, FieldValue[]>): TreeNode {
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
      status: item?.status,
    }),
    ...listFor(reader, "customFields", (values.get(line.itemId ?? "") ?? []).map(namedValue)),
    ...listFor(reader, "nameplate", valuesOn(values.get(line.ownerId) ?? [], line.id).map(namedValue)),
    children: [],
  };
}

interface Room {
  nodes: number;
  characters: number;
}

/** Fills level by level, so that a cut loses detail and not whole branches. The root's first `offset` lines are skipped. */
async function grow(reader: Reader, root: Branch, depth: number, offset: number, room: Room): Promise<void> {
  for (let level = [root], reached = 0; level.length > 0; reached++) {
    const linesOf = await reader.ownedByEach(
      "lines",
      level.flatMap(({ id }) => id ?? []),
    );
    const linesLeft = (parent: Branch) => (linesOf.get(parent.id ?? "") ?? []).slice(parent === root ? offset : 0);
    const wanted: { parent: Branch; line: Line }[] = [];
    for (const parent of reached < depth ? level : [])
      for (const line of linesLeft(parent).slice(0, room.nodes - wanted.length)) wanted.push({ parent, line });
    const items = await reader.entities(wanted.map(({ line }) => line.itemId));
    const values = await reader.ownedByEach("fieldValues", [
      ...items.keys(),
      ...wanted.flatMap(({ line }) => (isLink(line) ? line.ownerId : [])),
    ]);

    for (const { parent, line } of wanted) {
      const node = nodeOf(reader, line, items.get(line.itemId ?? ""), values);
      room.characters -= JSON.stringify(node).length + MARKS_CHARACTERS;
      if (room.characters < 0) break;
      room.nodes--;
      parent.children.push(node);
    }
    if (room.characters < 0) room.nodes = 0;
    for (const parent of level.filter((each) => each.children.length < linesLeft(each).length))
      Object.assign(parent, { truncated: true, childrenTotal: linesOf.get(parent.id ?? "")?.length });
    level = level.flatMap(({ children }) => children);
  }
}

async function addCosts(reader: Reader, start: Entity, nodes: TreeNode[]): Promise<void> {
  const lines = await linesBelow(reader, [start.id]);
  const { unitCost } = totalsOf(
    start.id,
    lines,
    await reader.entities([start.id, ...lines.map(({ itemId }) => itemId)]),
  );
  for (let level = nodes; level.length > 0; level = level.flatMap(({ children }) => children)) {
    for (const node of level) {
      const cost = node.id && unitCost(node.id, node.prix);
      if (cost) node.cost = priceText(cost.times(node.quantity));
    }
  }
}

/** get_machine has the rest. */
function headOf(reader: Reader, view: RecordView): RecordView {
  if (!reader.channel.isMcp || JSON.stringify(view).length < 4 * LIST_CHARACTERS) return view;
  return {
    ...view,
    description: view.description && clip(view.description, LIST_CHARACTERS / 2),
    ...listFor(reader, "constructeurs", view.constructeurs ?? []),
    ...listFor(reader, "customFields", view.customFields ?? [], view.customFieldsTotal),
  };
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
  description:
    "Reads a machine as a tree of all that it holds, with quantities, field values and empty slots. Open a truncated node with fromId, and go on from a nextOffset with offset.",
  readsByKey: true,
  input: z.strictObject({
    machineId: recordId,
    depth: z.int().min(1).optional(),
    fromId: recordId.optional(),
    offset: z.int().min(0).optional(),
    costs: z.boolean().optional().describe("Adds each line's total"),
  }),
  async run({ machineId, depth = MOST_NODES, fromId, offset = 0, costs }, reader) {
    const machine = await find(reader, "machine", machineId);
    const start = fromId ? await findStart(reader, machine, fromId) : machine;
    const from = fromId && { from: { type: start.kind, id: start.id, name: start.name } };
    const head = { ...headOf(reader, await recordView(reader, machine)), ...from };
    const characters = reader.channel.isMcp ? AGENT_CHARACTERS - JSON.stringify(head).length : Number.POSITIVE_INFINITY;
    const root: Branch = { id: start.id, children: [] };
    await grow(reader, root, depth, offset, { nodes: MOST_NODES - 1, characters });
    if (costs) await addCosts(reader, start, root.children);
    return { ...head, ...root, id: machine.id, ...(root.truncated && { nextOffset: offset + root.children.length }) };
  },
});
