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

export const moment = (iso: string) => MOMENTS.format(new Date(iso));

const DAYS = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeZone: "UTC" });

/** A day that was given without a time is the same day everywhere. */
export function dayOrMoment(iso: string): string {
  if (Number.isNaN(Date.parse(iso))) return iso;
  return iso.includes("T") ? moment(iso) : DAYS.format(new Date(iso));
}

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
