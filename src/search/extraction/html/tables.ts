import type { Asides } from "../writing/asides.js";
import type { Block } from "../writing/blocks.js";
import { blocksInOrder, checkTableSize, type Grid, MOST_COLUMNS, tableBlocks } from "../writing/tables.js";
import { attributeOf, type Element, numberIn } from "./document.js";

/** An element that is shown, and the ways into it. */
export interface Shown {
  element: Element;
  /** The colour behind it, which a cell may have from its row. */
  fill?: string;
  children(): Shown[];
  blocks(): Block[];
}

const named = (all: Shown[], name: RegExp) => all.filter(({ element }) => name.test(element.tagName));

/** The rows of a `thead`, `tbody` or `tfoot`. No cell reaches past them. */
function gridOf(rows: Shown[][]): Grid {
  const grid: Grid = rows.map(() => []);
  for (const [top, cells] of rows.entries()) {
    let left = 0;
    for (const { element, blocks, fill } of cells) {
      while (grid[top]?.[left]) left++;
      const width = Math.min(Math.max(numberIn(element, "colspan") ?? 1, 1), MOST_COLUMNS - left || 1);
      const height = numberIn(element, "rowspan") ?? 1;
      checkTableSize(rows.length, left + width);
      const cell = { blocks: blocks(), fill };
      for (const row of grid.slice(top, height === 0 ? undefined : top + Math.max(height, 1)))
        for (let at = left; at < left + width; at++) row[at] ??= cell;
    }
  }
  return grid.map((row) => Array.from(row));
}

/** Older pages place their menu and their content with a table. */
function isLayout(table: Element, grid: Grid, hasHeaderCells: boolean): boolean {
  if (/^(presentation|none)$/.test(attributeOf(table, "role") ?? "")) return true;
  if (hasHeaderCells || numberIn(table, "border")) return false;
  return grid
    .flat()
    .some((cell) => cell && cell.blocks.length > 1 && cell.blocks.some(({ kind }) => kind === "heading"));
}

export function tableOf(table: Shown, asides: Asides): Block[] {
  const parts = table.children();
  const rowsOf = (group: Shown) => named(group.children(), /^tr$/).map((row) => named(row.children(), /^t[dh]$/));
  const heads = named(parts, /^thead$/).map(rowsOf);
  const groups = [...heads, ...named(parts, /^tbody$/).map(rowsOf), ...named(parts, /^tfoot$/).map(rowsOf)];
  const captions = named(parts, /^caption$/).flatMap((caption) => caption.blocks());
  const grid = groups.flatMap(gridOf);
  const rows = groups.flat();
  const hasHeaderCells = heads.length > 0 || named(rows.flat(), /^th$/).length > 0;
  if (isLayout(table.element, grid, hasHeaderCells)) return [...captions, ...blocksInOrder(grid)];
  const headerRows = heads[0]?.length ?? rows.findIndex((cells) => named(cells, /^td$/).length > 0);
  return [...captions, ...tableBlocks(grid, headerRows, asides)];
}
