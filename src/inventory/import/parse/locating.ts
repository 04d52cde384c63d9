import { distinct, listed } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import type { Reading } from "../../sheets/fields.js";
import {
  type Area,
  type Cell,
  countFilled,
  type Grid,
  isFilled,
  isNumeric,
  rangeOf,
  textOf,
} from "../../sheets/grid.js";
import { BadFile } from "../../sheets/problems.js";
import { LOOSE, meaningOf } from "./headers.js";

const ROWS_SEARCHED = 50;

type Sides = Pick<Area, "left" | "right">;

/** What a header seems to stand for. A field that comes from `map` is not checked yet. */
interface Hint {
  field: string;
  rank: number;
}

interface FoundTable extends Area {
  fields: string[];
}

const between = (cells: Cell[] | undefined, { left, right }: Sides) => cells?.slice(left, right + 1) ?? [];

const isPageNumber = (cell: Cell) =>
  typeof cell === "string" && /^page ?:? \d{1,4}( ?(\/|of|sur) ?\d{1,4})?$/i.test(cell);

const countsParts = (fields: string[]) => fields.some((field) => ["quantity", "level", "stock"].includes(field));

const isClear = (hint: Hint | undefined) => hint !== undefined && hint.rank < 1;

function pointsFor(hint: Hint): number {
  if (isClear(hint)) return 3;
  return hint.rank < LOOSE ? 2 : 1;
}

/** Finds a sheet's table: its header, its sides, and any other table that it could be mistaken for. */
export class Locator {
  readonly #reading: Reading;
  readonly #mapped: Map<string, string>;
  readonly #hints = new Map<string, Hint | undefined>();

  constructor(reading: Reading) {
    this.#reading = reading;
    // Reversed, so that the first mention of a column wins.
    this.#mapped = new Map(reading.map.toReversed().map(([column, field]) => [fold(column), field]));
  }

  #readHint(header: string): Hint | undefined {
    // In `map`, a lone capital is a column's letter.
    const field = /^[A-Z]$/.test(header) ? undefined : this.#mapped.get(fold(header));
    return field === undefined ? meaningOf(header, this.#reading.as) : { field, rank: 0 };
  }

  #hint(cell: Cell): Hint | undefined {
    if (typeof cell !== "string" || cell === "") return undefined;
    if (!this.#hints.has(cell)) this.#hints.set(cell, this.#readHint(cell));
    return this.#hints.get(cell);
  }

  #fields(cells: Cell[]): string[] {
    return distinct(cells.map((cell) => this.#hint(cell)?.field));
  }

  /** How much a row reads as a header. Zero if it does not. */
  score = (cells: Cell[]): number => {
    // A field counts once, by its clearest header.
    const points = new Map<string, number>();
    for (const cell of cells) {
      const hint = this.#hint(cell);
      if (hint) points.set(hint.field, Math.max(pointsFor(hint), points.get(hint.field) ?? 0));
    }
    const score = [...points.values()].reduce((sum, value) => sum + value, 0);
    // Data can hold a header's word, but then it has numbers beside it.
    const needed = cells.some(isNumeric) ? 5 : 2;
    return score >= needed ? score : 0;
  };

  headerRow(grid: Grid): number | undefined {
    let best: { row: number; score: number; width: number } | undefined;
    for (let row = 0, seen = 0; row < grid.length && seen < ROWS_SEARCHED; row++) {
      const cells = grid[row] ?? [];
      const width = countFilled(cells);
      if (width === 0) continue;
      seen++;
      const score = this.score(cells);
      if (score === 0) continue;
      // Of two rows that tell as much, the wider is the header and the other a title.
      if (!best || score > best.score || (score === best.score && width > best.width)) best = { row, score, width };
    }
    return best?.row;
  }

  /** An empty column ends the table only where what lies beyond it has headers of its own for the same fields. */
  #sides(grid: Grid, top: number): Sides {
    const header = grid[top] ?? [];
    const used = new Set<number>();
    for (const cells of grid.slice(top))
      for (const [column, cell] of cells.entries()) if (isFilled(cell)) used.add(column);

    const tables: Sides[] = [];
    for (const run of runsOf(header.length, (column) => used.has(column))) {
      const last = tables.at(-1);
      const taken = last ? this.#fields(between(header, last)) : [];
      const fields = this.#fields(between(header, run));
      const startsAnother = fields.length > 1 && fields.some((field) => taken.includes(field));
      if (last && !startsAnother) last.right = run.right;
      else tables.push(run);
    }
    const scoreOf = (sides: Sides) => this.score(between(header, sides));
    return tables.reduce((best, table) => (scoreOf(table) > scoreOf(best) ? table : best));
  }

