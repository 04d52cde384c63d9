import type { Profile } from "./profiles.js";
import { abbreviates, isTypo } from "./spelling.js";
import { type Span, spanSpelling, type Term } from "./terms.js";

/** One of two names, with how well the other record accounts for each of its terms, from 0 to 1. */
export interface Side {
  profile: Profile;
  terms: Term[];
  found: number[];
}

export interface Alignment {
  a: Side;
  b: Side;
  /** The first guess that was needed, such as an abbreviation. */
  guess: string | undefined;
}

const GUESSED = 0.85;
const BESIDE_THE_NAME = 0.6;
/** Guesses compare each word with each other word. */
const MOST_GUESSES = 12;

const sideOf = (profile: Profile): Side => ({
  profile,
  terms: profile.name.terms,
  found: profile.name.terms.map(() => 0),
});

const markFound = (side: Side, { from, to }: Span) => side.found.fill(1, from, to);

/** The positions of the terms that nothing accounts for. */
export function leftOver({ terms, found }: Side, kind: "numbers" | "words"): number[] {
  const positions = [];
  for (let at = 0; at < terms.length; at++) {
    if (found[at] === 0 && terms[at]?.isNumber === (kind === "numbers")) positions.push(at);
  }
  return positions;
}

/** A word may be repeated, but a number answers for one number only: 50-50 is not 40-50. */
function matchStems(a: Side, b: Side): void {
  for (let ours = 0; ours < a.terms.length; ours++) {
    const term = a.terms[ours];
    for (let theirs = 0; term && theirs < b.terms.length; theirs++) {
      if (b.terms[theirs]?.stem !== term.stem || (term.isNumber && (a.found[ours] || b.found[theirs]))) continue;
      a.found[ours] = b.found[theirs] = 1;
    }
  }
}

function matchSpelling(side: Side, span: Span, text: string, other: Side): void {
  const spelled = spanSpelling(other.profile.name, text);
  if (!spelled) return;
  markFound(side, span);
  markFound(other, spelled);
}

function matchCodes(side: Side, other: Side): void {
  for (const span of side.profile.codes) matchSpelling(side, span, span.code.text, other);
}

/** "62052RS" is "6205 2RS", and "photoélectrique" is "photo-électrique". */
function matchJoined(side: Side, other: Side): void {
  side.terms.forEach(({ text, isNumber }, at) => {
    if (side.found[at] !== 0 || text.length < (isNumber ? 4 : 2)) return;
    matchSpelling(side, { from: at, to: at + 1 }, text, other);
  });
}

/** A name may repeat what the other record has in its fields: its maker, or a reference. */
function matchSupplies(side: Side, { firms, references }: Profile): void {
  for (const { code } of references) {
    const span = code.text.length >= 4 && spanSpelling(side.profile.name, code.text);
    if (span) markFound(side, span);
  }
  side.terms.forEach((term, at) => {
    if (side.found[at] === 0 && (firms.includes(term) || side.profile.firms.includes(term))) side.found[at] = GUESSED;
  });
}

function guessAbout(a: Term, b: Term): string | undefined {
  if (a.variantFamily !== undefined && a.variantFamily === b.variantFamily) return undefined;
  const [short, long] = a.text.length <= b.text.length ? [a.text, b.text] : [b.text, a.text];
  if (abbreviates(short, long)) return `"${short}" may stand for "${long}"`;
  return isTypo(short, long) ? `"${short}" and "${long}" may be one word` : undefined;
}

/** The letters of a code are neither abbreviated nor forgiven a slip. */
const isPartOfCode = ({ profile }: Side, at: number) => profile.codes.some(({ from, to }) => from <= at && at < to);

function matchGuesses(a: Side, b: Side): string | undefined {
  const looseWords = (side: Side) =>
    leftOver(side, "words")
      .slice(0, MOST_GUESSES)
      .filter((at) => !isPartOfCode(side, at));
  const theirWords = looseWords(b);
  let first: string | undefined;
  for (const ours of looseWords(a)) {
    for (const theirs of theirWords) {
      const [ourTerm, theirTerm] = [a.terms[ours], b.terms[theirs]];
      const guess = ourTerm && theirTerm && b.found[theirs] === 0 && guessAbout(ourTerm, theirTerm);
      if (!guess) continue;
      a.found[ours] = b.found[theirs] = GUESSED;
      first ??= guess;
      break;
    }
  }
  return first;
}

function matchDetails(side: Side, { details }: Profile): void {
  if (!details) return;
  side.terms.forEach(({ stem }, at) => {
    if (side.found[at] === 0 && details.terms.some((term) => term.stem === stem)) side.found[at] = BESIDE_THE_NAME;
  });
}

/** Accounts for the terms of each name by the other record, the surest ways first. */
export function align(first: Profile, second: Profile): Alignment {
  const [a, b] = [sideOf(first), sideOf(second)];
  matchCodes(a, b);
  matchCodes(b, a);
  matchStems(a, b);
  matchJoined(a, b);
  matchJoined(b, a);
  const guess = matchGuesses(a, b);
  matchSupplies(a, second);
  matchSupplies(b, first);
  matchDetails(a, second);
  matchDetails(b, first);
  return { a, b, guess };
}

/** The share of a name that is accounted for, by weight. */
export function coverage({ terms, found }: Side): number {
  let [covered, all] = [0, 0];
  terms.forEach(({ stem, text, isNumber }, at) => {
    const weight = stem.weight * (text.length > 1 ? 1 : 0.5) * (isNumber ? 1.3 : 1);
    covered += weight * (found[at] ?? 0);
    all += weight;
  });
  return all > 0 ? covered / all : 0;
}
