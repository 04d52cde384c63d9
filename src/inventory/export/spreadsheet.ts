// What every export makes, and how that becomes a download.
import { z } from "zod";
import { invalid } from "../../core/errors.js";
import type { Download } from "../../core/files.js";
import type { ExportCells } from "../kernel/table.js";
import { MOST_ROWS } from "../sheets/limits.js";
import { mediaTypeOf } from "../subjects/documents/media-types.js";

/** Cells hold each as text: a number as its decimal, and a time in its ISO form. */
export type CellType = "text" | "number" | "time";

export interface SpreadsheetColumn {
  /** Of its cell in each row. */
  key: string;
  header: string;
  type: CellType;
  width: number;
}

export interface Spreadsheet {
  columns: SpreadsheetColumn[];
  rows: ExportCells[];
}

export const fileInput = {
  format: z.enum(["xlsx", "csv"]).default("xlsx"),
  locale: z.enum(["en", "fr"]).default("en"),
};
export type FileOptions = z.output<z.ZodObject<typeof fileInput>>;
export type Locale = FileOptions["locale"];

export const EXPORTING = { effect: "read", toolset: "browse", usesWorker: "always" } as const;

// A function, since the first number that is formatted loads the locales, which no start should wait for.
export const rowLimit = () => `an export has at most ${MOST_ROWS.toLocaleString("en")} rows, as an import does`;

export function refuseTooMany(count: number, remedy: string): void {
  if (count > MOST_ROWS) throw invalid(`${rowLimit()}, and ${count.toLocaleString("en")} match. ${remedy}`);
}

async function bytesOf(sheet: Spreadsheet, { format, locale }: FileOptions): Promise<Uint8Array> {
  if (format === "csv") return (await import("./formats.js")).csvOf(sheet, locale);
  const { runIsolatedOrRefuse } = await import("../../search/isolation/run.js");
  return runIsolatedOrRefuse<Uint8Array>(new URL("./formats.js", import.meta.url), sheet);
}

/** `title` is the file's name, without its ending. */
export async function downloadOf(
  title: string,
  sheet: Spreadsheet,
  options: FileOptions,
): Promise<Download & { rows: number }> {
  const bytes = await bytesOf(sheet, options);
  const name = `${title}.${options.format}`;
  return { name, mediaType: mediaTypeOf(name), size: bytes.length, content: [bytes], rows: sheet.rows.length };
}
