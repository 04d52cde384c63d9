import { fold, wordsOf } from "../../core/text.js";
import type { Listing } from "./listing.js";
import { type Size, sizesOf } from "./sizes.js";
import { hasDigit } from "./spelling.js";
import { type Phrase, type Span, type Term, Vocabulary } from "./terms.js";

/** A model number or a reference, without its punctuation. */
export interface Code {
  text: string;
  /** How many records have it. One that many have names a range or a standard. */
  holders: number;
}

export interface Reference {
  code: Code;
  written: string;
  /** Absent from a plant's own article number. */
  supply: Listing["supplies"][number] | undefined;
}

/** A part's listing, read once for all of its comparisons. */
export interface Profile {
  listing: Listing;
  name: Phrase;
  sizes: Size[];
  variants: Term[];
  codes: (Span & { code: Code })[];
  references: Reference[];
  /** The words of its makers' and suppliers' names. */
  firms: Term[];
  /** The start of the description. */
  details: Phrase | undefined;
}

export const LONGEST_NAME = 200;
const LONGEST_DETAILS = 200;
const MOST_CODES = 6;
const MOST_REFERENCES = 12;

/** 230V, DN40 and M8x20 describe many parts, where a model number names one. */
function isSize(terms: Term[], text: string): boolean {
  const words = terms.filter((term) => !term.isNumber);
  const [first, second] = terms;
  const isQuantity = first?.isNumber && terms.length === 2 && second?.unit !== undefined;
  const isNominal = terms.length === 2 && text.length <= 5 && /^(?:dn|pn|ip|ø)/.test(text);
  const isDimension = words.some((word) => word.text === "x") && words.every((word) => word.text === "x" || word.unit);
  const hasDecimal = terms.some((term) => term.text.length < 5 && /[./]/.test(term.text));
  return isQuantity || isNominal || isDimension || hasDecimal;
}

/** The stretches without a space that look like a model number. */
function codeSpansOf({ terms, gaps }: Phrase): (Span & { text: string })[] {
  const spans = [];
  for (let from = 0, to = 1; from < terms.length && spans.length < MOST_CODES; from = to++) {
    while (to < terms.length && gaps[to] !== " ") to++;
    if (to === from + 1 && !terms[from]?.isNumber) continue;
    const stretch = terms.slice(from, to);
    const text = stretch.map((term) => term.text).join("");
    const shortest = stretch.every((term) => term.isNumber) ? 5 : 4;
    if (text.length >= shortest && hasDigit(text) && !isSize(stretch, text)) spans.push({ from, to, text });
  }
  return spans;
}

/** Undefined for what people type when there is no reference: "N/A", "divers", "0". */
export function referenceKey(written: string | null): string | undefined {
  const key = wordsOf(written?.slice(0, 100) ?? "").join("");
  return key.length >= 3 && /[1-9]/.test(key) && !/^9{3,100}$/.test(key) ? key : undefined;
}

export const unitOf = ({ unit }: Listing) => fold(unit ?? "");

/**
 * Reads the parts that will be compared with each other, and counts their stems and codes. Lists that grew are copied
 * with `slice`, which drops their spare room: over a large catalogue that adds up.
 */
export function profilesOf(listings: Listing[], vocabulary = new Vocabulary()): Profile[] {
  const knownCodes = new Map<string, Code>();
  const codeOf = (text: string) => {
    const code = knownCodes.get(text) ?? { text, holders: 0 };
    if (code.holders === 0) knownCodes.set(text, code);
    return code;
  };

  const knownFirms = new Map<string, Term[]>();
  const wordsOfFirm = ({ constructeur }: Listing["supplies"][number]) => {
    const words =
      knownFirms.get(constructeur) ?? vocabulary.read(constructeur.slice(0, 60)).terms.filter((term) => !term.isNumber);
    knownFirms.set(constructeur, words);
    return words;
  };

  return listings.map((listing) => {
    const name = vocabulary.read(listing.name.slice(0, LONGEST_NAME));
    const codes = codeSpansOf(name).map(({ from, to, text }) => ({ from, to, code: codeOf(text) }));
    const references: Reference[] = [];
    for (const supply of [undefined, ...listing.supplies.slice(0, MOST_REFERENCES)]) {
      const written = (supply ?? listing).reference;
      const key = referenceKey(written);
      if (written && key) references.push({ code: codeOf(key), written, supply });
    }
    for (const code of new Set([...codes, ...references].map(({ code }) => code))) code.holders++;
    for (const stem of new Set(name.terms.map((term) => term.stem))) stem.holders++;
    return {
      listing,
      name,
      sizes: sizesOf(name),
      variants: [...new Set(name.terms.filter((term) => term.variantFamily !== undefined))],
      codes,
      references: references.slice(),
      firms: listing.supplies.slice(0, MOST_REFERENCES).flatMap(wordsOfFirm).slice(),
      details: listing.description ? vocabulary.read(listing.description.slice(0, LONGEST_DETAILS)) : undefined,
    };
  });
}

/** Rare stems tell more. The curve is gentle, since a common noun still says what the part is. */
export function weighByRarity({ stems }: Vocabulary, names: number): void {
  for (const stem of stems.values()) {
    const rarity = Math.log((names + 20) / Math.max(2, stem.holders)) / Math.log((names + 20) / 2);
    stem.weight = 0.25 + rarity;
  }
}
