// What is wrong, once the words that name the machine are set aside, and how well a text speaks of it.
import { distinct } from "../../../core/lists.js";
import { isCode } from "../../../search/fusion.js";
import { hasDigit, singular, words } from "../../search/words.js";
import { termsIn, termsWithSynonyms, withSynonyms } from "../repairs/words.js";

/** They are in any call for help, and in any list of faults. */
const IDLE_WORDS = new Set(
  `defaut erreur alarme panne probleme souci code message affiche indique machine faire fait faut que quoi qui quel quelle
  est sont pas plus sur dans avec chez cette ce ca il elle on nous je ne se sa son ses encore toujours tres trop depuis
  comment pourquoi veut dire signifie deja eu avons fault error alarm problem issue trouble show showing shown display
  what why how does do is are it its in at to with from has have had we my our not again keep still very too mean this
  that there should can broken down`
    .split(/\s+/)
    .map(singular),
);

export interface Symptom {
  text: string;
  /** What is left of it for a search by keyword. */
  keywords: string;
  /** As `termsIn` gives them. */
  codes: string[];
  /** For each other word, its term and those of its synonyms. */
  terms: string[][];
}

export function symptomOf(query: string, naming: ReadonlySet<string>): Symptom {
  const isNaming = (chunk: string) => {
    const own = words(chunk).filter((word) => word.length > 1 || hasDigit(word));
    return /^L\d\d?\W?$/i.test(chunk)
      ? naming.has("ligne")
      : own.length > 0 && own.every((word) => naming.has(word === "line" ? "ligne" : word));
  };
  const chunks = query.split(/[\s,;:]/).filter((chunk) => chunk !== "" && !isNaming(chunk));
  const keywords = chunks.filter((chunk) => !words(chunk).every((word) => IDLE_WORDS.has(singular(word)))).join(" ");
  const all = termsIn(keywords).filter((term) => !IDLE_WORDS.has(term.trim()));
  const codes = all.filter((term) => isCode(term.trim()));
  return {
    text: chunks.join(" "),
    keywords: withSynonyms(keywords),
    codes,
    terms: all.filter((term) => !codes.includes(term)).map(termsWithSynonyms(keywords)),
  };
}

export const isEmpty = ({ codes, terms }: Symptom) => codes.length + terms.length === 0;

/** These take a text's `searchableWords`. */
export const hasCode = ({ codes }: Symptom, known: string) => codes.some((code) => known.includes(code));

export const shareOfWords = ({ terms }: Symptom, known: string) =>
  terms.length > 0 ? terms.filter((forms) => forms.some((term) => known.includes(term))).length / terms.length : 0;

/** What is about E-218 is no evidence on E-217, however alike they read. */
export function hasOnlyOtherCodes(symptom: Symptom, known: string): boolean {
  const shapeOf = (code: string) => code.trim().replace(/\d/g, "0");
  const shapes = distinct(symptom.codes.map(shapeOf)).filter((shape) => /\D/.test(shape));
  return !hasCode(symptom, known) && known.split(" ").some((word) => shapes.includes(shapeOf(word)));
}

/** One word in three is more than chance. */
export const hasEnoughWords = (symptom: Symptom, known: string) => shareOfWords(symptom, known) >= 1 / 3;
