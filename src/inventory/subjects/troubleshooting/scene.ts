import type { Entity } from "../../../store/inventory-tables.js";
import type { Reader } from "../../kernel/reader.js";
import { find } from "../../search/find.js";
import { machinesMentionedIn } from "../../search/mentioned-machines.js";
import { words } from "../../search/words.js";
import { documentsByContent } from "../documents/searching.js";
import { machineView } from "../repairs/views.js";
import { linesBelow, reachable } from "../structure/graph.js";
import { symptomOf } from "./symptom.js";

export interface Call {
  query: string;
  machineId?: string;
}

async function machinesOf(reader: Reader, { query, machineId }: Call) {
  if (!machineId) return machinesMentionedIn(reader, query);
  const machine: Entity = await find(reader, "machine", machineId);
  return { machines: [machine], naming: new Set<string>(), isSure: true };
}

/** The machine that a call is about, what is said to be wrong with it, and the documents to look in. */
export async function sceneOf(reader: Reader, call: Call) {
  const { machines, naming, isSure } = await machinesOf(reader, call);
  const sites = await reader.entities(machines.map(({ siteId }) => siteId));
  const [only, other] = machines;
  if (other || (only && !isSure)) return { candidates: machines.map((each) => machineView(each, sites)) };
  const { understood } = reader.understood;
  if (!only)
    return {
      machine: only,
      symptom: symptomOf(call.query, naming),
      documents: await documentsByContent(reader),
      understood,
    };

  const places = sites.lineage(only.siteId ?? "");
  const held = reachable([only.id], await linesBelow(reader, [only.id]));
  const names = [only.name, only.reference ?? "", ...places.map(({ name }) => name)];
  return {
    machine: only,
    symptom: symptomOf(call.query, new Set([...naming, ...names.flatMap(words)])),
    documents: await documentsByContent(reader, [...held, ...places.map(({ id }) => id)]),
    understood,
  };
}
