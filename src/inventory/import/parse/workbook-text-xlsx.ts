import { type CellValue, type Sheet as LibrarySheet, readXlsx } from "hucre/xlsx";
import type { Asides } from "../../../search/extraction/writing/asides.js";
import { type Block, inOneLine, paragraphsOf } from "../../../search/extraction/writing/blocks.js";
import { inlineText } from "../../../search/extraction/writing/inline.js";
import { letterOf } from "../../sheets/grid.js";
import { intoGrid, mergeCells, spansTooMuch, tooManyCells, type WorkbookSheet } from "./workbook-sheets.js";
import { fillOf, shownCell, shownValue } from "./workbook-text-cells.js";
import { type Tab, tabsOf } from "./workbook-text-drawings.js";
import { hasCalculatedResult } from "./xlsx.js";
import { rowsAndColumnsOf } from "./xlsx-layout.js";
import { xlsxSettingsOf } from "./xlsx-settings.js";

export interface ShownSheet extends WorkbookSheet {
  /** Only XLSX tells this much. Its grid then holds each cell's finished text. */
  details?: {
    /** By keys such as "4,2". */
    boldCells: Set<string>;
    fills: Map<string, string>;
    /** What floats over the cells. */
    drawn: Block[];
  };
}

interface Reading {
  is1904: boolean;
  hasStandInResults: boolean;
}

const plain = (text = "") => inlineText([{ text }]);

function shownSheet(sheet: LibrarySheet, tab: Tab, { is1904, hasStandInResults }: Reading, asides: Asides): ShownSheet {
  const texts = new Map<string, string>();
  const boldCells = new Set<string>();
  const fills = new Map<string, string>();
  const rows: CellValue[][] = sheet.rows;
  for (const [key, cell] of sheet.cells ?? []) {
    const [row = 0, column = 0] = key.split(",").map(Number);
    const isUnsaved = cell.formula !== undefined && (cell.value === null || (hasStandInResults && cell.value !== ""));
    let text = isUnsaved ? asides.unread("formula with no saved result") : shownCell(cell, is1904, asides);
    if (cell.comment) {
      const note = shownCell(
        { type: "string", value: cell.comment.text, richText: cell.comment.richText },
        is1904,
        asides,
      );
      text = `${text} ${asides.note(`note on ${letterOf(column)}${row + 1}`, inOneLine(paragraphsOf(note)))}`.trim();
      // A note may be on a cell past all the filled ones.
      rows[row] ??= [];
      rows[row][column] ??= null;
    }
    if (cell.style?.font?.bold && text) boldCells.add(key);
    const fill = fillOf(cell);
    if (fill) fills.set(key, fill);
    texts.set(key, text);
  }
  const grid = intoGrid(
    rows,
    (value, row, column) =>
      texts.get(`${row},${column}`) ?? (value === null ? "" : plain(shownValue(value, undefined, is1904))),
  );
  const strikesByRule = sheet.conditionalRules?.some(({ style }) => style?.font?.strikethrough);
  return {
    name: sheet.name,
    isHidden: tab.isHidden,
    grid,
    layout: { ...rowsAndColumnsOf(sheet), merged: mergeCells(grid, sheet) },
    warnings: strikesByRule ? ["Cells that only a conditional format strikes through are read like any other."] : [],
    details: { boldCells, fills, drawn: tab.drawn },
  };
}

async function librarySheetsOf(bytes: Buffer, tabs: Tab[]): Promise<LibrarySheet[]> {
  // See `serialOf` for why every workbook counts from 1904 here.
  const sheets = tabs.flatMap(({ hasCells, isHidden }, index) => (hasCells && !isHidden ? [index] : []));
  if (sheets.length === 0) return [];
  try {
    return (await readXlsx(bytes, { readStyles: true, dateSystem: "1904", sheets })).sheets;
  } catch (error) {
    throw spansTooMuch(error) ? tooManyCells() : error;
  }
}

/** An import wants each cell's value, and this gives what a person sees of it. */
export async function readShownSheets(bytes: Buffer, asides: Asides): Promise<ShownSheet[]> {
  const { is1904, asksToCalculate } = xlsxSettingsOf(bytes);
  const tabs = tabsOf(bytes, asides);
  const sheets = await librarySheetsOf(bytes, tabs);
  // Programs that cannot calculate write 0 as the result of every formula.
  const hasStandInResults = asksToCalculate && !sheets.some(hasCalculatedResult);
  const byName = new Map(sheets.map((sheet) => [sheet.name, sheet]));
  return tabs.map((tab) =>
    shownSheet(byName.get(tab.name) ?? { name: tab.name, rows: [] }, tab, { is1904, hasStandInResults }, asides),
  );
}
