import { type Problem, problemAt } from "../../sheets/problems.js";
import type { SheetRow } from "../../sheets/rows.js";
import { type Column, columnsFor, labelOf, type Table } from "./columns.js";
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

/** Gives each row of a parts list the row that holds it: by levels, else by parents, else by the sheet's groups. */
export function placeRows(table: Table, rows: SheetRow[], filled: number[]): Problem[] {
  if (table.reading.as !== "bom") return [];
  const [level] = columnsFor(table, "level");
  const [parent] = columnsFor(table, "parent");
  let errors: Problem[] = [];
  if (level) errors = placeByLevel(rows, level);
  else if (parent && parent.values.length > 0) errors = placeByParent(rows, parent);
  else if (table.layout.outlineLevels.size > 0) placeByGroups(table, rows, filled);

  // What holds parts is an assembly, however much it looks like a heading.
  const holders = new Set(rows.map((row) => (row.looksLike ? undefined : row.parent)));
  for (const row of rows) {
    if (row.looksLike && holders.has(row.row)) delete row.looksLike;
    if (row.parentName && row.parent !== undefined) delete row.parentName;
  }
  return errors;
}
