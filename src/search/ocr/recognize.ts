import { readFile } from "node:fs/promises";
import { visibleText } from "../../core/text.js";
import { layOut } from "../extraction/layout/lay-out.js";
import { decodePicture } from "./picture.js";
import { isPoor, type PageReading, readPage } from "./read-page.js";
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

/** Part of a crowded drawing is worth more than a job that is stopped with nothing. */
const MOST_SECONDS = 150;

const UNREAD_WRITING = "It seems to have a stamp or other writing that could not be read. Check the original.";

function problemOf(reading: PageReading): string | undefined {
  const { isCutShort, hasUnreadWriting, marks } = reading;
  if (isCutShort) return "It has too much on it to be read in time, and its lower part is missing.";
  if (!isPoor(reading)) return hasUnreadWriting ? UNREAD_WRITING : undefined;
  if (marks.words.length === 0) return "It seems to have writing, but none could be read.";
  return `It read poorly: words may be missing or wrong, and the most doubtful are marked ${DOUBT}. Check the original.`;
}

async function readPicture(file: Buffer, frame: number, deadline: number) {
  const reading = await readPage(await decodePicture(file, frame), deadline);
  return { text: layOut(reading.marks), readings: [reading] };
}

/** Reads the French and English on one page of a PDF, or on a picture. It blocks its thread for seconds. */
export default async function recognize({ path, page = 1 }: PageToRecognize): Promise<Recognized> {
  const deadline = performance.now() + MOST_SECONDS * 1000;
  const file = await readFile(path);
  const isPdf = file.subarray(0, 1024).includes("%PDF-");
  const read = isPdf ? (await import("./pdf-page.js")).readPdfPage : readPicture;
  const { text, readings } = await read(file, page, deadline);
  const problem = readings.map(problemOf).find(Boolean);
  const whole = [text, ...readings.flatMap(({ stamps }) => stamps)].join("\n\n");
  return { text: visibleText(whole).trim(), ...(problem && { problem }) };
}
