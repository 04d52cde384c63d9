import { groupBy, listed } from "../../../core/lists.js";
import { isFilled, letterOf } from "../../sheets/grid.js";
import type { SheetRow } from "../../sheets/rows.js";
import { type Column, columnsFor, type Table } from "./columns.js";

/** The rows that the workbook hides or strikes out, each with which it is. */
export function withdrawnRows(table: Table, rows: number[]): Map<number, string> {
  const { grid, layout, columns, isExport, warn } = table;
  const withdrawn = new Map<number, string>();
  // A filter left on an export only helped someone to edit it.
  if (isExport) return withdrawn;
  const mapped = columns.filter(({ fields }) => fields.length > 0);
  const naming = columnsFor(table, "name", "reference");
  const struckCells: string[] = [];
  for (const row of rows) {
    const struck = layout.struck.get(row);
    if (layout.hiddenRows.has(row)) withdrawn.set(row, "hidden");
    else if (struck) {
      const filledAmong = (some: Column[]) => some.filter(({ index }) => isFilled(grid[row]?.[index]));
      const isStruck = ({ index }: Column) => struck.has(index);
      const own = filledAmong(mapped).filter(isStruck);
      const names = filledAmong(naming);
      const isWhole =
        own.length === filledAmong(mapped).length || (own.length > 1 && names.length > 0 && names.every(isStruck));
      if (isWhole && own.length > 0) withdrawn.set(row, "struck through");
      else struckCells.push(...own.map(({ index }) => `${letterOf(index)}${row + 1}`));
    }
  }
  if (struckCells.length > 0) warn(`A cell that is struck through is read like any other: ${listed(struckCells)}.`);
  return withdrawn;
}

/** Leaves them out once the tree is known, with what they hold: it must not fall to the assembly above. */
export function withoutWithdrawn({ warn }: Table, all: SheetRow[], withdrawn: Map<number, string>) {
  const dropped = new Map([...withdrawn].map(([index, why]) => [index + 1, why]));
  if (dropped.size === 0) return { rows: all, dropped };
  const heldBy = groupBy(all, ({ parent }) => parent);
  // A map's loop also visits what is added on the way.
  for (const holder of dropped.keys())
    for (const { row } of heldBy.get(holder) ?? [])
      if (!dropped.has(row)) dropped.set(row, "inside a hidden or struck assembly");
  for (const [why, some] of groupBy(dropped, ([, why]) => why)) {
    const numbers = listed(some.map(([row]) => String(row)));
    warn(some.length > 1 ? `Rows ${numbers} are left out, as ${why}.` : `Row ${numbers} is left out, as ${why}.`);
  }
  return { rows: all.filter(({ row }) => !dropped.has(row)), dropped };
}
