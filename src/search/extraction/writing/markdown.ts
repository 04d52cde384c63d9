import { cutLine, refenced } from "../../passages.js";
import { LONGEST_PAGE } from "../pages.js";
import type { Block, Paragraph, Table } from "./blocks.js";

/** Leaves room on a page for a heading and some notes. */
const LONGEST_PIECE = LONGEST_PAGE * 0.75;
const LONGEST_CELL = LONGEST_PAGE / 4;

/** A heading, a fence, a quotation, a block of HTML, or the definition of a link. */
const OPENS_BLOCK = /^(#{1,6}([ \t]|$)|```|~~~|>|<[a-z!?/]|\[[^\]]{1,999}\]:)/i;
const LIST_MARKER = /^(-|\d{1,9}[.)])( |$)/;

/** It would make a heading or a table of the line above. */
const isRule = (line: string) => !/[^-=|: \t]/.test(line) && /--|=|-[ :]?\||\|[ :]?-|^-$/.test(line);

const escaped = (line: string) => (OPENS_BLOCK.test(line) || isRule(line) ? `\\${line}` : line);

export const isListItem = (block: Block | undefined) =>
  block?.kind === "paragraph" && LIST_MARKER.test(block.label ?? "");

/** Packs lines into as few pieces as fit. `sizeOf` counts the notes that a line brings with it. */
function packed(lines: string[], room: number, sizeOf: (line: string) => number): string[] {
  const pieces: string[][] = [];
  let used = Infinity;
  for (const line of lines) {
    const size = sizeOf(line) + 1;
    if (used + size > room) {
      pieces.push([]);
      used = 0;
    }
    pieces.at(-1)?.push(line);
    used += size;
  }
  return pieces.map((some) => some.join("\n"));
}

const rowOf = (cells: string[]) =>
  `| ${cells.map((cell) => cell.replaceAll("\t", " ").replaceAll("|", "\\|")).join(" | ")} |`;

/** A very long cell goes on in further rows, in its own column and beside the same first cell. */
function rowsOf(cells: string[]): string[] {
  if (cells.every(({ length }) => length <= LONGEST_CELL)) return [rowOf(cells)];
  const parts = cells.map((cell) => cutLine(cell, LONGEST_CELL));
  const height = Math.max(...parts.map(({ length }) => length));
  return Array.from({ length: height }, (_, row) =>
    rowOf(parts.map((part, at) => part[at === 0 && part.length === 1 ? 0 : row]?.trim() ?? "")),
  );
}

/** Writes blocks one after the other, each as pieces that fit a page and read alone. */
export class MarkdownWriter {
  /** The items that a deeper one would stand under. */
  #open: { depth: number; width: number }[] = [];

  constructor(private readonly sizeOf: (line: string) => number) {}

  piecesOf(block: Block): string[] {
    if (block.kind !== "paragraph" || block.label === undefined) this.#open = [];
    if (block.kind === "paragraph") return this.#paragraph(block);
    if (block.kind === "table") return this.#table(block);
    if (block.kind === "heading") return [`${"#".repeat(Math.min(block.level, 6))} ${block.text.replace(/\s+/g, " ")}`];
    const fence = block.text.includes("```") ? "~~~~~~" : "```";
    const lines = block.text.split("\n").flatMap((line) => cutLine(line, LONGEST_PIECE));
    return refenced(packed([fence, ...lines, fence], LONGEST_PIECE, this.sizeOf));
  }

  #paragraph({ text, label, depth = 0 }: Paragraph): string[] {
    const lines = text
      .split("\n")
      .flatMap((line) => cutLine(line, LONGEST_PIECE))
      .map(escaped);
    if (!label) return packed(lines, LONGEST_PIECE, this.sizeOf);
    this.#open = this.#open.filter((parent) => parent.depth < depth);
    const indent = " ".repeat(this.#open.reduce((sum, { width }) => sum + width, 0));
    const width = (LIST_MARKER.exec(label)?.[1]?.length ?? 1) + 1;
    this.#open.push({ depth, width });
    const start = label === "-" ? label : escaped(label);
    const indented = lines.map(
      (line, index) => indent + (index === 0 ? `${start} ${line}`.trimEnd() : " ".repeat(width) + line),
    );
    return packed(indented, LONGEST_PIECE, this.sizeOf);
  }

  #table({ header, rows }: Table): string[] {
    const head = `${rowOf(header)}\n|${"---|".repeat(header.length)}`;
    if (rows.length === 0) return [head];
    const room = Math.max(LONGEST_PIECE - this.sizeOf(head), LONGEST_PAGE / 2);
    return packed(rows.flatMap(rowsOf), room, this.sizeOf).map((some) => `${head}\n${some}`);
  }
}
