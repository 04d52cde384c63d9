import { wordsOf } from "../../core/text.js";
import { companyWords } from "./companies.js";
import { FILLERS } from "./glossary.js";
import type { Listing } from "./listing.js";
import { referenceKey } from "./profiles.js";
import { hasDigit } from "./spelling.js";

const MOST_PROBES = 3;

const longest = (words: string[], count: number) =>
  [...new Set(words)].sort((a, b) => b.length - a.length).slice(0, count);

/** As `wordsOf`, but a decimal that stands at the start of a word stays whole, without its unit: "5.5", of "5,5kW". */
function searchWords(text: string): string[] {
  const pieces = text.slice(0, 500).split(/(?<![\p{L}\d.,])(\d{1,6}[.,]\d{1,3})(?![\d.,])\p{L}{0,4}/u);
  return pieces.flatMap((piece, at) => (at % 2 === 1 ? [piece.replace(",", ".")] : wordsOf(piece)));
}

function partProbes({ name, supplies }: Listing): string[][] {
  const words = searchWords(name);
  const numbers = longest(words.filter(hasDigit), 3);
  const plain = words.filter((word) => word.length > 2 && !hasDigit(word) && !FILLERS.has(word));
  const referenced = supplies.filter(({ reference }) => referenceKey(reference));
  const supply = referenced.find(({ role }) => role === "maker") ?? referenced[0];
  const [noun, mainNumber] = [plain.slice(0, 1), numbers.slice(0, 1)];
  // Each does without something that a twin may write otherwise: the whole name, its words, or its numbers.
  return [
    longest(searchWords(supply?.reference ?? ""), 4),
    numbers,
    [...noun, ...mainNumber, ...(numbers.length > 0 ? [] : longest(plain.slice(1), 2))],
    longest(plain, 2),
    numbers.length > 0 ? mainNumber : noun,
    plain.length + numbers.length === 0 ? longest(words, 3) : [],
  ];
}

/** Up to three sets of words, the most telling first. A record that has all the words of one may be a twin. */
export function probesOf(listing: Listing): string[][] {
  const words = listing.kind === "constructeur" ? companyWords(listing.name) : undefined;
  const probes = words ? [words.slice(0, 3), words.slice(0, 1), longest(words, 1)] : partProbes(listing);
  const distinct = new Map(probes.map((probe) => [probe.toSorted().join(" "), probe]));
  return [...distinct.values()].filter((probe) => probe.length > 0).slice(0, MOST_PROBES);
}
