import { type Block, type Outline, readableText } from "./markdown.js";

/** In characters: about what an embedding model reads, and a paragraph or two for a person. */
const LONGEST_PASSAGE = 1200;

export const TRAIL_SEPARATOR = " > ";

export interface Passage {
  section: string;
  /** The page number, in a document that has pages. */
  page: number | null;
  text: string;
}

/** Packs pieces into as few texts as fit in `longest`. */
function pack(pieces: string[], separator: string, longest: number): string[] {
  const packed: string[] = [];
  for (const piece of pieces) {
    const last = packed.at(-1);
    if (last !== undefined && last.length + piece.length < longest)
      packed[packed.length - 1] = last + separator + piece;
    else packed.push(piece);
  }
  return packed;
}

/** Cuts one long line after a sentence where it can, else after a word. */
export function cutLine(line: string, longest: number): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (line.length - start > longest) {
    const window = line.slice(start, start + longest);
    const sentenceEnd = Math.max(...[". ", "? ", "! ", "; "].map((end) => window.lastIndexOf(end)));
    const wordEnd = window.lastIndexOf(" ");
    const length = sentenceEnd > longest / 3 ? sentenceEnd + 2 : wordEnd > longest / 3 ? wordEnd + 1 : longest;
    pieces.push(window.slice(0, length).toWellFormed());
    start += length;
  }
  return [...pieces, line.slice(start).toWellFormed()];
}

export const fenceOf = (line: string) => /^[\s>]*(?:(?:[-*+]|\d+[.)]) \s*)?(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];

/** Closes a fence that a piece leaves open, and opens it again in the next, so that each piece reads alone. */
export function refenced(pieces: string[]): string[] {
  let open: { fence: string; line: string } | undefined;
  return pieces.map((piece) => {
    const head = open ? `${open.line}\n` : "";
    for (const line of piece.split("\n")) {
      const fence = fenceOf(line)?.slice(0, 20);
      if (fence && !open) open = { fence, line: line.slice(line.indexOf(fence)).slice(0, 40) };
      else if (open && fence?.startsWith(open.fence)) open = undefined;
    }
    return head + piece + (open ? `\n${open.fence}` : "");
  });
}

function splitBlock({ isTable, text }: Block): string[] {
  if (text.length <= LONGEST_PASSAGE) return [text];
  // Padding that lines up a table's columns would fill the passage.
  const lines = (isTable ? text.replace(/ {2,}/g, " ").replace(/-{4,}/g, "---") : text).split("\n");
  const header = isTable ? `${lines.slice(0, 2).join("\n")}\n` : "";
  const keepsHeader = header !== "" && header.length < LONGEST_PASSAGE / 2 && lines.length > 2;
  const rows = lines.slice(keepsHeader ? 2 : 0).flatMap((line) => cutLine(line, LONGEST_PASSAGE));
  if (!keepsHeader) return refenced(pack(rows, "\n", LONGEST_PASSAGE));
  return pack(rows, "\n", LONGEST_PASSAGE - header.length).map((some) => header + some);
}

export const splitBlocks = (blocks: Block[]) => pack(blocks.flatMap(splitBlock), "\n\n", LONGEST_PASSAGE);

/** The name that a search hit gives a section, and that `read_doc` takes. The page's title is left out of it. */
export const sectionName = (trail: string[], title: string) =>
  (trail[0] === title ? trail.slice(1) : trail).join(TRAIL_SEPARATOR) || title;

/** No passage crosses a heading. A heading with nothing under it is still a passage, so that it can be found. */
export function passagesOf({ sections }: Outline, title: string, page: number | null = null): Passage[] {
  return sections.flatMap(({ trail, level, blocks }, index) => {
    const leadsOn = (sections[index + 1]?.level ?? 0) > level;
    const texts = blocks.length > 0 || leadsOn ? splitBlocks(blocks) : [trail.at(-1) ?? title];
    return texts.map((text) => ({ section: sectionName(trail, title), page, text }));
  });
}

/** A passage alone often does not say what it is about. */
export const textToEmbed = ({ title, section, text }: { title: string; section: string; text: string }) =>
  `${section === title ? title : title + TRAIL_SEPARATOR + section}\n${readableText(text)}`;
