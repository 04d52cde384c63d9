import { visibleText } from "../../core/text.js";
import { type OpenHeadings, outlineOf } from "../markdown.js";
import { type Passage, passagesOf, refenced, splitBlocks } from "../passages.js";

/** In characters, for a document that has no pages of its own. */
export const LONGEST_PAGE = 8000;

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

/** The first two lines of a block, if they open a pipe table. */
function tableHeaderOf(block: string): string | undefined {
  const [names = "", rule = ""] = block.split("\n", 2);
  const isRule = rule.includes("|") && rule.includes("-") && !/[^-|: ]/.test(rule);
  return isRule && names.includes("|") ? `${names}\n${rule}` : undefined;
}

const blocksOf = (text: string) => text.split(/\n\s*\n/).filter((block) => block.trim() !== "");

/** The pages of a note join back into its text, so a table that they cut gets its header back only here. */
function withCarriedHeaders(pages: TextPage[]): TextPage[] {
  let header: string | undefined;
  return pages.map((page) => {
    const [firstLine = ""] = page.text.split("\n", 1);
    const goesOn = header && firstLine.includes("|") && !tableHeaderOf(page.text);
    const text = goesOn ? `${header}\n${page.text}` : page.text;
    const lines = text.split("\n");
    const isCutAtLineEnd = lines.pop() === "";
    const lastRows = lines.slice(lines.findLastIndex((line) => !line.includes("|")) + 1);
    header = isCutAtLineEnd ? tableHeaderOf(lastRows.join("\n")) : undefined;
    if (header && header.length > LONGEST_PAGE / 2) header = undefined;
    return { ...page, text };
  });
}

export function passagesOfPages(pages: TextPage[], title: string, isMarkdown: boolean): Passage[] {
  const open: OpenHeadings = [];
  return withCarriedHeaders(pages).flatMap(({ heading, text }, index) => {
    const page = index + 1;
    if (isMarkdown) return passagesOf(outlineOf(text, open), title, page);
    const blocks = blocksOf(text).map((block) => {
      const isTable = tableHeaderOf(block) !== undefined;
      return { text: isTable ? block.trimEnd() : block, isTable };
    });
    return splitBlocks(blocks).map((piece) => ({ section: heading ?? title, page, text: piece }));
  });
}
