// A write takes exact names only. So that one more call is enough, a refusal says at once all that it did not find.
import { ToolError } from "../../../core/errors.js";
import { distinct, listed } from "../../../core/lists.js";
import type { Entity } from "../../../store/inventory-tables.js";
import { mention, PART_KINDS } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { find, findAmong } from "../../search/find.js";
import { machinesMentionedIn } from "../../search/mentioned-machines.js";
import { searchAmong } from "../../search/search.js";
import { linesBelow } from "../structure/graph.js";

const SUGGESTED = 5;

async function asRefusal<T>(finding: Promise<T>): Promise<T | ToolError> {
  try {
    return await finding;
  } catch (error) {
    if (error instanceof ToolError && ["NOT_FOUND", "VALIDATION"].includes(error.code)) return error;
    throw error;
  }
}

async function fittedLike(reader: Reader, machine: Entity, text: string): Promise<string> {
  const fitted = distinct((await linesBelow(reader, [machine.id])).map(({ itemId }) => itemId));
  const ids = (await searchAmong(reader, text, fitted)).slice(0, SUGGESTED);
  const known = await reader.entities(ids);
  return ids.length > 0 ? ` In ${machine.name} there is: ${listed(ids.map((id) => mention(known.at(id))))}.` : "";
}

async function likelyMachine(reader: Reader, text: string, refusal: ToolError): Promise<Entity | undefined> {
  const { machines } = await machinesMentionedIn(reader, text);
  const places = await reader.entities(machines.map(({ siteId }) => siteId));
  const located = machines.slice(0, SUGGESTED).map((each) => `${mention(each)} at ${places.pathOf(each.siteId ?? "")}`);
  if (refusal.code === "NOT_FOUND" && located.length > 0)
    refusal.message = `${refusal.message.replace(/ (Did you mean|Try search_inventory) ?.*/s, "")} A write takes its exact name, its reference or its id. Did you mean ${listed(located, machines.length)}?`;
  return machines.length === 1 ? machines[0] : undefined;
}

/** `parts` are pairs of an argument's place and its text. The function that it gives turns such a text into its part. */
export async function findMachineAndParts(reader: Reader, machineId: string, parts: [place: string, text: string][]) {
  const machine = await asRefusal(find(reader, "machine", machineId));
  const refusals = machine instanceof ToolError ? [machine] : [];
  const likely = machine instanceof ToolError ? await likelyMachine(reader, machineId, machine) : machine;
  const found = new Map<string, Entity>();
  for (const [place, text] of parts) {
    const part = await asRefusal(findAmong(reader, PART_KINDS, text, place));
    if (part instanceof ToolError) {
      if (likely) part.message += await fittedLike(reader, likely, text);
      refusals.push(part);
    } else found.set(text, part);
  }
  const [first] = refusals;
  if (first) throw new ToolError(first.code, distinct(refusals.map(({ message }) => message)).join("\n"));
  if (machine instanceof ToolError) throw machine;

  function partNamed(text: string): Entity {
    const part = found.get(text);
    if (!part) throw new Error(`The part ${text} was not looked for.`);
    return part;
  }
  return { machine, partNamed };
}

export const placesOfParts = (parts: { itemId: string }[] | null | undefined) =>
  (parts ?? []).map(({ itemId }, index): [string, string] => [`parts[${index}].itemId`, itemId]);
