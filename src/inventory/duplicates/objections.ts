// What speaks against two parts being one. Each objection is a factor of their score, and 1 when there is none.
import { distance } from "fastest-levenshtein";
import { type Alignment, leftOver, type Side } from "./alignment.js";
import { LONGEST_NAME, type Profile, type Reference } from "./profiles.js";
import { sizesDiffer, sizesOf } from "./sizes.js";
import { isSubsequence } from "./spelling.js";
import type { Term } from "./terms.js";

/** Puts even a perfect likeness below what is listed. */
export const ANOTHER_PART = 0.25;

const lacks = (terms: Term[], { stem }: Term) => !terms.some((term) => term.stem === stem);

function variantsDiffer(a: Term[], b: Term[]): boolean {
  return a.some(
    (ours) => lacks(b, ours) && b.some((theirs) => theirs.variantFamily === ours.variantFamily && lacks(a, theirs)),
  );
}

/** Sizes and variants settle most pairs before their names are aligned. */
export const areSiblings = (a: Profile, b: Profile) =>
  sizesDiffer(a.sizes, b.sizes) || variantsDiffer(a.variants, b.variants);

function referenceObjection(ours: Reference, theirs: Reference): number {
  if (!ours.supply || ours.supply.constructeurId !== theirs.supply?.constructeurId) return 1;
  const [a, b] = [ours.code.text, theirs.code.text];
  const suffix = a.startsWith(b) ? a.slice(b.length) : b.startsWith(a) ? b.slice(a.length) : "";
  if (/^\D/.test(suffix)) return 0.75;
  const roles = [ours.supply.role, theirs.supply.role];
  if (roles.includes("maker")) return ANOTHER_PART;
  // A supplier may well sell one part under two numbers.
  return roles.includes("supplier") ? 0.75 : 0.5;
}

const makersOf = ({ listing }: Profile) => listing.supplies.filter(({ role }) => role === "maker");

export function objectionOfSupplies(a: Profile, b: Profile): number {
  const isShared = ({ code }: Reference, other: Profile) => other.references.some((theirs) => theirs.code === code);
  let factor = 1;
  for (const ours of a.references) {
    if (ours.supply && ours.supply.role !== "supplier" && isShared(ours, b)) return 1;
    for (const theirs of b.references) {
      if (ours.code !== theirs.code) factor = Math.min(factor, referenceObjection(ours, theirs));
    }
  }
  const [ourMakers, theirMakers] = [makersOf(a), makersOf(b)];
  const shareMaker = ourMakers.some((ours) => theirMakers.some((its) => its.constructeurId === ours.constructeurId));
  return ourMakers.length > 0 && theirMakers.length > 0 && !shareMaker ? factor * 0.8 : factor;
}

/** Whether a term left over in each name comes after, or before, the same term. 9 A and 24 V are not rivals. */
function fillSamePlace(a: Side, ours: number[], b: Side, theirs: number[]): boolean {
  const isSameAt = (here: number, there: number) => a.terms[here] && a.terms[here].stem === b.terms[there]?.stem;
  const areRivals = (here: number, there: number) => {
    const [ourUnit, theirUnit] = [a.terms[here + 1]?.unit, b.terms[there + 1]?.unit];
    if (ourUnit && theirUnit && ourUnit !== theirUnit) return false;
    return isSameAt(here - 1, there - 1) || isSameAt(here + 1, there + 1);
  };
  return ours.some((here) => theirs.some((there) => areRivals(here, there)));
}

/** A cylinder 50-80 is not a cylinder 80-50. */
function swapsNumbers(a: Term[], b: Term[]): boolean {
  const follow = (first: Term, second: Term) => b.some((term, at) => term === first && b[at + 1] === second);
  return a.some((first, at) => {
    const second = a[at + 1];
    return first.isNumber && second?.isNumber && follow(second, first) && !follow(first, second);
  });
}

const unmatchedCodes = ({ profile, found }: Side) =>
  profile.codes.filter(({ from, to }) => found.slice(from, to).some((share) => share < 1)).map(({ code }) => code.text);

/** LC1D09BD and LC1D09P7 are two models of a range. */
function objectionOfCodes({ a, b }: Alignment): number {
  const theirCodes = unmatchedCodes(b);
  let factor = 1;
  for (const ours of theirCodes.length > 0 ? unmatchedCodes(a) : []) {
    for (const theirs of theirCodes) {
      if (isSubsequence(ours, theirs) || isSubsequence(theirs, ours)) return 0.9;
      const isOfOneRange = distance(ours, theirs) <= Math.max(ours.length, theirs.length) / 3;
      factor = Math.min(factor, isOfOneRange ? 0.55 : 0.8);
    }
  }
  return factor;
}

/** Numbers and codes that differ, which no shared reference makes up for. */
export function objectionOfNumbers(alignment: Alignment): number {
  const { a, b } = alignment;
  const [ours, theirs] = [leftOver(a, "numbers"), leftOver(b, "numbers")];
  if (ours.length > 0 && theirs.length > 0) {
    const bothAddWords = leftOver(a, "words").length > 0 && leftOver(b, "words").length > 0;
    if (!bothAddWords || fillSamePlace(a, ours, b, theirs)) return ANOTHER_PART;
  }
  return swapsNumbers(a.terms, b.terms) ? ANOTHER_PART : objectionOfCodes(alignment);
}

/** What each name says and the other does not. Two people may just have described one part differently. */
export function objectionOfWording({ a, b }: Alignment): number {
  const namesAddingNumbers = [a, b].filter((side) => leftOver(side, "numbers").length > 0).length;
  const ofNumbers = [1, 0.92, 0.65][namesAddingNumbers] ?? 1;
  const [ours, theirs] = [leftOver(a, "words"), leftOver(b, "words")];
  if (ours.length === 0 || theirs.length === 0) return ofNumbers;
  // A name mostly begins with what the part is, or with who makes it.
  const beginDifferently = ours[0] === 0 && theirs[0] === 0;
  // Names typed from one pattern, with one word changed, are meant to differ.
  const swapAWord = ours.length + theirs.length <= 3;
  if (beginDifferently || (swapAWord && fillSamePlace(a, ours, b, theirs))) return ofNumbers * 0.42;
  return swapAWord ? ofNumbers * 0.58 : ofNumbers;
}

/** Only the start of a very long name is aligned, but a number that differs further on still counts. */
export function endsDiffer({ listing: a }: Profile, { listing: b }: Profile): boolean {
  if (Math.min(a.name.length, b.name.length) <= LONGEST_NAME || a.name === b.name) return false;
  const numbersOf = (name: string) => new Set(name.match(/\d+/g));
  const [ours, theirs] = [numbersOf(a.name), numbersOf(b.name)];
  return new Set([...ours, ...theirs]).size > Math.max(ours.size, theirs.size);
}

/** Short names such as "Vis CHC" leave the size to the description. */
export function objectionOfDetails(a: Profile, b: Profile): number {
  if (!a.details && !b.details) return 1;
  const sizesIn = ({ sizes, details }: Profile) => (details ? [...sizes, ...sizesOf(details)] : sizes);
  if (!sizesDiffer(sizesIn(a), sizesIn(b))) return 1;
  const namesGiveNumbers = [a, b].every(({ name }) => name.terms.some((term) => term.isNumber));
  return namesGiveNumbers ? 0.85 : ANOTHER_PART;
}
