// How well a sentence names one machine.
import { distance } from "fastest-levenshtein";
import { fold } from "../../core/text.js";
import type { Entity } from "../../store/inventory-tables.js";
import { synonymsOf } from "./glossary.js";
import { SMALL_WORDS } from "./query.js";
import { codeOf, hasDigit, singular, words } from "./words.js";

export const MOST_WORDS = 40;
export const LINE = "ligne";
const FILLERS = new Set([...SMALL_WORDS, "at", "in", "on", "sur", "no", "n", "numero", "number"]);

/** English needs two words for an operculeuse, an encaisseuse or a banderoleuse. The second is enough. */
const MODIFIERS = new Set(["tray", "case", "stretch"]);

export interface Fit {
  score: number;
  /** The words of the text that name the machine or its place. */
  naming: Set<string>;
  /** False when something in the text speaks of another: a site, a number, a reference, a qualifier. */
  isSure: boolean;
  isWholeName: boolean;
  /** Every word is one of its name or its place, or a translation. "homo" will do, and a slip will not. */
  isOnlyItsName: boolean;
}

export const isTelling = (word: string) => word.length > 2 && !hasDigit(word) && !FILLERS.has(word);
const isNumbering = (word: string) => /^(\d{1,4}|[b-z])$/.test(word) && !FILLERS.has(word);

const isTranslated = (typed: string, known: string) =>
  synonymsOf(typed).some((word) => singular(word) === singular(known));

/** "pasto" and "homo". A word that is one itself, as "four" is, is not short for another. */
const isShortFor = (typed: string, known: string) =>
  /^.{3,5}o$/.test(typed) && known.length >= typed.length + 4 && known.startsWith(typed.slice(0, -1));

const isSpelledRight = (typed: string, known: string) => isTranslated(typed, known) || isShortFor(typed, known);

/** As it is said at night: in the other language, cut short, or with a slip. */
export function isSameWord(typed: string, known: string): boolean {
  if (hasDigit(typed) || hasDigit(known)) return typed === known;
  const [a, b] = [singular(typed), singular(known)];
  const shorter = Math.min(a.length, b.length);
  const isSlip = shorter >= 7 && a.slice(0, 2) === b.slice(0, 2) && distance(a, b) <= (shorter >= 10 ? 2 : 1);
  return isSlip || isSpelledRight(typed, known);
}

const namesOf = (text: string) => words(text).map((word) => (word === "line" ? LINE : word));

/** "L1" is "ligne 1". */
export const typedWords = (text: string) =>
  namesOf(text.replace(/(?<![\p{L}\d-])L(\d{1,2})(?![\p{L}\d-])/giu, `${LINE} $1`)).slice(0, MOST_WORDS);

/** P-102 is not P-101. */
function hasOtherReference({ reference }: Entity, text: string): boolean {
  const shapeOf = (code: string) => codeOf(code).replace(/\d/g, "0");
  const shape = shapeOf(reference ?? "");
  return /\p{L}/u.test(shape) && hasDigit(shape) && text.split(/[\s,;:]/).some((chunk) => shapeOf(chunk) === shape);
}

interface Sentence {
  text: string;
  typed: string[];
  /** Those of its words that name some site. */
  placeWords: string[];
}

/** "pompe à vide" and "pompe NEP" are some other pump than the only one there is. */
function isQualifiedOtherwise({ text, typed }: Sentence, at: number, isNaming: boolean[]): boolean {
  const [next = "", after = ""] = typed.slice(at + 1);
  if (["a", "de", "d"].includes(next)) return isTelling(after) && !isNaming[at + 2];
  const acronyms = /\p{Ll}/u.test(text) ? (text.match(/\b[A-Z]{3,5}\b(?!-)/g) ?? []).map(fold) : [];
  return acronyms.includes(next) && !isNaming[at + 1];
}

export function fitOf(machine: Entity, sites: Entity[], sentence: Sentence): Fit | undefined {
  const { text, typed, placeWords } = sentence;
  const own = namesOf(machine.name);
  const names = [own, ...sites.map(({ name }) => namesOf(name))];
  const said = typed.map((word) =>
    own.includes(word) ? word : (own.find((known) => isSameWord(word, known)) ?? word),
  );
  // "Convoyeur ligne 1" is named by its first word: the others are those of its place.
  const telling = own.filter(isTelling);
  const notOfPlace = telling.filter((word) => word !== LINE && !names.slice(1).flat().includes(word));
  const particular = notOfPlace.length > 0 ? notOfPlace : telling;
  const heard = particular.filter((word) => said.includes(word));
  if (heard.length === 0) return undefined;

  const isNaming = said.map((word) => isTelling(word) && names.flat().includes(word));
  const numbersAfter = (word: string) =>
    names.flatMap((name) => name.filter((each, at) => name[at - 1] === word && isNumbering(each)));
  let hasStrayNumber = false;
  for (const [at, number] of said.entries()) {
    const before = said.slice(0, at).findLast((word) => !FILLERS.has(word));
    const isOfMachine = before !== undefined && heard.includes(before);
    if (!before || !isNumbering(number) || !(isOfMachine || before === LINE || isNaming[at - 1])) continue;
    // "Doseuse 2" is its own number if it has one, and otherwise that of its line.
    const direct = numbersAfter(before);
    const expected = direct.length > 0 || !isOfMachine ? direct : [...own.filter(isNumbering), ...numbersAfter(LINE)];
    if (expected.includes(number)) isNaming[at] = true;
    else if (!hasDigit(number)) continue;
    else if (expected.length > 0) return undefined;
    else hasStrayNumber ||= number.length <= 2 && (isOfMachine || before === LINE);
  }

  const naming = new Set(typed.filter((_, at) => isNaming[at]));
  const isWholeName = heard.length === particular.length;
  const isNamedAsSuch = [particular[0], particular.at(-1)].some((word) => word && heard.includes(word));
  const isDoubtful =
    hasStrayNumber ||
    placeWords.some((word) => !naming.has(word)) ||
    hasOtherReference(machine, text) ||
    (!isWholeName && said.some((word, at) => heard.includes(word) && isQualifiedOtherwise(sentence, at, isNaming)));
  return {
    score: naming.size + heard.length / particular.length - (machine.status ? 0.5 : 0),
    naming,
    isSure: isNamedAsSuch && !isDoubtful,
    isWholeName,
    isOnlyItsName: typed.every(
      (word, at) => FILLERS.has(word) || MODIFIERS.has(word) || (isNaming[at] && isSpelledRight(word, said[at] ?? "")),
    ),
  };
}
