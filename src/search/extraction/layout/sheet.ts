import type { Box, PageMarks } from "../words.js";
import type { BoxIndex } from "./box-index.js";
import type { Colour } from "./colours.js";
import type { Rules } from "./lines.js";

/** A small drawing, and how it is written. */
export interface Icon extends Box {
  text?: string;
}

/** A painted rectangle. What has the higher `order` lies on top. */
export interface Fill extends Box {
  colour: Colour;
  order: number;
}

/** A PDF tells more of a page than OCR does. */
export interface DrawnMarks extends PageMarks {
  icons?: Icon[];
  fills?: Fill[];
}

export interface Findings {
  /** What could not be placed with confidence, as sentences. */
  doubts: Set<string>;
  /** Where the columns of each table are, by its text. */
  columns: Map<string, Box[]>;
}

/** What a page draws around its words, and what is found while they are laid out. */
export interface Sheet extends Findings {
  rules: Rules;
  /** The rules as they were drawn, which is often cell by cell. */
  segments: BoxIndex<Box>;
  icons: BoxIndex<Icon>;
  fills: BoxIndex<Fill>;
}

export const noFindings = (): Findings => ({ doubts: new Set(), columns: new Map() });
