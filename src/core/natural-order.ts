// The order of all that is listed by name: "Line 2" comes before "Line 10".
import { compareText, fold } from "./text.js";

/** At three bytes a character, this stays under the 2,704 bytes that PostgreSQL allows an entry of an index. */
export const LONGEST_SORT_KEY = 800;

/** A number's length goes first, so a longer one sorts later. Each leading 9 counts nine digits, so any length fits. */
function numberKey(digits: string): string {
  const significant = digits.replace(/^0+/, "");
  const { length } = significant;
  return `${"9".repeat(Math.floor(length / 9))}${length % 9}${significant}`;
}

/** "0,25" comes before "0.5". With two marks or more, as in "1.2.10", it is no decimal, and each part counts apart. */
function figuresKey(figures: string): string {
  const [whole = "", fraction, ...others] = figures.split(/[.,]/);
  const isDecimal = fraction !== undefined && others.length === 0;
  // The end sorts before a point, so "5kW" comes before "5.5kW".
  return `${isDecimal ? `${numberKey(whole)}.${fraction}` : figures.replace(/\d+/g, numberKey)}!`;
}

/**
 * A text whose plain order is the natural order of names, without case, accents or leading zeros.
 * Records store it, so a change to it takes a migration.
 */
export const sortKeyOf = (name: string) =>
  fold(name)
    .replace(/\d+(?:[.,]\d+)*/g, figuresKey)
    .slice(0, LONGEST_SORT_KEY)
    .toWellFormed();

/** For a few values. It works out both keys at each comparison. */
export const compareNames = (a: string, b: string) => compareText(sortKeyOf(a), sortKeyOf(b));

/** As the database lists records: by name, then by id. */
export const sortedByName = <T extends { id: string; name: string }>(records: readonly T[]): T[] =>
  records
    .map((record) => ({ record, key: sortKeyOf(record.name) }))
    .sort((a, b) => compareText(a.key, b.key) || compareText(a.record.id, b.record.id))
    .map(({ record }) => record);
