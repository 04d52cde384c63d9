import { join } from "node:path";
import { newFolder } from "../../support/places.js";

/** Runs a reader in this process, on a file with that content. `text` is all of its pages. */
export async function readWith(reader, content, encoding) {
  const { pages, problem } = await reader({ path: join(newFolder({ file: content }), "file"), encoding });
  return { pages, problem, text: pages.map((page) => page.text).join("\n\n") };
}
