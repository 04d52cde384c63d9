import { APPROVALS, type Hold } from "../core/caller.js";
import { invalid } from "../core/errors.js";
import { quote } from "../core/text.js";
import { outOfRange } from "./rights.js";

export const NO_HOLD: Hold = { approval: "never", maxRecords: 50 };
export const HIGHEST_MAX_RECORDS = 100_000;

export interface GivenHold {
  approval?: string;
  maxRecords?: number;
}

/** Checks what is given, and leaves out what is not. */
export function readHold({ approval: text, maxRecords }: GivenHold): Partial<Hold> {
  const approval = APPROVALS.find((known) => known === text);
  if (text !== undefined && !approval) throw invalid(`approval must be never, risky or always, not ${quote(text)}`);
  if (
    maxRecords !== undefined &&
    !(Number.isInteger(maxRecords) && maxRecords >= 0 && maxRecords <= HIGHEST_MAX_RECORDS)
  )
    throw invalid(
      `maxRecords must be a whole number from 0 to ${HIGHEST_MAX_RECORDS}`,
      outOfRange("maxRecords", maxRecords, 0, HIGHEST_MAX_RECORDS),
    );
  return { ...(approval && { approval }), ...(maxRecords !== undefined && { maxRecords }) };
}
