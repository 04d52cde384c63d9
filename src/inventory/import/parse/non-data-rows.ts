import { listed } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import { listsItems } from "../../sheets/fields.js";
import { type Area, type Cell, type Grid, isFilled, isNumeric, textOf } from "../../sheets/grid.js";
import { columnsFor, type Table } from "./columns.js";
import { scaleWarnings } from "./header-rows.js";
import { headingsAmong, isFooter, isMarkedAsTitle } from "./headings.js";
import type { Banners } from "./said-once.js";
import { mentionsTotal, surelySaysTotal, Totals } from "./totals.js";

/** What an invoice or a quote adds under its lines. */
const CHARGE =
  /^(t\.?v\.?a\.?|vat|(sales )?tax|frais de (port|livraison|transport)|shipping( (and|&) handling)?|freight|remise|discount|acompte|net [aà] payer|(amount|balance) due)( ?\(?[\d.,]{1,6} ?%\)?)? ?:?$/i;

const foldedRow = (cells: Cell[]) => cells.map((cell) => fold(textOf(cell))).join();

function widthOf(cells: Cell[] | undefined, { left, right }: Area): number {
  let width = 0;
  for (let column = Math.min(right, (cells?.length ?? 0) - 1); column >= left; column--)
    if (isFilled(cells?.[column])) width++;
  return width;
}

/** The row's cells in their columns, without those of a table beside this one. */
function within(cells: Cell[] = [], { left, right }: Area): Cell[] {
  const upToRight = cells.length > right + 1 ? cells.slice(0, right + 1) : cells;
  return left > 0 ? upToRight.map((cell, column) => (column < left ? "" : cell)) : upToRight;
}

export function filledRowsOf(grid: Grid, area: Area): number[] {
  const rows: number[] = [];
  for (let row = area.top + 1; row < grid.length; row++) if (widthOf(grid[row], area) > 0) rows.push(row);
  return rows;
}

/** Names the rows that can be no record's, whatever the plant has. */
function furnitureOf(grid: Grid, area: Area) {
  const headers = within(grid[area.top], area).filter(isFilled);
  const header = foldedRow(headers);
  const firstHeader = fold(textOf(headers[0]));
  const titles = new Set(grid.slice(0, Math.max(area.top, 0)).map((cells) => cells.find(isFilled)));
  return (cells: Cell[]): string | undefined => {
    const label = cells.find(isFilled);
    if (typeof label !== "string") return undefined;
    if (label.startsWith("```") && widthOf(cells, area) === 1) return "a code fence";
    if (titles.has(label) && label.length > 12 && widthOf(cells, area) === 1) return "a repeated title";
    // The lengths spare folding nearly every row.
    const opensAlike = Math.abs(label.length - firstHeader.length) < 3 && fold(label) === firstHeader;
    return opensAlike && foldedRow(cells.filter(isFilled)) === header ? "a repeated header" : undefined;
  };
}

/** Picks the rows to judge columns by, before it is known which are data. */
export function isPlainRow(grid: Grid, area: Area): (row: number) => boolean {
  const furnitureIn = furnitureOf(grid, area);
  const isWideTable = widthOf(grid[area.top], area) > 2;
  return (row) => {
    const cells = within(grid[row], area);
    if (furnitureIn(cells)) return false;
    if (isWideTable && widthOf(cells, area) === 1) return !isMarkedAsTitle(textOf(cells.find(isFilled)));
    const label = cells.find(surelySaysTotal);
    return (
      label === undefined ||
      !(textOf(label).endsWith(":") || cells.every((cell) => cell === label || !isFilled(cell) || isNumeric(cell)))
    );
  };
}

/** The rows whose empty cells a merged cell above fills. */
function rowsUnderMerges({ layout, grid }: Table, { top, left, right }: Area): Set<number> {
  const rows = new Set<number>();
  for (const area of layout.merged.filter((one) => one.top > top && one.left >= left && one.left <= right))
    for (let row = area.top + 1; row <= Math.min(area.bottom, grid.length); row++) rows.add(row);
  return rows;
}

