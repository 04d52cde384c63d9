import { visibleText } from "../../../core/text.js";
import { cutLine } from "../../passages.js";
import { withoutMarks } from "./asides.js";

export interface Look {
  isStruck?: boolean;
  position?: "raised" | "lowered";
}

export interface Span extends Look {
  text: string;
  /** Whether the reader wrote it, as it does an equation or the mark of a note. Otherwise it is the file's own text. */
  isWritten?: boolean;
  /** Whether it needs a space between it and a word beside it. */
  standsApart?: boolean;
}

export const written = (text: string, isStruck?: boolean): Span => ({ text, isWritten: true, isStruck });

export const writtenApart = (text: string, isStruck?: boolean): Span => ({
  ...written(text, isStruck),
  standsApart: text !== "",
});

const LONGEST_STRIKE = 300;
const ORDINAL_ENDING = /^(st|nd|rd|th|(e|er|re|ère|ere|ème|eme|ième|è|me|de|nde)s?)$/i;
const ABBREVIATION = /^(M(me|lle|mes|lles)|Dr|St|Ste|Sté|Cie|[Nn]os?)$/;
/** Signs that read the same on the line as above it. */
const RAISED_BY_NATURE = /^[®™©°º*†‡'’"′″²³¹.,;:]{1,4}$/;
/** 1) or a), alone or in a list, is never an exponent. */
const NOTE_MARKS = /^(\w{1,2}\)[, ]{0,2}){1,5}$/;

const isAlphanumeric = (character = "") => /[\p{L}\p{N}]/u.test(character);

/** Brackets show where an exponent or an index ends, unless it is one number or one word. */
export const grouped = (text: string) =>
  /^([-+−–]?(\d{1,20}([.,]\d{1,20})?|\p{L}{1,20})|[-+−]|\([^()]{1,200}\))$/u.test(text) ? text : `(${text})`;

function raised(text: string, before: string): string {
  const word = /[\p{L}\d]{0,12}$/u.exec(before)?.[0] ?? "";
  const isOrdinal = /\d$|^[IVX]{1,6}$/.test(word) && ORDINAL_ENDING.test(text);
  if (isOrdinal || ABBREVIATION.test(word + text) || RAISED_BY_NATURE.test(text)) return text;
  if (NOTE_MARKS.test(text)) return text.replace(/[, ]{0,2}(\w{1,2})\)/g, " [$1]");
  // A raised letter o is how many type a degree.
  if (text === "o" && /\d ?$/.test(before)) return "°";
  return `^${grouped(text.replace(/^[−–]/, "-"))}`;
}

/** CO2 and H2O are looked for as they are typed, so digits under a letter need no sign. */
const lowered = (text: string, before: string) =>
  /\p{L}$/u.test(before) && /^\d{1,3}$/.test(text) ? text : `_${grouped(text)}`;

/** Joins neighbours that `areAlike`: an editor cuts a word into runs wherever it likes. */
function joined(spans: Span[], areAlike: (a: Span, b: Span) => boolean): Span[] {
  const all: Span[] = [];
  for (const span of spans) {
    const last = all.at(-1);
    if (last && areAlike(last, span)) last.text += span.text;
    else if (span.text !== "") all.push({ ...span });
  }
  return all;
}

const sameStriking = (a: Span, b: Span) => !a.isStruck === !b.isStruck;

/** Rewrites a text between the spaces around it. */
function rewritten(text: string, rewrite: (core: string) => string): string {
  const core = text.trim();
  return core === "" ? text : text.replace(core, () => rewrite(core));
}

/** 1½ is often typed as 1, a raised 1, a stroke and a lowered 2. */
const isFraction = ([top, stroke, bottom]: Span[]) =>
  top?.position === "raised" && /^[/⁄]$/.test(stroke?.text ?? "") && bottom?.position === "lowered";

function withPositions(spans: Span[]): Span[] {
  return spans.map((span, index) => {
    if (!span.position) return span;
    if (isFraction(spans.slice(index, index + 3))) return { ...span, text: ` ${span.text}` };
    const before = spans[index - 1]?.text.slice(-14) ?? "";
    const endsFraction = index >= 2 && isFraction(spans.slice(index - 2, index + 1));
    const write = span.position === "raised" ? raised : lowered;
    const text = endsFraction ? span.text : rewritten(span.text, (core) => write(core, before));
    const after = spans[index + 1];
    const runsOn =
      /^[.,]?\d/.test(after?.text ?? "") ||
      (!after?.position && /^[_^]\p{L}/u.test(text) && isAlphanumeric(after?.text[0]));
    return { ...span, text: runsOn ? `${text} ` : text };
  });
}

/** A long text is struck bit by bit, so that a passage from the middle of it does not read as current. */
const struck = (line: string) =>
  cutLine(line, LONGEST_STRIKE)
    .map((part) => rewritten(part, (core) => `~~${core}~~`))
    .join("");

function withStrikes(spans: Span[]): string {
  const texts = spans.map(({ text, isStruck }, index) => {
    if (!isStruck || text.trim() === "") return text;
    const lines = text.split("\n").map((line) => struck(line));
    const [before, after] = [spans[index - 1]?.text.at(-1), spans[index + 1]?.text[0]];
    return (isAlphanumeric(before) ? " " : "") + lines.join("\n") + (isAlphanumeric(after) ? " " : "");
  });
  return texts.join("");
}

/** With its spaces as they are. */
export function spacedText(spans: Span[]): string {
  const cleaned = spans
    .filter(({ text }) => text !== "")
    .map((span, index, all) => {
      if (span.standsApart) {
        const before = /[^\s(]/.test(all[index - 1]?.text.at(-1) ?? "") ? " " : "";
        const after = /^([^\s.,;:)]|[.,]\d)/.test(all[index + 1]?.text ?? "") ? " " : "";
        return { ...span, text: before + span.text + after };
      }
      if (span.isWritten) return span;
      // The hyphen that does not break is looked for as the plain one.
      return { ...span, text: withoutMarks(visibleText(span.text)).replaceAll("\u2011", "-") };
    });
  const runs = joined(cleaned, (a, b) => sameStriking(a, b) && a.position === b.position);
  return withStrikes(joined(withPositions(runs), sameStriking));
}

/** The text of a paragraph: `~~16~~ 10 bar`, `10^6`, `P_max`. */
export function inlineText(spans: Span[]): string {
  const lines = spacedText(spans)
    .replace(/[ \u00a0\u202f]+/g, " ")
    .split("\n");
  return lines
    .map((line) => line.trim())
    .filter(Boolean)
    .join("\n");
}
