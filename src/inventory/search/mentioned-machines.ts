// Which machine a sentence is about: "Operculeuse ligne 1 Vitré, défaut E217".
import { distance } from "fastest-levenshtein";
import { distinct } from "../../core/lists.js";
import { compareText } from "../../core/text.js";
import type { Entity } from "../../store/inventory-tables.js";
import type { TokenQuery } from "../../store/token-index.js";
import type { Reader } from "../kernel/reader.js";
import { isNumberedOtherwise } from "./forgiving.js";
import { nearWords, SMALL_WORDS } from "./query.js";
import { matcherFor } from "./search.js";
import { namedByEach, relatedTokens } from "./surroundings.js";
import { codeOf, hasDigit, singular, token, words } from "./words.js";

const MOST_WORDS = 40;
const MOST_CANDIDATES = 300;
const MOST_WORDS_OF_A_REFERENCE = 5;

export interface Mention {
  /** Those that fit equally well. */
  machines: Entity[];
  /** The words of the text that named the first of them, or its place. */
  naming: Set<string>;
  /** False when the only one leaves something in the text unexplained, such as a number after its name. */
  isSure: boolean;
}

const isTelling = (word: string) => word.length > 2 && !hasDigit(word) && !SMALL_WORDS.has(word);

/** As typed at night: a slip in a long word, or the other language's ending. */
export function isSameWord(typed: string, known: string): boolean {
  const [a, b] = [singular(typed), singular(known)];
  if (a === b || hasDigit(a) || hasDigit(b)) return a === b;
  const shorter = Math.min(a.length, b.length);
  return shorter >= 7 && a.slice(0, 2) === b.slice(0, 2) && distance(a, b) <= (shorter >= 10 ? 2 : 1);
}

/** "L1" is "ligne 1", and people in a French plant say "line" too. */
const typedWords = (text: string) =>
  words(text.replace(/(?<![\p{L}\d-])L(\d{1,2})(?![\p{L}\d-])/giu, "ligne $1")).slice(0, MOST_WORDS);
const isLineWord = (word: string) => word === "line" || word === "ligne";
const alike = (word: string) => (isLineWord(word) ? "ligne" : word);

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
  const match = await matcherFor(reader, ["machine"]);
  const entries = await match({ any: distinct(runs.map(({ code }) => token.code(code))) }, (found) =>
    found.limit(MOST_CANDIDATES),
  );
  const named = entries.flatMap(({ entityId, reference }) => {
    const found = runs.find(({ code }) => code === codeOf(reference ?? ""));
    return found ? { entityId, ...found } : [];
  });
  const whole = named.filter(({ code }) => !named.some((other) => other.code !== code && other.code.includes(code)));
  const machines = await reader.rows(
    "entities",
    "id",
    whole.map(({ entityId }) => entityId),
  );
  return machines.length > 0 ? { machines, naming: new Set(whole.flatMap(({ run }) => run)), isSure: true } : undefined;
}

async function candidatesFor(reader: Reader, typed: string[]) {
  const telling = distinct(typed.filter(isTelling));
  if (telling.length === 0) return { candidates: [], placeIds: new Map<string, Set<string>>() };
  const { ids } = await namedByEach(
    reader,
    ["site"],
    telling.map((word) => [singular(word)]),
  );
  const placeIds = new Map(
    telling.flatMap((word, index) => (ids[index]?.size && !isLineWord(word) ? [[word, ids[index]]] : [])),
  );
  const match = await matcherFor(reader, ["machine"]);
  const first = (query: TokenQuery) => match(query, (found) => found.limit(MOST_CANDIDATES));
  const narrowing = [
    ...[...placeIds.values()].map((within) => ({ any: relatedTokens(within) })),
    ...typed.filter((word, index) => /^\d+$/.test(word) && isTelling(typed[index - 1] ?? "")).map(token.nameWord),
  ];
  const found: string[] = [];
  for (const word of telling.filter((each) => !isLineWord(each))) {
    const near = word.length >= 7 ? await nearWords(reader, word.slice(0, 6), false) : [];
    const forms = distinct([word, ...near.filter((other) => isSameWord(word, other))].map(singular));
    const named = { any: forms.map(token.nameWord) };
    let entries = await first(named);
    // Past the cap, the one that is meant may be missing, so the places and the numbers narrow the search.
    if (entries.length === MOST_CANDIDATES)
      for (const narrower of narrowing) entries = entries.concat(await first({ all: [named, narrower] }));
    found.push(...entries.map(({ entityId }) => entityId));
  }
  return { candidates: await reader.rows("entities", "id", found), placeIds };
}

export async function machinesMentionedIn(reader: Reader, text: string): Promise<Mention> {
  const referenced = await byReference(reader, text);
  if (referenced) return referenced;
  const typed = typedWords(text);
  const { candidates, placeIds } = await candidatesFor(reader, typed);
  const sites = await reader.entities(candidates.map(({ siteId }) => siteId));

  const fits = candidates.flatMap((machine) => {
    const own = words(machine.name).map(alike);
    const around = sites.lineage(machine.siteId ?? "").map(({ name }) => words(name).map(alike));
    const said = typed.map((word) => own.find((known) => isSameWord(alike(word), known)) ?? alike(word));
    // "Convoyeur ligne 1" is named by its first word: the others are those of its place.
    const particular = own.filter((word) => isTelling(word) && word !== "ligne" && !around.flat().includes(word));
    const heard = particular.filter((word) => said.includes(word));
    if (heard.length === 0 || isNumberedOtherwise(said, [own, ...around])) return [];

    const pairs = [own, ...around].flatMap((name) => name.slice(1).map((word, index) => `${name[index]} ${word}`));
    const isLabel = (word: string, index: number) => !isTelling(word) && pairs.includes(`${said[index - 1]} ${word}`);
    const isNaming = said.map(
      (word, index) => isLabel(word, index) || (isTelling(word) && [own, ...around].flat().includes(word)),
    );
    const isElsewhere = [...placeIds.keys()].some((word) => !isNaming[typed.indexOf(word)]);
    const hasStrayNumber = said.some(
      (word, index) => /^\d\d?$/.test(word) && !isNaming[index] && [...heard, "ligne"].includes(said[index - 1] ?? ""),
    );
    const naming = new Set(typed.filter((_, index) => isNaming[index]));
    const score = naming.size + heard.length / particular.length - (machine.status ? 0.5 : 0);
    const isNamedAsSuch = heard.includes(particular[0] ?? "") || heard.includes(particular.at(-1) ?? "");
    return { machine, naming, score, isSure: isNamedAsSuch && !isElsewhere && !hasStrayNumber };
  });

  const top = Math.max(...fits.map(({ score }) => score));
  const pathOf = ({ machine }: (typeof fits)[number]) => `${sites.pathOf(machine.siteId ?? "")} ${machine.name}`;
  const best = fits.filter(({ score }) => score === top).sort((a, b) => compareText(pathOf(a), pathOf(b)));
  const { naming = new Set<string>(), isSure = false } = best[0] ?? {};
  return { machines: best.map(({ machine }) => machine), naming, isSure };
}
