import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { readOds } from "hucre/ods";
import type { CellValue, Sheet as LibrarySheet } from "hucre/xlsx";
import { type Cell, Formatted, plainLayout } from "../../sheets/grid.js";
import { shownAmount } from "./number-formats.js";
import {
  errorCell,
  indentsOf,
  intoGrid,
  lockedWorkbook,
  mergeCells,
  plainCell,
  spansTooMuch,
  tooManyCells,
  unsavedFormula,
  type WorkbookSheet,
} from "./workbook-sheets.js";

const PARTS = ["mimetype", "content.xml", "styles.xml", "META-INF/manifest.xml"];
/** The library skips every row that is inside one of these: groups, and the rows that are printed on each page. */
const ROW_WRAPPERS = /<\/?table:table-(row-group|header-rows|rows)(\s[^<>]*)?>/g;
/** The library would make a cell of each of the million empty ones that a style is repeated over. */
const CELL_STYLE = / table:style-name="[^"]*"/;
/** Without its type, the library gives a cell's text as it is shown. */
const VALUE_TYPES = / (office|calcext):value-type="\w+"/g;
const TABLE_TAGS = /<table:[^<>]*>/g;
/** A formula whose result is empty text has this, and one with no saved result has nothing. The library sees neither. */
const EMPTY_TEXT = /<text:p\/>(?=<\/table:table-cell>)/g;
const DURATION = /^(-?)PT(\d+)H0?(-?\d+)M([\d.]+)S$/;

/** What the library does not tell, each by the attribute or the element that a file then has. */
const UNSEEN: [RegExp, string][] = [
  [/<table:table-row\s[^<>]*table:visibility="(collapse|filter)"/, "hidden rows"],
  [/<table:table-column\s[^<>]*table:visibility="collapse"/, "hidden columns"],
  [/<style:table-properties\s[^<>]*table:display="false"/, "hidden sheets"],
  [/style:text-line-through-style="(?!none)/, "struck text"],
  [/<table:table-row-group[\s>]/, "grouped rows"],
];

const withoutAttribute = (xml: string, attribute: RegExp) =>
  xml.replace(TABLE_TAGS, (tag) => tag.replace(attribute, ""));

async function librarySheetsOf(mimetype: Uint8Array, content: string): Promise<LibrarySheet[]> {
  try {
    return (await readOds(zipSync({ mimetype, "content.xml": strToU8(content) }, { level: 0 }))).sheets;
  } catch (error) {
    throw spansTooMuch(error) ? tooManyCells() : error;
  }
}

function warningsOf(...parts: string[]): string[] {
  const unseen = UNSEEN.filter(([sign]) => parts.some((xml) => sign.test(xml))).map(([, what]) => what);
  if (unseen.length === 0) return [];
  return [
    `The file has ${unseen.join(", ")}. In ODS that is not seen: all of it is read like the rest. Save it as XLSX to have it read as shown.`,
  ];
}

/** The text is in the writer's language, as in 1 234,50: a number that is only spelled that way stays a number. */
function numberCell(value: number, text: string): Cell {
  const isPlain = /^-?(0|[1-9]\d{0,2}([\s.,']\d{3})*|[1-9]\d*)([.,]\d+)?$/.test(text);
  if (!isPlain) return shownAmount(value, text);
  const decimals = /[.,](\d+)$/.exec(text)?.[1]?.length ?? 0;
  const padded = value.toFixed(Math.min(decimals, 20));
  return padded.replace(/\D/g, "") === text.replace(/\D/g, "") ? shownAmount(value, padded) : value;
}

function cellOf(value: Exclude<CellValue, null>, text: string): Cell {
  if (typeof value === "number" && Number.isFinite(value))
    // Older programs give an error the value 0.
    return /^(#[A-Z].*[!?A]|Err:\d{3})$/.test(text) ? errorCell(text) : numberCell(value, text);
  const time = typeof value === "string" && value !== text && DURATION.exec(value);
  if (!time) return plainCell(value);
  const [, sign, hours, minutes, seconds] = time;
  const days = (Number(hours) + Number(minutes) / 60 + Number(seconds) / 3600) / 24;
  return new Formatted(sign ? -days : days, text || `${sign}${hours}:${minutes}:${seconds}`, false);
}

export async function readOdsSheets(bytes: Buffer): Promise<WorkbookSheet[]> {
  const parts = unzipSync(bytes, { filter: ({ name }) => PARTS.includes(name) });
  const xmlOf = (name: string) => strFromU8(parts[name] ?? new Uint8Array());
  if (xmlOf("META-INF/manifest.xml").includes(":encryption-data")) throw lockedWorkbook();
  const mimetype = parts.mimetype ?? new Uint8Array();
  const original = xmlOf("content.xml");
  const warnings = warningsOf(original, xmlOf("styles.xml"));
  const content = withoutAttribute(original, CELL_STYLE)
    .replace(ROW_WRAPPERS, "")
    .replace(EMPTY_TEXT, "<text:p><text:s/></text:p>");
  const sheets = await librarySheetsOf(mimetype, content);
  const shown = await librarySheetsOf(mimetype, withoutAttribute(content, VALUE_TYPES));

  return sheets.map((sheet, index) => {
    const indents = indentsOf(sheet);
    const grid = intoGrid(sheet.rows, (value, row, column) => {
      if (value !== null) return cellOf(value, String(shown[index]?.rows[row]?.[column] ?? "").trim());
      const formula = sheet.cells?.get(`${row},${column}`)?.formula;
      return formula ? unsavedFormula(formula) : "";
    });
    const layout = { ...plainLayout(), indents, merged: mergeCells(grid, sheet) };
    return { name: sheet.name, isHidden: false, grid, layout, warnings };
  });
}
