// The order of words counts for nothing, but around a number. The 4 of "ligne 4" is not that of the position R4, and
// "DN50" is not in "DN 25 PN 50".
import { distinct } from "../../core/lists.js";
import { runsOf, singular, words } from "./words.js";

/** A number or a letter so short that nearly every record has it somewhere. */
export const isLabel = (word: string) => /^(\d\d?|[a-z])$/.test(word);

/** Letters and numbers apart, so that "M8x20" and "M 8 x 20" are one phrase. */
export const phraseOfWords = (some: string[]) => some.flatMap(runsOf).map(singular).join(" ");

export const phraseOf = (text: string) => phraseOfWords(words(text));

/** As an entry stores them. No phrase can be found across two. */
export const listOfPhrases = (phrases: string[]) => distinct(phrases).filter(Boolean).join(" , ");

export const hasPhrase = (phrases: string, phrase: string) => ` ${phrases} `.includes(` ${phrase} `);

/** What touches a word at one place in a query. */
export interface Neighbours {
  before?: string;
  after?: string;
}

/** For each place where the query has this word. */
export function neighboursOf(word: string, queryWords: string[]): Neighbours[] {
  const runsAt = (place: number) => runsOf(queryWords[place] ?? "").map(singular);
  return queryWords.flatMap((each, place) =>
    each === word ? { before: runsAt(place - 1).at(-1), after: runsAt(place + 1)[0] } : [],
  );
}

export const standsAsTyped = (phrases: string, label: string, { before, after }: Neighbours) =>
  (before !== undefined && hasPhrase(phrases, `${before} ${label}`)) ||
  (after !== undefined && hasPhrase(phrases, `${label} ${after}`));

/** Whether a name that has this label gives it to the word before it: "Convoyeur 4 ligne 1" does not to "ligne". */
export function labelsAsTyped(name: string, label: string, neighbours: Neighbours): boolean {
  const { before } = neighbours;
  if (before === undefined || standsAsTyped(name, label, neighbours)) return true;
  const runs = name.split(" ");
  const isOfSameSort = (run = "") => isLabel(run) && /\d/.test(run) === /\d/.test(label);
  const hasOtherLabel = runs.some((run, place) => run === before && isOfSameSort(runs[place + 1]));
  return runs.includes(before) && !hasOtherLabel;
}
