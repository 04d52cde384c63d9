import { isObject } from "../../../core/lists.js";
import { visibleText } from "../../../core/text.js";
import { BadCell } from "../../sheets/cells.js";
import type { Subject } from "../../sheets/fields.js";
import { type Cell, textOf } from "../../sheets/grid.js";
import { BadFile } from "../../sheets/problems.js";

/** How exports with no `exportedAt` begin. */
const OPENINGS = [
  "id,type,name,reference,description,",
  "level,id,type,name,reference,quantity,",
  "id,type,name,address,city,contact,description,",
  "id,type,name,email,phone,website,",
];

/** Refuses a parts list taken for anything else, whose quantities would become stock. */
export function isOwnExport(header: Cell[], subject: Subject): boolean {
  const headers = header.map(textOf);
  const line = `${headers.join()},`;
  const isExport = headers.includes("exportedAt") || OPENINGS.some((opening) => line.startsWith(opening));
  const isPartsList = headers.includes("quantity") && (headers.includes("level") || !headers.includes("stock"));
  if (isExport && subject !== "bom" && isPartsList)
    throw new BadFile(
      "WRONG_SUBJECT",
      `the file is an exported parts list, not a list of ${subject}. Set \`as\` to bom`,
    );
  return isExport;
}

const notFields = () => new BadCell('must be JSON as it was exported, such as {"field:Colour":"red"}', "DAMAGED_CELL");

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw notFields();
  }
}

/** The fields for which an export had no column. */
export function otherFieldsIn(text: string) {
  const byHeader = jsonIn(text);
  if (!isObject(byHeader)) throw notFields();
  return Object.entries(byHeader).map(([header, value]) => {
    const [, prefix, name] = /^(field|nameplate):(.+)$/s.exec(visibleText(header)) ?? [];
    if (!name || typeof value === "object") throw notFields();
    return { isNameplate: prefix === "nameplate", name, value: visibleText(String(value)).trim() };
  });
}
