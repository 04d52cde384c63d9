import type { Part } from "../office/archive.js";
import { childrenOf, findAll, switchOf } from "../office/xml.js";
import { type Block, linesOf, paragraphsOf } from "../writing/blocks.js";
import type { Story } from "./story.js";

/** The headers or the footers that some page shows. */
function shownParts(main: Part, kind: string): Set<Part | undefined> {
  const hasEvenPages = switchOf(main.ofType("settings").root, "w:evenAndOddHeaders");
  const shown = new Set<Part | undefined>();
  // A section keeps those of the section before, unless it names its own.
  const current = new Map<string, string | undefined>();
  for (const section of findAll(main.root, "w:sectPr")) {
    for (const { attributes } of childrenOf(section, `w:${kind}Reference`))
      current.set(attributes.type ?? "default", attributes.id);
    if (switchOf(section, "w:titlePg")) shown.add(main.linked(current.get("first")));
    shown.add(main.linked(current.get("default")));
    if (hasEvenPages) shown.add(main.linked(current.get("even")));
  }
  return shown;
}

/** What stands at the top or at the foot of the pages, each text once. */
export function marginBlocks(kind: "header" | "footer", story: Story): Block[] {
  const byText = new Map<string, Block>();
  for (const part of shownParts(story.part, kind))
    for (const block of part?.root ? story.read(part.root, part) : []) byText.set(linesOf(block).join("\n"), block);
  return [...byText.values()].flatMap((block) =>
    block.kind === "table"
      ? [...paragraphsOf(`[page ${kind}]`), block]
      : paragraphsOf(`[page ${kind}] ${linesOf(block).join("\n")}`),
  );
}
