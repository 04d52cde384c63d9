// Reads an old system's history. This runs in a process of its own.

import Big from "big.js";
import { priceText } from "../../../core/decimal.js";
import { distinct, listed } from "../../../core/lists.js";
import { clip } from "../../../core/text.js";
import type { Intervention } from "../../../store/inventory-tables.js";
import { BadCell, saysNothing } from "../../sheets/cells.js";
import type { Reading } from "../../sheets/fields.js";
import { type Cell, countFilled, type Grid, isFilled, type Sheet, textOf } from "../../sheets/grid.js";
import { MOST_ROWS, tooManyRows } from "../../sheets/limits.js";
import type { Outline } from "../../sheets/outline.js";
import { badFileAsValue, type Problem, problemAt } from "../../sheets/problems.js";
import { areaUnder } from "../parse/area.js";
import { type Column, columnsOf, columnView, labelOf } from "../parse/columns.js";
import { gridInRange, overflows } from "../parse/sheet.js";
import { type Source, sheetOf } from "../parse/sources.js";
import { cellReader, LONGEST_TEXT } from "./cells.js";
import { type LogColumn, mapLogColumns, meaningOf, refuseWithoutDateOrText } from "./headers.js";

const ROWS_SEARCHED = 50;

type Logged =
  "reference" | "kind" | "by" | "downtimeMinutes" | "labourMinutes" | "partsCost" | "otherCost" | "meter" | "routine";

export interface LogRow extends Partial<Pick<Intervention, Logged>>, Pick<Intervention, "at" | "text"> {
  row: number;
  machine?: string;
  site?: string;
  item?: string;
}

function headerRowOf(grid: Grid, score: (cells: Cell[]) => number): number {
  const scores = grid.slice(0, ROWS_SEARCHED).map(score);
  const best = Math.max(...scores);
  return best > 0 ? scores.indexOf(best) : grid.findIndex((cells) => countFilled(cells) > 1);
}

/** A merged cell, such as one machine beside its several jobs, is read for each of its rows. Figures are not. */
function repeatMerged({ grid, layout }: Sheet, columns: LogColumn[], top: number): void {
  const repeated = columns.filter(({ field }) => ["machine", "site", "at", "kind", "by"].includes(field));
  for (const area of layout.merged.filter(
    ({ left, ...merged }) => merged.top > top && repeated.some(({ column }) => column.index === left),
  ))
    for (const cells of grid.slice(area.top + 1, area.bottom + 1)) cells[area.left] = grid[area.top]?.[area.left] ?? "";
}

function rowReader(columns: LogColumn[], context: Parameters<typeof cellReader>[1]) {
  const readers = columns.map((column) => ({ ...column, read: cellReader(column, context) }));
  const hasSeveralTexts = columns.filter(({ field }) => field === "text").length > 1;

  return (cells: Cell[], row: number): { read?: LogRow; problems: Problem[]; isNotDone?: boolean } => {
    const values: Record<string, unknown> = {};
    const texts: string[] = [];
    const problems: Problem[] = [];
    for (const { column, field, read } of readers) {
      const cell = cells[column.index];
      if (!isFilled(cell) || saysNothing(cell, field === "text")) continue;
      try {
        const value = read(cell);
        if (field === "otherCost")
          values.otherCost = priceText(new Big(String(value)).plus(String(values.otherCost ?? 0)));
        else if (field !== "text") values[field] = value;
        else texts.push(hasSeveralTexts && texts.length > 0 ? `${labelOf(column)}: ${value}` : String(value));
      } catch (error) {
        if (!(error instanceof BadCell)) throw error;
        problems.push(
          problemAt({ row, column: labelOf(column), value: clip(textOf(cell)) }, error.code, error.message),
        );
      }
    }
    const { status: isNotDone, time, at, totalCost, ...plain } = values;
    if (isNotDone) return { problems: [], isNotDone: true };
    const text = texts.join("\n");
    // The log has no total of its own: what is not parts is another cost.
    const rest = totalCost ? new Big(String(totalCost)).minus(String(plain.partsCost ?? 0)) : undefined;
    if (rest) plain.otherCost = priceText(rest);
    const fault =
      (!at && "has no date") ||
      (rest?.lt(0) && "has a total cost under that of its parts") ||
      (!text && "has no text") ||
      (text.length > LONGEST_TEXT && `has over ${LONGEST_TEXT} characters of text`);
    if (fault && problems.length === 0) problems.push(problemAt({ row, column: null, value: null }, "BAD_ROW", fault));
    if (problems.length > 0) return { problems };
    return {
      read: { ...plain, row, text, at: time ? `${String(at).slice(0, 10)}T${time}.000Z` : String(at) },
      problems,
    };
  };
}

