import type { Values } from "../api/client";
import type { Difference } from "../api/types";
import { amount, dayOrMoment, fileSize, money, price, shown, signed } from "./format";
import { label, t } from "./translate";

const PRICES = ["prix", "unitPrice", "otherCost"];
const TIMES = ["at", "lastDoneAt"];
const API_NAMES = ["type", "category", "status", "role", "approval"];
/** These say what they are without a label. */
const UNLABELLED = ["content", "text", "kind", "at", "size"];
/** What names one of these is only the start of its own text. */
const NAMED_BY_TEXT = ["comment", "intervention"];
const NOTHING = "—";

const isObject = (value: unknown): value is Values =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The server lists a repair's parts as "2.5 × Cable (not from stock)". */
const partsInWords = (parts: string) =>
  parts
    .replace(/(?<=^|[,;] )\d+\.\d+(?= × )/g, (quantity) => amount(quantity))
    .replaceAll("(not from stock)", t("(not from stock)"));

export function readable(name: string, value: unknown): string {
  if (value === null) return NOTHING;
  if (Array.isArray(value)) return value.join(", ");
  if (PRICES.includes(name)) return price(String(value));
  if (name === "partsCost") return money(String(value));
  if (TIMES.includes(name)) return dayOrMoment(String(value));
  if (API_NAMES.includes(name)) return label(String(value));
  if (name === "kind") return label(`kind:${value}`);
  if (name === "size") return fileSize(Number(value));
  if (name === "delta") return signed(String(value));
  if (name === "parts") return partsInWords(String(value));
  return shown(value);
}

/** What a merge does with a value on which its two records disagree. */
export const conflictInWords = ({
  field,
  of,
  kept,
  lost,
}: {
  field: string;
  of?: string;
  kept: unknown;
  lost: unknown;
}) =>
  t(
    "{0}: {1}",
    [label(field.replace(/Id$/, "")), of].filter(Boolean).join(", "),
    t("{0} is kept, and {1} is lost", readable(field, kept), readable(field, lost)),
  );

function detail(name: string, value: unknown): string {
  if (value !== null && UNLABELLED.includes(name)) return readable(name, value);
  const said = label(name === "delta" ? "quantity" : name.replace(/Id$/, ""));
  return `${said} ${readable(name, value)}`;
}

/** `other` is the opposite side. An id means nothing to a person, so it shows only where it changes. */
function side(field: string, value: unknown, other: unknown, subject?: string): string {
  if (!isObject(value)) return value === null ? "" : readable(field, value);
  const isShown = isObject(other)
    ? (name: string, each: unknown) => each !== other[name] || !(name.endsWith("Id") || each === subject)
    : (name: string, each: unknown) => each !== null && each !== subject && !name.endsWith("Id");
  return Object.entries(value)
    .filter(([name, each]) => isShown(name, each))
    .map(([name, each]) => detail(name, each))
    .join(" · ");
}

/** One line of a diff in words. `isWhole` says that its subject is added or removed, and not changed. */
export function wordsOf({ field, of, before, after }: Difference) {
  const isWhole = before === null || after === null;
  const subject = isWhole && NAMED_BY_TEXT.includes(field) ? undefined : of;
  return { isWhole, subject, was: side(field, before, after, subject), is: side(field, after, before, subject) };
}
