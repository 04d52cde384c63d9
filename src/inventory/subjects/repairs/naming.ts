// A write takes exact names only. So that one more call is enough, a refusal says at once all that it did not find.
import { ToolError } from "../../../core/errors.js";
import { distinct, listed } from "../../../core/lists.js";
import type { Entity } from "../../../store/inventory-tables.js";
import { mention, PART_KINDS } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { find, findAmong } from "../../search/find.js";
import { machinesMentionedIn } from "../../search/mentioned-machines.js";
import { searchAmong, searchEntries } from "../../search/search.js";
import { assemblyOf, partsNamedIn } from "./named-parts.js";

const SUGGESTED = 5;

async function asRefusal<T>(finding: Promise<T>): Promise<T | ToolError> {
  try {
    return await finding;
  } catch (error) {
    if (error instanceof ToolError && ["NOT_FOUND", "VALIDATION"].includes(error.code)) return error;
    throw error;
  }
}

async function fittedLike(reader: Reader, machine: Entity, text: string, isAmbiguous: boolean): Promise<string> {
  const assembly = await assemblyOf(reader, machine.id);
  const found = await searchAmong(
    reader,
    text,
    assembly.parts.map(({ part }) => part.id),
  );
  const byWords = assembly.parts.flatMap(({ part }) => (found.includes(part.id) ? part : []));
  const byNoun = isAmbiguous ? [] : partsNamedIn(assembly, text, { isShort: true });
  const like = distinct([...byWords, ...byNoun]).slice(0, SUGGESTED);
  return like.length > 0 ? ` In ${machine.name} there is: ${listed(like.map(mention))}.` : "";
}

/** Namesakes are told apart by where they are kept. */
async function stockedLike(reader: Reader, text: string): Promise<string> {
  const ids = (await searchEntries(reader, text, PART_KINDS)).entries
    .slice(0, SUGGESTED)
    .map(({ entityId }) => entityId);
  const levels = (await reader.rows("stock", "ownerId", ids)).filter(({ quantity }) => quantity !== "0");
  const known = await reader.entities(levels.flatMap(({ ownerId, siteId }) => [ownerId, siteId]));
  const kept = levels.map(
    ({ ownerId, siteId }) => `${known.at(ownerId).reference ?? ownerId} at ${known.pathOf(siteId)}`,
  );
  return kept.length > 0 ? ` In stock: ${listed(kept.sort())}.` : "";
}

async function likelyMachine(reader: Reader, text: string): Promise<Entity | undefined> {
  const [only, other] = (await machinesMentionedIn(reader, text)).machines;
  return other ? undefined : only;
}

/** `parts` are pairs of an argument's place and its text. The function that it gives turns such a text into its part. */
export async function findMachineAndParts(reader: Reader, machineId: string, parts: [place: string, text: string][]) {
  const machine = await asRefusal(find(reader, "machine", machineId));
  const refusals = machine instanceof ToolError ? [machine] : [];
  const likely = machine instanceof ToolError ? await likelyMachine(reader, machineId) : machine;
  const found = new Map<string, Entity>();
  for (const [place, text] of parts) {
    const part = await asRefusal(findAmong(reader, PART_KINDS, text, place));
    if (part instanceof ToolError) {
      const isAmbiguous = part.code === "VALIDATION";
      if (likely) part.message += await fittedLike(reader, likely, text, isAmbiguous);
      if (isAmbiguous) part.message += await stockedLike(reader, text);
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
