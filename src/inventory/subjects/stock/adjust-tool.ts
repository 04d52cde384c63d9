import { z } from "zod";
import { invalid } from "../../../core/errors.js";
import { amount, exact, line, pastMoment, price } from "../../../core/inputs.js";
import { filled, warningsOf } from "../../../core/lists.js";
import type { Entity, Movement } from "../../../store/inventory-tables.js";
import { mention, PART_KINDS } from "../../kernel/kinds.js";
import { ownId, writeTool } from "../../kernel/tool.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { find, findAmong, recordId } from "../../search/find.js";
import { adjustLevel, type Settings } from "./adjusting.js";
import { availabilityOf } from "./availability.js";
import { onlySiteId, siteIdDrawnFrom } from "./drawing.js";
import { priceAt, type StockEntry } from "./entering.js";

const input = z.strictObject({
  itemId: recordId,
  siteId: recordId.nullable().optional(),
  delta: exact(z.number()).optional(),
  count: amount.optional(),
  toSiteId: recordId.nullable().optional(),
  machineId: recordId.nullable().optional(),
  constructeurId: recordId.nullable().optional(),
  unitPrice: price.nullable().optional(),
  at: pastMoment.nullable().optional(),
  note: line().nullable().optional(),
  bin: line().nullable().optional(),
  minimum: amount.nullable().optional(),
  maximum: amount.nullable().optional(),
  onOrder: amount.nullable().optional(),
});
type Arguments = z.output<typeof input>;

/**
 * Some clients send null for every argument that they do not use, which shows where null can mean nothing else. Their
 * withdrawal must not wipe the bin and the minimum.
 */
function settingsOf({ bin, minimum, maximum, onOrder, ...args }: Arguments): Settings {
  const settings = { bin, minimum, maximum, onOrder };
  const hasUnusedNulls = [args.siteId, args.machineId, args.note, args.toSiteId, args.constructeurId].includes(null);
  const doesSomething = Object.keys(filled({ ...settings, delta: args.delta, count: args.count })).length > 0;
  const meant = hasUnusedNulls && doesSomething ? filled(settings) : settings;
  return { ...meant, ...(bin === "" && { bin: null }), ...(onOrder === "0" && { onOrder: null }) };
}

function refuseContradictions(
  { delta, count, toSiteId, unitPrice, constructeurId, at }: Arguments,
  settings: Settings,
): void {
  const moves = delta !== undefined || count !== undefined;
  if (delta !== undefined && count !== undefined) throw invalid("give delta or count, not both");
  if (toSiteId && !(Number(delta) > 0))
    throw invalid("with toSiteId, give the quantity to move as a positive delta", {
      code: "NOT_OVER",
      limit: 0,
      argument: "delta",
    });
  if (!moves && Object.values(settings).every((given) => given === undefined))
    throw invalid("give delta, count, bin, minimum, maximum or onOrder", { code: "NOTHING_ASKED" });
  if (!moves && (unitPrice || constructeurId || at))
    throw invalid("unitPrice, constructeurId and at are about a movement: give delta or count with them");
}

function kindOf({ delta, count, toSiteId, machineId, constructeurId }: Arguments): Movement["kind"] {
  if (count !== undefined) return "count";
  if (toSiteId) return "transfer";
  if (delta?.startsWith("-")) return "withdrawal";
  return machineId && !constructeurId ? "return" : "receipt";
}

async function sitesOf(work: UnitOfWork, args: Arguments, item: Entity, machine: Entity | undefined) {
  const toId = args.toSiteId ? (await find(work, "site", args.toSiteId, "toSiteId")).id : undefined;
  const levels = await work.owned("stock", [item.id]);
  const elsewhere = levels.filter(({ siteId }) => siteId !== toId);
  let fromId: string;
  if (args.siteId) fromId = (await find(work, "site", args.siteId)).id;
  else if (machine?.siteId) fromId = await siteIdDrawnFrom(work, machine.siteId, item, levels);
  else fromId = await onlySiteId(work, item, elsewhere.length > 0 ? elsewhere : levels);
  if (fromId === toId)
    throw invalid("toSiteId is the site that the stock would leave. Give siteId and toSiteId as two different sites", {
      code: "SAME_SITE",
      argument: "toSiteId",
    });
  return { fromId, toId };
}

export const adjustStock = writeTool({
  name: "adjust_stock",
  role: "ROLE_TECHNICIEN",
  description:
    "Moves a part's stock on a site by delta (negative to withdraw) or sets it to count, and sets its bin, minimum, maximum and onOrder. machineId says what it was for, and gives the site; for the parts of a repair, use log_intervention. toSiteId transfers a positive delta there. at backdates it.",
  input,
  async run(args, work) {
    const { delta = "0", count, at, note } = args;
    const settings = settingsOf(args);
    const item = await findAmong(work, PART_KINDS, args.itemId, "itemId");
    const machine = args.machineId ? await find(work, "machine", args.machineId) : undefined;
    const constructeur = args.constructeurId ? await find(work, "constructeur", args.constructeurId) : undefined;
    const { fromId, toId } = await sitesOf(work, args, item, machine);
    refuseContradictions(args, settings);

    const unitPrice = args.unitPrice || (at ? await priceAt(work, item, at) : item.prix);
    const about = filled({
      at,
      counted: count,
      unitPrice,
      machineId: machine?.id,
      constructeurId: constructeur?.id,
      note: note || null,
    });
    const entry: StockEntry = { kind: kindOf(args), delta, ...about };
    const leaving = toId ? { ...entry, delta: `-${delta}` } : entry;
    const from = await adjustLevel(
      work,
      item,
      fromId,
      count === undefined && delta === "0" ? undefined : leaving,
      settings,
    );
    const to = toId ? await adjustLevel(work, item, toId, entry, {}) : undefined;
    if (machine) work.reasons.push(`For ${mention(machine)}`);
    if (note) work.reasons.push(note);

    const isOut = from.view.quantity === 0 || item.status !== null;
    const { alternatives, leadTimeDays } = isOut
      ? (await availabilityOf(work, [item], { withAlternatives: () => true }))(item.id)
      : {};
    return {
      id: item.id,
      name: item.name,
      ...from.view,
      ...filled({ to: to?.view, status: item.status, alternatives, leadTimeDays }),
      ...warningsOf([...from.warnings, ...(to?.warnings ?? [])]),
    };
  },
  idsOf: ownId,
  inBatch: ({ quantity, delta, value }) => ({ quantity, delta, value }),
});
