import { BoxIndex } from "./box-index.js";
import { grown, heightOf, holdsMiddle, widthOf } from "./boxes.js";
import { type Grid, gridsOf, wholeRules } from "./grids.js";
import { type Item, linesOf } from "./lines.js";
import { ruledTable } from "./ruled-tables.js";
import { shadedPatches } from "./shading.js";
import { type DrawnMarks, type Findings, noFindings, type Sheet } from "./sheet.js";
import { columnsOfText } from "./text-columns.js";
import { blocksOfColumn } from "./unruled-tables.js";

/** Puts each ruled table in the place of its words. */
function withRuledTables(words: Item[], grids: Grid[], sheet: Sheet): Item[] {
  if (grids.length === 0) return words;
  const index = new BoxIndex(words);
  const loose = new Set(words);
  const tables: Item[] = [];
  for (const grid of grids) {
    const { left, top, right, bottom } = grid;
    const inside = [...index.touching(grid).filter((word) => loose.has(word)), ...tables].filter((item) =>
      holdsMiddle(grown(grid, -2), item),
    );
    const text = ruledTable(grid, inside, sheet);
    if (text === undefined) continue;
    for (const word of inside) loose.delete(word);
    tables.push({ left, top, right, bottom, text, isTable: true });
  }
  return [...loose, ...tables];
}

/** A page's text in reading order: paragraphs with blank lines between them, and tables as Markdown pipe tables. */
export function layOut(marks: DrawnMarks, findings: Findings = noFindings()): string {
  const words = marks.words.filter(
    (word) => word.text.trim() !== "" && Number.isFinite(widthOf(word) + heightOf(word)),
  );
  const whole = wholeRules(marks.rules);
  const rules = new BoxIndex(whole);
  const sheet: Sheet = {
    ...findings,
    rules,
    segments: new BoxIndex(marks.rules),
    icons: new BoxIndex(marks.icons ?? []),
    fills: new BoxIndex(marks.fills ?? []),
  };
  const grids = gridsOf(whole, rules);
  const items = withRuledTables([...words, ...shadedPatches(marks.fills ?? [], words, grids)], grids, sheet);
  return columnsOfText(linesOf(items), rules)
    .flatMap((column) => blocksOfColumn(column, sheet))
    .join("\n\n");
}