/** Says what each row is, when it is not data. To be called on the rows in order. */
function judgeOf(table: Table, area: Area, filled: number[], banners: Banners) {
  const { grid, reading, warn } = table;
  const underMerges = rowsUnderMerges(table, area);
  const isWide = (row: number) => widthOf(grid[row], area) > 1 || underMerges.has(row);
  const wide = filled.filter(isWide);
  const lone = wide.length < filled.length ? filled.filter((row) => !isWide(row)) : [];
  const hasItems = listsItems(reading.as);
  const headings = hasItems ? headingsAmong(table, area, lone, wide) : new Set();
  // Where all the data is several cells wide, lone cells under it and past a gap are notes.
  const lastWide = wide.at(-1) ?? Infinity;
  const isMarked = (row: number) => {
    const label = textOf(within(grid[row], area).find(isFilled));
    return isFooter(label) || isMarkedAsTitle(label);
  };
  const isAlwaysWide = lone.every((row) => row > lastWide || headings.has(row) || isMarked(row));
  const firstNote = isAlwaysWide ? lone.find((row) => row > lastWide && widthOf(grid[row - 1], area) === 0) : undefined;
  const totals = new Totals(table);
  const [reference] = columnsFor(table, "reference");
  const ofRecords = columnsFor(table, "reference", "quantity", "stock");
  const isCharge = (cells: Cell[], label: string) =>
    ofRecords.length > 0 &&
    CHARGE.test(label) &&
    ofRecords.every(({ index }) => !isFilled(cells[index]) || cells[index] === label);

  function kindOf(row: number, cells: Cell[]): string | undefined {
    const mayBeTotal = hasItems && (!underMerges.has(row) || cells.some(mentionsTotal));
    if (mayBeTotal && totals.isTotal(cells, row === lastWide)) return "a total";
    const first = cells.find(isFilled);
    const label = typeof first === "string" ? first : "";
    if (isFooter(label) && wide.length > 0 && widthOf(cells, area) * 2 <= Math.max(table.columns.length, 2))
      return "a footer";
    if (hasItems && isCharge(cells, label)) return "a charge";
    if (isWide(row)) return undefined;
    if (wide.length > 0 && isMarkedAsTitle(label)) return "a title";
    if (headings.has(row)) return "a heading";
    return firstNote !== undefined && row >= firstNote ? "a note" : undefined;
  }

  return (row: number, cells: Cell[]): string | undefined => {
    const kind = banners.has(row) ? "a heading" : kindOf(row, cells);
    if (kind) for (const warning of scaleWarnings(cells, row)) warn(warning);
    if (kind) totals.startSection();
    else totals.addData(row);
    const endsTable = !kind && hasItems && row === lastWide && !(reference && isFilled(cells[reference.index]));
    const [word, other] = endsTable ? cells.filter((cell) => isFilled(cell) && !isNumeric(cell)) : [];
    if (word && !other && mentionsTotal(word))
      warn(`Row ${row + 1}, ${quote(textOf(word))}, is read as a record: it is not the sum of the rows above.`);
    return kind;
  };
}

/** Among rows that say more, a name alone may be the end of the name above, or a heading with a single sign. */
function warnOfBareNames(table: Table, area: Area, rows: number[]): void {
  const [name] = columnsFor(table, "name");
  if (!name || !listsItems(table.reading.as)) return;
  const underMerges = rowsUnderMerges(table, area);
  const widths = rows.map((row) => (underMerges.has(row) ? Infinity : widthOf(table.grid[row], area)));
  const bare = rows.filter((row, index) => widths[index] === 1 && isFilled(table.grid[row]?.[name.index]));
  if (bare.length > 0 && widths.filter((width) => width > 1).length >= bare.length)
    table.warn(
      `A row with nothing but a name is read as a record: row ${listed(bare.map((row) => String(row + 1)))}. If it is a heading, or the rest of the name above, remove it.`,
    );
}

/**
 * Sorts the rows under a header into data, and the totals, titles and notes that people put among it. One of these that
 * could name a record is kept, with what it `looksLike`.
 */
export function sortRows(table: Table, area: Area, filled: number[], withdrawn: Map<number, string>, banners: Banners) {
  const looksLike = new Map<number, string>();
  if (table.isExport) return { kept: filled, looksLike };
  const furnitureIn = furnitureOf(table.grid, area);
  const judge = judgeOf(table, area, filled, banners);
  const naming = columnsFor(table, "name", "reference");
  const kept = filled.filter((row) => {
    const cells = within(table.grid[row], area);
    const furniture = furnitureIn(cells);
    const kind = furniture ?? judge(row, cells);
    if (!kind || withdrawn.has(row)) return true;
    const couldNameRecord = !furniture && naming.some(({ index }) => isFilled(cells[index]));
    if (couldNameRecord) looksLike.set(row, kind);
    else table.warn(`Row ${row + 1} is left out, as ${kind}.`);
    return couldNameRecord;
  });
  warnOfBareNames(
    table,
    area,
    kept.filter((row) => !looksLike.has(row) && !withdrawn.has(row)),
  );
  return { kept, looksLike };
}
