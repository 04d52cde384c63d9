import { BadFile } from "./problems.js";

export const MOST_ROWS = 200_000;
export const MOST_COLUMNS = 1000;
export const MOST_BYTES = 200 * 1024 * 1024;

export const tooManyRows = () =>
  new BadFile("TOO_LARGE", `the table has over ${MOST_ROWS.toLocaleString("en")} rows. Split it`);

export const tooManyBytes = () =>
  new BadFile("TOO_LARGE", `the file is over ${MOST_BYTES / 1024 / 1024} MB, unpacked. Split it`);

/** The files that are read as workbooks. */
export const WORKBOOK_ENDINGS = [".xlsx", ".xlsm", ".xls", ".ods"];
