// The parser's rows, made ready for matching: what they say of a link is set apart from what they say of a record.
import { filled, keysOf } from "../../../core/lists.js";
import type { Line } from "../../../store/inventory-tables.js";
import { CATALOGUE_FIELDS } from "../../sheets/fields.js";
import type { SheetRow } from "../../sheets/rows.js";
import type { OVERRIDES } from "../../subjects/structure/lines.js";

export type LinkCells = Partial<Pick<Line, (typeof OVERRIDES)[number]>>;

export interface PlannedRow extends SheetRow {
  link?: LinkCells;
  /** The line that an export made this row from. */
  lineId?: string;
}

export function withLinkApart(given: SheetRow): PlannedRow {
  const { position, serialNumber, overrides = "" } = given;
  const overridden = keysOf(CATALOGUE_FIELDS).filter(
    (field) => given[CATALOGUE_FIELDS[field]] !== undefined || overrides.split(/[\s,]/).includes(field),
  );
  if (overridden.length === 0 && !position && !serialNumber) return given;
  const link: LinkCells = filled({ position, serialNumber });
  const row: PlannedRow = { ...given, link };
  for (const field of overridden) {
    link[field] = given[field];
    row[field] = given[CATALOGUE_FIELDS[field]];
  }
  return row;
}
