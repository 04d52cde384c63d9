import type { CellValue, Cell as LibraryCell } from "hucre/xlsx";
import { format, isDateFormat, isValidFormat } from "numfmt";
import type { Asides } from "../../../search/extraction/writing/asides.js";
import { inlineText, type Span } from "../../../search/extraction/writing/inline.js";
import { spansInFont } from "../../../search/extraction/writing/symbol-fonts.js";
import { textOf } from "../../sheets/grid.js";
import { dateOf, serialOf } from "./number-formats.js";

const DAYS_FROM_1900_TO_1904 = 1462;
/** The sign between thousands is that of whoever looks at the sheet, and 1,250 is a small number in French. */
const OPTIONS = { grouping: [99] as [number], nbsp: false, throws: false };
/** Excel shows its own short dates as the reader's country has them, so the file does not say which is the month. */
const LOCAL_DATE = /^(m\/d\/yy(yy)?|mm-dd-yy)( h:mm)?$|^\[\$-(F800|x-sysdate)\]/i;

function shownNumber(value: number, pattern: string, is1904: boolean): string {
  if (!Number.isFinite(value)) return "#NUM!";
  if (/^(general|@)$/i.test(pattern) || !isValidFormat(pattern)) return textOf(value);
  const isDay = isDateFormat(pattern) && /[dy]/i.test(pattern);
  const usual = LOCAL_DATE.test(pattern) ? `yyyy-mm-dd${pattern.endsWith("h:mm") ? " hh:mm" : ""}` : pattern;
  const text = format(usual, isDay && is1904 ? value + DAYS_FROM_1900_TO_1904 : value, OPTIONS);
  return text.startsWith("##") ? textOf(value) : text;
}

export function shownValue(value: CellValue, pattern: string | undefined, is1904: boolean): string {
  if (value === null) return "";
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (typeof value === "string")
    return pattern?.includes("@") && isValidFormat(pattern) ? format(pattern, value, OPTIONS) : value;
  if (typeof value === "number") return shownNumber(value, pattern ?? "General", is1904);
  return pattern ? shownNumber(serialOf(value), pattern, is1904) : textOf(dateOf(serialOf(value), is1904));
}

type Font = NonNullable<LibraryCell["style"]>["font"];

function spansOf(text: string, font: Font, asides: Asides): Span[] {
  const position =
    font?.vertAlign === "superscript" ? "raised" : font?.vertAlign === "subscript" ? "lowered" : undefined;
  return spansInFont(text, font?.name, { isStruck: font?.strikethrough, position }, asides);
}

export function shownCell({ value, richText, style }: LibraryCell, is1904: boolean, asides: Asides): string {
  // A run with a font of its own takes nothing from the cell's.
  const runs = richText ?? [{ text: shownValue(value, style?.numFmt, is1904) }];
  return inlineText(runs.flatMap(({ text, font }) => spansOf(text, font ?? style?.font, asides)));
}

/** A cell's colour, unless it is white: the first of the theme, or 1, 9 or 65 of the old palette. */
export function fillOf({ style }: LibraryCell): string | undefined {
  const fill = style?.fill;
  if (!fill || (fill.type === "pattern" && fill.pattern === "none")) return undefined;
  if (fill.type !== "pattern" || fill.pattern !== "solid") return JSON.stringify(fill);
  const { rgb = "", theme, tint = 0, indexed = -1 } = fill.fgColor ?? {};
  const isWhite = /ffffff$/i.test(rgb) || theme === 0 || [1, 9, 65].includes(indexed);
  return isWhite && tint >= 0 ? undefined : JSON.stringify(fill.fgColor);
}
