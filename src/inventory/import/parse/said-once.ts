// People write a value once, and mean it for the rows below: by a ditto mark, a banner, or cells left empty.
import { listed } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import { hasField, type Reading } from "../../sheets/fields.js";
import { type Area, countFilled, type Grid, isFilled, letterOf, textOf } from "../../sheets/grid.js";
import type { SheetRow } from "../../sheets/rows.js";
import { columnsFor, shown, type Table } from "./columns.js";
import { LOOSE, meaningOf } from "./headers.js";
import { mentionsTotal } from "./totals.js";

const DITTO = /^(idem|id\.|dit{1,2}o|same as above|["〃»“”]|'')$/i;

/** Puts the cell above in the place of each ditto mark. */
export function repeatDittos(grid: Grid, { top, left, right }: Area, rows: number[], { as }: Reading): string[] {
  const places: string[] = [];
  // Among units, a quotation mark is the inch.
  const isInch = (column: number, text: string) =>
    !/^\p{L}/u.test(text) && meaningOf(textOf(grid[top]?.[column]), as)?.field === "unit";
  for (const [index, row] of rows.entries()) {
    const [cells = [], above = []] = [grid[row], grid[rows[index - 1] ?? -1]];
    for (let column = left; column <= Math.min(right, cells.length - 1); column++) {
      const [cell, value] = [cells[column], above[column]];
      if (typeof cell !== "string" || !DITTO.test(cell) || !isFilled(value) || isInch(column, cell)) continue;
      cells[column] = value;
      places.push(`${letterOf(column)}${row + 1}`);
    }
  }
  return places.length > 0 ? [`A ditto mark is read as the cell above it: ${listed(places)}.`] : [];
}

/** The fields that say where a row belongs, and that an option gives where a row does not. */
const GROUPING = ["site", "machine"] as const;
type Grouping = (typeof GROUPING)[number];

/** By row, in order. */
export type Banners = Map<number, { field: Grouping; value: string }>;

/** The rows such as "Magasin : Lyon" that cut a table into groups, where no column gives that field. */
export function bannersOf(table: Table, { top }: Area, filled: number[]): Banners {
  const { grid, reading, isExport } = table;
  const open = GROUPING.filter((field) => hasField(reading.as, field) && columnsFor(table, field).length === 0);
  function bannerOn(row: number): [number, { field: Grouping; value: string }][] {
    const cells = grid[row] ?? [];
    const first = cells.find(isFilled);
    if (typeof first !== "string" || !first.includes(":")) return [];
    // The value follows the colon, or stands in the next cell.
    if (countFilled(cells) > (first.endsWith(":") ? 2 : 1)) return [];
    const text = cells.filter(isFilled).map(textOf).join(" ");
    const [label, value] = [text.slice(0, text.indexOf(":")).trim(), text.slice(text.indexOf(":") + 1).trim()];
    const meaning = meaningOf(label, reading.as);
    const field = open.find((one) => one === meaning?.field && meaning.rank < LOOSE);
    return field && value ? [[row, { field, value }]] : [];
  }
  const inside = isExport || open.length === 0 ? [] : filled.flatMap(bannerOn);
  // The first group's banner may stand above the header. Alone there, it is only a title.
  const above = inside.length > 0 ? grid.slice(0, Math.max(top, 0)).flatMap((_, row) => bannerOn(row)) : [];
  return new Map([...above.filter(([, { field }]) => inside.some(([, other]) => other.field === field)), ...inside]);
}

function spreadBanners({ warn }: Table, rows: SheetRow[], banners: Banners): void {
  const waiting = [...banners].toReversed();
  const current: Partial<Record<Grouping, string>> = {};
  for (const row of rows) {
    for (let next = waiting.at(-1); next && next[0] < row.row - 1; next = waiting.at(-1)) {
      current[next[1].field] = next[1].value;
      waiting.pop();
    }
    if (!banners.has(row.row - 1)) Object.assign(row, current);
  }
  for (const [row, { field, value }] of banners)
    warn(`Row ${row + 1} gives ${quote(value)} as the ${field} of the rows below it.`);
}

/** An empty cell is for the value above only where totals close the groups by name, as in a pivot table. */
function settleEmptyCells(table: Table, field: Grouping, rows: SheetRow[], filled: number[]): void {
  const [column] = columnsFor(table, field);
  if (!column || table.isExport) return;
  const needsIt = (row: SheetRow) =>
    field === "site" ? row.stock !== undefined || table.reading.as === "machines" : !row.parent && !row.parentName;
  const gaps: [SheetRow, string][] = [];
  let above: string | undefined;
  for (const row of rows.filter(({ looksLike }) => !looksLike)) {
    above = row[field] ?? above;
    if (above && !row[field] && needsIt(row)) gaps.push([row, above]);
  }
  if (gaps.length === 0) return;

  const totals = filled.flatMap((row) => table.grid[row]?.filter(mentionsTotal) ?? []);
  const closed = new Set(totals.map((cell) => fold(textOf(cell)).replace(/^(sous[- ]|sub-?)?total | total$/, "")));
  const isPivot = gaps.every(([, value]) => closed.has(fold(value)));
  if (isPivot) for (const [row, value] of gaps) row[field] = value;
  const where = `Column ${shown(column)} is empty on row ${listed(gaps.map(([{ row }]) => String(row)))}`;
  table.warn(
    isPivot
      ? `${where}, where it is read as the ${field} above, which a total names.`
      : `${where}, where it is not read as the ${field} above. If that is meant, fill it in.`,
  );
}

/** Gives rows the site or the machine of their group. */
export function spreadGroups(table: Table, rows: SheetRow[], filled: number[], banners: Banners): void {
  if (banners.size > 0) spreadBanners(table, rows, banners);
  for (const field of GROUPING) settleEmptyCells(table, field, rows, filled);
}
