// The order of words counts for nothing, but around a number. The 4 of "ligne 4" is not that of the position R4, and
// "DN50" is not in "DN 25 PN 50".
import { distinct } from "../../core/lists.js";
import { runsOf, singular, words } from "./words.js";

/** Letters and numbers apart, so that "M8x20" and "M 8 x 20" are one phrase. */
export const phraseOfWords = (some: string[]) => some.flatMap(runsOf).map(singular).join(" ");

export const phraseOf = (text: string) => phraseOfWords(words(text));

const BETWEEN_PHRASES = " , ";

/** As an entry stores them. No phrase can be found across two. */
export const listOfPhrases = (phrases: string[]) => distinct(phrases).filter(Boolean).join(BETWEEN_PHRASES);

export const phrasesIn = (list: string) => list.split(BETWEEN_PHRASES);

export const hasPhrase = (phrases: string, phrase: string) => ` ${phrases} `.includes(` ${phrase} `);
