import { unzipSync } from "fflate";
import { messageOf } from "../../../core/errors.js";
import { MOST_BYTES, tooManyBytes } from "../../sheets/limits.js";
import { BadFile } from "../../sheets/problems.js";
import { readOdsSheets } from "./ods.js";
import { lockedWorkbook, type WorkbookSheet } from "./workbook-sheets.js";
import { readXlsSheets } from "./xls.js";
import { readXlsxSheets } from "./xlsx.js";

const ZIP = Buffer.from("PK");
/** What holds an XLS file, and also an XLSX file that has a password. */
const COMPOUND_FILE = Buffer.from("d0cf11e0a1b11ae1", "hex");
const ENCRYPTED_PART = Buffer.from("EncryptedPackage", "utf16le");
const RESAVE = "Open it in a spreadsheet program, and save it as XLSX";

const startsWith = (bytes: Buffer, start: Buffer) => bytes.subarray(0, start.length).equals(start);

/** Checks the unpacked size by the archive's own list. One that lies there meets the parser's memory limit instead. */
function namesInArchive(bytes: Buffer): string[] {
  const names: string[] = [];
  let size = 0;
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      names.push(name);
      size += originalSize;
      return false;
    },
  });
  if (size > MOST_BYTES) throw tooManyBytes();
  return names;
}

/** Many programs give the name of a workbook to a web page or to plain text. */
function misnamed(bytes: Buffer, ending: string): BadFile {
  const is = (what: string, advice: string) =>
    new BadFile("UNREADABLE_FILE", `the file is named ${ending}, and is ${what}. ${advice}`);
  // Without its zeros, UTF-16 reads as plain text.
  const start = bytes.toString("latin1", 0, 2000).replaceAll("\0", "");
  if (bytes.length === 0) return new BadFile("UNREADABLE_FILE", "the file is empty");
  if (start.startsWith("%PDF")) return is("a PDF", "Ask for the table as XLSX or CSV");
  if (/<Workbook[\s>]/.test(start)) return is("XML, as Excel 2003 wrote it", RESAVE);
  if (/<(!doctype html|html|table)[\s>]|^MIME-Version:/i.test(start)) return is("a web page (HTML)", RESAVE);
  if (start.includes("<?xml")) return is("XML", RESAVE);
  if (/[^\P{Cc}\t\r\n\x80-\x9f]/u.test(start) || start === "") return is("no workbook that is read", RESAVE);
  return is("plain text (CSV)", "Rename it to end in .csv");
}

type XlsxReader = typeof readXlsxSheets;

/** By what the file holds, since a workbook of one format is often named as another. */
function readByContent(bytes: Buffer, ending: string, readXlsx: XlsxReader): Promise<WorkbookSheet[]> {
  if (startsWith(bytes, COMPOUND_FILE)) {
    if (bytes.includes(ENCRYPTED_PART)) throw lockedWorkbook();
    return readXlsSheets(bytes);
  }
  if (!startsWith(bytes, ZIP)) throw misnamed(bytes, ending);
  const names = namesInArchive(bytes);
  if (names.includes("xl/workbook.bin"))
    throw new BadFile("UNREADABLE_FILE", `the file is named ${ending}, and is a binary workbook (XLSB). ${RESAVE}`);
  return names.includes("mimetype") ? readOdsSheets(bytes) : readXlsx(bytes);
}

export async function readWorkbook(bytes: Buffer, ending: string, readXlsx = readXlsxSheets): Promise<WorkbookSheet[]> {
  try {
    const sheets = await readByContent(bytes, ending, readXlsx);
    if (sheets.length === 0) throw new Error("it has no sheet");
    return sheets;
  } catch (error) {
    if (error instanceof BadFile) throw error;
    const format = ending.slice(1).toUpperCase();
    throw new BadFile(
      "UNREADABLE_FILE",
      `the file cannot be read as ${format} (${messageOf(error)}). It may be damaged: save it again as XLSX or CSV`,
    );
  }
}
