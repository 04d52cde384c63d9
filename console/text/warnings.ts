// The server says what each warning of a write means. This words it for a person.
import type { Caution } from "../../src/core/cautions";
import { listOf } from "./causes";
import { conflictInWords } from "./difference";
import { amount } from "./format";
import { t } from "./translate";

export interface Warned {
  warnings?: string[];
  warningsTotal?: number;
  cautions?: (Caution | null)[];
}

function ofLevel({ code, item, site, quantity }: Extract<Caution, { site: string }>): string {
  // biome-ignore format: a table reads best in rows
  const sentences = {
    COUNT_STANDS: t("It was counted later, and that count stands: there are {0}.", amount(quantity)),
    BEFORE_OPENING: t("This stock was first recorded after that date, and is now {0}. If that first figure already allowed for this, count it.", amount(quantity)),
    COUNTED_AT_DAY_START: t("What moved later that day applies on top of the count: there are now {0}.", amount(quantity)),
    NEGATIVE_THEN: t("There was not that much at that date. Check the date, or enter the receipt before it."),
    COUNT_AGAIN: t("There are now {0}, but it may have been counted since. Count it again.", amount(quantity)),
    ORDER_STANDS: t("What is on order was set again later, and that stands."),
  };
  return t("{0}: {1}", [item, site].filter(Boolean).join(", "), sentences[code]);
}

function inWords(caution: Caution): string {
  // biome-ignore format: a table reads best in rows
  switch (caution.code) {
    case "LIKELY_DUPLICATE": return t("This may be a duplicate of “{0}”.", [caution.name, caution.reference].filter(Boolean).join(", "));
    case "OLD_METER": return t("Its routines still count from the old meter. Give each the reading at which it was last done.");
    case "RETIRED": return t("This machine is retired.");
    case "NO_METER_YET": return t("This machine has no meter reading yet. The routine will count from the first.");
    case "METER_NOT_GIVEN": return t("No meter reading was given, so the routine counts from the last one known.");
    case "UNPRICED": return t("The cost leaves out what has no price: {0}.", listOf(caution.names));
    case "ROUTINE_PARTS_UNUSED": return t("None of the routine’s parts was taken from stock: {0}.", listOf(caution.names));
    case "NO_STOCK_MOVED": return t("No stock moved for {0}: the part or its store has been deleted.", listOf(caution.names));
    case "WRITTEN_OFF": return t("What is left of “{0}” in stock is written off.", caution.item);
    case "FREE_FIELD": return t("Where no model type defines “{0}”, it is free text.", caution.name);
    case "KEPT_FREE": return t("“{0}” keeps “{1}”, though its model type has no place for it.", caution.item, caution.name);
    case "OUT_OF_STEP": return t("Items that no longer follow the model type “{0}”: {1}. Apply its structure again.", caution.name, caution.count);
    case "MERGE_DROPS": return t("Merge of “{0}”. {1}", caution.item, conflictInWords(caution));
    case "APPLICATIONS_LEFT": return t("What this person’s applications did is not undone: {0}. Undo each under “Tokens and grants”.", listOf(caution.names));
    case "NO_SUCH_TOOL": return caution.near.length > 0 ? t("No tool here is named {0}. The nearest: {1}.", caution.name, listOf(caution.near)) : t("No tool here is named {0}.", caution.name);
    case "NO_LONGER_CONFINED": return t("No site is named any longer, so this person may write at every site.");
    default: return ofLevel(caution);
  }
}

/** One whose meaning the server does not give stays in its English. */
export function warningsIn({
  warnings = [],
  warningsTotal = 0,
  cautions = [],
}: Warned): { text: string; lang?: "en" }[] {
  const worded = warnings.map((text, place) =>
    cautions[place] ? { text: inWords(cautions[place]) } : ({ text, lang: "en" } as const),
  );
  const distinct = [...new Map(worded.map((warning) => [warning.text, warning])).values()];
  return warningsTotal > warnings.length
    ? [...distinct, { text: t("and {0} more", warningsTotal - warnings.length) }]
    : distinct;
}
