import { fold, visibleText } from "../../core/text.js";
import type { Kind } from "../../store/inventory-tables.js";
import { type Cell, textOf, Unreadable } from "./grid.js";
import type { ProblemCode } from "./problems.js";

/** Its message follows the cell's place, and says what to do. */
export class BadCell extends Error {
  constructor(
    message: string,
    readonly code: ProblemCode = "BAD_CELL",
  ) {
    super(message);
  }
}

const DASHES = /^[-–—_]+$/;
const NOTHING = /^([-–—_/?]+|n[./]?a\.?|n[./]?c\.?|n\/d|null|none|aucune?|néant|tbd)$/i;
const FORMULA = /^[-=+@\t\r＝＋－＠]/;
const FORMULA_ERROR = /^#(N\/A|REF!|VAL(UE|EUR)!|DIV\/0!|(NAME|NOM)\?|(NUM|NOMBRE|NULL?)!|#{3,})$/;
const SCIENTIFIC = /^\d([.,]\d+)?E\+\d\d$/i;
/** How programs make Excel keep leading zeros. */
const TEXT_FORMULA = /^="([^"]*)"$/;

const isMisread = (text: string) =>
  [NOTHING, FORMULA_ERROR, SCIENTIFIC, TEXT_FORMULA].some((pattern) => pattern.test(text));

const isEscaped = (text: string) => {
  const bare = text.replace(/^'+/, "");
  return bare !== text && (FORMULA.test(bare) || isMisread(bare));
};

/** An apostrophe keeps text from running as a formula, or from being read back as something else. */
export const escaped = (text: string, format: "csv" | "xlsx") =>
  isEscaped(text) || isMisread(text) || (format === "csv" && FORMULA.test(text)) ? `'${text}` : text;

/** Whether a cell says "nothing here". A name or free text may well be "None". */
export const saysNothing = (cell: Cell, isFreeText: boolean) =>
  typeof cell === "string" && (isFreeText ? DASHES : NOTHING).test(cell);

const REDO = "Format the column as text in the original, and type it again";

/** `isCode` is for what must keep every digit: a reference, a phone number. */
export function readText(cell: Cell, { longest, isCode }: { longest: number; isCode?: boolean }): string {
  if (cell instanceof Unreadable) throw new BadCell(cell.problem, "DAMAGED_CELL");
  if (isCode && cell instanceof Date)
    throw new BadCell(`is damaged: the spreadsheet made it a date. ${REDO}`, "DAMAGED_CELL");
  const raw = textOf(cell);
  if (isCode && (SCIENTIFIC.test(raw) || (typeof cell === "number" && Math.abs(cell) >= 1e15)))
    throw new BadCell(`is damaged: the spreadsheet made it a number, and dropped digits. ${REDO}`, "DAMAGED_CELL");
  if (FORMULA_ERROR.test(raw))
    throw new BadCell("is a spreadsheet's error. Mend the formula, or empty the cell", "DAMAGED_CELL");
  // One more, for the apostrophe that an export may have added.
  if (raw.length > longest + 1) throw new BadCell(`has ${raw.length} characters, and may have ${longest}`);
  const text = isEscaped(raw) ? raw.slice(1) : (TEXT_FORMULA.exec(raw)?.[1] ?? raw);
  const isPlainAscii = /^[ -~]*$/.test(text);
  return (isPlainAscii ? text : visibleText(text)).trim();
}

const KIND_WORDS: [Kind, RegExp][] = [
  ["composant", /^(composant|component|(sub-? ?)?assembl(y|ie)|assemblage|(sous[- ])?ensemble)s?$/],
  ["piece", /^(piece|(spare )?part)s?$/],
  ["product", /^(product|produit|consumable|consommable)s?$/],
  ["machine", /^machines?$/],
  ["site", /^sites?$/],
  ["constructeur", /^constructeurs?$/],
];

export const kindNamed = (text: string) => KIND_WORDS.find(([, words]) => words.test(fold(text)))?.[0];
