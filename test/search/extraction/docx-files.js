// Word files spelled out part by part, so that a test can hold exactly what one program or another writes.
import { strToU8, zipSync } from "fflate";
import readDocx from "../../../dist/search/extraction/docx/read.js";
import { readWith } from "./reading.js";

const ROOTS = { header: "w:hdr", footer: "w:ftr", diagramData: "dgm:dataModel" };
const W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';

export const zipOf = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));

/** `parts` are by their id, which is their type and maybe a number: `styles`, `header2`. */
export function docxWith(body, parts = {}) {
  const all = Object.entries(parts).map(([id, xml]) => ({ id, xml, type: id.replace(/\d$/, "") }));
  const rootOf = (type) => ROOTS[type] ?? `w:${type}`;
  return zipOf({
    "word/document.xml": `<w:document ${W}><w:body>${body}</w:body></w:document>`,
    "word/_rels/document.xml.rels": `<Relationships>${all.map(({ id, type }) => `<Relationship Id="${id}" Type="x/${type}" Target="parts/${id}.xml"/>`).join("")}</Relationships>`,
    ...Object.fromEntries(
      all.map(({ id, type, xml }) => [`word/parts/${id}.xml`, `<${rootOf(type)} ${W}>${xml}</${rootOf(type)}>`]),
    ),
  });
}

export const read = (body, parts) => readWith(readDocx, docxWith(body, parts));
export const textOf = async (body, parts) => (await read(body, parts)).text;

export const set = (name, value) => `<w:${name} w:val="${value}"/>`;
export const run = (text, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
const asRuns = (content) => (content.startsWith("<") ? content : run(content));
export const p = (content, properties = "") =>
  `<w:p><w:pPr>${properties}</w:pPr>${[content].flat().map(asRuns).join("")}</w:p>`;
export const style = (id, xml) => `<w:style w:styleId="${id}">${xml}</w:style>`;

export const cell = (content, properties = "") =>
  `<w:tc><w:tcPr>${properties}</w:tcPr>${content.startsWith("<") ? content : p(content)}</w:tc>`;
export const row = (cells, properties = "") =>
  `<w:tr><w:trPr>${properties}</w:trPr>${cells.map((one) => (one.startsWith("<w:tc>") ? one : cell(one))).join("")}</w:tr>`;
export const table = (...rows) => `<w:tbl>${rows.map((one) => (Array.isArray(one) ? row(one) : one)).join("")}</w:tbl>`;
