import { childOf, childrenOf, type Element, numberOf, switchOf } from "../office/xml.js";
import type { Block } from "../writing/blocks.js";
import { checkTableSize, type Grid, type GridCell, tableBlocks } from "../writing/tables.js";
import { isLeftOut } from "./runs.js";
import type { Story } from "./story.js";

/** In twentieths of a point: 6 mm. */
const WIDEST_SLIVER = 340;

/** Rows and cells may stand inside content controls. */
const partsOf = (element: Element, name: string): Element[] =>
  element.children.flatMap((child) => (child.name === name ? [child] : isLeftOut(child) ? [] : partsOf(child, name)));

function continues(properties: Element | undefined, name: string): boolean {
  const merge = childOf(properties, name);
  return merge !== undefined && merge.attributes.val !== "restart";
}

/** A cell has a colour, and may have a pattern of another over it. */
function fillOf(properties: Element | undefined): string | undefined {
  const { val = "clear", fill = "auto", color = "auto" } = childOf(properties, "w:shd")?.attributes ?? {};
  if (val === "nil") return undefined;
  if (val !== "clear" && val !== "solid") return `${val} ${color} ${fill}`;
  const colour = val === "solid" ? color.replace("auto", "000000") : fill;
  return /^(auto|ffffff)$/i.test(colour) ? undefined : colour.toLowerCase();
}

/** Where the borders of two rows miss each other slightly, Word adds a column that would put a value under two headers. */
function withoutSlivers(grid: Grid, table: Element): Grid {
  const widths = childrenOf(childOf(table, "w:tblGrid"), "w:gridCol").map(({ attributes }) => Number(attributes.w));
  const isNarrow = (at: number) => (widths[at] ?? Infinity) <= WIDEST_SLIVER;
  const spillsInto = (at: number) =>
    grid.every(
      (row) =>
        !row[at] ||
        [at - 1, at + 1].some((beside) => row[beside] === row[at] && !isNarrow(beside)) ||
        (row[at - 1] === row[at] && row[at + 1] === row[at]),
    );
  checkTableSize(grid.length, widths.length);
  const slivers = new Set([...widths.keys()].filter((at) => isNarrow(at) && spillsInto(at)));
  return grid.map((row) => row.filter((_, at) => !slivers.has(at)));
}

export function tableOf(table: Element, story: Story, blocksIn: (cell: Element) => Block[]): Block[] {
  const rows = partsOf(table, "w:tr").filter((row) => !childOf(childOf(row, "w:trPr"), "w:del"));
  const grid: Grid = [];
  for (const row of rows) {
    const places: Grid[number] = [];
    const cover = (cell: GridCell | undefined, columns: number) => {
      checkTableSize(rows.length, places.length + columns);
      for (let count = 0; count < columns; count++) places.push(cell);
    };
    cover(undefined, numberOf(childOf(row, "w:trPr"), "w:gridBefore") ?? 0);
    for (const cell of partsOf(row, "w:tc")) {
      const properties = childOf(cell, "w:tcPr");
      const above = continues(properties, "w:vMerge") ? grid.at(-1)?.[places.length] : undefined;
      const left = continues(properties, "w:hMerge") ? places.at(-1) : undefined;
      const merged = above ?? left;
      cover(
        merged ?? { blocks: childOf(properties, "w:cellDel") ? [] : blocksIn(cell), fill: fillOf(properties) },
        Math.max(1, numberOf(properties, "w:gridSpan") ?? 1),
      );
    }
    grid.push(places);
  }
  const headerRows = rows.findIndex((row) => !switchOf(childOf(row, "w:trPr"), "w:tblHeader"));
  return tableBlocks(withoutSlivers(grid, table), headerRows, story.asides);
}
