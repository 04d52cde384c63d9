// Which machine a sentence is about: "Operculeuse ligne 1 Vitré, défaut E217".

import { distinct } from "../../core/lists.js";
import { compareNames } from "../../core/natural-order.js";
import type { Entity } from "../../store/inventory-tables.js";
import type { TokenQuery } from "../../store/token-index.js";
import type { Reader } from "../kernel/reader.js";
import { synonymsOf } from "./glossary.js";
import { type Fit, fitOf, isSameWord, isTelling, LINE, MOST_WORDS, typedWords } from "./machine-fit.js";
import { matcherFor } from "./matching.js";
import { nearWords } from "./query.js";
import { namedByEach, relatedTokens } from "./surroundings.js";
import { codeOf, hasDigit, singular, token, words } from "./words.js";

const MOST_CANDIDATES = 300;
const MOST_WORDS_OF_A_REFERENCE = 5;
const SHORTEST_START = 4;

export interface Mention extends Omit<Fit, "score"> {
  /** Those that fit equally well. The rest is about the first. */
  machines: Entity[];
  /** The sites that the text names, with those in them, when it names any. */
  siteIds?: string[];
}

/** The machines whose reference is a run of the text's words, the longest run first. */
async function byReference(reader: Reader, text: string): Promise<Mention | undefined> {
  const all = words(text).slice(0, MOST_WORDS);
  const runs = all
    .flatMap((_, start) =>
      Array.from({ length: MOST_WORDS_OF_A_REFERENCE }, (_, more) => all.slice(start, start + more + 1)),
    )
    .map((run) => ({ run, code: codeOf(run.join("")) }))
    .filter(({ code }) => hasDigit(code) && (/\p{L}/u.test(code) || code.length > 3));
  if (runs.length === 0) return undefined;
  const match = matcherFor(reader, ["machine"]);
  const entries = await match({ any: distinct(runs.map(({ code }) => token.code(code))) }, (found) =>
    found.limit(MOST_CANDIDATES),
  );
  const named = entries.flatMap(({ entityId, reference }) => {
    const found = runs.find(({ code }) => code === codeOf(reference ?? ""));
    return found ? { entityId, ...found } : [];
  });
  const whole = named.filter(({ code }) => !named.some((other) => other.code !== code && other.code.includes(code)));
  if (whole.length === 0) return undefined;
  const machines = await reader.rows(
    "entities",
    "id",
    whole.map(({ entityId }) => entityId),
  );
  return {
    machines,
    naming: new Set(whole.flatMap(({ run }) => run)),
    isSure: true,
    isWholeName: true,
    isOnlyItsName: false,
  };
}

/** For each word that names sites, those and the sites in them. */
async function placesIn(reader: Reader, telling: string[]): Promise<Map<string, Set<string>>> {
  if (telling.length === 0) return new Map();
  const { ids } = await namedByEach(
    reader,
    ["site"],
    telling.map((word) => [singular(word)]),
  );
  return new Map(telling.flatMap((word, index) => (ids[index]?.size ? [[word, ids[index]]] : [])));
}

async function candidatesFor(reader: Reader, typed: string[], telling: string[], places: Map<string, Set<string>>) {
  const match = matcherFor(reader, ["machine"]);
  const first = (query: TokenQuery) => match(query, (found) => found.limit(MOST_CANDIDATES));
  const narrowing = [
    ...[...places.values()].map((within) => ({ any: relatedTokens(within) })),
    ...typed.filter((word) => /^\d+$/.test(word)).map(token.nameWord),
  ];
  const found: string[] = [];
  // A machine may be called only "Line 4".
  const lineNumbers = typed.filter((word, index) => typed[index - 1] === LINE && hasDigit(word));
  for (const number of lineNumbers) {
    const entries = await first({ any: synonymsOf(LINE).map((line) => token.nameCode(codeOf(line + number))) });
    found.push(...entries.map(({ entityId }) => entityId));
  }
  for (const word of telling) {
    const near = word.length >= SHORTEST_START ? await nearWords(reader, word.slice(0, SHORTEST_START), false) : [];
    const forms = distinct([...synonymsOf(word), ...near.filter((other) => isSameWord(word, other))].map(singular));
    const named = { any: forms.map(token.nameWord) };
    let entries = await first(named);
    // Past the cap, the one that is meant may be missing, so the places and the numbers narrow the search.
    if (entries.length === MOST_CANDIDATES)
      for (const narrower of narrowing) entries = entries.concat(await first({ all: [named, narrower] }));
    found.push(...entries.map(({ entityId }) => entityId));
  }
  return reader.rows("entities", "id", found);
}

export async function machinesMentionedIn(reader: Reader, text: string): Promise<Mention> {
  const referenced = await byReference(reader, text);
  if (referenced) return referenced;
  const typed = typedWords(text);
  const telling = distinct(typed.filter((word) => isTelling(word) && word !== LINE));
  const places = await placesIn(reader, telling);
  const candidates = await candidatesFor(reader, typed, telling, places);
  const sites = await reader.entities(candidates.map(({ siteId }) => siteId));
  const fits = candidates.flatMap((machine) => {
    const fit = fitOf(machine, sites.lineage(machine.siteId ?? ""), { text, typed, placeWords: [...places.keys()] });
    return fit ? { machine, path: `${sites.pathOf(machine.siteId ?? "")} ${machine.name}`, ...fit } : [];
  });
  const top = Math.max(...fits.map(({ score }) => score));
  const best = fits.filter(({ score }) => score === top).sort((a, b) => compareNames(a.path, b.path));
  const { naming = new Set(places.keys()), isSure = false, isWholeName = false, isOnlyItsName = false } = best[0] ?? {};
  const siteIds = places.size > 0 ? distinct([...places.values()].flatMap((ids) => [...ids])) : undefined;
  return { machines: best.map(({ machine }) => machine), naming, isSure, isWholeName, isOnlyItsName, siteIds };
}
