import { compareText } from "../../core/text.js";
import { companyKeys, companyWords, compareCompanies } from "./companies.js";
import { partKeys, signatureOf } from "./keys.js";
import type { Likeness, Listing, Pair } from "./listing.js";
import { forEachNeighbour } from "./neighbours.js";
import { compareParts } from "./parts.js";
import { profilesOf, weighByRarity } from "./profiles.js";
import { Vocabulary } from "./terms.js";

export type { Listing, Pair } from "./listing.js";
export { probesOf } from "./probes.js";

const WORTH_A_LOOK = 0.4;
const WORTH_A_WARNING = 0.72;
const PAIRS_A_RECORD = 5;

const isCompany = ({ kind }: Listing) => kind === "constructeur";

const likeliestFirst = (x: Pair, y: Pair) => y.score - x.score || compareText(x.a, y.a) || compareText(x.b, y.b);

const rounded = (pair: Pair): Pair => ({ ...pair, score: Math.round(pair.score * 1000) / 1000 });

/** Compares each record with its neighbours in the index. The order in which they are given changes nothing. */
function pairsAmong<Read>(
  records: { id: string; signature: string; read: Read }[],
  keysOf: (read: Read, signature: string) => string[],
  compare: (a: Read, b: Read) => Likeness | undefined,
): Pair[] {
  const sorted = records.toSorted((a, b) => compareText(a.signature, b.signature) || compareText(a.id, b.id));
  const pairs: Pair[] = [];
  forEachNeighbour(
    sorted.length,
    (at) => (sorted[at] ? keysOf(sorted[at].read, sorted[at].signature) : []),
    (first, second) => {
      const [a, b] = [sorted[first], sorted[second]];
      const likeness = a && b && compare(a.read, b.read);
      if (likeness) pairs.push(a.id < b.id ? { a: a.id, b: b.id, ...likeness } : { a: b.id, b: a.id, ...likeness });
    },
  );
  return pairs;
}

function pairsOfParts(listings: Listing[]): Pair[] {
  const vocabulary = new Vocabulary();
  const profiles = profilesOf(listings, vocabulary);
  weighByRarity(vocabulary, listings.length);
  const records = profiles.map((read) => ({ id: read.listing.id, signature: signatureOf(read), read }));
  return pairsAmong(records, partKeys, (a, b) => compareParts(a, b, WORTH_A_LOOK));
}

function pairsOfCompanies(listings: Listing[]): Pair[] {
  const records = listings.map(({ id, name }) => {
    const read = companyWords(name);
    return { id, signature: read.join(""), read };
  });
  return pairsAmong(records, companyKeys, compareCompanies);
}

/** A record that is much more like a third one is likelier that one's twin. Three equal records lose nothing. */
function discountSecondBests(pairs: Pair[]): void {
  const best = new Map<string, number>();
  for (const { a, b, score } of pairs) for (const id of [a, b]) best.set(id, Math.max(score, best.get(id) ?? 0));
  for (const pair of pairs) {
    const shareOfBest = (id: string) => pair.score / (best.get(id) ?? pair.score);
    pair.score *= Math.sqrt(shareOfBest(pair.a) * shareOfBest(pair.b));
  }
}

/** Keeps a few pairs for each record, and up to twice as many where another record would otherwise go unmentioned. */
function fewForEachRecord(ranked: Pair[]): Pair[] {
  const counts = new Map<string, number>();
  return ranked.filter(({ a, b }) => {
    const [ofA, ofB] = [counts.get(a) ?? 0, counts.get(b) ?? 0];
    const limit = Math.min(ofA, ofB) === 0 ? 2 * PAIRS_A_RECORD : PAIRS_A_RECORD;
    if (Math.max(ofA, ofB) >= limit) return false;
    counts.set(a, ofA + 1).set(b, ofB + 1);
    return true;
  });
}

/** The pairs of a catalogue that are worth a person's look, the likeliest first. */
export function findDuplicates(listings: Listing[]): Pair[] {
  const parts = listings.filter((listing) => !isCompany(listing));
  const pairs = [...pairsOfParts(parts), ...pairsOfCompanies(listings.filter(isCompany))];
  discountSecondBests(pairs);
  const worthALook = pairs.filter(({ score }) => score >= WORTH_A_LOOK);
  return fewForEachRecord(worthALook.map(rounded).sort(likeliestFirst));
}

function likenessesTo(listing: Listing, others: Listing[]): (Likeness | undefined)[] {
  if (isCompany(listing)) {
    const words = companyWords(listing.name);
    return others.map(({ name }) => compareCompanies(words, companyWords(name)));
  }
  const [profile, ...profiles] = profilesOf([listing, ...others]);
  return profiles.map((other) => profile && compareParts(profile, other, WORTH_A_WARNING));
}

/** The candidates that are so like a new record as to deserve a warning. It is the `a` of each pair. */
export function likelyTwins(listing: Listing, candidates: Listing[]): Pair[] {
  const distinct = [...new Map(candidates.map((other) => [other.id, other])).values()];
  const others = distinct.filter((other) => other.id !== listing.id && isCompany(other) === isCompany(listing));
  const likenesses = likenessesTo(listing, others);
  const pairs = others.flatMap(({ id }, at) => {
    const likeness = likenesses[at];
    return likeness && likeness.score >= WORTH_A_WARNING ? [rounded({ a: listing.id, b: id, ...likeness })] : [];
  });
  return pairs.sort(likeliestFirst).slice(0, PAIRS_A_RECORD);
}
