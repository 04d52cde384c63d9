import type { Sheet as LibrarySheet } from "hucre/xlsx";
import { type Layout, plainLayout } from "../../sheets/grid.js";

/** Excel's own limit. */
const DEEPEST_GROUP = 7;

/** The rows of the groups that are folded away. A group with a row in sight is open, and its other rows were hidden. */
function collapsedRows({ rowDefs, autoFilter }: LibrarySheet, { outlineLevels, hiddenRows }: Layout): Set<number> {
  const collapsed = new Set<number>();
  // A filter may hide a whole group too. Without one, the mark is not asked for, since many programs leave it out.
  const needsMark = (autoFilter?.columns?.length ?? 0) > 0;
  const isMarked = (row: number) => rowDefs?.get(row)?.collapsed === true;
  const levelOf = (row: number) => outlineLevels.get(row) ?? 0;
  for (const [first, deepest] of outlineLevels)
    for (let level = levelOf(first - 1) + 1; level <= deepest; level++) {
      const group: number[] = [];
      for (let row = first; levelOf(row) >= level; row++) group.push(row);
      const mayBeFolded = !needsMark || isMarked(first - 1) || isMarked(first + group.length);
      if (mayBeFolded && group.every((row) => hiddenRows.has(row))) for (const row of group) collapsed.add(row);
    }
  return collapsed;
}

/** What a sheet says of its rows and columns. */
export function rowsAndColumnsOf(sheet: LibrarySheet): Layout {
  const layout = plainLayout();
  for (const [row, { hidden, height, outlineLevel }] of sheet.rowDefs ?? []) {
    if (hidden || height === 0) layout.hiddenRows.add(row);
    if (outlineLevel) layout.outlineLevels.set(row, Math.min(outlineLevel, DEEPEST_GROUP));
  }
  for (const row of collapsedRows(sheet, layout)) layout.hiddenRows.delete(row);
  for (const [column, { hidden, width }] of (sheet.columns ?? []).entries())
    if (hidden || width === 0) layout.hiddenColumns.add(column);
  return layout;
}
