// What people do to an export by mishap, and that would be written as if they meant it.
import { groupBy, keysOf } from "../../../core/lists.js";
import { quote } from "../../../core/text.js";
import type { Line } from "../../../store/inventory-tables.js";
import { mention } from "../../kernel/kinds.js";
import { CATALOGUE_FIELDS } from "../../sheets/fields.js";
import { refusalOf } from "../../sheets/problems.js";
import type { PlannedRow } from "../plan/planned-rows.js";
import type { Planning } from "../plan/planning.js";
import type { ComparedCell } from "./compared-cell.js";
import { isStale, type States } from "./states.js";

/** Excel takes 000420 in a CSV for a number, and saves 420. */
export const hasLostZeros = ({ inFile, exported }: ComparedCell) =>
  inFile !== exported && /^\d+$/.test(inFile) && exported?.replace(/^0+(?=\d)/, "") === inFile;

/** With its ids deleted, a row cannot be set beside what it held. That matters once the plant has changed. */
export async function checkIdsAreKept({ work, to, labels, warnings }: Planning, rows: PlannedRow[]): Promise<void> {
  const stamp = labels.id ? undefined : rows.find(({ exportedAt }) => exportedAt)?.exportedAt;
  if (!stamp || !(await isStale(work, stamp))) return;
  const problem = "the plant has changed since this export, and with no id column its rows cannot be compared with it";
  if (to.keepNewer) throw refusalOf("WHICH_RECORD", `${problem}. Put that column back, or export again`);
  warnings.push(`All cells are written: ${problem}.`);
}

/** A row that was copied to make a new record, id and all, would rename the old one. */
export function refuseCopiedIds(planning: Planning, rows: PlannedRow[], { then }: States): void {
  for (const [id = "", same] of groupBy(rows, ({ id }) => id)) {
    const was = then.records.get(id);
    if (!was || same.length < 2) continue;
    const field = was.reference ? "reference" : "name";
    const original = same.find((row) => row[field] === was[field]);
    if (!original) continue;
    const problem = `differs from ${quote(was[field] ?? "")} on row ${original.row}, which has the same id. For a new record, empty this row's id. To rename it, do so on each of its rows`;
    for (const row of same.filter((each) => each[field] && each[field] !== was[field]))
      planning.refuse(row, field, row[field], "ROWS_DISAGREE", problem);
  }
}

/** A cell that showed a link's own value is still the link's when the columns that said so are deleted. */
export function restoreOverrides(row: PlannedRow, line: Line): void {
  for (const field of keysOf(CATALOGUE_FIELDS)) {
    if (line[field] === null || (row.link && field in row.link) || row[field] === undefined) continue;
    row.link = { ...row.link, [field]: row[field] };
    delete row[field];
  }
}

/** Levels give a tree by the order of the rows, so sorting them puts parts under other parents. */
export function checkParents(
  planning: Planning,
  rows: PlannedRow[],
  { then }: States,
  lineOf: Map<PlannedRow, Line>,
  holderIdOf: (row: PlannedRow) => string | undefined,
): void {
  const strays = rows.filter((row) => !lineOf.has(row) && !row.isUnfitted);
  if (planning.to.as !== "bom" || strays.length === 0) return;
  const listed = new Set(lineOf.values());
  const ids = new Set(rows.map(({ id = "" }) => id));
  const vacant = [...ids].flatMap((id) => then.owned("lines", id)).filter((line) => !listed.has(line));
  const vacantLineOf = new Map(vacant.map((line) => [line.itemId, line]));
  for (const row of strays) {
    const [part, holder] = [row.id, holderIdOf(row)].map((id) => then.records.get(id ?? ""));
    if (!part || !holder) continue;
    const former = then.records.get(vacantLineOf.get(part.id)?.ownerId ?? "");
    if (former) {
      const problem = `puts it in the ${mention(holder)}, and it was exported in the ${mention(former)}. If the rows were sorted, put them back in order. An import moves no part: to fit it here too, empty this row's exportedAt`;
      planning.refuse(row, "level", row.level, "BAD_LEVEL", problem);
    } else planning.warnings.push(`Row ${row.row} adds the ${mention(part)} to the ${mention(holder)}.`);
  }
}
