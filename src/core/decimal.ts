import Big from "big.js";
import type { Cause } from "./causes.js";

export const PLACES = 6;
/** With six places this makes fifteen digits, all that a JSON number holds exactly. */
const CEILING = 1e9;

const NOT_A_NUMBER = "must be a number such as 27.83";
const TOO_LARGE = "must be under 1,000,000,000";
const TOO_PRECISE = `must have at most ${PLACES} decimal places`;

const CAUSES: Record<string, Cause> = {
  [NOT_A_NUMBER]: { code: "NOT_A_NUMBER" },
  [TOO_LARGE]: { code: "NOT_UNDER", limit: CEILING },
  [TOO_PRECISE]: { code: "TOO_PRECISE", limit: PLACES },
};

/** For what `readNumber` or `readDecimal` said is wrong. */
export const causeOfNumber = (problem: string): Cause => CAUSES[problem] ?? { code: "AMBIGUOUS_NUMBER" };

/** Reads `27.83`, `27,83` or `1 234,5`. Returns the number, or what is wrong with the text. */
export function readNumber(text: string): Big | string {
  const plain = text.trim().replace(/(?<=\d)\s(?=\d{3}(?!\d))/g, "");
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text.trim())) {
    return `is ambiguous: write ${plain.replace(",", ".")} or ${plain.replace(",", "")}`;
  }
  if (!/^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d{1,2})?$/i.test(plain)) return NOT_A_NUMBER;
  return new Big(plain.replace(",", ".").replace(/^\+/, ""));
}

/** `readNumber`, within the size and precision that prices and quantities have. */
export function readDecimal(text: string): Big | string {
  const value = readNumber(text);
  if (typeof value === "string") return value;
  if (value.abs().gte(CEILING)) return TOO_LARGE;
  return value.round(PLACES).eq(value) ? value : TOO_PRECISE;
}

const rounded = (value: Big | string) => new Big(value).round(PLACES, Big.roundHalfUp);

/** The one spelling of a price: two places at least, six at most. */
export function priceText(value: Big | string): string {
  const price = rounded(value);
  return price.round(2).eq(price) ? price.toFixed(2) : price.toFixed();
}

/** A JSON number, or the digits as text when no number holds them exactly. */
export function exactValue(value: Big | string): number | string {
  const exact = new Big(value);
  const number = exact.toNumber();
  return Number.isFinite(number) && exact.eq(number) ? number : exact.toFixed();
}

export const quantityValue = (value: Big | string) => exactValue(rounded(value));
