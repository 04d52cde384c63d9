/** How many entries of a list that could be long a reply or an error shows. */
export const SHOWN = 50;

export function listed(entries: readonly string[], total = entries.length, separator = ", "): string {
  const shown = entries.slice(0, SHOWN);
  const more = total - shown.length;
  return shown.join(separator) + (more > 0 ? ` and ${more} more` : "");
}

export type FirstOf<Name extends string, Entry> = Record<Name, Entry[]> & Partial<Record<`${Name}Total`, number>>;

/** A reply's list under `name`: its first entries and, when there are more, their count under `nameTotal`. */
export function firstOf<Name extends string, Entry>(
  name: Name,
  entries: readonly Entry[],
  { shown = SHOWN, total = entries.length } = {},
): FirstOf<Name, Entry> {
  const list = { [name]: entries.slice(0, shown), ...(total > shown && { [`${name}Total`]: total }) };
  return list as FirstOf<Name, Entry>;
}

/** The same, with as many entries as fit in so many characters of JSON. */
export function fitting<Name extends string, Entry>(
  name: Name,
  entries: readonly Entry[],
  characters: number,
  total = entries.length,
) {
  let left = characters;
  const past = entries.findIndex((entry) => {
    left -= JSON.stringify(entry).length + 1;
    return left < 0;
  });
  return firstOf(name, entries, { shown: past < 0 ? entries.length : past, total });
}

/** A reply's `warnings`, when there are any. */
export const warningsOf = (warnings: readonly string[]): Partial<FirstOf<"warnings", string>> =>
  warnings.length > 0 ? firstOf("warnings", warnings) : {};

export function* chunks<T>(values: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < values.length; start += size) yield values.slice(start, start + size);
}

export function groupBy<T, K>(values: Iterable<T>, keyOf: (value: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const value of values) {
    const key = keyOf(value);
    const group = groups.get(key);
    if (group) group.push(value);
    else groups.set(key, [value]);
  }
  return groups;
}

/** The distinct values, without null and undefined. */
export const distinct = <T>(values: Iterable<T | null | undefined>): T[] =>
  [...new Set(values)].filter((value) => value !== null && value !== undefined);

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export const byId = <T extends { id: unknown }>(rows: readonly T[]) =>
  new Map<T["id"], T>(rows.map((row) => [row.id, row]));

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Leaves out null and undefined: what a reply does not say costs no tokens. */
export function filled<T extends object>(record: T) {
  const kept: { [K in keyof T]?: NonNullable<T[K]> } = {};
  for (const key in record) {
    const value = record[key];
    if (value !== null && value !== undefined) kept[key] = value;
  }
  return kept;
}

/** `Object.keys`, for an object whose keys are all in its type. */
export const keysOf = <T extends object>(record: T) => Object.keys(record) as (keyof T & string)[];

/** The first group of values that share a key, if any do. */
export const firstTwins = <T>(values: Iterable<T>, keyOf: (value: T) => unknown) =>
  [...groupBy(values, keyOf).values()].find((group): group is [T, T, ...T[]] => group.length > 1);
