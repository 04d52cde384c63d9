// The server names a problem by a code, and the option that settles it. This words both for the boxes of the page.
import { type ImportOption, withOptionsAs } from "../../../src/inventory/sheets/options";
import type { ProblemCode } from "../../../src/inventory/sheets/problems";
import { label, type Phrase, t } from "../../text/translate";

export const HEADLINES: Record<ProblemCode, Phrase> = {
  UNREADABLE_FILE: "The file cannot be read.",
  TOO_LARGE: "The file is too large.",
  ENCODING: "The file is not in this encoding.",
  WHICH_SHEET: "It is not clear which sheet to read.",
  WHICH_TABLE: "It is not clear where the table is.",
  WHICH_COLUMN: "It is not clear what a column holds.",
  WRONG_SUBJECT: "The file holds something else.",
  BAD_CELL: "This value does not fit its column.",
  BAD_ROW: "This row cannot be imported as it is.",
  BAD_LEVEL: "Its place in the tree is not clear.",
  NOT_A_NUMBER: "This is not a valid number.",
  AMBIGUOUS_NUMBER: "This number can be read in two ways.",
  DAMAGED_CELL: "The spreadsheet has damaged this cell.",
  MISSING_NAME: "The name is missing.",
  WHICH_SITE: "It is not clear which site is meant.",
  WHICH_MACHINE: "It is not clear which machine is meant.",
  WHICH_RECORD: "It is not clear which record is meant.",
  UNKNOWN_RECORD: "This record does not exist.",
  UNKNOWN_MODEL_TYPE: "This model type does not exist.",
  ROWS_DISAGREE: "Several rows disagree.",
  CHANGED_ON_BOTH_SIDES: "This was changed both in the file and here, since the export.",
};

export const ADVICE: Record<ImportOption, Phrase> = {
  as: "Choose what the file holds above.",
  encoding: "Choose the encoding above. Excel saves “CSV” as windows-1252, and “CSV UTF-8” as utf-8.",
  site: "Choose the site above.",
  machine: "Check the machine above: a parts list needs one, unless its rows name theirs.",
  range: "Type the cells of the table above, such as A1:F90.",
  sheet: "Choose the sheet above.",
  map: "Say what the column holds, under “Columns” below.",
  decimal: "Choose the decimal mark above.",
  skipInvalid: "Mend the file, or tick “Leave out the rows with problems”.",
  keepNewer: "Tick “Keep newer values” above.",
  createModelTypes: "Tick “Create missing model types” above, or create them first.",
};

/** How to write a mapping by hand, which the lists of this page do for the person. */
const MAP_SYNTAX = /(?<=`map`)(?:, as (?:in )?[$A-Z]+=\w+(?: and [A-Z]+=\w+)?)|^`map`: | Keep it as a field\b[^"]*=…$/g;

/** A server's message, with each option called what its box is called. */
export const inPageWords = (message: string) =>
  withOptionsAs(message.replace("Validation failed: ", "").replace(MAP_SYNTAX, ""), (option) =>
    t("“{0}”", label(option)),
  ).replace(/(?<=[”»] to )bom\b/, t("“{0}”", label("bom")));
