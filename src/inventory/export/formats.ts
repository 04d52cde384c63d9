import { stringify } from "csv-stringify/sync";
import writeWorkbook from "write-excel-file/node";
import { chunks } from "../../core/lists.js";
import { escaped } from "../sheets/cells.js";
import type { CellType, Locale, Spreadsheet } from "./spreadsheet.js";

/** French Excel splits at semicolons and reads decimal commas. Either needs the byte-order mark to read UTF-8. */
export function csvOf({ columns, rows }: Spreadsheet, locale: Locale): Buffer {
  const written: Record<CellType, (value: string) => string> = {
    text: (value) => escaped(value, "csv"),
    // A fourth decimal keeps 1,234 from reading as thousands.
    number: (value) => value.replace(/\.\d{3}$/, "$&0").replace(".", locale === "fr" ? "," : "."),
    // Excel takes this for a time in any language, and the ISO form for a text.
    time: (value) => value.slice(0, 19).replace("T", " "),
  };
  // Quoted for both separators, so that the other Excel cannot start a cell, and a formula, in the middle of a text.
  const options = {
    delimiter: locale === "fr" ? ";" : ",",
    record_delimiter: "windows",
    quoted_match: /[,;\t\r\n]/,
  } as const;
  const parts = [Buffer.from(stringify([columns.map(({ header }) => header)], { ...options, bom: true }))];
  for (const some of chunks(rows, 1000)) {
    const cells = some.map((row) => columns.map(({ key, type }) => written[type](row[key] ?? "")));
    parts.push(Buffer.from(stringify(cells, options)));
  }
  return Buffer.concat(parts);
}

function workbookCell(type: CellType, value: string | null | undefined) {
  if (!value) return null;
  if (type === "number") return Number(value);
  if (type === "time") return { value: new Date(value), type: Date, format: "yyyy-mm-dd hh:mm" };
  // The text format keeps leading zeros, also when the cell is edited.
  return { value: escaped(value, "xlsx"), type: String, format: "@" };
}

/** Runs in a process of its own, under the limits of a parser: the library keeps the whole workbook in memory. */
export default function xlsxOf({ columns, rows }: Spreadsheet): Promise<Buffer> {
  const data = [
    columns.map(({ header }) => ({ value: header, fontWeight: "bold" as const })),
    ...rows.map((row) => columns.map(({ key, type }) => workbookCell(type, row[key]))),
  ];
  return writeWorkbook(data, { columns: columns.map(({ width }) => ({ width })), stickyRowsCount: 1 }).toBuffer();
}
