import { stringify } from "csv-stringify/sync";
import writeWorkbook from "write-excel-file/node";
import { chunks } from "../../core/lists.js";
import { escaped } from "../sheets/cells.js";
import { isNumberField } from "../sheets/fields.js";
import type { Export } from "./rows.js";

const isNumber = (header: string) => header === "level" || isNumberField(header.split(" ", 1)[0] ?? "");

/** French Excel splits at semicolons and reads decimal commas. Either needs the byte-order mark to read UTF-8. */
export function csvOf({ headers, rows }: Export, locale: "en" | "fr"): Buffer {
  // A fourth decimal keeps 1,234 from reading as thousands.
  const numberText = (value: string) => value.replace(/\.\d{3}$/, "$&0").replace(".", locale === "fr" ? "," : ".");
  // Quoted for both separators, so that the other Excel cannot start a cell, and a formula, in the middle of a text.
  const options = {
    delimiter: locale === "fr" ? ";" : ",",
    record_delimiter: "windows",
    quoted_match: /[,;\t\r\n]/,
  } as const;
  const parts = [Buffer.from(stringify([headers], { ...options, bom: true }))];
  for (const some of chunks(rows, 1000)) {
    const cells = some.map((row) =>
      headers.map((header) => (isNumber(header) ? numberText(row[header] ?? "") : escaped(row[header] ?? "", "csv"))),
    );
    parts.push(Buffer.from(stringify(cells, options)));
  }
  return Buffer.concat(parts);
}

/** Runs in a process of its own, under the limits of a parser: the library keeps the whole workbook in memory. */
export default function xlsxOf({ headers, rows }: Export): Promise<Buffer> {
  const cellOf = (header: string, value: string | null | undefined) => {
    if (!value) return null;
    // The text format keeps leading zeros, also when the cell is edited.
    return isNumber(header) ? Number(value) : { value: escaped(value, "xlsx"), type: String, format: "@" };
  };
  const data = [
    headers.map((value) => ({ value, fontWeight: "bold" as const })),
    ...rows.map((row) => headers.map((header) => cellOf(header, row[header]))),
  ];
  const columns = headers.map((header) => ({
    width: ["name", "description"].includes(header) ? 40 : isNumber(header) ? 10 : 18,
  }));
  return writeWorkbook(data, { columns, stickyRowsCount: 1 }).toBuffer();
}
