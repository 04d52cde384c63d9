import { readFile } from "node:fs/promises";
import { damaged, mainPartOf, type Part } from "../office/archive.js";
import { childOf } from "../office/xml.js";
import type { Extracted, FileToRead } from "../pages.js";
import { unlessRefused } from "../refusal.js";
import { Asides } from "../writing/asides.js";
import { paragraphsOf } from "../writing/blocks.js";
import { pagesOfBlocks } from "../writing/paging.js";
import { blocksIn } from "./body.js";
import { Fields } from "./fields.js";
import { marginBlocks } from "./margins.js";
import { Notes } from "./notes.js";
import { Numbering } from "./numbering.js";
import type { Story } from "./story.js";
import { Styles } from "./styles.js";

function storyOf(main: Part): Story {
  const styles = new Styles(main.ofType("styles").root);
  const numbering = new Numbering(main.ofType("numbering").root, styles);
  const shared = { styles, numbering, notes: new Notes(main), asides: new Asides() };
  const storyIn = (part: Part): Story => ({
    ...shared,
    part,
    fields: new Fields(),
    read: (container, other = part) => blocksIn(container, storyIn(other)),
  });
  return storyIn(main);
}

export default function readDocx({ path }: FileToRead): Promise<Extracted> {
  return unlessRefused(async () => {
    const main = mainPartOf(await readFile(path));
    const body = childOf(main.root, "w:body");
    if (!body) throw damaged();
    const story = storyOf(main);
    const blocks = blocksIn(body, story);
    // All that follows the start of such a field would be taken for its code.
    const lost = story.fields.isInCode ? paragraphsOf(story.asides.unread("text after a field that never ends")) : [];
    return pagesOfBlocks(
      [...marginBlocks("header", story), ...blocks, ...lost, ...marginBlocks("footer", story)],
      story.asides,
    );
  });
}
