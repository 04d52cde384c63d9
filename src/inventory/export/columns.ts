import { invalid } from "../../core/errors.js";
import { distinct } from "../../core/lists.js";
import { compareNames } from "../../core/natural-order.js";
import { fold } from "../../core/text.js";
import type { ExportCells } from "../kernel/table.js";
import { CATALOGUE_FIELDS, FIELDS, isNumberField, type Subject } from "../sheets/fields.js";
import { MOST_COLUMNS } from "../sheets/limits.js";
import type { SpreadsheetColumn } from "./spreadsheet.js";

/** Excel's cells hold 32,767 characters. */
const LONGEST_CELL = 32_000;
const MOST_OVERFLOW_COLUMNS = 50;

/** Only an import has a use for these. */
const NEVER = ["place", "machine", "otherFields", "exportedAt"];
const NOT_IN_A_PARTS_LIST = ["stock", "bin", "minimum", "maximum", "onOrder", "parent"];
const ONLY_IF_USED: string[] = ["overrides", ...Object.values(CATALOGUE_FIELDS)];
const FIRST_IN_A_PARTS_LIST = ["level", "id", "type", "name", "reference", "quantity"];

const isCustom = (header: string) => /^(field|nameplate):/.test(header);

/** How many rows fill each header. Two spellings of one custom field become one. */
function countHeaders(rows: ExportCells[]): Map<string, number> {
  const spellings = new Map<string, string>();
  const spellingOf = new Map<string, string>();
  const counts = new Map<string, number>();
  for (const row of rows) {
    for (const given of Object.keys(row).filter((header) => row[header])) {
      if (!spellingOf.has(given)) {
        spellingOf.set(given, spellings.get(fold(given)) ?? given);
        spellings.set(fold(given), spellingOf.get(given) ?? given);
      }
      const header = spellingOf.get(given) ?? given;
      if (header !== given) Object.assign(row, { [header]: row[given], [given]: undefined });
      counts.set(header, (counts.get(header) ?? 0) + 1);
    }
  }
  return counts;
}

/** Puts a row's values of these headers in as few JSON objects as fit a cell each. */
function packed(row: ExportCells, headers: Set<string>): string[] {
  const cells: string[][] = [];
  let length = Number.POSITIVE_INFINITY;
  for (const header of Object.keys(row).filter((each) => row[each] && headers.has(each))) {
    const member = `${JSON.stringify(header)}:${JSON.stringify(row[header])}`;
    if (length + member.length + 2 > LONGEST_CELL) {
      cells.push([]);
      length = 0;
    }
    cells.at(-1)?.push(member);
    length += member.length + 1;
  }
  return cells.map((members) => `{${members.join()}}`);
}

/** The rarest custom fields give up their columns, so that the file can be imported. Gives the headers that replace them. */
function overflow(rows: ExportCells[], rarest: Set<string>): string[] {
  const headerAt = (index: number) => (index === 0 ? "otherFields" : `otherFields ${index + 1}`);
  let count = 0;
  for (const row of rows) {
    const cells = packed(row, rarest);
    for (const [index, cell] of cells.entries()) row[headerAt(index)] = cell;
    count = Math.max(count, cells.length);
  }
  if (count > MOST_OVERFLOW_COLUMNS) throw invalid("a record has more custom fields than a row of a sheet can hold");
  return Array.from({ length: count }, (_, index) => headerAt(index));
}

/** Gives the headers, and moves the cells that must go under another. */
export function arrangeColumns(rows: ExportCells[], as: Subject): string[] {
  const counts = countHeaders(rows);
  const leftOut = [
    ...NEVER,
    ...(as === "bom" ? NOT_IN_A_PARTS_LIST : []),
    ...ONLY_IF_USED.filter((header) => !counts.has(header)),
  ];
  const usual = distinct([...(as === "bom" ? FIRST_IN_A_PARTS_LIST : []), ...FIELDS[as]]).filter(
    (header) => !leftOut.includes(header),
  );
  const numberOf = (header: string) => Number(/ (\d+)$/.exec(header)?.[1] ?? 0);
  const numbered = [...counts.keys()]
    .filter((header) => !isCustom(header) && numberOf(header) > 0)
    .sort((a, b) => numberOf(a) - numberOf(b));
  const custom = [...counts.keys()].filter(isCustom).sort(compareNames);

  const room = MOST_COLUMNS - usual.length - numbered.length - 1;
  if (custom.length <= room) return [...usual, ...numbered, ...custom, "exportedAt"];
  const byUse = custom.toSorted((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0));
  // A thousand columns that are nearly all empty help nobody, and take long to read.
  const rarest = new Set(byUse.slice(Math.min(100, room - MOST_OVERFLOW_COLUMNS)));
  return [
    ...usual,
    ...numbered,
    ...custom.filter((header) => !rarest.has(header)),
    ...overflow(rows, rarest),
    "exportedAt",
  ];
}

export function columnOf(header: string): SpreadsheetColumn {
  const isNumber = header === "level" || isNumberField(header.split(" ", 1)[0] ?? "");
  if (isNumber) return { key: header, header, type: "number", width: 10 };
  return { key: header, header, type: "text", width: ["name", "description"].includes(header) ? 40 : 18 };
}
