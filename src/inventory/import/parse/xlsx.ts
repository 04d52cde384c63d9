import { unzipSync } from "fflate";
import readWorkbook from "read-excel-file/node";
import { messageOf } from "../../../core/errors.js";
import type { Cell, Grid } from "../../sheets/grid.js";
import { MOST_BYTES, tooManyBytes } from "../../sheets/limits.js";

export interface Sheet {
  name: string;
  grid: Grid;
}

const notAWorkbook = (error: unknown) =>
  new Error(
    `the file cannot be read as XLSX (${messageOf(error)}). Save it again as XLSX, with no password, or as CSV`,
  );

/** By the archive's own list. One that lies there meets the parser's memory limit instead. */
function unpackedSize(bytes: Uint8Array): number {
  let size = 0;
  try {
    unzipSync(bytes, {
      filter({ originalSize }) {
        size += originalSize;
        return false;
      },
    });
  } catch (error) {
    throw notAWorkbook(error);
  }
  return size;
}

const cellOf = (value: unknown): Cell =>
  typeof value === "number" || value instanceof Date ? value : String(value ?? "").trim();

export async function readXlsx(bytes: Buffer): Promise<Sheet[]> {
  if (unpackedSize(bytes) > MOST_BYTES) throw tooManyBytes();
  const sheets = await readWorkbook(bytes).catch((error) => Promise.reject(notAWorkbook(error)));
  return sheets.map(({ sheet, data }) => ({ name: sheet, grid: data.map((cells) => cells.map(cellOf)) }));
}
