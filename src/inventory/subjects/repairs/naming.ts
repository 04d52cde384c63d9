// A write takes exact names only. So that one more call is enough, a refusal says at once all that it did not find.
import { because, ToolError } from "../../../core/errors.js";
import { distinct, listed } from "../../../core/lists.js";
import { compareNames } from "../../../core/natural-order.js";
import { sentences } from "../../../core/text.js";
import type { Entity } from "../../../store/inventory-tables.js";
import { mention, PART_KINDS } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { find, findAmong } from "../../search/find.js";
import { byWholeWords } from "../../search/forgiving.js";
import { machinesMentionedIn } from "../../search/mentioned-machines.js";
import { searchAmong, searchEntries } from "../../search/search.js";
import { availabilityOf } from "../stock/availability.js";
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

/** Where each is kept: that tells namesakes apart, and spares a second refusal for too little stock. */
async function stockOf(reader: Reader, partIds: string[]): Promise<string> {
  const levels = (await reader.rows("stock", "ownerId", partIds)).filter(({ quantity }) => quantity !== "0");
  const known = await reader.entities([...partIds, ...levels.map(({ siteId }) => siteId)]);
  const nameOf = (id: string) => known.at(id).reference ?? id;
  const kept = levels.map(
    ({ ownerId, siteId, quantity }) => `${nameOf(ownerId)} at ${known.pathOf(siteId)} (${quantity})`,
  );
  const lacking = partIds.filter((id) => !levels.some(({ ownerId }) => ownerId === id)).map(nameOf);
  return (
    sentences(
      kept.length > 0 && `In stock: ${listed(kept.sort(compareNames))}.`,
      lacking.length > 0 && `Not in stock: ${listed(lacking)}.`,
      await substitutesFor(
        reader,
        partIds.map((id) => known.at(id)),
      ),
      partIds.length > 0 &&
        "A part comes from the machine's own store, unless you give its siteId, or fromStock: false.",
    ) ?? ""
  );
}

/** What is in stock in place of these parts, since that is what a person took when the part itself is out. */
async function substitutesFor(reader: Reader, parts: Entity[]): Promise<string | undefined> {
  const availability = await availabilityOf(reader, parts);
  const held = parts.flatMap((part) =>
    (availability(part.id).alternatives ?? []).flatMap((other) =>
      other.stock
        .filter(({ quantity }) => quantity !== 0)
        .map(
          ({ site, quantity }) =>
            `${other.reference ?? other.id} for ${part.reference ?? part.id} at ${site.path ?? site.name} (${quantity})`,
        ),
    ),
  );
  return held.length > 0 ? `Substitutes in stock, which may be what was used: ${listed(held)}.` : undefined;
}

/** A correction comes after a look-up, and is spared another: it takes whole words that fit one part of that machine. */
async function onlyFitted(reader: Reader, machine: Entity, text: string): Promise<Entity | undefined> {
  const { matches, isCapped } = await byWholeWords(reader, text, PART_KINDS);
  const fitted = new Set((await assemblyOf(reader, machine.id)).parts.map(({ part }) => part.id));
  const [only, other] = matches.filter(({ id }) => fitted.has(id));
  if (!only || other || isCapped) return undefined;
  reader.understand(text, { id: only.id, name: only.name });
  return only;
}

async function likelyMachine(reader: Reader, text: string): Promise<Entity | undefined> {
  const [only, other] = (await machinesMentionedIn(reader, text)).machines;
  return other ? undefined : only;
}

/** `parts` are pairs of an argument's place and its text. The function that it gives turns such a text into its part. */
export async function findMachineAndParts(
  reader: Reader,
  machineId: string,
  parts: [place: string, text: string][],
  { isCorrection = false } = {},
) {
  const machine = await asRefusal(find(reader, "machine", machineId));
  const refusals = machine instanceof ToolError ? [machine] : [];
  const likely = machine instanceof ToolError ? await likelyMachine(reader, machineId) : machine;
  const found = new Map<string, Entity>();
  const likelyPartIds: string[] = [];
  for (const [place, text] of parts) {
    const named = await asRefusal(findAmong(reader, PART_KINDS, text, place));
    const isForgiven = isCorrection && named instanceof ToolError && !(machine instanceof ToolError);
    const part = (isForgiven && (await onlyFitted(reader, machine, text))) || named;
    if (part instanceof ToolError) {
      const isAmbiguous = part.code === "VALIDATION";
      if (likely) part.message += await fittedLike(reader, likely, text, isAmbiguous);
      const { entries } = await searchEntries(reader, text, PART_KINDS);
      likelyPartIds.push(...entries.slice(0, SUGGESTED).map(({ entityId }) => entityId));
      refusals.push(part);
    } else found.set(text, part);
  }
  const [first] = refusals;
  if (first) {
    const stock = await stockOf(reader, distinct([...likelyPartIds, ...[...found.values()].map(({ id }) => id)]));
    const message = distinct([...refusals.map((refusal) => refusal.message), stock || undefined]).join("\n");
    throw because(new ToolError(first.code, message), ...refusals.flatMap(({ causes }) => causes));
  }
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
