import { distinct, listed } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import type { Reading, SheetField } from "../../sheets/fields.js";
import { type Area, type Cell, type Grid, isFilled, isNumeric, rangeOf, textOf } from "../../sheets/grid.js";
import { LOOSE, type Meaning, meaningOf } from "./headers.js";

const ROWS_SEARCHED = 50;
const COUNTING: readonly SheetField[] = ["quantity", "level", "stock"];

/** Finds a sheet's table: its header, its sides, and any other table that it could be mistaken for. */
export class Locator {
  readonly #reading: Reading;
  readonly #meanings = new Map<string, Meaning | undefined>();

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  #meaning(cell: Cell | undefined): Meaning | undefined {
    if (typeof cell !== "string" || cell === "") return undefined;
    if (!this.#meanings.has(cell)) {
      const mapped = this.#reading.map.find(([column]) => fold(column) === fold(cell) && !/^[A-Z]$/.test(cell));
      this.#meanings.set(
        cell,
        mapped ? { field: mapped[1] as SheetField, rank: 0 } : meaningOf(cell, this.#reading.as),
      );
    }
    return this.#meanings.get(cell);
  }

  #fields(cells: Cell[]): SheetField[] {
    return distinct(cells.map((cell) => this.#meaning(cell)?.field));
  }

  /** How much a row reads as a header. Zero if it does not. */
  score = (cells: Cell[]): number => {
    const meanings = cells.flatMap((cell) => this.#meaning(cell) ?? []).sort((a, b) => b.rank - a.rank);
    const points = new Map(meanings.map(({ field, rank }) => [field, rank >= LOOSE ? 1 : rank >= 1 ? 2 : 3]));
    const score = [...points.values()].reduce((sum, value) => sum + value, 0);
    // Data can hold a header's word, but then it has numbers beside it.
    return score >= (cells.some(isNumeric) ? 5 : 2) ? score : 0;
  };

  headerRow(grid: Grid): number | undefined {
    let best: { row?: number; score: number } = { score: 0 };
    for (let row = 0, seen = 0; row < grid.length && seen < ROWS_SEARCHED; row++) {
      const cells = grid[row] ?? [];
      const width = cells.filter(isFilled).length;
      if (width === 0) continue;
      seen++;
      // Of two rows that tell as much, the wider is the header and the other a title.
      const score = this.score(cells) && this.score(cells) + width / 1e6;
      if (score > best.score) best = { row, score };
    }
    return best.row;
  }

  /** An empty column ends the table only where what lies beyond it has headers of its own for the same fields. */
  #sides(grid: Grid, top: number): Pick<Area, "left" | "right"> {
    const header = grid[top] ?? [];
    const isUsed = (column: number) => grid.some((cells, row) => row >= top && isFilled(cells[column]));
    const tables: Pick<Area, "left" | "right">[] = [];
    for (const run of runsOf(header.length, isUsed)) {
      const last = tables.at(-1);
      const taken = last ? this.#fields(header.slice(last.left, last.right + 1)) : [];
      const fields = this.#fields(header.slice(run.left, run.right + 1));
      if (last && !(fields.length > 1 && fields.some((field) => taken.includes(field)))) last.right = run.right;
      else tables.push(run);
    }
    const scoreOf = ({ left, right }: Pick<Area, "left" | "right">) => this.score(header.slice(left, right + 1));
    return tables.reduce((best, table) => (scoreOf(table) > scoreOf(best) ? table : best));
  }

  /** Every run of cells that reads as a header, and that has a gap or a title above it. */
  #tablesIn(grid: Grid): (Area & { fields: SheetField[] })[] {
    return grid.flatMap((cells, top) =>
      runsOf(cells.length, (column) => isFilled(cells[column])).flatMap(({ left, right }) => {
        const filledIn = (row: number) => (grid[row] ?? []).slice(left, right + 1).filter(isFilled).length;
        const run = cells.slice(left, right + 1);
        if (run.length < 2 || filledIn(top - 1) > 1 || run.some((cell) => /\d/.test(textOf(cell)))) return [];
        const fields = this.#fields(run.filter((cell) => (this.#meaning(cell)?.rank ?? LOOSE) < 1));
        if (fields.length < 2 || fields.length * 2 < run.length) return [];
        let bottom = top;
        while (filledIn(bottom + 1) > 0) bottom++;
        return bottom > top ? { top, left, bottom, right, fields } : [];
      }),
    );
  }

  /** The table under the header on row `top`, and the lesser ones beside it, which are left out. */
  locate(grid: Grid, top: number): { area: Area; others: string[] } {
    const area = { top, bottom: grid.length - 1, ...this.#sides(grid, top) };
    const isBeside = ({ left, right }: Area) => left > area.right || right < area.left;
    const tables = this.#tablesIn(grid);
    const others = tables.filter((table) => table.top !== top || isBeside(table));
    const counts = (fields: SheetField[]) => fields.some((field) => COUNTING.includes(field));
    const isMain = counts(this.#fields((grid[top] ?? []).slice(area.left, area.right + 1)));
    // A block of details above a parts list, or a list without quantities beside it, is no rival.
    const isLesser = (table: (typeof tables)[number]) =>
      isMain && !counts(table.fields) && (isBeside(table) || table.bottom < top);
    if (others.every(isLesser)) return { area, others: others.map(rangeOf) };

    const own = tables.length > others.length ? [] : [area];
    const ranges = [...own, ...tables].sort((a, b) => a.left - b.left || a.top - b.top).map(rangeOf);
    throw new Error(`the sheet has several tables: ${listed(ranges)}. Choose one with --range`);
  }
}

function runsOf(width: number, isUsed: (column: number) => boolean): Pick<Area, "left" | "right">[] {
  const runs: Pick<Area, "left" | "right">[] = [];
  for (let column = 0; column < width; column++) {
    if (!isUsed(column)) continue;
    const last = runs.at(-1);
    if (last?.right === column - 1) last.right = column;
    else runs.push({ left: column, right: column });
  }
  return runs;
}
