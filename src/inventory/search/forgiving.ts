// What an argument may mean when it is no record's exact name. The index gives candidates, and each is then checked.
import { distinct } from "../../core/lists.js";
import { fold } from "../../core/text.js";
import type { Entity, Kind } from "../../store/inventory-tables.js";
import type { TokenQuery } from "../../store/token-index.js";
import type { Reader } from "../kernel/reader.js";
import { synonymsOf } from "./glossary.js";
import { matcherFor } from "./matching.js";
import { MOST_WORDS, SMALL_WORDS } from "./query.js";
import { namedByEach, namesIt, relatedTokens } from "./surroundings.js";
import { codeOf, singular, token, words } from "./words.js";

const MOST_CANDIDATES = 1000;

export interface LooseMatches {
  matches: Entity[];
  /** There may be others, so even a single one is not sure. */
  isCapped: boolean;
}

/** Equal for "SPA-1250", "SPA 1250" and "SPA1250", but not for "M8-10" and "M810", nor for "sonde -50" and "sonde 50". */
export const spellingKey = (text: string) =>
  fold(text)
    .replace(/[‐‑–]/g, "-")
    .replace(/(?<=^| )-(?=\d)/g, "−")
    .replace(/[ -]+/g, " ")
    .replace(/(?<![\d.,]) | (?![\d.,])/g, "");

async function candidatesFor(reader: Reader, kinds: readonly Kind[], tokens: TokenQuery) {
  const entries = await matcherFor(reader, kinds)(tokens, (all) => all.limit(MOST_CANDIDATES + 1));
  const found = await reader.rows("entities", "id", [
    ...entries.map(({ entityId }) => entityId),
    ...reader.unindexedIds(),
  ]);
  return { candidates: found.filter(({ kind }) => kinds.includes(kind)), isCapped: entries.length > MOST_CANDIDATES };
}

export async function bySpelling(reader: Reader, text: string, kinds: readonly Kind[]): Promise<LooseMatches> {
  const [code, key] = [codeOf(text), spellingKey(text)];
  if (code === "") return { matches: [], isCapped: false };
  const { candidates, isCapped } = await candidatesFor(reader, kinds, {
    any: [token.code(code), token.nameCode(code)],
  });
  const isSpelled = (other: string | null) => other !== null && spellingKey(other) === key;
  const ids = candidates.map(({ id }) => id);
  const others = [
    ...(await reader.rows("supplies", "ownerId", ids)),
    ...(await reader.rows("aliases", "ownerId", ids)),
  ];
  const ownerIds = new Set(others.filter(({ reference }) => isSpelled(reference)).map(({ ownerId }) => ownerId));
  const own = candidates.filter(({ reference, name }) => isSpelled(reference) || isSpelled(name));
  return { matches: own.length > 0 ? own : candidates.filter(({ id }) => ownerIds.has(id)), isCapped };
}

export const placeOf = ({ siteId, parentId }: Entity) => siteId ?? parentId;

const isNumbering = (word: string) => /^(\d+|[a-z])$/.test(word) && !SMALL_WORDS.has(word);

/** "ligne 1" is not "Ligne 2", wherever else a 1 may be. And "5 5" is more than one 5. */
function isNumberedOtherwise(asked: string[], names: string[][]): boolean {
  return asked.slice(1).some((number, index) => {
    const before = asked[index];
    const following = names.flatMap((name) => name.filter((_, place) => place > 0 && name[place - 1] === before));
    return isNumbering(number) && !following.includes(number) && (before === number || following.some(isNumbering));
  });
}

/** Each word must be a whole word of the record's name or reference, or of a site that it is in. */
export async function byWholeWords(
  reader: Reader,
  text: string,
  kinds: readonly Kind[],
  { translates = false } = {},
): Promise<LooseMatches> {
  const formOf = (word: string) => (translates ? singular(word) : word);
  const formsOf = (word: string) => (translates ? synonymsOf(word) : [word]);
  const typed = words(text);
  const asked = distinct(typed);
  if (asked.every((word) => SMALL_WORDS.has(word)) || asked.length > MOST_WORDS)
    return { matches: [], isCapped: false };
  const forms = asked.map((word) => [singular(word)]);
  const sites = await namedByEach(reader, ["site"], forms);
  const anywhere = asked.map((word, index) => ({
    any: [...formsOf(word).map(singular).map(token.word), ...relatedTokens(sites.ids[index])],
  }));
  const { candidates, isCapped } = await candidatesFor(reader, kinds, { all: anywhere });
  const places = await reader.entities(candidates.map(placeOf));

  const fitting = candidates.flatMap((entity) => {
    const own = [words(entity.name), words(entity.reference ?? "")];
    const placeId = placeOf(entity);
    const around = placeId === null ? [] : places.lineage(placeId).map(({ name }) => words(name));
    const ownForms = own.flat().map(formOf);
    const borrowed = asked.filter((word) => !formsOf(word).some((form) => ownForms.includes(formOf(form))));
    const fits = borrowed.every((word) => around.some((name) => namesIt(name, word, asked)));
    return fits && !isNumberedOtherwise(typed, [...own, ...around]) ? { entity, borrowed: borrowed.length } : [];
  });
  // A site's name alone means that site, and not all that is in it.
  const named = fitting.filter(({ borrowed }) => borrowed < asked.length);
  const hasOwnSite = named.some(({ entity, borrowed }) => entity.kind === "site" && borrowed === 0);
  const best = named.filter(({ entity, borrowed }) => !(hasOwnSite && entity.kind === "site" && borrowed > 0));
  const wantsMachine = kinds.length === 1 && kinds[0] === "machine";
  const matches = (best.length === 0 && wantsMachine ? fitting : best).map(({ entity }) => entity);
  return { matches, isCapped: isCapped || (sites.isCapped && matches.length > 0) };
}
