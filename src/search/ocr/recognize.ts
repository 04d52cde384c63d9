import { readFile } from "node:fs/promises";
import { layOut } from "../extraction/layout/lay-out.js";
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

function problemOf({ sure, doubtful, isCutShort }: PageReading): string | undefined {
  if (isCutShort) return "It has too much on it to read in time: the lower part is missing.";

  if (doubtful > 0.15 * (doubtful + sure))
    return `It read poorly: ${doubtful} of its ${doubtful + sure} words are in doubt, and marked ${DOUBT}.`;
  return undefined;
}

async function readPdfPage(file: Buffer, page: number) {
  const { openScan } = await import("./pdf-page.js");
  const { render, renderUnstretched } = await openScan(file, page);
  const { bitmap, pixelsPerPoint } = await render();
  const reading = await readPage(bitmap, pixelsPerPoint);
  return reading.sure === 0 && renderUnstretched ? readPage(await renderUnstretched()) : reading;
}

/** Reads the French and English on one page of a PDF, or on a picture. It blocks its thread for seconds. */
export default async function recognize({ path, page }: PageToRecognize): Promise<Recognized> {
  const file = await readFile(path);
  const isPdf = file.subarray(0, 1024).includes("%PDF-");
  const reading = isPdf ? await readPdfPage(file, page ?? 1) : await readPage(await readPicture(path, page));
  const problem = problemOf(reading);
  return { text: layOut(reading.marks), ...(problem && { problem }) };
}
