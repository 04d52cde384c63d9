// "How long were the sealers down?" is about every machine of a kind.

import { invalid, ToolError } from "../../../core/errors.js";
import { distinct, listed } from "../../../core/lists.js";
import { compareNames } from "../../../core/natural-order.js";
import { plural, quote } from "../../../core/text.js";
import type { Reader } from "../../kernel/reader.js";
import { findMachineAt } from "../../search/find.js";
import { byWholeWords } from "../../search/forgiving.js";
import { isKindOfMachine } from "../../search/glossary.js";
import { SMALL_WORDS } from "../../search/query.js";
import { words } from "../../search/words.js";

export const FAMILY_ADVICE = "For all the machines of a kind, give machineId in the plural.";

/** One machine or, when the text names none and is in the plural, all that have its words. */
export async function findMachineOrFamily(reader: Reader, text: string, site: string | undefined) {
  try {
    return { ids: [(await findMachineAt(reader, text, site)).id] };
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    const asked = words(text).filter((word) => !SMALL_WORDS.has(word));
    const nouns = asked.some(isKindOfMachine) ? asked.filter(isKindOfMachine) : asked.slice(0, 1);
    if (!nouns.some((word) => /[^s][sx]$/.test(word))) {
      if (error.code === "VALIDATION") error.message += ` ${FAMILY_ADVICE}`;
      throw error;
    }
    const { matches, isCapped } = await byWholeWords(reader, asked.join(" "), ["machine"], { translates: true });
    if (isCapped) throw invalid(`machineId ${quote(text)} matches too many machines. Add a site's name to it`);
    if (matches.length === 0) throw error;
    const names = listed(distinct(matches.map(({ name }) => name)).sort(compareNames));
    return {
      ids: matches.map(({ id }) => id),
      notice: `${quote(text)} is taken for ${plural(matches.length, "machine")}, whose names are: ${names}.`,
    };
  }
}
