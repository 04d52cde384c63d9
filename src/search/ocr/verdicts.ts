import { type Compared, hasDigit } from "./second-opinion.js";

export type Verdict = "sure" | "unsure" | "illegible" | "noise";

export interface Judged extends Compared {
  verdict: Verdict;
}

/** A full stop or a comma, as the ink has it. `x` is in the pixels of its line's picture. */
export interface InkPoint {
  x: number;
  text: "." | ",";
}

/** It follows a doubtful word, and stands alone for one that could not be read. */
export const DOUBT = "[?]";

/** Marks a word that the models were sure of, and that its ink speaks against. */
export const doubted = <Word extends { text: string; verdict: Verdict }>(word: Word): Word =>
  word.verdict === "sure" ? { ...word, text: word.text + DOUBT, verdict: "unsure" } : word;

const figuresOf = (text: string) => text.replace(/[^\d.,-]/g, "").replace(/[.,]$/, "");
export const lettersOf = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
const pointsOf = (text: string) => text.replace(/[^.,]/g, "");
const pointsUnder = ({ left, right }: Compared, points: InkPoint[]) =>
  points.filter(({ x }) => left < x && x < right + 2).sort((a, b) => a.x - b.x);

const withoutPoints = (text: string) => text.replace(/[.,]/g, "");
const differByPoints = (a: string, b: string) => withoutPoints(a) === withoutPoints(b) && pointsOf(a) !== pointsOf(b);

/** Where the models differ only on 4,5 or 4.5 or 45, the mark in the ink decides. */
function settledByInk(word: Compared, points: InkPoint[]): Compared {
  const { text, rival } = word;
  if (!rival || !hasDigit(text) || !differByPoints(text, rival.text)) return word;
  const inInk = pointsUnder(word, points).reduce((all, point) => all + point.text, "");
  const right = [text, rival.text].find((reading) => pointsOf(reading) === inInk);
  // A faint point may be missing from the ink, so its absence settles nothing.
  return right && inInk !== "" ? { ...word, text: right, rival: undefined, isConfirmed: true } : word;
}

/** 4,5 read as 45 looks right, but the comma is still there in the ink. */
const lostItsPoint = (word: Compared, points: InkPoint[]) =>
  /\d\d/.test(word.text) && pointsUnder(word, points).length > (word.text.match(/[.,:;!?_…]/g)?.length ?? 0);

function isDisputed({ text, confidence, rival }: Compared): boolean {
  if (!rival) return false;
  const lead = confidence - rival.confidence;
  if (figuresOf(rival.text) !== figuresOf(text)) return lead < 20;
  return lettersOf(rival.text) !== lettersOf(text) && lead < 10;
}

/** A figure is held to more than a word, which its reader can tell is misspelt. */
function verdictOn(word: Compared, points: InkPoint[]): Verdict {
  const { text, confidence, rival, isConfirmed } = word;
  if (confidence < 30 && !isConfirmed) return "illegible";
  if (rival && hasDigit(rival.text) && isDisputed(word)) return "unsure";
  if (!hasDigit(text)) return confidence >= (isConfirmed ? 40 : 65) ? "sure" : "unsure";
  if (isDisputed(word) || lostItsPoint(word, points)) return "unsure";
  const hasSameFigures = isConfirmed || (rival && figuresOf(rival.text) === figuresOf(text));
  return confidence >= (hasSameFigures ? 70 : 85) ? "sure" : "unsure";
}

/** Whether a phrase is writing, and not a screw, a symbol or a stain that the engine made letters of. */
function isWriting(words: Judged[]): boolean {
  const lettersIn = (some: Judged[]) => some.reduce((sum, { text }) => sum + lettersOf(text).length, 0);
  const all = lettersIn(words);
  const clear = lettersIn(words.filter(({ confidence, isConfirmed }) => confidence >= (isConfirmed ? 50 : 70)));
  if (all === 1) return words.some(({ text, confidence }) => lettersOf(text) !== "" && confidence >= 80);
  const hasFigure = words.some(({ text, confidence }) => /\d.?\d/.test(text) && confidence >= 40);
  return hasFigure || (clear >= 2 && clear >= 0.3 * all);
}

/** Judges the words of one phrase, and marks the doubtful. */
export function judged(readings: Compared[], points: InkPoint[]): Judged[] {
  const words = readings
    .map((word) => settledByInk(word, points))
    .map((word) => ({ ...word, verdict: verdictOn(word, points) }));
  if (!isWriting(words)) return words.map((word) => ({ ...word, verdict: "noise" }));
  return words.map((word) => {
    if (word.verdict === "sure") return word;
    return { ...word, text: word.verdict === "unsure" ? word.text + DOUBT : DOUBT };
  });
}
