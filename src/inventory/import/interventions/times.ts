// Dates and durations, as maintenance systems export them and as people type them.
import Big from "big.js";
import { isCalendarDate, readMoment } from "../../../core/dates.js";
import { fold, quote } from "../../../core/text.js";
import { BadCell } from "../../sheets/cells.js";
import { type Cell, Formatted, textOf } from "../../sheets/grid.js";
import { BadFile } from "../../sheets/problems.js";
import { shown } from "../parse/columns.js";
import { type LogColumn, unitIn } from "./headers.js";

const MINUTES_A_DAY = 1440;
const NUMERIC_DATE = /^(\d{1,2})[/.-](\d{1,2})[/.-](\d{4}|\d\d)(?:,? (?:a )?(.+))?$/;
const CLOCK = /^(\d{1,2}) ?[:h] ?(\d\d)?(?::(\d\d))? ?([ap]m)?$/;

/** As `hh:mm:ss`. */
export function clockOf(cell: Cell): string {
  if (cell instanceof Date) return cell.toISOString().slice(11, 19);
  const [whole, hour = "", minute = "00", second = "00", half] = CLOCK.exec(fold(textOf(cell))) ?? [];
  const hours = half ? (Number(hour) % 12) + (half === "pm" ? 12 : 0) : Number(hour);
  if (!whole || hours > 23 || Number(minute) > 59) throw new BadCell("must be a time of day, such as 14:30");
  return `${String(hours).padStart(2, "0")}:${minute}:${second}`;
}

/** Whether 03/04/2026 is in April: as `map` says, else as the column's other dates show, else as French has it. */
function isDayFirst({ column, asked }: LogColumn, isFrench: boolean): boolean {
  if (asked === "atDayFirst" || asked === "atMonthFirst") return asked === "atDayFirst";
  const dates = column.values.flatMap((cell) => {
    const [text, first, second] = (typeof cell === "string" && NUMERIC_DATE.exec(fold(cell))) || [];
    return text ? { text, first: Number(first), second: Number(second) } : [];
  });
  const [dayFirst, monthFirst] = [dates.find(({ first }) => first > 12), dates.find(({ second }) => second > 12)];
  if (Boolean(dayFirst) !== Boolean(monthFirst)) return Boolean(dayFirst);
  const unclear = dates.find(({ first, second }) => first !== second);
  if (!unclear || (isFrench && !dayFirst)) return true;
  const problem =
    dayFirst && monthFirst
      ? `it has both ${dayFirst.text} and ${monthFirst.text}`
      : `${unclear.text} can be read two ways`;
  throw new BadFile(
    "WHICH_COLUMN",
    `in column ${shown(column)}, ${problem}. With \`map\`, send it to atDayFirst or to atMonthFirst`,
  );
}

/** A time with no zone is UTC, as everywhere else. */
export function dateReader(column: LogColumn, isFrench: boolean): (cell: Cell) => string {
  const dayFirst = isDayFirst(column, isFrench);
  return (cell) => {
    if (cell instanceof Date) return cell.toISOString();
    const text = textOf(cell);
    const iso = /^\d{4}[-/]/.test(text) && readMoment(text.replaceAll("/", "-"), "ago");
    if (iso) return iso;
    const [, first = "", second = "", year = "", clock] = NUMERIC_DATE.exec(fold(text)) ?? [];
    const [day, month] = (dayFirst ? [first, second] : [second, first]).map((part) => part.padStart(2, "0"));
    const century = Number(year) > 70 ? "19" : "20";
    const date = `${year.length === 2 ? century : ""}${year}-${month}-${day}`;
    if (!isCalendarDate(date))
      throw new BadCell(`must be a date, such as 2026-03-31 or ${dayFirst ? "31/03" : "03/31"}/2026`);
    return `${date}T${clock ? clockOf(clock) : "00:00:00"}.000Z`;
  };
}

const HOURS_AND_MINUTES = /^(\d{1,5}) ?(?::|h) ?([0-5]\d?)(?::\d\d| ?m(?:i?n)?)?$/;
const WITH_UNIT = /^([\d.,]{1,12}) ?(?:(h|hrs?|heures?|hours?)|m|mn|mins?|minutes?)$/;

/** In whole minutes. A bare number takes its unit from the header, and is never guessed. */
export function durationReader({ column, field, asked }: LogColumn, readNumber: (cell: Cell) => Big) {
  const askedUnit = asked && asked !== field ? "hours" : undefined;
  const unit = askedUnit ?? unitIn(column.header) ?? (asked && "minutes");
  const rounded = (minutes: Big) => minutes.round(0, Big.roundHalfUp).toNumber();
  return (cell: Cell): number => {
    if (cell instanceof Formatted && !cell.isAmount) return rounded(new Big(cell.value).times(MINUTES_A_DAY));
    const text = fold(textOf(cell));
    const [, hours, minutes] = HOURS_AND_MINUTES.exec(text) ?? [];
    if (hours) return Number(hours) * 60 + Number(minutes);
    const [, number, isHours] = WITH_UNIT.exec(text) ?? [];
    if (number) return rounded(readNumber(number).times(isHours ? 60 : 1));
    const value = readNumber(cell);
    if (unit || value.eq(0)) return rounded(value.times(unit === "hours" ? 60 : 1));
    throw new BadFile(
      "WHICH_COLUMN",
      `column ${shown(column)} does not say if ${quote(text)} is in hours or minutes. With \`map\`, send it to ${field.replace("Minutes", "Hours")} or to ${field}`,
    );
  };
}
