// A message names an option between backticks, as in `range`. Each front end puts that in its own words.

import { ToolError } from "../../core/errors.js";
import { filled } from "../../core/lists.js";

export const IMPORT_OPTIONS = [
  "as",
  "machine",
  "site",
  "sheet",
  "range",
  "map",
  "encoding",
  "decimal",
  "skipInvalid",
  "keepNewer",
  "createModelTypes",
] as const;
export type ImportOption = (typeof IMPORT_OPTIONS)[number];

export type ProblemCode =
  // Of a whole file.
  | "UNREADABLE_FILE"
  | "TOO_LARGE"
  | "ENCODING"
  | "WHICH_SHEET"
  | "WHICH_TABLE"
  | "WHICH_COLUMN"
  | "WRONG_SUBJECT"
  // Of a row or a cell.
  | "BAD_CELL"
  | "BAD_ROW"
  | "BAD_LEVEL"
  | "NOT_A_NUMBER"
  | "AMBIGUOUS_NUMBER"
  | "DAMAGED_CELL"
  // Of a row, beside what the plant has.
  | "MISSING_NAME"
  | "WHICH_SITE"
  | "WHICH_MACHINE"
  | "WHICH_RECORD"
  | "UNKNOWN_RECORD"
  | "UNKNOWN_MODEL_TYPE"
  | "ROWS_DISAGREE"
  | "CHANGED_ON_BOTH_SIDES";

export interface Problem {
  row: number;
  column: string | null;
  value: string | null;
  message: string;
  code: ProblemCode;
  /** The option that settles it, if one does. */
  option: ImportOption | null;
}

const optionIn = (message: string) =>
  IMPORT_OPTIONS.filter((option) => message.includes(`\`${option}\``)).sort(
    (a, b) => message.indexOf(`\`${a}\``) - message.indexOf(`\`${b}\``),
  )[0] ?? null;

export const problemAt = (
  place: Pick<Problem, "row" | "column" | "value">,
  code: ProblemCode,
  message: string,
): Problem => ({
  ...place,
  message,
  code,
  option: optionIn(message),
});

/** Stops the reading of a whole file. Its message is for the user. */
export class BadFile extends Error {
  constructor(
    readonly code: ProblemCode,
    message: string,
  ) {
    super(message);
  }
}

/** The refusal of a whole import, as the caller gets it. */
export const refusalOf = (code: ProblemCode, message: string) =>
  new ToolError("VALIDATION", `Validation failed: ${message}`, {
    details: filled({ problem: code, option: optionIn(message) }),
  });
