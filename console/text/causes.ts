// The server gives the cause of a refusal as data. This words it for a person.
import type { Shift } from "../../src/core/causes";
import type { Cause } from "../api/types";
import { amount, moment } from "./format";
import { locale, t } from "./translate";

const LIST = new Intl.ListFormat(locale);

export const listOf = (names: string[], total = names.length) =>
  total > names.length ? `${names.join(", ")} ${t("and {0} more", total - names.length)}` : LIST.format(names);

/** What the server refuses, or a form before it sends anything. */
export type Fault =
  | Cause
  | (({ code: "PASSWORDS_DIFFER" | "HALF_A_DATE" } | { code: "NOT_A_COUNT"; item: string }) & { argument?: string });

function tooLittleStock({ item, unit, here, elsewhere }: Cause & { code: "TOO_LITTLE_STOCK" }): string {
  const shelves = elsewhere.map(({ site, quantity }) => `${site} (${amount(quantity, unit)})`);
  const said = t("{0} has only {1} of {2}.", here.site, amount(here.quantity, unit), item);
  return shelves.length > 0 ? `${said} ${t("There is more at {0}.", listOf(shelves))}` : said;
}

export function shiftInWords(shift: Shift): string {
  if (shift.code === "MERGED")
    return t("“{0}” has been merged into “{1}”, which saving would change.", shift.name, shift.into);
  return shift.unit === null
    ? t("“{0}” no longer has a unit. Check your numbers.", shift.name)
    : t("The unit of “{0}” is now “{1}”, and your numbers would be saved in it.", shift.name, shift.unit);
}

export function inWords(cause: Fault): string {
  // biome-ignore format: a table reads best in rows
  switch (cause.code) {
    case "REQUIRED": return t("Fill this in.");
    case "INVALID": return t("This value cannot be used here.");
    case "NOT_A_NUMBER": return t("Type a number, such as {0}.", 27.83);
    case "AMBIGUOUS_NUMBER": return t("This number can be read in two ways. Type it with no thousands separator, and with a point for decimals.");
    case "NOT_WHOLE": return t("Type a whole number.");
    case "UNDER": return t("It must be at least {0}.", cause.limit);
    case "NOT_OVER": return t("It must be over {0}.", cause.limit);
    case "OVER": return t("It must be at most {0}.", cause.limit);
    case "NOT_UNDER": return t("It must be under {0}.", cause.limit);
    case "TOO_PRECISE": return t("It can have {0} decimal places at most.", cause.limit);
    case "TOO_SHORT": return t("It needs {0} characters at least.", cause.limit);
    case "TOO_LONG": return t("It can have {0} characters at most.", cause.limit);
    case "TOO_MANY": return t("There can be {0} at most.", cause.limit);
    case "TOO_DEEP": return t("Places nest {0} deep at most.", cause.limit);
    case "FILE_TOO_LARGE": return t("The file is larger than {0} MB.", cause.limit);
    case "NOT_A_TIME": return t("Check this date.");
    case "HALF_A_DATE": return t("This date is not complete. Fill in all its parts, or empty it.");
    case "IN_THE_FUTURE": return t("It cannot be in the future.");
    case "BACKWARD_RANGE": return t("The period ends before it starts.");
    case "NO_MATCH": return t("Nothing is called “{0}”. Pick one of the suggestions.", cause.given);
    case "SEVERAL_MATCHES": return t("Several records match “{0}”. Pick one of the suggestions.", cause.given);
    case "REPEATED": return t("“{0}” is there twice.", cause.given);
    case "GONE": return t("It has been deleted, or merged into another.");
    case "ITSELF": return t("Choose another record than this one.");
    case "WRONG_MODEL_TYPE": return t("That model type is for another kind of item.");
    case "UNLIKE_KINDS": return t("Only records of the same kind can be merged.");
    case "UNLIKE_UNITS": return t("They have different units. Give both the same unit first, and convert the stock and price of the one that changes.");
    case "TAKEN": return t("“{0}” already has it.", cause.holder);
    case "IN_USE": return cause.total > 0 ? t("It is still used by {0}.", listOf(cause.users.map(({ name }) => name), cause.total)) : t("It has repairs, stock or other records of its own.");
    case "CYCLE": return t("That would make a loop: {0}.", cause.path.join(" › "));
    case "DOES_NOT_FIT": return t("That does not fit “{0}”.", cause.field);
    case "WHICH_SITE": return t("Choose the site whose stock is meant.");
    case "SAME_SITE": return t("Choose another site than the one that it leaves.");
    case "MAXIMUM_UNDER_MINIMUM": return t("The maximum would be under the minimum.");
    case "STOCK_WOULD_BE_NEGATIVE": return t("The stock would fall below zero.");
    case "TOO_LITTLE_STOCK": return tooLittleStock(cause);
    case "BEFORE_OPENING": return t("This stock was first recorded on {0}. Give a later date.", moment(cause.at));
    case "METER_BACKWARDS": return t("The meter read {0} on {1}, and cannot run backwards. If it was replaced, first empty the machine’s meter.", amount(cause.value), moment(cause.at));
    case "NO_INTERVAL": return t("Give an interval in days, on the meter, or both.");
    case "NOTHING_ASKED": return t("Say what to change.");
    case "NOTHING_CHOSEN": return t("Say which items to change.");
    case "LATER_WORK": return t("Later changes stand in the way.");
    case "ALREADY_UNDONE": return t("It has already been undone.");
    case "NOTHING_TO_UNDO": return t("It has no change to undo in this period.");
    case "CANNOT_UNDO": return t("It no longer fits the data, so it must be mended by hand.");
    case "CHANGED_SINCE": return t("Someone changed this while you were working on it.");
    case "KEY_REUSED": return t(cause.isUndone ? "Your earlier attempt was saved, and has since been undone." : "Your earlier attempt was saved after all. Anything that you have changed since is not.");
    case "PREVIEW_OUTDATED": return t("It would no longer do what the preview showed. Preview it again.");
    case "SPACED_PASSWORD": return t("It cannot start or end with a space.");
    case "PASSWORDS_DIFFER": return t("The two passwords differ.");
    case "NOT_A_COUNT": return t("The count of “{0}” is not a quantity.", cause.item);
    case "LAST_ADMIN": return t("This is the last administrator. Make another one first.");
    case "NOT_A_SCOPE": return t("“{0}” is not a scope.", cause.given);
  }
}
