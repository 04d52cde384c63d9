import { ToolError } from "../../core/errors.js";
import { filled } from "../../core/lists.js";
import { type ImportOption, optionsIn } from "./options.js";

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

const optionIn = (message: string) => optionsIn(message)[0] ?? null;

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

/** An error's class does not cross from one process to another, so a parser returns what a `BadFile` says. */
export function badFileAsValue(error: unknown): Pick<BadFile, "code" | "message"> {
  if (error instanceof BadFile) return { code: error.code, message: error.message };
  throw error;
}

/** The refusal of a whole import, as the caller gets it. */
export const refusalOf = (code: ProblemCode, message: string) =>
  new ToolError("VALIDATION", `Validation failed: ${message}`, {
    details: filled({ problem: code, option: optionIn(message) }),
  });
