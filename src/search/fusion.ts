// How a passage's two scores become one. Each is from 0 to 1.
import type { Language } from "./analysis.js";

/** In technical text, an exact term says a little more than a small model does. */
const KEYWORD_WEIGHT = 0.6;
/** A passage in another language than the question has few of its words, however well it answers. */
const KEYWORD_WEIGHT_ACROSS_LANGUAGES = 0.15;
/** A code that more passages have is a subject, as a machine's model is, and not a thing to look up. */
export const MOST_PASSAGES_OF_A_CODE = 20;

const QUANTITY = /^\d{1,3}[a-z]{1,3}$/;
const YEAR = /^(19|20)\d\d$/;

/** Whether a term may be a fault code or a part number, such as `e217` or `6205`. */
export function isCode(term: string): boolean {
  if (/^\d+$/.test(term)) return term.length >= 3 && !YEAR.test(term);
  return /\d/.test(term) && !QUANTITY.test(term);
}

export function fusedScore(keyword: number, meaning: number, passage: Language, question: Language | undefined) {
  const weight = question && question !== passage ? KEYWORD_WEIGHT_ACROSS_LANGUAGES : KEYWORD_WEIGHT;
  return weight * keyword + (1 - weight) * meaning;
}

/** To a model, E-217 and E-218 mean the same. So a passage with more of the question's codes always comes first. */
export function withCodesFirst<Scored extends { id: number; score: number }>(ranked: Scored[], holders: Set<number>[]) {
  const codesIn = (id: number) => holders.filter((passages) => passages.has(id)).length;
  const most = Math.max(0, ...ranked.map(({ id }) => codesIn(id)));
  return ranked.map((each) => ({ ...each, score: (each.score + codesIn(each.id)) / (1 + most) }));
}
