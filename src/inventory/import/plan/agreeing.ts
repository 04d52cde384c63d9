// Several rows may stand for one record, and must then say the same of it.
import { groupBy } from "../../../core/lists.js";
import { compareText, fold, quote } from "../../../core/text.js";
import type { SheetField } from "../../sheets/fields.js";
import type { SheetRow, TextField } from "../../sheets/rows.js";
import type { Planning } from "./planning.js";

export interface Said {
  row: SheetRow;
  value: string;
}

export type SomeRows = [SheetRow, ...SheetRow[]];

/** The first value that a record's rows give. A parts list repeats its parts, and often in other words. */
export function firstSaid(planning: Planning, field: SheetField, said: Said[]): string | undefined {
  const [first, ...others] = said;
  if (!first) return undefined;
  for (const { row, value } of others) {
    if (fold(value) === fold(first.value)) continue;
    const problem = `differs from ${quote(first.value)} on row ${first.row.row}, which is the same record`;
    if (planning.to.as === "bom")
      planning.warnings.push(`Row ${row.row}: ${field} ${quote(value)} ${problem}. The first is kept.`);
    else
      planning.refuse(
        row,
        field,
        value,
        "ROWS_DISAGREE",
        `${problem}. Make them agree, or give each its own reference`,
      );
  }
  return first.value;
}

export function agreed(planning: Planning, rows: SheetRow[], field: TextField): string | undefined {
  if (rows.length === 1) return rows[0]?.[field];
  const said: Said[] = [];
  for (const row of rows) {
    const value = row[field];
    if (value !== undefined) said.push({ row, value });
  }
  return firstSaid(planning, field, said);
}

export const hasSome = (rows: SheetRow[]): rows is SomeRows => rows.length > 0;

/** A sheet from before a merge has rows for each of the records. Those of the kept one come first, and win. */
export function byFormerRecord({ formerRows }: Planning, rows: SheetRow[]): SomeRows[] {
  if (formerRows.size === 0) return [rows].filter(hasSome);
  const keyOf = (row: SheetRow) => (formerRows.has(row) ? fold(row.id ?? row.reference ?? row.name ?? "") : "");
  return [...groupBy(rows, keyOf)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, some]) => some)
    .filter(hasSome);
}

/** The columns that are left out, and in which two of these rows say different things. */
export function differencesLeftOut(rows: SheetRow[]): string[] {
  const columns = new Set(rows.flatMap(({ leftOut }) => (leftOut ? Object.keys(leftOut) : [])));
  const saidIn = (column: string) =>
    new Set(rows.flatMap(({ leftOut }) => (leftOut?.[column] ? fold(leftOut[column]) : [])));
  return [...columns].filter((column) => saidIn(column).size > 1);
}
