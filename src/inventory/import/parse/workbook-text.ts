import { readFile } from "node:fs/promises";
import { listed } from "../../../core/lists.js";
import { quote } from "../../../core/text.js";
import { type Extracted, type FileToRead, noText } from "../../../search/extraction/pages.js";
import { unlessRefused } from "../../../search/extraction/refusal.js";
import { Asides } from "../../../search/extraction/writing/asides.js";
import { type Block, paragraphsOf } from "../../../search/extraction/writing/blocks.js";
import { inlineText } from "../../../search/extraction/writing/inline.js";
import { pagesOfBlocks } from "../../../search/extraction/writing/paging.js";
import { type Cell, isFilled, letterOf, textOf, Unreadable } from "../../sheets/grid.js";
import { BadFile } from "../../sheets/problems.js";
import { readWorkbook } from "./workbook.js";
import { type Row, sheetBlocks } from "./workbook-text-tables.js";
import { readShownSheets, type ShownSheet } from "./workbook-text-xlsx.js";

const UNSEEN = "Only in XLSX are notes, drawings and exponents seen: here 10^6 may be read as 106.";

const plain = (text: string) => inlineText([{ text }]);

function importedText(cell: Cell, asides: Asides): string {
  const isUnsaved = cell instanceof Unreadable && cell.text.startsWith("=");
  return isUnsaved ? asides.unread("formula with no saved result") : plain(textOf(cell));
}

function rowsInSight({ grid, layout, details }: ShownSheet, asides: Asides): Row[] {
  const width = grid.reduce((widest, cells) => Math.max(widest, cells.length), 0);
  const rows = grid.map(
    (cells, row): Row =>
      cells.map((cell, column) => {
        const text = details ? textOf(cell) : importedText(cell, asides);
        const isBold = details?.boldCells.has(`${row},${column}`) === true;
        return text === ""
          ? undefined
          : { blocks: paragraphsOf(text), isFigure: /^[^\p{L}]{0,3}\d/u.test(text), isBold };
      }),
  );
  const blank: Row = Array.from({ length: width });
  for (const { top, left, bottom, right } of layout.merged) {
    const cell = rows[top]?.[left];
    if (!cell) continue;
    for (let row = top; row <= bottom; row++) {
      if (!rows[row]?.length) rows[row] = [...blank];
      rows[row]?.fill(cell, left, right + 1);
    }
  }
  const inSight = <Item>(row: Item[]) => row.filter((_, column) => !layout.hiddenColumns.has(column));
  const fillsIn = (row: number) =>
    details?.fills.size ? inSight(blank.map((_, column) => details.fills.get(`${row},${column}`))) : undefined;
  return rows
    .map((cells, row) => (cells.length > 0 ? Object.assign(inSight(cells), { fills: fillsIn(row) }) : cells))
    .filter((_, row) => !layout.hiddenRows.has(row));
}

/** Only what has something in it is worth a word. */
function hiddenParts({ name, grid, layout }: ShownSheet): string[] {
  const rows = [...layout.hiddenRows].filter((row) => grid[row]?.some(isFilled)).map((row) => String(row + 1));
  const width = grid.find(({ length }) => length > 0)?.length ?? 0;
  const columns = [...layout.hiddenColumns]
    .filter((column) => column < width && grid.some((cells) => isFilled(cells[column])))
    .map(letterOf);
  return Object.entries({ rows, columns })
    .filter(([, places]) => places.length > 0)
    .map(([what, places]) => `Hidden ${what} of the sheet ${quote(plain(name))} are left out: ${listed(places)}.`);
}

function blocksOf(sheet: ShownSheet, asides: Asides): Block[] {
  const blocks = [...sheetBlocks(rowsInSight(sheet, asides), asides), ...(sheet.details?.drawn ?? [])];
  const problems = [...hiddenParts(sheet), ...sheet.warnings, ...(sheet.details ? [] : [UNSEEN])]
    .map((problem) => asides.problem(problem))
    .join("");
  if (blocks.length === 0) return hiddenParts(sheet).length > 0 ? paragraphsOf(problems) : [];
  // Each page of a long table repeats its header, and so these problems too.
  const marked = blocks.map((block) =>
    block.kind === "table" ? { ...block, header: block.header.with(0, block.header[0] + problems) } : block,
  );
  return [{ kind: "heading", level: 1, text: plain(sheet.name) + problems }, ...marked];
}

/** The importer's messages follow a file's name, and speak of importing. */
function reasonOf({ message }: BadFile): string {
  const sentence = message
    .replace(/^the file is named \.xlsx, and is /, "it is ")
    .replace("import that", "attach that");
  return `${sentence.charAt(0).toUpperCase()}${sentence.slice(1)}.`;
}

/** An attached workbook as text: each sheet in sight as a heading and its tables. */
export default async function readWorkbookText({ path }: FileToRead): Promise<Extracted> {
  const asides = new Asides();
  let sheets: ShownSheet[];
  try {
    sheets = await readWorkbook(await readFile(path), ".xlsx", (bytes) => readShownSheets(bytes, asides));
  } catch (error) {
    if (error instanceof BadFile) return noText(reasonOf(error));
    throw error;
  }
  const hidden = sheets.filter(({ isHidden }) => isHidden).map(({ name }) => quote(plain(name)));
  const { pages, problem } = await unlessRefused(async () =>
    pagesOfBlocks(
      sheets.flatMap((sheet) => (sheet.isHidden ? [] : blocksOf(sheet, asides))),
      asides,
    ),
  );
  const problems = [problem, hidden.length > 0 && `Hidden sheets are left out: ${listed(hidden)}.`];
  return { pages, problem: problems.filter(Boolean).join(" ") || null };
}
