// A record is also found by what is around it: its constructeurs, its site and its bins. The index holds the ids of the
// first two and not their names, so that renaming a supplier does not rewrite the entries of all that it sells.
import { chunks, distinct, sum } from "../../core/lists.js";
import type { SearchEntry } from "../../store/inventory-tables.js";
import { entriesMatching, type TokenQuery } from "../../store/token-index.js";
import type { Reader } from "../kernel/reader.js";
import { standsAsTyped } from "./labels.js";
import { hasPhrase, phraseOf } from "./phrases.js";
import { loosely, type ParsedQuery, type QueryWord } from "./query.js";
import { sitesUnder } from "./sites.js";
import { hasDigit, singular, token, words } from "./words.js";

const MOST_NAMED = 500;

/** The 2 of "ligne 2" must not be taken from a site called "Bâtiment 2". */
export function namesIt(nameWords: string[], word: string, asked: string[]): boolean {
  if (!nameWords.includes(word)) return false;
  const isLabel = (each: string) => hasDigit(each) || each.length === 1;
  const telling = nameWords.filter((each) => !isLabel(each));
  return !isLabel(word) || telling.length === 0 || telling.some((each) => asked.includes(each));
}

/** For each word, the constructeurs or sites whose name has one of its forms, and the sites beneath those. */
export async function namedByEach(reader: Reader, kinds: ("site" | "constructeur")[], forms: string[][]) {
  const { db, tenantId } = reader;
  const asked = forms.flat();
  const tokens = {
    all: [{ any: asked.map(token.surroundingWord) }, { any: kinds.map(token.kind) }],
  };
  const entries = await entriesMatching(db, tenantId, tokens, (all) => all.limit(MOST_NAMED + 1));
  const ids: Set<string>[] = [];
  for (const some of forms) {
    const named = entries.filter(({ nameWords }) =>
      some.some((form) => namesIt(nameWords.split(" ").map(singular), form, asked)),
    );
    const idsOf = (kind: string) => named.flatMap((entry) => (entry.kind === kind ? entry.entityId : []));
    ids.push(new Set([...idsOf("constructeur"), ...(await sitesUnder(reader, idsOf("site")))]));
  }
  return { ids, isCapped: entries.length > MOST_NAMED || ids.some(({ size }) => size > MOST_NAMED) };
}

export const relatedTokens = (ids: Iterable<string> = []) => [...ids].slice(0, MOST_NAMED).map(token.related);

/** The "SA" of "Rotalis SA" names every company, and an engine is slow to look up so many at once. */
const NAMED_A_LOOK_UP = 20;

interface AskedWord {
  word: QueryWord;
  related: string[];
}

const inTextOrAround = ({ word, related }: AskedWord) => ({
  any: [loosely(word), token.binWord(word.text), ...related],
});

/** Leaves the words that name many to the ranking, unless there are no others. */
function quickOf(asked: AskedWord[]): TokenQuery | undefined {
  const quick = asked.filter(({ related }) => related.length <= NAMED_A_LOOK_UP);
  return quick.length > 0 ? { all: quick.map(inTextOrAround) } : undefined;
}

/** Cuts the longest list of ids into several look-ups. */
function stepsOf(asked: AskedWord[]): TokenQuery[] {
  const longest = asked.reduce((best, each) => (each.related.length > best.related.length ? each : best));
  const [first = [], ...rest] = chunks(longest.related, NAMED_A_LOOK_UP);
  const others = asked.filter((each) => each !== longest).map(inTextOrAround);
  return [
    { all: asked.map((each) => inTextOrAround(each === longest ? { ...each, related: first } : each)) },
    ...rest.map((some) => ({ all: [...others, { any: some }] })),
  ];
}

/** Neither "vis 4" nor "vis 4/2" means the bin B-4-2. A write must have all of the bin. */
function isLabelOfBin(bins: string[], { text, uses = [] }: QueryWord, query: ParsedQuery): boolean {
  const isWrite = query.strictness === "whole";
  return bins.map(phraseOf).some((bin) => {
    if (bin === text) return !isWrite;
    if (isWrite && !hasPhrase(query.phrase, bin)) return false;
    return uses.some((use) => !use.isFraction && standsAsTyped(bin, use));
  });
}

export interface Surroundings {
  asBin: TokenQuery;
  /** Together, they match each word in the entry's own text, or around it. They hold `asBin`. */
  steps: TokenQuery[];
  /** It holds all the `steps`, in one look-up. */
  atOnce?: TokenQuery;
  isCapped: boolean;
  /** Under 1, and 0 unless every word is matched. `own` has the score of each word in the entry's own text. */
  scoreOf(entry: SearchEntry, own: number[]): number;
}

export async function surroundingsOf(
  reader: Reader,
  text: string,
  query: ParsedQuery,
): Promise<Surroundings | undefined> {
  if (query.words.length === 0) return undefined;
  const formsOf = (word: QueryWord) => (word.isOptional ? [word.text] : distinct([word.singular, ...word.near]));
  const { ids, isCapped } = await namedByEach(reader, ["site", "constructeur"], query.words.map(formsOf));
  const asked = query.words.flatMap((word, index) =>
    word.isOptional ? [] : { word, related: relatedTokens(ids[index]) },
  );
  // What is typed without a space, such as A-12-3, must be so in one bin.
  const runs = text.split(" ").map(words);
  const whole = runs.flat().join(" ");

  function scoreOf({ relatedIds, bins: listed }: SearchEntry, own: number[]): number {
    const [related, bins] = [relatedIds.split(" "), listed.split(",")];
    if (bins.includes(whole)) return 0.9;
    const inBins = runs.filter((run) => bins.some((bin) => hasPhrase(bin, run.join(" ")))).flat();
    const isInBin = (word: QueryWord) => inBins.includes(word.text) && (!word.uses || isLabelOfBin(bins, word, query));
    const scores = query.words.flatMap((word, index) => {
      if (word.isOptional) return [];
      if (own[index]) return own[index];
      if (related.some((id) => ids[index]?.has(id))) return 0.6;
      return isInBin(word) ? 0.3 : 0;
    });
    return scores.includes(0) ? 0 : (0.8 * sum(scores)) / scores.length;
  }

  const asBin = { all: query.words.map((word) => token.binWord(word.text)) };
  return { asBin, steps: stepsOf(asked), atOnce: quickOf(asked), isCapped, scoreOf };
}
