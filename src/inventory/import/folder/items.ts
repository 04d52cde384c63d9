// The items that the name of a folder or of a file may stand for, wherever they are.
import { distinct, groupBy } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import type { Entity, Line } from "../../../store/inventory-tables.js";
import { ITEM_KINDS, isItem, isPart } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { linesBelow } from "../../subjects/structure/graph.js";
import { recordsNamed } from "../plan/names.js";
import type { Steps } from "./listing.js";

export interface Match {
  by: "reference" | "name";
  items: Entity[];
}

const WORD_END = /(?<=[^\s_])(?![\p{L}\p{M}\p{N}])/gu;

/** The folded starts of a name that end with a word, the longest first. */
function startsOf(name: string): string[] {
  const key = fold(name);
  return [...key.matchAll(WORD_END)].map(({ index }) => key.slice(0, index)).reverse();
}

/**
 * Names also start with years, ranks and paper sizes: "2019 audit", "01 Plans", "A4 label". Among a catalogue's
 * thousands of references some will read like those, so a part's must be more telling than a machine's.
 */
function isTelling(reference: string, { kind }: Entity): boolean {
  if (/^(19|20)\d\d$/.test(reference)) return false;
  const [hasLetter, hasDigit] = [/\p{L}/u.test(reference), /\d/.test(reference)];
  if (kind === "machine") return reference.length >= (hasLetter && hasDigit ? 2 : 3);
  return hasDigit && reference.length >= (hasLetter ? 3 : 5);
}

/** What makes "P-101-B" or "P-101.2" another reference than the "P-101" that it starts with. */
export function suffixAfter(name: string, { reference }: Entity): string | undefined {
  const rest = fold(name).slice(fold(reference ?? "").length);
  return /^[-.](\p{L}|\d{1,2})(?![\p{L}\d])/u.exec(rest)?.[0];
}

export class ItemIndex {
  private constructor(
    readonly byReference: Map<string, Entity[]>,
    readonly byName: Map<string, Entity[]>,
    readonly linesOf: Map<string, Line[]>,
  ) {}

  static async read(reader: Reader, files: Steps[]): Promise<ItemIndex> {
    const folders = distinct(files.flatMap((steps) => steps.slice(0, -1)));
    const starts = [...folders.map(fold), ...distinct(files.flat()).flatMap(startsOf)];
    const referenced = (await reader.rows("entities", "referenceKey", starts)).filter(({ kind }) => isItem(kind));
    const named = await recordsNamed(reader, ITEM_KINDS, distinct(folders.map(fold)));
    const machineIds = [...referenced, ...named].flatMap(({ id, kind }) => (kind === "machine" ? id : []));
    const lines = await linesBelow(reader, named.some(({ kind }) => isPart(kind)) ? machineIds : []);
    return new ItemIndex(
      groupBy(referenced, ({ reference }) => fold(reference ?? "")),
      groupBy(named, ({ name }) => fold(name)),
      groupBy(lines, ({ ownerId }) => ownerId),
    );
  }

  /** A machine with no parts list may hold anything. */
  mayHold(machine: Entity, part: Entity): boolean {
    const held = new Set([machine.id]);
    for (const id of held) for (const { itemId } of this.linesOf.get(id) ?? []) if (itemId) held.add(itemId);
    return held.size === 1 || held.has(part.id);
  }

  #starting(name: string): Entity[] {
    const found = startsOf(name).map((key) => this.byReference.get(key)?.filter((item) => isTelling(key, item)) ?? []);
    return found.find((items) => items.length > 0) ?? [];
  }

  /** The surest first. A file's name says what the file is, so only a reference in it counts. */
  matches(name: string, isFile: boolean): Match[] {
    const whole: Match[] = [
      { by: "reference", items: this.byReference.get(fold(name)) ?? [] },
      { by: "name", items: this.byName.get(fold(name)) ?? [] },
    ];
    const starting: Match = { by: "reference", items: this.#starting(name) };
    return [...(isFile ? [] : whole), starting].filter(({ items }) => items.length > 0);
  }
}
