import { visibleText } from "../../core/text.js";
import { type OpenHeadings, outlineOf } from "../markdown.js";
import { type Passage, passagesOf, refenced, splitBlocks } from "../passages.js";

/** In characters, for a document that has no pages of its own. */
const LONGEST_PAGE = 8000;

export interface TextPage {
  /** In a PDF, the bookmark that the page falls under. */
  heading: string | null;
  text: string;
  /** What could not be read on it, as a sentence. */
  problem?: string;
  /** Whether its words have yet to be recognised in a picture, or were, here or by the scanner. */
  ocr?: "waiting" | "done";
}

/** What a reader is given. `encoding` is the one that the sender named, for a text that does not say its own. */
export interface FileToRead {
  path: string;
  encoding?: string;
}

export interface Extracted {
  pages: TextPage[];
  problem: string | null;
}

export const noText = (problem: string): Extracted => ({ pages: [], problem });

/** Cuts before a heading where it can, else between paragraphs, lines or words. */
export function pagesOfText(whole: string): Extracted {
  const text = visibleText(whole).trim();
  if (text === "") return noText("It has no text.");
  const pages: string[] = [];
  for (let start = 0; start < text.length; ) {
    const window = text.slice(start, start + LONGEST_PAGE);
    const cuts =
      start + LONGEST_PAGE < text.length ? ["\n#", "\n\n", "\n", " "].map((mark) => window.lastIndexOf(mark) + 1) : [];
    const length = cuts.find((cut) => cut > LONGEST_PAGE / 2) ?? window.length;
    pages.push(window.slice(0, length).toWellFormed());
    start += length;
  }
  return { pages: refenced(pages).map((page) => ({ heading: null, text: page })), problem: null };
}

export function passagesOfPages(pages: TextPage[], title: string, isMarkdown: boolean): Passage[] {
  const open: OpenHeadings = [];
  return pages.flatMap(({ heading, text }, index) => {
    const page = index + 1;
    if (isMarkdown) return passagesOf(outlineOf(text, open), title, page);
    const blocks = text.split(/\n\s*\n/).filter((paragraph) => paragraph.trim() !== "");
    return splitBlocks(blocks.map((block) => ({ text: block }))).map((piece) => ({
      section: heading ?? title,
      page,
      text: piece,
    }));
  });
}
