import { readFile, stat } from "node:fs/promises";
import { extname } from "node:path";
import type { LocalFile } from "../../../core/files.js";
import { listed } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import type { Reading } from "../../sheets/fields.js";
import { countFilled, type Grid, isFilled, plainLayout, type Sheet } from "../../sheets/grid.js";
import { MOST_BYTES, tooManyBytes, WORKBOOK_ENDINGS } from "../../sheets/limits.js";
import type { Outline } from "../../sheets/outline.js";
import { BadFile } from "../../sheets/problems.js";
import { decoded, readCsv } from "./csv.js";
import { Locator } from "./locating.js";

export type Source = { file: LocalFile } | { csv: string };

export const hasContent = (grid: Grid) => grid.some((cells) => cells.some(isFilled));

const plainSheet = (grid: Grid): Sheet => ({ name: "", isHidden: false, grid, layout: plainLayout() });

const namesOf = (sheets: Sheet[]) => listed(sheets.map(({ name }) => quote(name)));

export function chooseSheet(sheets: Sheet[], reading: Reading, warnings: string[]): Sheet {
  const { sheet: wanted } = reading;
  if (wanted !== undefined) {
    const sheet = sheets.find(({ name }) => fold(name) === fold(wanted)) ?? sheets[Number(wanted) - 1];
    if (sheet) return sheet;
    throw new BadFile("WHICH_SHEET", `there is no sheet ${quote(wanted)}. Give \`sheet\` one of ${namesOf(sheets)}`);
  }
  const used = sheets.filter(({ grid }) => hasContent(grid));
  if (used.length <= 1) return used[0] ?? plainSheet([]);
  const locator = new Locator(reading);
  // A cover page has words, and no table.
  const isTable = ({ grid }: Sheet) =>
    locator.headerRow(grid) !== undefined || grid.filter((cells) => countFilled(cells) > 1).length > 1;
  const tables = used.filter(isTable);
  const visible = tables.filter(({ isHidden }) => !isHidden);
  const [only, other] = visible.length > 0 ? visible : tables;
  if (!only || other)
    throw new BadFile("WHICH_SHEET", `the file has several sheets: ${namesOf(used)}. Choose one with \`sheet\``);
  const hidden = tables.filter((sheet) => sheet !== only);
  warnings.push(
    hidden.length > 0
      ? `The sheet ${quote(only.name)} is read, and hidden ones are left out: ${namesOf(hidden)}. \`sheet\` chooses another.`
      : `Only the sheet ${quote(only.name)} has a table. \`sheet\` chooses another.`,
  );
  return only;
}

/** `score` tells a header from other rows, by which a CSV's separator is found. */
export async function sheetOf(
  source: Source,
  reading: Reading,
  warnings: string[],
  outline: Outline,
  score = new Locator(reading).score,
): Promise<Sheet> {
  const csvSheet = (text: string) => ({ ...plainSheet([]), ...readCsv(text, score, reading.as === "bom") });
  if ("csv" in source) return csvSheet(source.csv);
  const { name, path } = source.file;
  const ending = extname(name).toLowerCase();
  const isWorkbook = WORKBOOK_ENDINGS.includes(ending);
  if ([".xlsb", ".fods", ".numbers", ".pdf", ".docx"].includes(ending))
    throw new BadFile("UNREADABLE_FILE", `${ending} files are not read. Save the table as XLSX or CSV`);
  if ((await stat(path)).size > MOST_BYTES) throw tooManyBytes();
  const bytes = await readFile(path);
  if (!isWorkbook) return csvSheet(decoded(bytes, reading.encoding));
  const { readWorkbook } = await import("./workbook.js");
  const sheets = await readWorkbook(bytes, ending);
  outline.sheets = sheets.map((sheet) => sheet.name);
  const chosen = chooseSheet(sheets, reading, warnings);
  if (chosen.name) outline.sheet = chosen.name;
  warnings.push(...(sheets.find((sheet) => sheet === chosen)?.warnings ?? []));
  return chosen;
}
