import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { compareNames } from "../../../core/natural-order.js";
import { compareText, quote, visibleText } from "../../../core/text.js";

const MOST_FILES = 20_000;
/** What systems and office programs leave in folders. */
const LITTER = /^(\.|~\$|__MACOSX$|thumbs\.db$|desktop\.ini$)/i;

/** The names from the imported folder down to a file, as the disk spells them. */
export type Steps = string[];

/** The same on every system. */
export const shownPath = (steps: Steps) => visibleText(steps.join("/"));

/** A folder's plain files, at any depth. A folder of litter counts as one in `skipped`. */
export async function listFiles(root: string) {
  const listing = { files: [] as Steps[], skipped: 0, warnings: [] as string[] };
  async function walk(folders: Steps): Promise<void> {
    const entries = await readdir(join(root, ...folders), { withFileTypes: true });
    for (const entry of entries.sort((a, b) => compareNames(a.name, b.name) || compareText(a.name, b.name))) {
      const steps = [...folders, entry.name];
      if (LITTER.test(entry.name)) listing.skipped++;
      else if (entry.isDirectory()) await walk(steps);
      else if (entry.isFile()) listing.files.push(steps);
      else {
        listing.skipped++;
        listing.warnings.push(`${quote(shownPath(steps))} is left out: it is a link, or not a plain file.`);
      }
      if (listing.files.length > MOST_FILES)
        throw new RangeError(`the folder has over ${MOST_FILES} files. Import its subfolders one by one`);
    }
  }
  await walk([]);
  return listing;
}
