import { unzipSync } from "fflate";
import readXlsx from "read-excel-file/node";
import { messageOf } from "../../../core/errors.js";
import type { Cell, Sheet } from "../../sheets/grid.js";
import { plainLayout } from "../../sheets/grid.js";
import { MOST_BYTES, tooManyBytes } from "../../sheets/limits.js";
import { BadFile } from "../../sheets/problems.js";

const notAWorkbook = (error: unknown) =>
  new BadFile(
    "UNREADABLE_FILE",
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

export async function readWorkbook(bytes: Buffer, _ending: string): Promise<Sheet[]> {
  if (unpackedSize(bytes) > MOST_BYTES) throw tooManyBytes();
  const sheets = await readXlsx(bytes).catch((error) => Promise.reject(notAWorkbook(error)));
  return sheets.map(({ sheet, data }) => ({
    name: sheet,
    isHidden: false,
    layout: plainLayout(),
    grid: data.map((cells) => cells.map(cellOf)),
  }));
}
