// What the readers of DOCX, HTML and workbooks make of a file, before it is written as Markdown.

export interface Paragraph {
  kind: "paragraph";
  text: string;
  /** For an item of a list: "-", "2." or "a)". */
  label?: string;
  /** An item stands under the last one that is less deep. */
  depth?: number;
}

export interface Heading {
  kind: "heading";
  level: number;
  text: string;
}

/** Text whose spaces line things up. */
export interface Preformatted {
  kind: "preformatted";
  text: string;
}

/** Its rows are all as long as its header. */
export interface Table {
  kind: "table";
  header: string[];
  rows: string[][];
}

export type Block = Paragraph | Heading | Preformatted | Table;

export const paragraphsOf = (text: string): Block[] => (text === "" ? [] : [{ kind: "paragraph", text }]);

export function linesOf(block: Block): string[] {
  if (block.kind === "table") return [block.header, ...block.rows].map((cells) => cells.join(" | "));
  const label = block.kind === "paragraph" && block.label ? `${block.label} ` : "";
  return (label + block.text)
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** For a cell or a note. With only a space between them, 1 above 250 would read as 1 250. */
export function inOneLine(blocks: Block[]): string {
  const lines = blocks.flatMap(linesOf);
  return lines
    .map((line, index) => (index === lines.length - 1 || /[.,;:!?]$/.test(line) ? line : `${line};`))
    .join(" ");
}
