// An export is a picture of one moment. Imported later, its cells would set back all that has changed since.
import { looksLikeId } from "../../../core/ids.js";
import { distinct, groupBy } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import type { Entity, Line } from "../../../store/inventory-tables.js";
import { mention } from "../../kernel/kinds.js";
import { refusalOf } from "../../sheets/problems.js";
import type { PlannedRow } from "../plan/planned-rows.js";
import type { Planning } from "../plan/planning.js";
import { lineCells, recordCells } from "./cells.js";
import type { ComparedCell } from "./compared-cell.js";
import { checkIdsAreKept, checkParents, hasLostZeros, refuseCopiedIds, restoreOverrides } from "./mishaps.js";
import { type States, statesOf } from "./states.js";

const MOST_EXPORTS = 20;

const shown = (text: string | null) => (text === null ? "nothing" : quote(text));

const isEdited = ({ inFile, exported }: ComparedCell) => inFile !== exported;

function settleCell(planning: Planning, row: PlannedRow, record: Entity, cell: ComparedCell): void {
  const { field, of, inFile, exported, present } = cell;
  const isNewer = present !== exported && present !== inFile;
  const what = `${field}${of ? ` (${of})` : ""}`;
  if (hasLostZeros(cell)) {
    cell.leave();
    planning.warnings.push(
      `Row ${row.row}: the ${what} ${shown(exported)} has lost its leading zeros, as in a CSV that Excel saved. That cell is not written.`,
    );
  } else if (!planning.to.keepNewer) {
    const effect = isEdited(cell) ? `overwrites it with ${shown(inFile)}` : "sets it back";
    if (isNewer)
      planning.warnings.push(
        `Row ${row.row}: the ${what} of ${mention(record)} has gone from ${shown(exported)} to ${shown(present)} since the export, and this ${effect}. \`keepNewer\` prevents that.`,
      );
  } else if (!isEdited(cell)) cell.leave();
  else if (isNewer) {
    const problem = `was ${shown(exported)} in the export, and has changed on both sides: to ${shown(inFile)} in this file, and to ${shown(present)} in the plant. Put the one to keep in both, or empty the cell`;
    planning.refuse(row, field, inFile, "CHANGED_ON_BOTH_SIDES", problem);
  }
}

/** Tells whether the row stays. */
function settleGoneRecord(
  planning: Planning,
  row: PlannedRow,
  record: Entity,
  cells: ComparedCell[],
  isMerged: boolean,
): boolean {
  const gone = `${mention(record)} has been ${isMerged ? "merged into another" : "deleted"} since the export`;
  if (!planning.to.keepNewer) {
    if (!isMerged)
      planning.warnings.push(`Row ${row.row}: the ${gone}, and this makes it again. \`keepNewer\` prevents that.`);
    return true;
  }
  const edited = cells.find(isEdited);
  if (edited)
    planning.refuse(
      row,
      edited.field,
      edited.inFile,
      "CHANGED_ON_BOTH_SIDES",
      `was changed from ${shown(edited.exported)}, and the ${gone}. Remove the row`,
    );
  else planning.warnings.push(`Row ${row.row} is left out: the ${gone}.`);
  return edited !== undefined;
}

/** Gives the line that each row was made from. Of several lines for one part, the one that it still agrees with. */
function linesOfRows(rows: PlannedRow[], { then }: States, holderIdOf: (row: PlannedRow) => string | undefined) {
  const lineOf = new Map<PlannedRow, Line>();
  for (const siblings of groupBy(rows, ({ parent }) => parent).values()) {
    const holderId = siblings[0] && holderIdOf(siblings[0]);
    const unclaimed = groupBy(holderId ? then.owned("lines", holderId) : [], ({ itemId }) => itemId);
    for (const mustAgree of [true, false]) {
      for (const row of siblings.filter((each) => !lineOf.has(each))) {
        const lines = unclaimed.get(row.id ?? "") ?? [];
        const index = lines.findIndex(
          (line) => !mustAgree || (line.quantity === row.quantity && line.position === (row.link?.position ?? null)),
        );
        const [line] = index < 0 ? [] : lines.splice(index, 1);
        if (line) lineOf.set(row, line);
      }
    }
  }
  return lineOf;
}

/** Gives the rows to leave out. */
async function compareExport(
  planning: Planning,
  stamp: string,
  rows: PlannedRow[],
  all: Map<number, PlannedRow>,
): Promise<PlannedRow[]> {
  const ids = distinct(rows.map(({ id }) => id));
  const states = await statesOf(planning.work, stamp, ids);
  if (!states) return [];
  const { then, now } = states;
  const mergedIds = new Set(
    (
      await planning.work.rows(
        "aliases",
        "formerId",
        ids.filter((id) => !now.records.has(id)),
      )
    ).map(({ formerId }) => formerId),
  );

  /** The lines of another machine than the file's own are not those that were exported. */
  function holderIdOf({ parent }: PlannedRow): string | undefined {
    const { id = "", type } = all.get(parent ?? 0) ?? {};
    const records = distinct([then.records.get(id), now.records.get(id)]);
    const names = distinct(records.flatMap((record) => [record.id, record.name, record.reference])).map(fold);
    return type === "machine" && planning.to.machine && !names.includes(fold(planning.to.machine)) ? undefined : id;
  }

  const lineOf = linesOfRows(rows, states, holderIdOf);
  for (const [row, line] of lineOf) restoreOverrides(row, line);
  checkParents(planning, rows, states, lineOf, holderIdOf);
  refuseCopiedIds(planning, rows, states);
  const leftOut: PlannedRow[] = [];
  for (const row of rows) {
    const was = then.records.get(row.id ?? "");
    if (!was) continue;
    const line = lineOf.get(row);
    const cells = [...recordCells(row, states, was), ...(line ? lineCells(row, states, line) : [])];
    if (now.records.has(was.id)) for (const cell of cells) settleCell(planning, row, was, cell);
    else if (!settleGoneRecord(planning, row, was, cells, mergedIds.has(was.id))) leftOut.push(row);
  }
  return leftOut;
}

/** Warns of what the rows would set back or, with `keepNewer`, leaves in them only what the person changed. */
export async function compareWithExport(planning: Planning, rows: PlannedRow[]): Promise<PlannedRow[]> {
  await checkIdsAreKept(planning, rows);
  const ours = rows.filter(({ id }) => id !== undefined && looksLikeId(id));
  const byStamp = groupBy(ours, ({ exportedAt }) => exportedAt);
  if (byStamp.size > MOST_EXPORTS)
    throw refusalOf("TOO_LARGE", `the rows come from over ${MOST_EXPORTS} exports. Split the file`);
  if (planning.to.keepNewer && byStamp.has(undefined))
    planning.warnings.push(
      "Rows with no exportedAt do not say when they were exported, so all their cells are written.",
    );

  const byNumber = new Map(rows.map((row) => [row.row, row]));
  const gone = new Set<number | undefined>();
  for (const [stamp, some] of byStamp)
    for (const { row } of stamp ? await compareExport(planning, stamp, some, byNumber) : []) gone.add(row);
  for (const row of rows)
    if (row.parent !== undefined && gone.has(row.parent)) Object.assign(row, { parent: undefined, isUnfitted: true });
  return rows.filter(({ row }) => !gone.has(row));
}
