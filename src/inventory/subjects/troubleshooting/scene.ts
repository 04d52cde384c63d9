import { filled } from "../../../core/lists.js";
import type { Entity } from "../../../store/inventory-tables.js";
import type { Reader, Understood } from "../../kernel/reader.js";
import { find } from "../../search/find.js";
import { type Subject, subjectOf } from "../../search/landmarks.js";
import type { Mention } from "../../search/mentioned-machines.js";
import { words } from "../../search/words.js";
import { documentsByContent } from "../documents/searching.js";
import { machineView } from "../repairs/views.js";
import { allAt, linesBelow, machineIdsAt, reachable } from "../structure/graph.js";
import { type Symptom, symptomOf } from "./symptom.js";

export interface Call {
  query: string;
  machineId?: string;
}

async function mentionIn(reader: Reader, { query, machineId }: Call): Promise<Subject> {
  if (!machineId) return subjectOf(reader, query);
  const machines = [await find(reader, "machine", machineId)];
  return { machines, naming: new Set(), isSure: true, isWholeName: true, isOnlyItsName: true };
}

interface Scene {
  machine?: Entity;
  machineIds?: string[];
  /** The names of the machine and of what it holds. */
  ownNames?: string;
  symptom: Symptom;
  documents: Awaited<ReturnType<typeof documentsByContent>>;
  understood?: Understood[];
  doubt?: string;
}

async function sceneWithNoMachine(reader: Reader, query: string, { naming, siteIds }: Mention): Promise<Scene> {
  return {
    machineIds: siteIds && (await machineIdsAt(reader, siteIds)),
    symptom: symptomOf(query, naming),
    documents: await documentsByContent(reader, siteIds && (await allAt(reader, siteIds))),
    doubt: `No machine was recognised in the query, so the whole ${siteIds ? "site" : "plant"} was searched. Give machineId for its parts.`,
  };
}

function doubtOn({ name }: Entity, { isLandmark, isWholeName }: Subject): string | undefined {
  if (isLandmark) return `The query places the fault near "${name}": check that it is the machine at fault.`;
  return isWholeName
    ? undefined
    : `The query has only a part of the name "${name}": check that it is the machine meant.`;
}

/** The machine that a call is about, what is said to be wrong with it, and the documents to look in. */
export async function sceneOf(
  reader: Reader,
  call: Call,
): Promise<Scene | { candidates: ReturnType<typeof machineView>[] }> {
  const mention = await mentionIn(reader, call);
  const { machines, naming, isSure } = mention;
  const sites = await reader.entities(machines.map(({ siteId }) => siteId));
  const [machine, other] = machines;
  if (!machine) return sceneWithNoMachine(reader, call.query, mention);
  if (other || !isSure)
    return {
      candidates: machines.map((each) => ({ ...machineView(each, sites), ...filled({ status: each.status }) })),
    };

  const places = sites.lineage(machine.siteId ?? "");
  const held = reachable([machine.id], await linesBelow(reader, [machine.id]));
  const names = [machine.name, machine.reference ?? "", ...places.map(({ name }) => name)];
  const heldItems = await reader.rows("entities", "id", [...held]);
  return {
    machine,
    ownNames: heldItems.flatMap(({ kind, name }) => (kind === "machine" || kind === "composant" ? name : [])).join(" "),
    symptom: symptomOf(call.query, new Set([...naming, ...names.flatMap(words)])),
    documents: await documentsByContent(reader, [...held, ...places.map(({ id }) => id)]),
    doubt: doubtOn(machine, mention),
    ...reader.understood,
  };
}
