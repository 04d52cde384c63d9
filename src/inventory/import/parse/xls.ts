import { readXls } from "hucre/xlsx";
import { type Cell, plainLayout } from "../../sheets/grid.js";
import { BadFile } from "../../sheets/problems.js";
import { dateOf, numberShower, serialOf } from "./number-formats.js";
import { indentsOf, intoGrid, lockedWorkbook, mergeCells, plainCell, type WorkbookSheet } from "./workbook-sheets.js";

const UNSEEN =
  "In an XLS file, what is hidden, struck through or grouped is read like the rest, a formula with no saved result is read as empty, and number formats are not seen: 000420 may be read as 420, and 15% as 0.15. Save it as XLSX to have it read as shown.";
/** With no format to go by, what would be a date before 1920 is taken for a time or a duration. */
const FIRST_DATE = 7306;
const showMinutes = numberShower("[hh]:mm", false);
const showSeconds = numberShower("[hh]:mm:ss", false);

// The first bytes of the records that the library gets wrong without a word.
const START_OF_WORKBOOK = Buffer.from("0908100000060500", "hex");
const START_OF_CHART = Buffer.from("0908100000062000", "hex");
const PASSWORD_AFTER_START = /^(86000000)?2f00/;
const SHARED_FORMULAS = [Buffer.from("bc04", "hex"), Buffer.from("2102", "hex")];
const TEXT_RESULT = 0x0207;

function hasPassword(bytes: Buffer): boolean {
  const start = bytes.indexOf(START_OF_WORKBOOK);
  return start >= 0 && PASSWORD_AFTER_START.test(bytes.toString("hex", start + 20, start + 26));
}

/** The library reads the first cell of such a formula as empty. */
function hasSharedTextFormula(bytes: Buffer): boolean {
  return SHARED_FORMULAS.some((record) => {
    for (let at = bytes.indexOf(record, 22); at >= 0 && at + 4 < bytes.length; at = bytes.indexOf(record, at + 1)) {
      const next = at + 4 + bytes.readUInt16LE(at + 2);
      if (next + 7 > bytes.length || bytes.readUInt16LE(next) !== TEXT_RESULT) continue;
      // A text's record is three bytes longer than its letters, which take one byte or two.
      const [size, letters] = [bytes.readUInt16LE(next + 2), bytes.readUInt16LE(next + 4)];
      if (size === 3 + letters || size === 3 + letters * 2) return true;
    }
    return false;
  });
}

function refuseWhatIsMisread(bytes: Buffer): void {
  const has = (what: string) =>
    new BadFile("UNREADABLE_FILE", `an XLS file with ${what} cannot be read safely. Save it as XLSX or CSV`);
  if (hasPassword(bytes)) throw lockedWorkbook();
  // The library writes a chart's own figures over the sheet's first cells, and stops before the sheet's merges.
  if (bytes.includes(START_OF_CHART)) throw has("a chart");
  if (hasSharedTextFormula(bytes)) throw has("a filled-down formula that gives text");
}

function timeOrDate(serial: number, date: Date): Cell {
  if (serial >= FIRST_DATE) return dateOf(serialOf(date), true);
  return Math.round(serial * 86_400) % 60 === 0 ? showMinutes(serial) : showSeconds(serial);
}

export async function readXlsSheets(bytes: Buffer): Promise<WorkbookSheet[]> {
  refuseWhatIsMisread(bytes);
  const { sheets } = await readXls(bytes);
  // The library does not say from which year the file counts, and a duration needs the bare number.
  const hasDates = sheets.some(({ rows }) => rows.some((values) => values.some((value) => value instanceof Date)));
  const counted = hasDates ? (await readXls(bytes, { dateSystem: "1904" })).sheets : [];
  return sheets.map((sheet, index) => {
    const indents = indentsOf(sheet);
    const grid = intoGrid(sheet.rows, (value, row, column) => {
      const cell = plainCell(value ?? "");
      const count = counted[index]?.rows[row]?.[column];
      return cell instanceof Date && count instanceof Date ? timeOrDate(serialOf(count), cell) : cell;
    });
    const layout = { ...plainLayout(), indents, merged: mergeCells(grid, sheet) };
    return { name: sheet.name, isHidden: false, grid, layout, warnings: [UNSEEN] };
  });
}
