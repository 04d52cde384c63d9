import { sql } from "kysely";
import { byId, distinct } from "../../../core/lists.js";
import { isOneOf } from "../../../store/bulk.js";
import type { Entity, Intervention } from "../../../store/inventory-tables.js";
import type { Query, Reader } from "../../kernel/reader.js";
import { withFormerIds } from "../../search/former.js";
import { newestFirst } from "../repairs/list-tool.js";
import { type Assembly, assemblyOf, partsNamedIn } from "../repairs/named-parts.js";
import { usedPartsIn } from "../repairs/used-parts.js";
import { hasTerm } from "../repairs/words.js";
import { machinesHolding, reachable } from "../structure/graph.js";
import { hasCode, hasEnoughWords, hasOnlyOtherCodes, isEmpty, type Symptom, shareOfWords } from "./symptom.js";

/** The latest are compared by meaning. Words find older ones too. */
const LATEST = 100;
const MOST_BY_WORDS = 100;
const MOST_OTHER_MACHINES = 200;
const MOST_REPAIRS = 5;
/** Among many repairs some are near by chance, so only the nearest texts count. */
const MOST_BY_MEANING = 2;

export type PastRepair = Intervention & { words: string };

export interface Clues {
  machine?: Entity;
  /** With no machine, those of the site that was named. */
  machineIds?: string[];
  symptom: Symptom;
  /** What the passages say of the symptom. */
  quoted: string;
  comparesMeaning: boolean;
}

async function candidatesIn(among: Query<"interventions">, { symptom, comparesMeaning }: Clues, latest = LATEST) {
  const query = newestFirst(among).select(sql<string>`words`.as("words"));
  const withAny = (terms: string[]) =>
    terms.length > 0
      ? query
          .where((where) => where.or(terms.map(hasTerm)))
          .limit(MOST_BY_WORDS)
          .execute()
      : [];
  return [
    ...(await withAny(symptom.codes)),
    ...(await withAny(symptom.terms.flat())),
    ...(comparesMeaning || isEmpty(symptom) ? await query.where("kind", "=", "breakdown").limit(latest).execute() : []),
  ];
}

/** The assemblies that hold the parts in question or, when none is known, all of the machine's. */
function failingAssemblies({ lines, parts }: Assembly, partIds: string[]): string[] {
  const upwards = lines.flatMap(({ ownerId, itemId }) => (itemId ? { ownerId: itemId, itemId: ownerId } : []));
  const around = reachable(partIds, upwards);
  const isFailing = ({ id, kind }: Entity) => (partIds.length > 0 ? around.has(id) : kind === "composant");
  return parts
    .map(({ part }) => part)
    .filter(isFailing)
    .map(({ id }) => id);
}

/** What may be worth showing: this machine's past, then that of the machines which share the failing assembly. */
export async function pastRepairsOf(reader: Reader, clues: Clues) {
  const { machine, machineIds, symptom, quoted } = clues;
  const log = reader.from("interventions");
  if (!machine) {
    const there = machineIds ? log.where(isOneOf(reader.db, "ownerId", machineIds)) : log;
    return { repairs: isEmpty(symptom) ? [] : await candidatesIn(there, clues), partIds: [], hasOthers: false };
  }

  const assembly = await assemblyOf(reader, machine.id);
  const named = [
    ...partsNamedIn(assembly, symptom.text, { isShort: true }),
    ...partsNamedIn(assembly, quoted, { isShort: false }),
  ];
  const partIds = await withFormerIds(reader, distinct(named.map(({ id }) => id)));
  const ownLog = log.where("ownerId", "=", machine.id);
  const ofParts = newestFirst(ownLog)
    .select(sql<string>`words`.as("words"))
    .where(isOneOf(reader.db, "itemId", partIds));
  const own = [
    ...(await candidatesIn(ownLog, clues)),
    ...(partIds.length > 0 ? await ofParts.limit(MOST_REPAIRS).execute() : []),
  ];
  const hasOthers = (await ownLog.where("kind", "=", "breakdown").limit(1).execute()).length > 0;
  if (isEmpty(symptom)) return { repairs: own, partIds, hasOthers };

  const alike = own.filter(({ words }) => hasCode(symptom, words) || hasEnoughWords(symptom, words));
  const failing = failingAssemblies(assembly, distinct([...partIds, ...alike.map(({ itemId }) => itemId)]));
  const otherIds = [...(await machinesHolding(reader, failing))].filter((id) => id !== machine.id);
  const otherLog = log.where(isOneOf(reader.db, "ownerId", otherIds.slice(0, MOST_OTHER_MACHINES)));
  const fittedIds = new Set(
    await withFormerIds(
      reader,
      assembly.parts.map(({ part }) => part.id),
    ),
  );
  // What failed there must be something that this machine has too.
  const others = (otherIds.length > 0 ? await candidatesIn(otherLog, clues, LATEST / 2) : []).filter(
    ({ itemId }) => !itemId || fittedIds.has(itemId),
  );
  return { repairs: [...byId([...own, ...others]).values()], partIds, hasOthers };
}

const REASONS = ["code", "words", "meaning", "part", "latest"] as const;

export interface Evidence {
  repair: PastRepair;
  matchedBy: (typeof REASONS)[number];
}

/** Keeps what bears on the symptom, the closest first, and among equals the latest. */
export function closestRepairs(
  { repairs, partIds }: { repairs: PastRepair[]; partIds: string[] },
  { machine, symptom }: Clues,
  near: ReadonlyMap<string, number>,
): Evidence[] {
  const unworded = distinct(
    repairs.flatMap(({ text, words, kind }) =>
      kind === "breakdown" && near.has(text) && !hasEnoughWords(symptom, words) ? text : [],
    ),
  );
  const nearest = unworded.sort((a, b) => (near.get(b) ?? 0) - (near.get(a) ?? 0)).slice(0, MOST_BY_MEANING);

  function reasonFor(repair: PastRepair): Evidence["matchedBy"] | undefined {
    const { words, text, itemId, kind, ownerId } = repair;
    if (isEmpty(symptom)) return kind === "breakdown" ? "latest" : undefined;
    if (hasCode(symptom, words)) return "code";
    if (hasOnlyOtherCodes(symptom, words)) return undefined;
    if (hasEnoughWords(symptom, words)) return "words";
    if (kind === "breakdown" && nearest.includes(text)) return "meaning";
    const concerned = [itemId, ...usedPartsIn(repair).map((part) => part.itemId)];
    const isOwnBreakdown = ownerId === machine?.id && kind === "breakdown";
    return isOwnBreakdown && concerned.some((id) => id && partIds.includes(id)) ? "part" : undefined;
  }
  // In steps, so that a hair's breadth of likeness does not outweigh being the last time.
  const closeness = ({ words, text, kind }: PastRepair) =>
    hasCode(symptom, words)
      ? 100
      : Math.round(4 * shareOfWords(symptom, words) + (near.get(text) ?? 0)) + Number(kind === "breakdown");
  const found = [...byId(repairs).values()]
    .flatMap((repair) => {
      const matchedBy = reasonFor(repair);
      return matchedBy ? { repair, matchedBy } : [];
    })
    .sort((a, b) => closeness(b.repair) - closeness(a.repair) || Date.parse(b.repair.at) - Date.parse(a.repair.at));
  const own = found.filter(({ repair }) => repair.ownerId === machine?.id);
  const others = found.filter(({ repair }) => repair.ownerId !== machine?.id);
  return [...own.slice(0, MOST_REPAIRS - Math.min(others.length, 2)), ...others].slice(0, MOST_REPAIRS);
}