  /** The table that a run of cells heads, if it reads as a header and has a gap or a title above it. */
  #tableUnder(grid: Grid, top: number, sides: Sides, bottoms: Map<string, number>): FoundTable | undefined {
    const filledIn = (row: number) => countFilled(between(grid[row], sides));
    const run = between(grid[top], sides);
    if (run.length < 2 || filledIn(top - 1) > 1 || run.some((cell) => /\d/.test(textOf(cell)))) return undefined;
    const fields = this.#fields(run.filter((cell) => isClear(this.#hint(cell))));
    if (fields.length < 2 || fields.length * 2 < run.length) return undefined;
    // Headers can follow each other down one block of rows, which is then walked only once.
    const span = `${sides.left}:${sides.right}`;
    let bottom = Math.max(top, bottoms.get(span) ?? top);
    while (filledIn(bottom + 1) > 0) bottom++;
    bottoms.set(span, bottom);
    return bottom > top ? { top, bottom, ...sides, fields } : undefined;
  }

  #tablesIn(grid: Grid): FoundTable[] {
    const bottoms = new Map<string, number>();
    return grid.flatMap((cells, top) => {
      const runs = runsOf(cells.length, (column) => isFilled(cells[column]));
      return runs.flatMap((sides) => this.#tableUnder(grid, top, sides, bottoms) ?? []);
    });
  }

  /** The same header again starts a page of one table where pages are numbered, or where `range` spans it. */
  #withoutLaterPages(grid: Grid, tables: FoundTable[], area: Area): FoundTable[] {
    const headerOn = (row: number) => fold(between(grid[row], area).map(textOf).join());
    const repeats = ({ top }: FoundTable) => top > area.top && headerOn(top) === headerOn(area.top);
    if (!tables.some(repeats)) return tables;
    const isPaged = this.#reading.range !== undefined || grid.some((cells) => cells.some(isPageNumber));
    return isPaged ? tables.filter((table) => !repeats(table)) : tables;
  }

  /** The table under the header on row `top`, and the lesser ones beside it, which are left out. */
  locate(grid: Grid, top: number): { area: Area; others: string[] } {
    const area = { top, bottom: grid.length - 1, ...this.#sides(grid, top) };
    const isBeside = ({ left, right }: Area) => left > area.right || right < area.left;
    const tables = this.#withoutLaterPages(grid, this.#tablesIn(grid), area);
    const others = tables.filter((table) => table.top !== top || isBeside(table));
    const isMain = countsParts(this.#fields(between(grid[top], area)));
    // A block of details above a parts list, or a list without quantities beside it, is no rival.
    const isLesser = (table: FoundTable) =>
      isMain && !countsParts(table.fields) && (isBeside(table) || table.bottom < top);
    if (others.every(isLesser)) return { area, others: others.map(rangeOf) };

    const includesOwn = tables.length > others.length;
    const all = includesOwn ? tables : [area, ...tables];
    const sorted = all.toSorted((a, b) => a.left - b.left || a.top - b.top);
    const ranges = sorted.map((table, index) => {
      const next = sorted[index + 1];
      return rangeOf(next?.left === table.left ? { ...table, bottom: Math.min(table.bottom, next.top - 1) } : table);
    });
    throw new BadFile("WHICH_TABLE", `the sheet has several tables: ${listed(ranges)}. Choose one with \`range\``);
  }
}

function runsOf(width: number, isUsed: (column: number) => boolean): Sides[] {
  const runs: Sides[] = [];
  for (let column = 0; column < width; column++) {
    if (!isUsed(column)) continue;
    const last = runs.at(-1);
    if (last?.right === column - 1) last.right = column;
    else runs.push({ left: column, right: column });
  }
  return runs;
}
