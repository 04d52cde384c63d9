import { readFile } from "node:fs/promises";
import type { PageMarks } from "../extraction/words.js";
import { readPicture } from "./picture.js";
import { type PageReading, readPage } from "./read-page.js";
import { DOUBT } from "./verdicts.js";

export interface PageToRecognize {
  path: string;
  /** From 1: the page of a PDF, or the frame of a TIFF. */
  page?: number;
}

export interface Recognized {
  text: string;
  problem?: string;
}

const layOut = ({ words }: PageMarks) =>
  words
    .map((word, at) => (word.top > (words[at - 1]?.top ?? Infinity) + 4 ? "\n" : " ") + word.text)
    .join("")
    .trim();

function problemOf({ counts, isCutShort }: PageReading): string | undefined {
  if (isCutShort) return "It has too much on it to read in time: the lower part is missing.";
  const doubtful = counts.unsure + counts.illegible;
  if (doubtful > 0.15 * (doubtful + counts.sure))
    return `It read poorly: ${doubtful} of its ${doubtful + counts.sure} words are in doubt, and marked ${DOUBT}.`;
  return undefined;
}

async function readPdfPage(file: Buffer, page: number) {
  const { renderPage } = await import("./pdf-page.js");
  const { bitmap, pixelsPerPoint } = await renderPage(file, page);
  return readPage(bitmap, pixelsPerPoint);
}

/** Reads the French and English on one page of a PDF, or on a picture. It blocks its thread for seconds. */
export default async function recognize({ path, page }: PageToRecognize): Promise<Recognized> {
  const file = await readFile(path);
  const isPdf = file.subarray(0, 1024).includes("%PDF-");
  const reading = isPdf ? await readPdfPage(file, page ?? 1) : await readPage(await readPicture(path, page));
  const problem = problemOf(reading);
  return { text: layOut(reading.marks), ...(problem && { problem }) };
}
