import type { Hit } from "../../../search/passage-index.js";
import type { ProjectPassage } from "../../kernel/tool.js";
import { isKindOfMachine, synonymsOf } from "../../search/glossary.js";
import { singular, words } from "../../search/words.js";
import { searchableWords } from "../repairs/words.js";
import { hasCode, hasEnoughWords, hasOnlyOtherCodes, type Symptom, shareOfWords } from "./symptom.js";

const MOST_ATTACHED = 3;
const MOST_OF_PROJECTS = 2;

type Passage = Pick<ProjectPassage, "section" | "excerpt">;

export const textOfPassage = ({ section, excerpt }: Passage) => `${section ?? ""}\n${excerpt}`;

export interface Passages {
  attached: Hit[];
  ofProjects: ProjectPassage[];
}

/** A project is tied to no machine. A page whose title names only other kinds of machine is not for this one. */
export function fittingFirst(passages: ProjectPassage[], ownNames: string): ProjectPassage[] {
  const own = new Set(words(ownNames).filter(isKindOfMachine).flatMap(synonymsOf).map(singular));
  if (own.size === 0) return passages;
  const kindsOf = ({ title }: ProjectPassage) => words(title).filter(isKindOfMachine).map(singular);
  return [
    ...passages.filter((passage) => kindsOf(passage).some((kind) => own.has(kind))),
    ...passages.filter((passage) => kindsOf(passage).length === 0),
  ];
}

/** A search always has a best hit. These are the ones that do speak of the symptom: of its code, if any does. */
export function passagesOn(symptom: Symptom, found: Passages, near: ReadonlyMap<string, number>) {
  const wordsOf = (passage: Passage) => searchableWords(textOfPassage(passage));
  const isCodeKnown = [...found.attached, ...found.ofProjects].some((passage) => hasCode(symptom, wordsOf(passage)));
  function bearsOnIt(passage: Passage): boolean {
    const known = wordsOf(passage);
    if (isCodeKnown) return hasCode(symptom, known);
    return !hasOnlyOtherCodes(symptom, known) && (hasEnoughWords(symptom, known) || near.has(textOfPassage(passage)));
  }
  const mostWordsFirst = <Found extends Passage>(passages: Found[]) =>
    passages.filter(bearsOnIt).sort((a, b) => shareOfWords(symptom, wordsOf(b)) - shareOfWords(symptom, wordsOf(a)));
  const attached = mostWordsFirst(found.attached).slice(0, MOST_ATTACHED);
  const ofProjects = mostWordsFirst(found.ofProjects).slice(0, MOST_OF_PROJECTS);
  const kept = [...attached, ...ofProjects].map(wordsOf);
  const isOnlyByMeaning = kept.length > 0 && !isCodeKnown && !kept.some((known) => hasEnoughWords(symptom, known));
  return { attached, ofProjects, isOnlyByMeaning };
}

/** In a list of faults, only the entry of the code in question. */
function linesOn(symptom: Symptom, passage: Passage): string[] {
  const lines = textOfPassage(passage).split("\n");
  const start = lines.findIndex((line) => hasCode(symptom, searchableWords(line)));
  if (start < 0) return lines;
  if (lines[start]?.startsWith("|")) return lines.filter((line) => hasCode(symptom, searchableWords(line)));
  const end = lines.findIndex((line, index) => index > start && hasOnlyOtherCodes(symptom, searchableWords(line)));
  return lines.slice(start, end < 0 ? undefined : end);
}

export const quotedIn = (symptom: Symptom, { attached, ofProjects }: Passages) =>
  [...attached, ...ofProjects].flatMap((passage) => linesOn(symptom, passage)).join("\n");
