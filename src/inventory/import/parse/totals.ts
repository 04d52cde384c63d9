import { fold } from "../../../core/text.js";
import { isNumberField } from "../../sheets/fields.js";
import { type Cell, isFilled, isNumeric, textOf } from "../../sheets/grid.js";
import { rowsMultiplying } from "./arithmetic.js";
import { type Column, columnsFor, shown, type Table } from "./columns.js";
import { valuesOf } from "./numbers.js";

const TOTAL = /^(grand |sous[- ]?|sub[- ]?)?(total|totals|totaux|somme|sum)\b/i;
/** These are a total only when their figures are sums: "Report" could be a part. */
const CARRIED = /^(tot\.?|cumul|report|[aà] reporter|(carried|brought) (forward|over)) ?:?$/i;
const TOTAL_OF_WHAT = /^( (general|ht|ttc|cost|price|prix|quantity|parts|pieces|stock|€))*$/;

/** Excel's own subtotals read "Total Belts" in French and "Belts Total" in English. */
export const mentionsTotal = (cell: Cell) =>
  typeof cell === "string" && (TOTAL.test(cell) || CARRIED.test(cell) || cell.endsWith(" Total"));

/** Total is also a maker of lubricants, so a label that goes on with other words only may be one. */
export function surelySaysTotal(cell: Cell): boolean {
  if (typeof cell !== "string" || !TOTAL.test(cell)) return false;
  const label = fold(cell);
  return label.endsWith(":") || /^(sous|sub|grand)/.test(label) || TOTAL_OF_WHAT.test(label.replace(TOTAL, ""));
}

/** "Total Carter EP 220" is an oil, whatever its stock adds up to. "Total line 2" may be a sum. */
const hasGrade = (label: string) => /\d\d/.test(label) && label.split(" ").length > 2 && !/\b20\d\d\b/.test(label);

/** Judges rows in order, and keeps the sums of those that are data. */
export class Totals {
  readonly #table: Table;
  readonly #naming: Column[];
  readonly #figures: Column[];
  /** The rows of data so far, and where among them the present section starts. */
  readonly #rows: number[] = [];
  #sectionStart = 0;
  #hasSections = false;
  #hasCheckedPrices = false;
  /** By column, the sum of the first so many rows. Few tables need any, so they are made on demand. */
  readonly #sums = new Map<Column, number[]>();

  constructor(table: Table) {
    this.#table = table;
    this.#naming = columnsFor(table, "name", "reference", "id");
    this.#figures = table.columns.filter(({ fields }) => fields.length === 0 || fields.some(isNumberField));
  }

  addData(row: number): void {
    this.#rows.push(row);
  }

  startSection(): void {
    this.#sectionStart = this.#rows.length;
    this.#hasSections = true;
  }

  #sumFrom(start: number, column: Column): number {
    const sums = this.#sums.get(column) ?? [0];
    this.#sums.set(column, sums);
    for (const row of this.#rows.slice(sums.length - 1))
      sums.push((sums.at(-1) ?? 0) + (valuesOf(this.#table.grid[row]?.[column.index])[0] ?? 0));
    return (sums.at(-1) ?? 0) - (sums[start] ?? 0);
  }

  /** Whether a figure is the sum of its section or of the table. One row above proves little, outside a section. */
  #addsUp(cells: Cell[], columns = this.#figures): boolean {
    const starts = [0, this.#sectionStart].filter((start) => this.#rows.length - start > (this.#hasSections ? 0 : 1));
    return columns.some((column) =>
      valuesOf(cells[column.index]).some(
        (value) => value > 0 && starts.some((start) => Math.abs(this.#sumFrom(start, column) - value) < 0.005),
      ),
    );
  }

  /** A sum of unit prices means nothing, so a column of prices that a total adds up may hold the lines' totals. */
  #warnOfSummedPrices(cells: Cell[]): void {
    const table = this.#table;
    const [[price], [count]] = [columnsFor(table, "prix"), columnsFor(table, "quantity", "stock")];
    if (!price || !count || price.isAsked || !this.#addsUp(cells, [price])) return;
    const hasLineTotals = this.#figures.some((total) => rowsMultiplying(table, count, price, total));
    if (!hasLineTotals && count.values.some((cell) => !valuesOf(cell).includes(1)))
      table.warn(
        `Column ${shown(price)} is read as the price of one unit, though a total adds it up as if it were that of the whole line. \`map\` can leave it out.`,
      );
  }

  isTotal(cells: Cell[], isLast: boolean): boolean {
    const isOne = this.#readsAsTotal(cells, isLast);
    if (isOne && !this.#hasCheckedPrices) this.#warnOfSummedPrices(cells);
    this.#hasCheckedPrices ||= isOne;
    return isOne;
  }

  #readsAsTotal(cells: Cell[], isLast: boolean): boolean {
    const names = this.#naming.map(({ index }) => cells[index]).filter(isFilled);
    const label = cells.find(mentionsTotal);
    if (label === undefined) {
      if (names.length > 0 && !isLast) return false;
      // A reference is a record's, however well its figures add up. A count of the rows is not.
      const countsRows = names.every((name) => textOf(name) === String(this.#rows.length));
      return (
        countsRows && cells.every((cell) => !isFilled(cell) || isNumeric(cell) || cell === "-") && this.#addsUp(cells)
      );
    }
    const otherNames = names.filter((name) => name !== label);
    if (otherNames.length > 0) {
      const standsForFigure = this.#figures.some(({ index, fields }) => fields.length > 0 && cells[index] === label);
      return (
        surelySaysTotal(label) &&
        (standsForFigure || textOf(label).endsWith(":") || (names.includes(label) && this.#addsUp(cells)))
      );
    }
    if (surelySaysTotal(label)) return true;
    if (names.length === 0)
      return !this.#table.columns.some(({ index, fields }) => cells[index] === label && fields.includes("description"));
    const isOnlyWord = cells.every((cell) => cell === label || !isFilled(cell) || isNumeric(cell) || cell === "-");
    return isOnlyWord && !hasGrade(textOf(label)) && this.#addsUp(cells);
  }
}
