export const DAY_MS = 86_400_000;

const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: DAY_MS, w: 604_800_000, y: 31_557_600_000 };

export const MOMENT_FORMS = "a date (2027-03-01), a time (2027-03-01T08:00Z) or a span (30m, 12h, 90d, 2w, 1y)";

let pinnedMs: number | undefined;

const clockMs = () => pinnedMs ?? Date.now();

export const now = () => new Date(clockMs()).toISOString();

/** Runs `read`, which must not wait for anything, as at an earlier moment: "2h" and "today" mean what they meant then. */
export function asOf<T>(moment: string | undefined, read: () => T): T {
  pinnedMs = moment === undefined ? undefined : Date.parse(moment);
  try {
    return read();
  } finally {
    pinnedMs = undefined;
  }
}

export function isCalendarDate(text: string): boolean {
  const time = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : Number.NaN;
  // Date.parse turns 30 February into March.
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(text);
}

/** Reads one of `MOMENT_FORMS` as ISO text. A time without a zone is UTC; a span counts from now. */
export function readMoment(text: string, spans: "ago" | "ahead"): string | undefined {
  const [, count, unit = ""] = /^(\d{1,5})([mhdw])$/.exec(text) ?? /^(\d{1,2})(y)$/.exec(text) ?? [];
  const span = Number(count) * (UNIT_MS[unit] ?? 0);
  if (count) return new Date(clockMs() + (spans === "ago" ? -span : span)).toISOString();

  const [, date, clock = "00:00", zone = "Z"] =
    /^(.{10})(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[-+]\d\d:\d\d)?)?$/.exec(text) ?? [];
  const time = date && isCalendarDate(date) ? Date.parse(`${date}T${clock}${zone}`) : Number.NaN;
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}

export const inSeconds = (seconds: number) => new Date(Date.now() + seconds * 1000).toISOString();
