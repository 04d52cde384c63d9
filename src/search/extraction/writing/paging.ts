import { cutLine } from "../../passages.js";
import { type Extracted, LONGEST_PAGE, noText, type TextPage } from "../pages.js";
import { checkTextSize } from "../refusal.js";
import { type Asides, inOneProblem, withoutMarks } from "./asides.js";
import { type Block, linesOf } from "./blocks.js";
import { isListItem, MarkdownWriter } from "./markdown.js";

interface Piece {
  text: string;
  problems: string[];
  /** What stands between it and the piece before. */
  gap: string;
  isHeading: boolean;
  /** Whether it is the rest of a block that was too long for one page. */
  goesOn: boolean;
}

function piecesOf(blocks: Block[], asides: Asides): Piece[] {
  let total = 0;
  const writer = new MarkdownWriter((line) => asides.resolve(line).text.length);
  return blocks.flatMap((block, index) => {
    const gap = isListItem(block) && isListItem(blocks[index - 1]) ? "\n" : "\n\n";
    return writer.piecesOf(block).flatMap((marked, count) => {
      const { text, problems } = asides.resolve(marked);
      total += text.length;
      checkTextSize(total);
      // A page stretches to keep a note by its place, or a wide row whole, but not without end.
      return cutLine(text, LONGEST_PAGE * 4).map((part) => ({
        text: part,
        problems,
        gap,
        isHeading: block.kind === "heading",
        goesOn: count > 0,
      }));
    });
  });
}

function pageOf(pieces: Piece[]): TextPage {
  const text = pieces.map((piece, index) => (index > 0 && piece.text ? piece.gap : "") + piece.text).join("");
  const problem = inOneProblem(pieces.flatMap(({ problems }) => problems));
  return { heading: null, text: text.trim(), ...(problem && { problem }) };
}

const hasWords = (block: Block) => linesOf(block).some((line) => /[^\s|]/.test(withoutMarks(line)));

/** Cuts before a heading where it can. A table that is cut repeats its header, and a note stays by what cites it. */
export function pagesOfBlocks(blocks: Block[], asides: Asides): Extracted {
  const pieces = piecesOf(blocks, asides);
  if (!blocks.some(hasWords) && !asides.hasNotes)
    return noText(`It has no text. ${pageOf(pieces).problem ?? ""}`.trim());
  const pages: Piece[][] = [];
  let size = 0;
  for (const piece of pieces) {
    const page = pages.at(-1);
    const isFull = piece.goesOn || size + piece.text.length > LONGEST_PAGE;
    const isGoodPlace = piece.isHeading && size > LONGEST_PAGE * 0.75;
    if (page && !isFull && !isGoodPlace) {
      page.push(piece);
      size += piece.text.length + piece.gap.length;
      continue;
    }
    // A heading goes with what it announces.
    const carried = page && page.length > 1 && page.at(-1)?.isHeading ? page.splice(-1) : [];
    pages.push([...carried, piece]);
    size = [...carried, piece].reduce((sum, { text, gap }) => sum + text.length + gap.length, 0);
  }
  return { pages: pages.map(pageOf), problem: null };
}
