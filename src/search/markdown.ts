import MarkdownIt from "markdown-it";
import { clip } from "../core/text.js";
import { frontMatterOf } from "./front-matter.js";
import { htmlHeadingsIn } from "./html-headings.js";
import { blockParser } from "./markdown-blocks.js";

// Each level of unclosed brackets has the rest of a heading read again.
const inlineParser = new MarkdownIt({ html: true, maxNesting: 5 });

const LONGEST_HEADING = 300;

/** The code that an MDX page opens with. */
const MDX_STATEMENT = /^(?:import [^\n]{0,300}\bfrom ["']|import [{"']|export (?:const|default|function) )/;

export interface Block {
  isTable?: boolean;
  text: string;
}

export interface Section {
  /** The headings that lead to it, its own last. Empty for what comes before the first heading. */
  trail: string[];
  level: number;
  /** Where its heading starts, in the text. */
  start: number;
  blocks: Block[];
}

export interface Outline {
  title: string | undefined;
  sections: Section[];
}

/** Formatting that changes what a heading says. */
const SIGNS_OF_TAGS: [RegExp, string][] = [
  [/^<br\b/i, " "],
  [/^<sup>/i, "^"],
  [/^<\/?(?:s|del|strike)>/i, "~~"],
];

/** `{#id}`, `{ #id .class }` and, in MDX, a comment. */
const HEADING_ATTRIBUTES = /\{ ?[:#./][^{}]{0,200}\}\s{0,9}$/;

function headingText(source: string): string {
  // Between digits, a star is a times sign.
  const escaped = source.slice(0, 2000).replace(/(?<=\d)\*(?=\d)/g, "\\*");
  const pieces = inlineParser.parseInline(escaped, {})[0]?.children ?? [];
  const text = pieces.map(({ type, content }) => {
    if (type === "html_inline") return SIGNS_OF_TAGS.find(([tag]) => tag.test(content))?.[1] ?? "";
    if (type.startsWith("s_")) return "~~";
    return type.endsWith("break") ? " " : content;
  });
  return clip(text.join("").replace(HEADING_ATTRIBUTES, "").trim(), LONGEST_HEADING);
}

export type OpenHeadings = { level: number; heading: string }[];

/**
 * Splits a page at its headings. A heading inside a fence, a list or a quotation starts no section.
 * `open` carries the headings from one page of a document to the next.
 */
export function outlineOf(text: string, open: OpenHeadings = []): Outline {
  const front = frontMatterOf(text);
  const body = text.slice(front.length);
  const lineStarts = [0, ...Array.from(body.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
  const offsetOf = (line: number) => lineStarts[line] ?? body.length;

  // Front matter often holds what people look for, such as a part's specifications.
  let section: Section = {
    trail: open.map(({ heading }) => heading),
    level: 0,
    start: 0,
    blocks: front.body ? [{ text: front.body }] : [],
  };
  const sections = [section];
  let openingTitle: string | undefined;
  let hasText = false;
  let line = 0;

  function openSection(level: number, heading: string, offset: number): void {
    while ((open.at(-1)?.level ?? 0) >= level) open.pop();
    open.push({ level, heading });
    if (level === 1 && !hasText) openingTitle = heading;
    hasText = true;
    section = { trail: open.map((parent) => parent.heading), level, start: front.length + offset, blocks: [] };
    sections.push(section);
  }

  function addBlock(source: string, isTable = false): void {
    const blockText = source.replace(/\r\n?/g, "\n").trimEnd();
    if (blockText) section.blocks.push({ isTable, text: blockText });
  }

  function addHtml(source: string, offset: number): void {
    const addIfRead = (piece: string) => readableText(piece).trim() && addBlock(piece.trimStart());
    let rest = 0;
    for (const { level, inside, start, end } of htmlHeadingsIn(source)) {
      addIfRead(source.slice(rest, start));
      openSection(level, headingText(inside), offset + start);
      rest = end;
    }
    if (rest === 0) addBlock(source);
    else addIfRead(source.slice(rest));
  }

  const tokens = blockParser.parse(body, {});
  for (const [index, { type, tag, level: depth, map }] of tokens.entries()) {
    if (!map || map[0] < line || /^(bullet_list|ordered_list)_open$/.test(type)) continue;
    const [start, end] = [offsetOf(map[0]), offsetOf(map[1])];
    const source = body.slice(start, end);
    if (type === "heading_open" && depth === 0)
      openSection(Number(tag.slice(1)), headingText(tokens[index + 1]?.content ?? ""), start);
    else if (type === "html_block" && depth === 0) addHtml(source, start);
    else if (!(type === "paragraph_open" && MDX_STATEMENT.test(source))) {
      addBlock(source, type === "table");
      hasText ||= type !== "html_block";
    }
    line = map[1];
  }
  const firstH1 = sections.find(({ level, trail }) => level === 1 && trail[0])?.trail[0];
  const frontTitle = typeof front.title === "string" ? clip(front.title.trim(), LONGEST_HEADING) : undefined;
  return { title: openingTitle || frontTitle || firstH1, sections };
}

/** Markdown without what a reader does not see: comments, link targets, tags, entities and escapes. */
export const readableText = (markdown: string) =>
  markdown
    .replace(/<!--[\s\S]*?(?:-->|$)/g, " ")
    .replace(/\{\/\*[^{}]{0,2000}\*\/\}/g, " ")
    .replace(/\]\([^()\s]{0,500}(?: "[^"]{0,200}")?\)/g, "]")
    .replace(/<sup>/gi, "^")
    .replace(/<\/?(?:a|br|div|img|span|p|b|i|td|tr|th|table|iframe|sup|sub)\b[^<>]{0,500}>/gi, " ")
    .replace(/&#?\w{2,8};/g, inlineParser.utils.unescapeAll)
    .replace(/\\([^\w\s]|_)/g, "$1");
