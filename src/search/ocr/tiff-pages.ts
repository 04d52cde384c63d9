import { readFile } from "node:fs/promises";
import { type Extracted, type FileToRead, noText } from "../extraction/pages.js";
import { frameCount, isTiff } from "./tiff-tags.js";

const MOST_FRAMES = 5000;

/** Scanners put a whole manual in one TIFF. Each frame is a page for OCR. */
export default async function readTiff({ path }: FileToRead): Promise<Extracted> {
  const file = await readFile(path);
  const length = isTiff(file) ? frameCount(file, MOST_FRAMES + 1) : 0;
  if (length === 0) return noText("It is damaged, or it is not a TIFF picture.");
  if (length > MOST_FRAMES) return noText(`It is damaged, or it has more than ${MOST_FRAMES} pages.`);
  return { pages: Array.from({ length }, () => ({ heading: null, text: "", ocr: "waiting" })), problem: null };
}
