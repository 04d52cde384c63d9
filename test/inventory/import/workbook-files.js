// Workbooks spelled out part by part, so that a test can hold exactly what one program or another writes.
import { strToU8, zipSync } from "fflate";
import { letterOf } from "../../../dist/inventory/sheets/grid.js";

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");

export const zipOf = (parts) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)]))));

const relationsOf = (targets) =>
  `<Relationships>${targets.map(([type, target], index) => `<Relationship Id="rId${index}" Type="${RELATIONS}/${type}" Target="${target}"/>`).join("")}</Relationships>`;

/**
 * A sheet is `{rows, state, before, after}`, with XML before and after its rows. A row is its cells, or `{cells, marks}`
 * with its attributes. A cell is a value, or `{value, format, isStruck, fill, formula, type, runs, at}`.
 */
export function xlsxWith(sheets, settings = "") {
  const formats = [];
  const fills = [];
  const styles = ['<xf numFmtId="0" fontId="0"/>'];
  function styleOf({ format, isStruck, fill }) {
    if (!format && !isStruck && !fill) return 0;
    const id = typeof format === "string" ? 163 + formats.push(format) : (format ?? 0);
    return (
      styles.push(`<xf numFmtId="${id}" fontId="${isStruck ? 1 : 0}" fillId="${fill ? 1 + fills.push(fill) : 0}"/>`) - 1
    );
  }
  function cellOf(given, place) {
    const cell = typeof given === "object" ? given : { value: given };
    const { value, formula, runs } = cell;
    const start = (type) => `<c r="${cell.at ?? place}" s="${styleOf(cell)}" t="${cell.type ?? type}">`;
    const runOf = ([text, font]) => `<r>${font ? `<rPr>${font}</rPr>` : ""}<t xml:space="preserve">${text}</t></r>`;
    if (runs) return `${start("inlineStr")}<is>${runs.map(runOf).join("")}</is></c>`;
    if (typeof value === "string" && !cell.type) return `${start("inlineStr")}<is><t>${escaped(value)}</t></is></c>`;
    return `${start("n")}${formula ? `<f>${escaped(formula)}</f>` : ""}<v>${value ?? ""}</v></c>`;
  }
  const rowOf = (row, index) =>
    `<row r="${index + 1}" ${row.marks ?? ""}>${(row.cells ?? row).map((cell, column) => cellOf(cell, letterOf(column) + (index + 1))).join("")}</row>`;
  const all = Object.entries(sheets);
  const parts = all.map(([, { rows, before = "", after = "" }], index) => [
    `xl/worksheets/sheet${index}.xml`,
    `<worksheet ${MAIN}>${before}<sheetData>${rows.map(rowOf).join("")}</sheetData>${after}</worksheet>`,
  ]);
  return zipOf({
    ...Object.fromEntries(parts),
    "[Content_Types].xml": "<Types/>",
    "_rels/.rels": relationsOf([["officeDocument", "xl/workbook.xml"]]),
    "xl/_rels/workbook.xml.rels": relationsOf([
      ...parts.map(([path]) => ["worksheet", `/${path}`]),
      ["styles", "styles.xml"],
    ]),
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}">${settings}<sheets>${all.map(([name, { state = "visible" }], index) => `<sheet name="${name}" sheetId="${index + 1}" state="${state}" r:id="rId${index}"/>`).join("")}</sheets></workbook>`,
    "xl/styles.xml": `<styleSheet ${MAIN}><numFmts>${formats.map((code, index) => `<numFmt numFmtId="${164 + index}" formatCode="${escaped(code)}"/>`).join("")}</numFmts><fonts><font/><font><strike/></font></fonts><fills><fill/><fill/>${fills.map((rgb) => `<fill><patternFill patternType="solid"><fgColor rgb="FF${rgb}"/></patternFill></fill>`).join("")}</fills><cellXfs>${styles.join("")}</cellXfs></styleSheet>`,
  });
}

export const odsCell = (text, attributes = 'office:value-type="string"') =>
  `<table:table-cell ${attributes}><text:p>${text}</text:p></table:table-cell>`;

export const odsRow = (cells, attributes = "") =>
  `<table:table-row ${attributes}>${cells.map((cell) => (cell.startsWith("<") ? cell : odsCell(cell))).join("")}</table:table-row>`;

export const odsWith = (rows, more) =>
  zipOf({
    mimetype: "application/vnd.oasis.opendocument.spreadsheet",
    "content.xml": `<office:document-content><office:body><office:spreadsheet><table:table table:name="Parts">${rows.join("")}</table:table></office:spreadsheet></office:body></office:document-content>`,
    ...more,
  });
