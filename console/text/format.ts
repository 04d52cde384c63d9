import { locale, t } from "./translate";

const numbers = (options: Intl.NumberFormatOptions) =>
  new Intl.NumberFormat(locale, { maximumFractionDigits: 6, ...options });
const PLAIN = numbers({});
const PRICES = numbers({ minimumFractionDigits: 2 });
const MOMENTS = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });

/** A quantity with too many digits for a number comes as text. */
export const amount = (value: number | string, unit?: string | null) =>
  PLAIN.format(value as `${number}`) + (unit ? `\u00a0${unit}` : "");

/** Given as text, a price is formatted without passing through a float. */
export const price = (value?: string | null) => (value == null ? "" : PRICES.format(value as `${number}`));

const CENTS = numbers({ minimumFractionDigits: 2, maximumFractionDigits: 2 });

/** A total, to the cent: with three decimals, it could be taken for thousands. */
export const money = (value?: string | null) => (value == null ? "" : CENTS.format(value as `${number}`));

export const moment = (iso: string) => MOMENTS.format(new Date(iso));

const DAYS = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeZone: "UTC" });

/** A day that was given without a time is the same day everywhere. */
export function dayOrMoment(iso: string): string {
  if (Number.isNaN(Date.parse(iso))) return iso;
  return isDayAlone(iso) ? day(iso) : moment(iso);
}

/** As a date and time control holds it: where the person is, and to the minute. */
export function localMoment(iso: string): string {
  const date = new Date(iso);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

const LOCAL_DAYS = new Intl.DateTimeFormat(locale, { dateStyle: "medium" });

/** A time that was given as a day alone is stored as its midnight in UTC, and is that day everywhere. */
const isDayAlone = (iso: string) => !iso.includes("T") || iso.endsWith("T00:00:00.000Z");

export const day = (iso: string) => (isDayAlone(iso) ? DAYS : LOCAL_DAYS).format(new Date(iso));

const MONTHS = new Intl.DateTimeFormat(locale, { month: "short", year: "numeric", timeZone: "UTC" });

/** From "2027-03". */
export const month = (key: string) => MONTHS.format(new Date(key));

export function duration(minutes: number): string {
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
  return [hours > 0 && amount(hours, "h"), (rest > 0 || hours === 0) && amount(rest, "min")]
    .filter(Boolean)
    .join("\u00a0");
}

export const signed = (value: number | string, unit?: string | null) =>
  (Number(value) > 0 ? "+" : "") + amount(value, unit);

/** As the server compares names: whatever their case and accents. */
export const isSameName = (a: string | null | undefined, b: string) =>
  a != null && a.trim().localeCompare(b.trim(), locale, { sensitivity: "base" }) === 0;

export function fileSize(bytes: number): string {
  const [unit, size] = bytes < 1e6 ? ["kilobyte", 1e3] : ["megabyte", 1e6];
  return numbers({ style: "unit", unit, maximumFractionDigits: 1 }).format(Math.max(bytes / size, 0.1));
}

export function shown(value: unknown, unit?: string): string {
  if (typeof value === "boolean") return t(value ? "Yes" : "No");
  return typeof value === "number" ? amount(value, unit) : String(value ?? "");
}

/** The first or last instant of a day, where the person is. */
export function dayEdge(day: string | undefined, time: "00:00:00" | "23:59:59.999"): string | undefined {
  const date = new Date(`${day}T${time}`);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}
