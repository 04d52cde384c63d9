import { type Alignment, align, coverage } from "./alignment.js";
import type { Likeness } from "./listing.js";
import {
  ANOTHER_PART,
  areSiblings,
  endsDiffer,
  objectionOfDetails,
  objectionOfNumbers,
  objectionOfSupplies,
  objectionOfWording,
} from "./objections.js";
import { type Profile, unitOf } from "./profiles.js";
import { type SharedCode, sharedCode } from "./shared-codes.js";
import type { Term } from "./terms.js";

/** What names alone can reach. The rest takes a shared code. */
const SAME_NAME = 0.92;

function describeNames({ a, b, guess }: Alignment): string {
  if (a.profile.name.joined === b.profile.name.joined) return "Same name, but for case, accents or punctuation";
  const namesWithExtras = [a, b].filter(({ found }) => found.includes(0)).length;
  const summary = ["Same words and numbers", "One name says what the other does, and more", "Similar names"];
  return [summary[namesWithExtras], guess].filter(Boolean).join("; ");
}

/** Long names are slow to align, and no guess saves two that share under a quarter of their terms. */
function areLongAndUnlike(a: Term[], b: Term[]): boolean {
  const shortest = Math.min(a.length, b.length);
  if (shortest < 12) return false;
  let shared = 0;
  for (const term of a) if (b.includes(term)) shared++;
  return shared < shortest / 4;
}

/** A reference stands nearly alone. A code that is only in the names needs the rest of them to agree. */
function likenessByCode({ score, isReference }: SharedCode, names: number, ofWording: number): number {
  const support = Math.sqrt(names);
  return isReference ? score * (0.78 + 0.22 * support) : score * (0.7 + 0.3 * support) * Math.sqrt(ofWording);
}

/** How alike two parts are, or undefined when that is under `least`. */
export function compareParts(a: Profile, b: Profile, least: number): Likeness | undefined {
  if (areSiblings(a, b)) return undefined;
  const ofSupplies = objectionOfSupplies(a, b);
  if (ofSupplies <= ANOTHER_PART) return undefined;
  const code = sharedCode(a, b);
  if (!code && areLongAndUnlike(a.name.terms, b.name.terms)) return undefined;
  const alignment = align(a, b);
  const ofNumbers = objectionOfNumbers(alignment);
  if (ofSupplies * ofNumbers < least) return undefined;

  const shares = [coverage(alignment.a), coverage(alignment.b)];
  // One name is often the other cut short, so the name that is better accounted for counts more.
  const names = SAME_NAME * Math.max(...shares) ** 0.6 * Math.min(...shares) ** 0.4;
  const ofWording = objectionOfWording(alignment);
  const byNames = names * ofWording;
  const byCode = code ? likenessByCode(code, names, ofWording) : 0;
  const ofKinds = a.listing.kind === b.listing.kind ? 1 : 0.92;
  const likeness = (1 - (1 - byNames) * (1 - byCode)) * ofSupplies * ofNumbers * ofKinds;
  if (likeness < least || endsDiffer(a, b)) return undefined;

  const [ourUnit, theirUnit] = [unitOf(a.listing), unitOf(b.listing)];
  const ofUnits = ourUnit && theirUnit && ourUnit !== theirUnit ? 0.95 : 1;
  const score = likeness * ofUnits * objectionOfDetails(a, b);
  if (score < least) return undefined;
  if (code && code.score >= Math.min(byNames, 0.8)) return { score, why: code.why };
  return { score, why: a.listing.name === b.listing.name ? "Same name" : describeNames(alignment) };
}
