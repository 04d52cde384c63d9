// What a preview needs of a file to offer its choices, even when the import is refused.
import { isFault, ToolError } from "../../core/errors.js";
import { filled } from "../../core/lists.js";

export interface ColumnView {
  letter: string;
  header: string;
  field: string | null;
  sample: string;
}

/** A parser fills it in as it goes, so it says how far a refused file was read. */
export interface Outline {
  /** Of a workbook: the names of its sheets, in order, and of the one that is read. */
  sheets?: string[];
  sheet?: string;
  columns?: ColumnView[];
}

/** Adds the outline to the details of a refusal, which are texts. */
export function withOutline(error: unknown, { sheets, sheet, columns }: Outline): unknown {
  if (!(error instanceof ToolError) || isFault(error)) return error;
  const details = { sheets: sheets && JSON.stringify(sheets), sheet, columns: columns && JSON.stringify(columns) };
  Object.assign(error.details, filled(details));
  return error;
}
