import { filled, firstOf } from "../../core/lists.js";
import { clip } from "../../core/text.js";
import type { Edit } from "../kernel/edits.js";
import { actionOf, byRecord } from "../kernel/edits.js";
import { differencesOf } from "../kernel/history/diff.js";
import { entriesOf } from "../kernel/history/entries.js";
import type { UnitOfWork } from "../kernel/unit-of-work.js";
import type { CustomCell } from "../sheets/rows.js";
import type { PlannedRow } from "./plan/planned-rows.js";

const ROWS = 5;
const UPDATES = 10;
const CELLS = 20;

const byName = (cells: CustomCell[] | undefined) =>
  cells &&
  Object.fromEntries(
    cells
      .slice(0, CELLS)
      .map(({ name, value, asMeasure }) => [name, clip(asMeasure && "text" in asMeasure ? asMeasure.text : value)]),
  );

function rowView({ custom, nameplate, supplies, description, address, ...row }: PlannedRow) {
  const {
    leftOut,
    looksLike,
    lineId,
    exportedAt,
    overrides,
    position,
    serialNumber,
    catalogueName,
    catalogueReference,
    cataloguePrix,
    ...cells
  } = row;
  return {
    ...filled({ ...cells, description: description && clip(description), address: address && clip(address) }),
    ...filled({ constructeurs: supplies?.slice(0, CELLS), fields: byName(custom), nameplate: byName(nameplate) }),
  };
}

/** The first rows as they were understood, and what the first updates change. */
export async function sampleOf(work: UnitOfWork, rows: PlannedRow[], edits: Edit[]) {
  const updated = byRecord(edits).filter(([, own]) => actionOf(own) === "update");
  const updates = (await entriesOf(work, updated.slice(0, UPDATES))).map(({ edits: own, names, ...about }) => ({
    ...about,
    ...firstOf("diff", differencesOf(work.schema, { edits: own, names }), { shown: CELLS }),
  }));
  return { rows: rows.slice(0, ROWS).map(rowView), updates };
}
