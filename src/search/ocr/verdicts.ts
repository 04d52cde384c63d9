import { type Compared, hasDigit } from "./second-opinion.js";

export type Verdict = "sure" | "unsure" | "illegible" | "noise";

export interface Judged extends Compared {
  verdict: Verdict;
}

/** It follows a doubtful word, and stands alone for one that could not be read. */
export const DOUBT = "[?]";

const figuresOf = (text: string) => text.replace(/[^\d.,-]/g, "").replace(/[.,]$/, "");
const lettersIn = (text: string) => text.match(/[\p{L}\p{N}]/gu)?.length ?? 0;

/** 4,5 read as 45 looks right, but the comma is still there in the ink. */
function lostItsPoint({ text, left, right }: Compared, points: number[]): boolean {
  const inInk = points.filter((x) => left < x && x < right).length;
  return /\d\d/.test(text) && inInk > (text.match(/[.,:;!?_…]/g)?.length ?? 0);
}

function verdictOn(word: Compared, points: number[]): Verdict {
  const { text, confidence, rival, isConfirmed } = word;
  if (confidence < 30 && !isConfirmed) return "illegible";
  if (!hasDigit(text)) return confidence >= (isConfirmed ? 30 : 60) ? "sure" : "unsure";
  const isDisputed = rival && figuresOf(rival.text) !== figuresOf(text) && rival.confidence > confidence - 25;
  if (isDisputed || lostItsPoint(word, points)) return "unsure";
  return confidence >= (isConfirmed ? 55 : 80) ? "sure" : "unsure";
}

/** Whether a phrase is writing, and not a screw, a symbol or a stain that the engine made letters of. */
function isWriting(words: Judged[]): boolean {
  const count = (some: Judged[]) => some.reduce((sum, { text }) => sum + lettersIn(text), 0);
  const all = count(words);
  if (all <= 2)
    return words.some(({ text, confidence, rival }) => lettersIn(text) > 0 && confidence >= (rival ? 85 : 70));
  return (
    count(words.filter(({ confidence, isConfirmed }) => confidence >= 70 || (isConfirmed && confidence >= 40))) >=
    0.3 * all
  );
}

/** Judges the words of one phrase, and marks the doubtful. `points` are where its ink has a full stop or a comma. */
export function judged(readings: Compared[], points: number[]): Judged[] {
  const words = readings.map((word) => ({ ...word, verdict: verdictOn(word, points) }));
  if (!isWriting(words)) return words.map((word) => ({ ...word, verdict: "noise" }));
  return words.map((word) => {
    if (word.verdict === "sure") return word;
    return { ...word, text: word.verdict === "unsure" ? word.text + DOUBT : DOUBT };
  });
}
