// A label is a number or a letter so short that nearly every record has it somewhere. It goes by what stands beside it.
import { hasPhrase, phraseOf, phraseOfWords, phrasesIn } from "./phrases.js";
import { hasDigit, words } from "./words.js";

export const isLabel = (word: string) => /^(\d\d?|[a-z])$/.test(word);

/** The "à" of "pompe à vide" and the "d" of "groupe d'eau" label nothing. */
const ARTICLES = /(?<![\p{L}\d])(?:à(?![\p{L}\d])|[dl]['’])/giu;

/** 3/4, 1"1/2 or 1 1/2. */
const FRACTION = /((?:(?<![\p{L}\d.,/])\d(?:" ?| ))?(?<![\d.,/])\d\d?\/\d\d?(?![\d/]|[.,]\d))/u;

/** A text's words as phrases, with each fraction in one piece. */
function termsOf(text: string): string[] {
  const pieces = text.normalize().replace(ARTICLES, " ").split(FRACTION);
  return pieces.flatMap((piece, place) =>
    place % 2 === 1 ? phraseOf(piece) : words(piece).map((word) => phraseOfWords([word])),
  );
}

/** One place where a query has a label. */
export interface LabelUse {
  /** The label, or the fraction that it is in. */
  term: string;
  isFraction: boolean;
  before?: string;
  after?: string;
}

export function usesOf(label: string, query: string): LabelUse[] {
  const terms = termsOf(query);
  return terms.flatMap((term, place) => {
    const isFraction = /^\d+( \d+)+$/.test(term);
    if (term !== label && !(isFraction && hasPhrase(term, label))) return [];
    return { term, isFraction, before: terms[place - 1]?.split(" ").at(-1), after: terms[place + 1]?.split(" ")[0] };
  });
}

const followsItsWord = (phrases: string, { term, before }: LabelUse) =>
  before !== undefined && hasPhrase(phrases, `${before} ${term}`);

const leadsItsWord = (phrases: string, { term, after }: LabelUse) =>
  after !== undefined && hasPhrase(phrases, `${term} ${after}`);

/** For a search. */
export const standsAsTyped = (phrases: string, use: LabelUse) =>
  use.isFraction ? hasPhrase(phrases, use.term) : followsItsWord(phrases, use) || leadsItsWord(phrases, use);

/** For a write: "ligne 4" spares "Convoyeur 4 ligne 1", and "4 pôles" spares "Moteur 4 kW 2 pôles". */
export function isLabelOfName(name: string, use: LabelUse, queryPhrase: string): boolean {
  // In capitals or in haste, "à" is typed "a".
  if (use.term === "a" && hasPhrase(phraseOf(name), `${use.before} a ${use.after}`)) return true;
  const terms = termsOf(name);
  // The 2 of "2RS" is no label, unless the query has the rest of that word too.
  const isAsked = (term: string) => term === use.term || (hasPhrase(term, use.term) && hasPhrase(queryPhrase, term));
  if (!terms.some(isAsked)) return false;
  const phrase = terms.join(" ");
  if (use.isFraction || leadsItsWord(phrase, use)) return true;

  const runs = phrase.split(" ");
  const isRival = (run = "") => isLabel(run) && hasDigit(run) === hasDigit(use.term);
  const hasRivalBeside = (word: string | undefined, side: -1 | 1) =>
    runs.some((run, place) => run === word && isRival(runs[place + side]));
  if (hasRivalBeside(use.after, -1)) return false;
  if (use.before === undefined || followsItsWord(phrase, use)) return true;
  return runs.includes(use.before) && !hasRivalBeside(use.before, 1);
}

/** For a write: a value such as "24 V continu", or a text that the query has whole. */
export const isLabelOfValue = (phrases: string, { term, after }: LabelUse, queryPhrase: string) =>
  phrasesIn(phrases).some(
    (phrase) =>
      hasPhrase(phrase, term) && (hasPhrase(queryPhrase, phrase) || `${phrase} `.startsWith(`${term} ${after} `)),
  );
