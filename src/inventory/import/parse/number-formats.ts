import { format, getFormatInfo, isValidFormat } from "numfmt";
import { type Cell, Formatted } from "../../sheets/grid.js";

const DAY = 86_400_000;
const START_OF_1904 = Date.UTC(1904, 0, 1);
/** The last day that a spreadsheet can show, in the year 9999. */
const LAST_DAY = 2_958_465;
/** From here on, a spreadsheet has dropped digits, which the check of codes must get to see. */
const TOO_MANY_DIGITS = 1e15;
/** The sign between thousands is that of whoever looks at the sheet, so none is written. */
const OPTIONS = { grouping: [99] as [number], nbsp: false, throws: false };

/**
 * The number behind a cell that the library made into a date, when told to count from 1904. Its count from 1900 cannot
 * be undone: it gives two days one date, for the sake of Excel's 29 February 1900.
 */
export const serialOf = (date: Date) => (date.getTime() - START_OF_1904) / DAY;

/** To the second, and in UTC: a spreadsheet's dates have no time zone. */
export function dateOf(serial: number, is1904: boolean): Date {
  const start = is1904 ? START_OF_1904 : Date.UTC(1899, 11, serial < 60 ? 31 : 30);
  return new Date(start + Math.round((serial * DAY) / 1000) * 1000);
}

const isDay = (serial: number) => serial >= 1 && serial < LAST_DAY + 1;

/** An amount and what its format shows of it, where the two differ. */
export function shownAmount(value: number, text: string): Cell {
  if (text === "" || text === String(value) || text.startsWith("##") || Math.abs(value) >= TOO_MANY_DIGITS)
    return value;
  // A format that only rounds hides digits, and a text would lose them for good.
  const gap = /^-?(0|[1-9]\d*)(\.\d+)?$/.test(text) ? Math.abs(Number(text) - Number(value.toPrecision(15))) : 0;
  const isRounded = gap > 0 && gap <= 0.5;
  return isRounded || /\dE[-+]\d/i.test(text) ? value : new Formatted(value, text, true);
}

export type NumberShower = (value: number) => Cell;

/** Gives the cell of a number, under a format such as `000000`, `[h]:mm` or `dd/mm/yyyy`. */
export function numberShower(pattern: string, is1904: boolean): NumberShower {
  const type = isValidFormat(pattern) ? getFormatInfo(pattern).type : "error";
  const show = (value: number) => format(pattern, value, OPTIONS).trim();
  if (type === "error" || type === "text" || /^general$/i.test(pattern)) return (value) => value;
  // Excel shows its own `h:mm` as the reader's language has it, which is mostly with two digits.
  if (/^h:mm(:ss)?$/.test(pattern)) return numberShower(`h${pattern}`, is1904);
  if (type === "time") return (value) => new Formatted(value, value < 0 ? `-${show(-value)}` : show(value), false);
  if (type === "date") return (value) => (isDay(value) ? dateOf(Math.floor(value + 0.5 / 86_400), is1904) : value);
  if (type === "datetime") return (value) => (isDay(value) ? dateOf(value, is1904) : value);
  return (value) => shownAmount(value, show(value));
}
