import { distinct, listed } from "../../../core/lists.js";
import { textOf } from "../../sheets/grid.js";
import { type Problem, problemAt } from "../../sheets/problems.js";
import type { SheetRow } from "../../sheets/rows.js";
import { type Column, columnsFor, labelOf, shown, type Table } from "./columns.js";
import { placesOf } from "./levels.js";
import { placeByParent } from "./parents.js";

function placeByLevel(all: SheetRow[], level: Column): Problem[] {
  const rows = all.filter((row) => !row.looksLike || /^[\d.]/.test(row.level ?? ""));
  const places = placesOf(rows.map((row) => row.level ?? ""));
  const hasOneRoot = places.filter(({ isLevelZero }) => isLevelZero).length === 1;
  return rows.flatMap((row, index) => {
    const { parent, isLevelZero, problem } = places[index] ?? {};
    if (parent !== undefined) row.parent = rows[parent]?.row;
    if (hasOneRoot && isLevelZero) row.type = "machine";
    if (!problem || row.looksLike) return [];
    return problemAt({ row: row.row, column: labelOf(level), value: row.level ?? null }, "BAD_LEVEL", problem);
  });
}

function placeByGroups({ layout, warn }: Table, rows: SheetRow[], filled: number[]): void {
  const depthOf = (index: number | undefined) => layout.outlineLevels.get(index ?? -1) ?? 0;
  const byIndex = new Map(rows.map((row) => [row.row - 1, row]));
  // A group's own row is above it or below it, as its author chose.
  const isBelow = depthOf(filled[0]) > depthOf(filled.at(-1));
  const open: number[] = [];
  for (const index of isBelow ? filled.toReversed() : filled) {
    while (open.length > 0 && depthOf(open.at(-1)) >= depthOf(index)) open.pop();
    const holder = byIndex.get(open.at(-1) ?? -1);
    const row = byIndex.get(index);
    if (row && holder && holder.looksLike !== "a total") row.parent = holder.row;
    open.push(index);
  }
  if (rows.some(({ parent }) => parent))
    warn(
      `The sheet's grouped rows give the tree: each group is inside the row ${isBelow ? "below" : "above"} it. For a flat list, ungroup them.`,
    );
}

/** Indents give the tree where several rows have one, and each goes down by the same step. */
function placeByIndents(table: Table, all: SheetRow[]): void {
  const { layout, grid, warn } = table;
  const rows = all.filter(({ looksLike }) => looksLike !== "a total");
  const indentOf = ({ row }: SheetRow) => layout.indents.get(row - 1);
  const column = columnsFor(table, "reference", "name").find(({ index }) =>
    rows.some((row) => indentOf(row)?.column === index),
  );
  if (!column) return;
  const spaces = rows.map((row) => (indentOf(row)?.column === column.index ? (indentOf(row)?.spaces ?? 0) : 0));
  const [least = 0, next] = distinct(spaces).sort((a, b) => a - b);
  const ends = rows.map(({ row }, index) => (spaces[index] ?? 0) + textOf(grid[row - 1]?.[column.index]).length);
  const isRightAligned = distinct(ends).length === 1;
  if (next === undefined || isRightAligned) return;

  const depths = spaces.map((count) => (count - least) / (next - least));
  const places = depths.every(Number.isInteger) ? placesOf(depths.map((depth) => String(depth + 1))) : [];
  const indented = rows.filter((_, index) => depths[index] !== 0);
  if (places.length === 0 || indented.length < 2 || places.some(({ problem }) => problem)) {
    const numbers = listed(indented.map(({ row }) => String(row)));
    warn(`Column ${shown(column)} is indented on row ${numbers}, which is not read as a tree. For one, add levels.`);
    return;
  }
  for (const [index, row] of rows.entries()) row.parent = rows[places[index]?.parent ?? -1]?.row;
  warn(`The indents of column ${shown(column)} give the tree. For a flat list, remove them.`);
}

/** Gives each row of a parts list the row that holds it: by levels, else by parents, groups or indents. */
export function placeRows(table: Table, rows: SheetRow[], filled: number[]): Problem[] {
  if (table.reading.as !== "bom") return [];
  const [level] = columnsFor(table, "level");
  const [parent] = columnsFor(table, "parent");
  let errors: Problem[] = [];
  if (level) errors = placeByLevel(rows, level);
  else if (parent && parent.values.length > 0) errors = placeByParent(rows, parent);
  else if (table.layout.outlineLevels.size > 0) placeByGroups(table, rows, filled);
  else if (table.layout.indents.size > 0) placeByIndents(table, rows);

  // What holds parts is an assembly, however much it looks like a heading.
  const holders = new Set(rows.map((row) => (row.looksLike ? undefined : row.parent)));
  for (const row of rows) {
    if (row.looksLike && holders.has(row.row)) delete row.looksLike;
    if (row.parentName && row.parent !== undefined) delete row.parentName;
  }
  return errors;
}
