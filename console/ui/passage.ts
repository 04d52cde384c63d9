// Finds, in a page as it is drawn, the place that a link or a search hit means.

export interface Passage {
  /** A heading's own name in links, as GitHub makes it. */
  anchor?: string;
  /** The headings above it, as in "Pump > Seals". */
  section?: string;
  /** Some of its words. */
  words?: string;
}

/** Keeps the ids of a page's headings apart from the console's own. */
export const ID_PREFIX = "page-";

const LONGEST_CLUE = 60;

const lettersOf = (text: string | null) =>
  (text ?? "")
    .normalize("NFD")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toLowerCase();

/** The start of an excerpt's first real line. A table's header is repeated in every excerpt of it, and so is none. */
export function clueIn(excerpt: string): string | undefined {
  const lines = excerpt.split("\n");
  const isHeader = (index: number) => /^[\s|:-]+$/.test(lines[index + 1] ?? "") && lines[index]?.includes("|");
  const line = lines.find(
    (each, index) => lettersOf(each).length > 8 && !isHeader(index) && !/^\s*(```|~~~)/.test(each),
  );
  return line?.replace(/^[\s>…]*(?:[-*+]|\d+[.)])?\s*/, "").slice(0, LONGEST_CLUE);
}

/** The heading that ends a trail. Each step is looked for after the one before, since headings repeat. */
function headingOf(blocks: Element[], section: string): number {
  let found = -1;
  for (const name of section.split(" > ").map(lettersOf)) {
    const isIt = (block: Element, index: number) =>
      index > found && block.matches("h2, h3, h4, h5, h6") && lettersOf(block.textContent) === name;
    found = Math.max(found, blocks.findIndex(isIt));
  }
  return found;
}

export function findPassage(page: Element, { anchor, section, words }: Passage): Element | undefined {
  const blocks = [...page.querySelectorAll("h2, h3, h4, h5, h6, p, li, tr, pre")];
  if (anchor)
    return blocks.find(({ id }) => id === ID_PREFIX + anchor.toLowerCase()) ?? blocks[headingOf(blocks, anchor)];
  const heading = section ? headingOf(blocks, section) : -1;
  const clue = lettersOf(words ?? "");
  const holdsClue = (block: Element, index: number) => index >= heading && lettersOf(block.textContent).includes(clue);
  return (clue ? blocks.find(holdsClue) : undefined) ?? blocks[heading];
}
