import { readFile } from "node:fs/promises";
import { decodedText } from "./decoding.js";
import { type Extracted, type FileToRead, noText, pagesOfText } from "./pages.js";
import { unlessRefused } from "./refusal.js";

const LARGEST_TEXT = 20 * 1024 * 1024;

export default async function readText({ path, encoding }: FileToRead): Promise<Extracted> {
  const bytes = await readFile(path);
  if (bytes.length > LARGEST_TEXT) return noText("It has more than 20 MB of text.");
  return unlessRefused(async () => pagesOfText(decodedText(bytes, encoding)));
}
