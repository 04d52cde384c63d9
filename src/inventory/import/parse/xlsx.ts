import { type CellValue, type Cell as LibraryCell, type Sheet as LibrarySheet, readXlsx } from "hucre/xlsx";
import { listed } from "../../../core/lists.js";
import { type Cell, isFilled, letterOf } from "../../sheets/grid.js";
import { MOST_COLUMNS, MOST_ROWS } from "../../sheets/limits.js";
import { dateOf, type NumberShower, numberShower, serialOf } from "./number-formats.js";
import {
  errorCell,
  indentsOf,
  intoGrid,
  mergeCells,
  plainCell,
  spansTooMuch,
  tooManyCells,
  unsavedFormula,
  type WorkbookSheet,
} from "./workbook-sheets.js";
import { rowsAndColumnsOf } from "./xlsx-layout.js";
import { type XlsxSettings, xlsxSettingsOf } from "./xlsx-settings.js";

/** With room for titles and notes, so that a table of too many rows is refused, and not cut short. */
const LAST_CELL = `${letterOf(MOST_COLUMNS - 1)}${MOST_ROWS * 1.25}`;
/** How strict XLSX files write a date. */
const ISO_DATE = /^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d+)?)?(?=Z?$)/;

export function hasCalculatedResult({ cells }: LibrarySheet): boolean {
  for (const { formula, value } of cells?.values() ?? [])
    if (formula !== undefined && (value instanceof Date ? serialOf(value) : value)) return true;
  return false;
}

function detailedCellReader(is1904: boolean, hasStandInResults: boolean) {
  const showers = new Map<string, NumberShower>();
  function shown(value: number, pattern: string): Cell {
    const show = showers.get(pattern) ?? numberShower(pattern, is1904);
    showers.set(pattern, show);
    return show(value);
  }

  return ({ value, type, formula, style }: LibraryCell): Cell => {
    if (formula !== undefined && (value === null || (hasStandInResults && value !== "")))
      return unsavedFormula(formula);
    if (value === null) return "";
    if (type === "error") return errorCell(String(value));
    const pattern = style?.numFmt;
    if (typeof value === "string") {
      const iso = pattern?.includes("yy") && ISO_DATE.exec(value);
      return iso ? plainCell(new Date(iso[1] ? `${iso[0]}Z` : iso[0])) : value.trim();
    }
    if (typeof value === "boolean" || !Number.isFinite(Number(value))) return plainCell(value);
    if (typeof value === "number") return pattern ? shown(value, pattern) : value;
    return pattern ? shown(serialOf(value), pattern) : dateOf(serialOf(value), is1904);
  };
}

/** Whether all of a cell is struck through, or else what is left of it where a part is. */
function strikingOf({ richText, style }: LibraryCell): boolean | { rest: string } {
  const isCellStruck = style?.font?.strikethrough === true;
  if (!richText) return isCellStruck;
  // A run with a font of its own takes nothing from the cell's.
  const runs = richText.map(({ text, font }) => ({ text, isStruck: font ? font.strikethrough : isCellStruck }));
  const written = runs.filter(({ text }) => text.trim() !== "");
  if (!written.some(({ isStruck }) => isStruck)) return false;
  if (written.every(({ isStruck }) => isStruck)) return true;
  const rest = runs.map(({ text, isStruck }) => (isStruck ? text.replace(/\S/g, "") : text)).join("");
  return { rest: rest.replace(/ {2,}/g, " ").trim() };
}

function sheetFrom(sheet: LibrarySheet, readDetailed: (details: LibraryCell) => Cell, isCut: boolean): WorkbookSheet {
  const layout = { ...rowsAndColumnsOf(sheet), indents: indentsOf(sheet) };
  const partlyStruck: string[] = [];
  const rows: (CellValue | Cell)[][] = sheet.rows;

  // Only the cells with a style, a formula, an error or rich text have details, under a key such as "4,2".
  sheet.cells?.forEach((details, key) => {
    let cell = readDetailed(details);
    const striking = isFilled(cell) && strikingOf(details);
    const indent = typeof cell === "string" && cell !== "" && details.style?.alignment?.indent;
    if (cell === (details.value ?? "") && !striking && !indent) return;
    const [row, column] = [Number.parseInt(key, 10), Number(key.slice(key.indexOf(",") + 1))];
    if (indent && !layout.indents.has(row)) layout.indents.set(row, { column, spaces: indent * 2 });
    if (striking === true) layout.struck.set(row, (layout.struck.get(row) ?? new Set<number>()).add(column));
    else if (striking) {
      partlyStruck.push(`${letterOf(column)}${row + 1}`);
      cell = striking.rest;
    }
    const cells = rows[row];
    if (cells) cells[column] = cell;
  });
  const grid = intoGrid(rows, (value) => {
    if (typeof value === "string") return value.trim();
    return typeof value === "object" ? (value ?? "") : plainCell(value);
  });
  layout.merged = mergeCells(grid, sheet);

  const warnings: string[] = [];
  if (isCut) warnings.push(`The workbook has stray cells far past its tables. Only those up to ${LAST_CELL} are read.`);
  if (partlyStruck.length > 0)
    warnings.push(`What is struck through in a cell is left out, and the rest is read: ${listed(partlyStruck)}.`);
  if (sheet.conditionalRules?.some(({ style }) => style?.font?.strikethrough))
    warnings.push("Rows that only a conditional format strikes through are read like any other.");
  return { name: sheet.name, isHidden: Boolean(sheet.hidden || sheet.veryHidden), grid, layout, warnings };
}

async function librarySheetsOf(
  bytes: Buffer,
  { hasTellingStyles: readStyles, sheets }: XlsxSettings,
  range?: string,
): Promise<LibrarySheet[] | undefined> {
  try {
    // See `serialOf` for why every workbook counts from 1904 here.
    return (await readXlsx(bytes, { readStyles, dateSystem: "1904", range, sheets })).sheets;
  } catch (error) {
    if (spansTooMuch(error)) return undefined;
    throw error;
  }
}

export async function readXlsxSheets(bytes: Buffer): Promise<WorkbookSheet[]> {
  const settings = xlsxSettingsOf(bytes);
  const { is1904, asksToCalculate } = settings;
  const whole = await librarySheetsOf(bytes, settings);
  const sheets = whole ?? (await librarySheetsOf(bytes, settings, `A1:${LAST_CELL}`));
  if (!sheets) throw tooManyCells();
  // Programs that cannot calculate write 0 as the result of every formula.
  const readDetailed = detailedCellReader(is1904, asksToCalculate && !sheets.some(hasCalculatedResult));
  return sheets.map((sheet) => sheetFrom(sheet, readDetailed, !whole));
}
