import { isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { type Extracted, type FileToRead, noText, pagesOfText } from "./pages.js";

const LARGEST_TEXT = 20 * 1024 * 1024;

export default async function readText({ path }: FileToRead): Promise<Extracted> {
  const bytes = await readFile(path);
  if (bytes.length > LARGEST_TEXT) return noText("It has more than 20 MB of text.");
  return isUtf8(bytes)
    ? pagesOfText(bytes.toString())
    : noText("It is not in UTF-8. Save it as UTF-8, and attach it again.");
}
