import { readFile } from "node:fs/promises";
import { type Extracted, type FileToRead, noText } from "../pages.js";
import { unlessRefused } from "../refusal.js";
import { Asides } from "../writing/asides.js";
import { pagesOfBlocks } from "../writing/paging.js";
import { parsePage } from "./document.js";
import { blocksIn } from "./flow.js";
import { styleReader } from "./style-sheet.js";

const LARGEST_PAGE = 20 * 1024 * 1024;

export default async function readHtml({ path, encoding }: FileToRead): Promise<Extracted> {
  const bytes = await readFile(path);
  if (bytes.length > LARGEST_PAGE) return noText("It has more than 20 MB of HTML.");
  return unlessRefused(async () => {
    const root = parsePage(bytes, encoding);
    const asides = new Asides();
    return pagesOfBlocks(root ? blocksIn(root, { lists: 0 }, { asides, styleOf: styleReader(root) }) : [], asides);
  });
}
