import { strFromU8, unzipSync } from "fflate";
import { type Cell as LibraryCell, type Sheet as LibrarySheet, readXlsx } from "hucre/xlsx";
import { listed } from "../../../core/lists.js";
import { type Cell, isFilled, letterOf } from "../../sheets/grid.js";
import { MOST_COLUMNS, MOST_ROWS } from "../../sheets/limits.js";
import { dateOf, type NumberShower, numberShower, serialOf } from "./number-formats.js";
import {
  errorCell,
  intoGrid,
  mergeCells,
  plainCell,
  spansTooMuch,
  tooManyCells,
  unsavedFormula,
  type WorkbookSheet,
} from "./workbook-sheets.js";
import { rowsAndColumnsOf } from "./xlsx-layout.js";

/** With room for titles and notes, so that a table of too many rows is refused, and not cut short. */
const LAST_CELL = `${letterOf(MOST_COLUMNS - 1)}${MOST_ROWS * 1.25}`;
/** How strict XLSX files write a date. */
const ISO_DATE = /^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d+)?)?(?=Z?$)/;

interface Settings {
  is1904: boolean;
  /** Whether the zeros that stand as the results of formulas were never worked out. */
  hasStandInResults: boolean;
}

/** The library gives neither of these. */
function settingsOf(bytes: Buffer, sheets: LibrarySheet[]): Settings {
  const [part] = Object.values(unzipSync(bytes, { filter: ({ name }) => /(^|\/)workbook\d*\.xml$/i.test(name) }));
  const xml = part ? strFromU8(part) : "";
  const hasResult = ({ cells }: LibrarySheet) => {
    for (const { formula, value } of cells?.values() ?? [])
      if (formula !== undefined && (value instanceof Date ? serialOf(value) : value)) return true;
    return false;
  };
  return {
    is1904: /\sdate1904=["'](1|true)/.test(xml),
    // Programs that cannot calculate write 0 for every formula, and ask whoever opens the file to work them out.
    hasStandInResults: /\sfullCalcOnLoad=["'](1|true)/.test(xml) && !sheets.some(hasResult),
  };
}

function detailedCellReader({ is1904, hasStandInResults }: Settings) {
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

/** Knowing these spares a look at the details of every empty cell. */
function rowsWithUnsavedFormulas({ cells }: LibrarySheet): Set<number> {
  const rows = new Set<number>();
  cells?.forEach(({ formula, value }, key) => {
    if (formula !== undefined && value === null) rows.add(Number.parseInt(key, 10));
  });
  return rows;
}

function sheetFrom(sheet: LibrarySheet, settings: Settings, isCut: boolean): WorkbookSheet {
  const layout = rowsAndColumnsOf(sheet);
  const partlyStruck: string[] = [];
  const readDetailed = detailedCellReader(settings);
  const unsaved = rowsWithUnsavedFormulas(sheet);

  const grid = intoGrid(sheet.rows, (value, row, column) => {
    if (value === null && !unsaved.has(row)) return "";
    // Only the cells with a style, a formula, an error or rich text have details.
    const details = sheet.cells?.get(`${row},${column}`);
    if (!details) return typeof value === "string" ? value.trim() : plainCell(value ?? "");
    const cell = readDetailed(details);
    const striking = isFilled(cell) && strikingOf(details);
    if (striking === true) layout.struck.set(row, (layout.struck.get(row) ?? new Set<number>()).add(column));
    if (typeof striking === "boolean") return cell;
    partlyStruck.push(`${letterOf(column)}${row + 1}`);
    return striking.rest;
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

async function librarySheetsOf(bytes: Buffer, range?: string): Promise<LibrarySheet[] | undefined> {
  try {
    // See `serialOf` for why every workbook counts from 1904 here.
    return (await readXlsx(bytes, { readStyles: true, dateSystem: "1904", range })).sheets;
  } catch (error) {
    if (spansTooMuch(error)) return undefined;
    throw error;
  }
}

export async function readXlsxSheets(bytes: Buffer): Promise<WorkbookSheet[]> {
  const whole = await librarySheetsOf(bytes);
  const sheets = whole ?? (await librarySheetsOf(bytes, `A1:${LAST_CELL}`));
  if (!sheets) throw tooManyCells();
  const settings = settingsOf(bytes, sheets);
  return sheets.map((sheet) => sheetFrom(sheet, settings, !whole));
}
