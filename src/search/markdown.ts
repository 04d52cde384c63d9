import MarkdownIt from "markdown-it";
import { isMap, parseDocument } from "yaml";
import { clip } from "../core/text.js";
import { blockParser } from "./markdown-blocks.js";

// Each level of unclosed brackets has the rest of a heading read again.
const inlineParser = new MarkdownIt({ html: true, maxNesting: 5 });

const LONGEST_FRONT_MATTER = 65_536;
const LONGEST_HEADING = 300;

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

function readFrontMatter(text: string): { length: number; body?: string; title?: string } {
  const [whole, body = ""] =
    /^---[ \t]*\r?\n([\s\S]*?)\r?\n(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/.exec(text.slice(0, LONGEST_FRONT_MATTER)) ?? [];
  if (!whole) return { length: 0 };
  // A pretty error copies its line, and one long line can hold thousands of errors.
  const yaml = parseDocument(body, { schema: "failsafe", uniqueKeys: false, prettyErrors: false });
  const isValid = yaml.errors.length === 0 && isMap(yaml.contents);
  // Rules around prose are no front matter, but a slip such as "title: Pump: seals" leaves it one.
  if (!isValid && !/^[\w-]+:/.test(body)) return { length: 0 };
  const title = isValid ? yaml.get("title") : /^title:(.*)$/m.exec(body)?.[1];
  return {
    length: whole.length,
    body,
    title: typeof title === "string" ? clip(title.trim(), LONGEST_HEADING) : undefined,
  };
}

function headingText(source: string): string {
  const pieces = inlineParser.parseInline(source.slice(0, 2000), {})[0]?.children ?? [];
  const text = pieces.map(({ type, content }) =>
    type === "html_inline" ? "" : type.endsWith("break") ? " " : content,
  );
  return clip(
    text
      .join("")
      .replace(/\{[:#][^{}]*\}\s*$/, "")
      .trim(),
    LONGEST_HEADING,
  );
}

export type OpenHeadings = { level: number; heading: string }[];

/**
 * Splits a page at its headings. A heading inside a fence, a list or a quotation starts no section.
 * `open` carries the headings from one page of a document to the next.
 */
export function outlineOf(text: string, open: OpenHeadings = []): Outline {
  const front = readFrontMatter(text);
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
  const tokens = blockParser.parse(body, {});
  for (const [index, { type, tag, level: depth, map }] of tokens.entries()) {
    if (!map || map[0] < line) continue;
    if (type === "heading_open" && depth === 0) {
      const level = Number(tag.slice(1));
      const heading = headingText(tokens[index + 1]?.content ?? "");
      while ((open.at(-1)?.level ?? 0) >= level) open.pop();
      open.push({ level, heading });
      if (level === 1 && !hasText) openingTitle = heading;
      section = {
        trail: open.map((parent) => parent.heading),
        level,
        start: front.length + offsetOf(map[0]),
        blocks: [],
      };
      sections.push(section);
    } else if (/^(bullet_list|ordered_list)_open$/.test(type)) {
      continue;
    } else {
      const source = body.slice(offsetOf(map[0]), offsetOf(map[1])).replace(/\r\n?/g, "\n").trimEnd();
      if (source) section.blocks.push({ isTable: type === "table", text: source });
    }
    hasText ||= type !== "html_block";
    line = map[1];
  }
  const firstH1 = sections.find(({ level, trail }) => level === 1 && trail[0])?.trail[0];
  return { title: openingTitle || front.title || firstH1, sections };
}

/** Markdown without what a reader does not see: comments, link targets, tags and escapes. */
export const readableText = (markdown: string) =>
  markdown
    .replace(/<!--[\s\S]*?(?:-->|$)/g, " ")
    .replace(/\]\([^()\s]{0,500}(?: "[^"]{0,200}")?\)/g, "]")
    .replace(/<\/?(?:a|br|div|img|span|p|b|i|td|tr|th|table|iframe|sup|sub)\b[^<>]{0,500}>/gi, " ")
    .replace(/\\([^\w\s]|_)/g, "$1");
