// What the library does not tell of a whole XLSX workbook, seen from single attributes of its small parts.
import { strFromU8, unzipSync } from "fflate";
import { xlsxTabsOf } from "./xlsx-tabs.js";

export interface XlsxSettings {
  is1904: boolean;
  /** Whether the writer asks whoever opens the file to work out its formulas. */
  asksToCalculate: boolean;
  /** Whether any style may change how a cell is read. Styles cost memory for each cell, and an export has one on all. */
  hasTellingStyles: boolean;
  /** The tabs that have cells, when some have none. */
  sheets?: number[];
}

const GENERAL_AND_TEXT = ["0", "49"];

function hasTellingStyles(styles: string): boolean {
  const plain = new Set(GENERAL_AND_TEXT);
  for (const [, id] of styles.matchAll(/numFmtId="(\d+)" formatCode="(?:@|General)"/g)) plain.add(id ?? "");
  const ids = [...styles.matchAll(/numFmtId=["'](\d+)/g)];
  return ids.length === 0 || /strike|\sindent=["'][1-9]/.test(styles) || ids.some(([, id]) => !plain.has(id ?? ""));
}

export function xlsxSettingsOf(bytes: Buffer): XlsxSettings {
  const xmlOf = (path: RegExp) =>
    Object.values(unzipSync(bytes, { filter: ({ name }) => path.test(name) }))
      .map((part) => strFromU8(part))
      .join("");
  const workbook = xmlOf(/(^|\/)workbook\d*\.xml$/i);
  return {
    is1904: /\sdate1904=["'](1|true)/.test(workbook),
    asksToCalculate: /\sfullCalcOnLoad=["'](1|true)/.test(workbook),
    hasTellingStyles: hasTellingStyles(xmlOf(/(^|\/)styles\d*\.xml$/i)),
    sheets: /(chart|dialog|macro)sheets\//i.test(xmlOf(/workbook\d*\.xml\.rels$/i))
      ? xlsxTabsOf(bytes).flatMap(({ hasCells }, index) => (hasCells ? [index] : []))
      : undefined,
  };
}
