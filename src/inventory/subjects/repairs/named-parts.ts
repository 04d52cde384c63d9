// Which of a machine's parts a text names, by reference or by name.
import { distinct, groupBy } from "../../../core/lists.js";
import type { Entity, Line } from "../../../store/inventory-tables.js";
import type { Reader } from "../../kernel/reader.js";
import { codeOf, hasDigit } from "../../search/words.js";
import { linesBelow } from "../structure/graph.js";
import { searchableWords, termsIn, withSynonyms } from "./words.js";

/** One word, such as "joint", may fit many parts, and then names none in particular. */
const MOST_OF_ONE_WORD = 2;

interface Fitted {
  part: Entity;
  codes: string[];
  /** The terms of each name that it has: its own, its slot's, its position's. */
  names: string[][];
}

export interface Assembly {
  lines: Line[];
  parts: Fitted[];
}

export async function assemblyOf(reader: Reader, machineId: string): Promise<Assembly> {
  const lines = await linesBelow(reader, [machineId]);
  const items = await reader.entities(lines.map(({ itemId }) => itemId));
  const supplies = await reader.ownedByEach("supplies", items.keys());
  const holding = groupBy(lines, ({ itemId }) => itemId);
  const parts = items.byName([...items.keys()]).map((id) => {
    const [part, own] = [items.at(id), holding.get(id) ?? []];
    const references = distinct([part, ...own, ...(supplies.get(id) ?? [])].map(({ reference }) => reference));
    const names = distinct([part.name, ...own.flatMap(({ name, requirementName }) => [name, requirementName])]);
    const codes = references.map(codeOf).filter((code) => hasDigit(code) && code.length >= 4);
    return { part, codes: codes.map((code) => ` ${code} `), names: names.map(termsIn) };
  });
  return { lines, parts };
}

/** The noun is the first word of a French name, and the last of an English one. */
function nounsOf(name: string[]): string[] {
  const plain = name.filter((term) => !hasDigit(term) && term.trim().length > 2);
  return distinct([plain[0], plain.at(-1)]);
}

function fitOf({ part, names }: Fitted, known: string, takesLastWord: boolean) {
  const fits = names.flatMap((name) => {
    const said = name.filter((term) => known.includes(term));
    const [first, last] = nounsOf(name);
    const noun = [first, takesLastWord || said.length > 1 ? last : undefined].find(
      (term) => term && said.includes(term),
    );
    return noun ? { part, noun, words: said.length } : [];
  });
  return fits.sort((a, b) => b.words - a.words).slice(0, 1);
}

/** A long text has many words by chance, so there a name's last word is not enough. */
export function partsNamedIn({ parts }: Assembly, text: string, { isShort }: { isShort: boolean }): Entity[] {
  const known = searchableWords(withSynonyms(text));
  const referenced = parts.filter(({ codes }) => codes.some((code) => known.includes(code)));
  const nounsTaken = new Set(referenced.flatMap(({ names }) => names.flatMap(nounsOf)));
  const fits = parts.flatMap((fitted) => fitOf(fitted, known, isShort)).filter(({ noun }) => !nounsTaken.has(noun));
  const best = [...groupBy(fits, ({ noun }) => noun).values()].flatMap((rivals) => {
    const most = Math.max(...rivals.map(({ words }) => words));
    const equals = rivals.filter(({ words }) => words === most);
    return equals.length > MOST_OF_ONE_WORD && !isShort ? [] : equals;
  });
  return [...referenced, ...best.sort((a, b) => b.words - a.words)].map(({ part }) => part);
}