const isTotal = (cells: Cell[]) => /^(grand |sous-|sub)?tota(l|ux)\b[^\d]{0,20}$/i.test(textOf(cells.find(isFilled)));

function viewsOf(all: Column[], mapped: LogColumn[]) {
  const fieldOf = new Map(mapped.map(({ column, field, asked }) => [column, asked ?? field]));
  return all.map((column) => ({ ...columnView(column), field: fieldOf.get(column) ?? null }));
}

async function parseLog({ source, reading }: { source: Source; reading: Reading }, outline: Outline) {
  const asked = new Set(reading.map.map(([column]) => column));
  const score = (cells: Cell[]) =>
    distinct(cells.map(textOf)).filter((header) => header.length < 80 && (asked.has(header) || meaningOf(header)))
      .length;
  const warnings: string[] = [];
  const warn = (text: string) => void warnings.push(text);
  const sheet = await sheetOf(source, reading, warnings, outline, score);
  const grid = gridInRange(sheet, reading);
  const top = headerRowOf(grid, score);
  const header = (grid[top] ?? []).map(textOf).join();
  const filled = [...grid.keys()].filter((row) => row > top && countFilled(grid[row] ?? []) > 0);
  if (filled.length > MOST_ROWS) throw tooManyRows();
  const all = columnsOf(grid, areaUnder(grid, top), filled);
  // `map` itself may be refused.
  outline.columns = viewsOf(all, []);
  const columns = mapLogColumns(all, reading.map, warn);
  const views = viewsOf(all, columns);
  outline.columns = views;
  refuseWithoutDateOrText(all, columns);
  repeatMerged({ ...sheet, grid }, columns, top);

  const isFrench = /[éèêûô°]|intervenant|technicien|duree|arret|equipement/i.test(header);
  const readRow = rowReader(columns, { columns, decimal: reading.decimal, isFrench, warn });
  const dateAt = columns.find(({ field }) => field === "at")?.column.index ?? 0;
  const rows: LogRow[] = [];
  let errors: Problem[] = "csv" in source || sheet.name === "" ? overflows(grid, top, filled) : [];
  const overflowing = new Set(errors.map(({ row }) => row - 1));
  const leftOut = new Map<string, string[]>();
  for (const index of filled.filter((row) => !overflowing.has(row))) {
    const cells = grid[index] ?? [];
    const { read, problems, isNotDone } = readRow(cells, index + 1);
    const why =
      (sheet.layout.hiddenRows.has(index) && "hidden") ||
      (sheet.layout.struck.get(index)?.has(dateAt) && "struck through") ||
      (isNotDone && "cancelled or not yet done") ||
      (!read && (isTotal(cells) || cells.map(textOf).join() === header) && "totals or headers");
    if (why)
      leftOut
        .set(why, leftOut.get(why) ?? [])
        .get(why)
        ?.push(String(index + 1));
    else if (read) rows.push(read);
    else errors.push(...problems);
  }
  for (const [why, numbers] of leftOut) warn(`Left out, as ${why}: row ${listed(numbers)}.`);
  if (!columns.some(({ field }) => field === "kind"))
    warn("No column gives the kind, so all count as breakdowns. `map` names one.");
  errors = errors.toSorted((a, b) => a.row - b.row);
  return { rows, errors, warnings, columns: views, rowCount: filled.length };
}

export type ParsedLog = Awaited<ReturnType<typeof parseLog>>;

export default async function parseOrRefuse(input: Parameters<typeof parseLog>[0]) {
  const outline: Outline = {};
  return { log: await parseLog(input, outline).catch(badFileAsValue), outline };
}
