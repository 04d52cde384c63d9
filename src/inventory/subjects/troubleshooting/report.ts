import { now } from "../../../core/dates.js";
import { quantityValue } from "../../../core/decimal.js";
import { distinct, filled } from "../../../core/lists.js";
import { clip } from "../../../core/text.js";
import { forKeys } from "../../../store/bulk.js";
import type { Entity, StockLevel } from "../../../store/inventory-tables.js";
import { recordLink } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { presentIds } from "../../search/former.js";
import { openComments } from "../comments/tools.js";
import { hitViews } from "../documents/searching.js";
import { meterOf } from "../meters/readings.js";
import { type Assembly, assemblyOf, partsNamedIn } from "../repairs/named-parts.js";
import { routineViews } from "../repairs/routine-views.js";
import { isDueWithin, schedulesOf, USUAL_DAYS } from "../repairs/schedule.js";
import { usedPartsIn } from "../repairs/used-parts.js";
import { interventionViews, machineView } from "../repairs/views.js";
import { availabilityOf } from "../stock/availability.js";
import { levelsWithinReach } from "../stock/drawing.js";
import type { Passages } from "./passages.js";
import type { Clues, Evidence } from "./past-repairs.js";

const MOST_PARTS = 6;
const MOST_OTHERS = 5;
const LONGEST_TEXT = 500;

export interface Findings extends Clues {
  attached: Passages["attached"];
  idsByContent: Map<string, string[]>;
  evidence: Evidence[];
  /** The sections that the caller may read. */
  open: string[];
}

async function partsIn(reader: Reader, assembly: Assembly, { symptom, quoted, evidence }: Findings) {
  const repairs = evidence.filter(({ matchedBy }) => matchedBy !== "latest").map(({ repair }) => repair);
  const loggedIds = repairs.flatMap((repair) => [repair.itemId, ...usedPartsIn(repair).map(({ itemId }) => itemId)]);
  const presentId = await presentIds(reader, loggedIds);
  const fitted = new Map(assembly.parts.map(({ part }) => [part.id, part]));
  const sources = {
    query: partsNamedIn(assembly, symptom.text, { isShort: true }),
    passages: partsNamedIn(assembly, quoted, { isShort: false }),
    repairs: distinct([
      ...distinct(loggedIds).map((id) => fitted.get(presentId(id))),
      ...repairs.flatMap((repair) =>
        repair.itemId || repair.parts ? [] : partsNamedIn(assembly, repair.text, { isShort: false }),
      ),
    ]),
  };
  const namedBy = (part: Entity) =>
    Object.entries(sources).flatMap(([source, parts]) => (parts.includes(part) ? source : []));
  return distinct([...sources.repairs.slice(0, 2), ...Object.values(sources).flat()])
    .map((part) => ({ part, namedBy: namedBy(part) }))
    .sort((a, b) => b.namedBy.length - a.namedBy.length);
}

async function partViews(reader: Reader, machine: Entity, named: Awaited<ReturnType<typeof partsIn>>) {
  const parts = named.map(({ part }) => part);
  const levels = await reader.rows(
    "stock",
    "ownerId",
    parts.map(({ id }) => id),
  );
  const sites = await reader.entities([machine.siteId, ...levels.map(({ siteId }) => siteId)]);
  const atHand = (own: StockLevel[]) => levelsWithinReach(sites, machine.siteId ?? "", own);
  // What another plant has is of no help tonight.
  const withAlternatives = ({ status }: Entity, own: StockLevel[]) =>
    status !== null || atHand(own).every(({ quantity }) => quantity === "0");
  const availability = await availabilityOf(reader, parts, { withAlternatives });
  return named.map(({ part: { id, kind, name, reference, unit, status }, namedBy }) => {
    const { levels: own, stock, alternatives, leadTimeDays } = availability(id);
    const isNear = ({ site }: (typeof stock)[number]) => atHand(own).some(({ siteId }) => siteId === site.id);
    const nearestFirst = stock.toSorted((a, b) => Number(isNear(b)) - Number(isNear(a))).slice(0, MOST_OTHERS);
    const others = alternatives?.slice(0, 3).map((other) => ({ ...other, stock: other.stock.slice(0, MOST_OTHERS) }));
    const about = { type: kind, id, name, reference, ...filled({ unit, status }), namedBy };
    return { ...about, stock: nearestFirst, ...filled({ alternatives: others, leadTimeDays }) };
  });
}

async function openCommentsOn(reader: Reader, machine: Entity, { parts }: Assembly) {
  const ownerIds = [machine.id, ...parts.map(({ part }) => part.id)];
  const comments = await forKeys(ownerIds, (ids) => openComments(reader).where("ownerId", "in", ids).execute());
  const isOwn = ({ ownerId }: { ownerId: string }) => Number(ownerId === machine.id);
  comments.sort((a, b) => isOwn(b) - isOwn(a) || Date.parse(b.createdAt) - Date.parse(a.createdAt));
  const owners = await reader.entities(comments.slice(0, MOST_OTHERS).map(({ ownerId }) => ownerId));
  const shown = comments.slice(0, MOST_OTHERS).map(({ id, ownerId, content, author, createdAt }) => ({
    id,
    entityName: owners.at(ownerId).name,
    content: clip(content, LONGEST_TEXT),
    author,
    createdAt,
  }));
  return { shown, total: comments.length };
}

async function dueOn(reader: Reader, machine: Entity) {
  const routines = machine.status ? [] : await reader.owned("routines", [machine.id]);
  const due = (await schedulesOf(reader, routines, now())).filter(isDueWithin(USUAL_DAYS, now()));
  const views = await routineViews(reader, due.slice(0, MOST_OTHERS), false);
  const shown = views.map(({ machine: _, missingParts, ...routine }) => ({
    ...routine,
    missingParts: missingParts.slice(0, MOST_OTHERS).map(({ id, name, missing }) => ({ id, name, missing })),
  }));
  return { shown, total: due.length };
}

/** Each section with all that there is of it counted. One that is closed to the caller is not even read. */
export async function reportOn(reader: Reader, findings: Findings) {
  const { machine, evidence, open } = findings;
  const hits = await hitViews(reader, findings.attached, findings.idsByContent);
  const passages = hits.map(({ score, alsoAttachedTo, alsoAttachedToTotal, ...passage }) => passage);
  const views = await interventionViews(
    reader,
    evidence.map(({ repair }) => repair),
    LONGEST_TEXT,
  );
  const repairs = views.map((view, index) => ({
    ...view,
    parts: view.parts.slice(0, MOST_PARTS),
    matchedBy: evidence[index]?.matchedBy,
  }));
  const none = { shown: [], total: 0 };
  if (!machine) return { machine: null, passages, repairs, parts: none, openComments: none, due: none };

  const assembly = await assemblyOf(reader, machine.id);
  const named = open.includes("parts") ? await partsIn(reader, assembly, findings) : [];
  const meter = open.includes("meter") ? await meterOf(reader, machine.id) : undefined;
  return {
    machine: {
      ...machineView(machine, await reader.entities([machine.siteId])),
      ...filled({ status: machine.status, meter: meter && quantityValue(meter.value) }),
      ...recordLink(reader.channel, machine),
    },
    passages,
    repairs,
    parts: { shown: await partViews(reader, machine, named.slice(0, MOST_PARTS)), total: named.length },
    openComments: open.includes("openComments") ? await openCommentsOn(reader, machine, assembly) : none,
    due: open.includes("due") ? await dueOn(reader, machine) : none,
  };
}
