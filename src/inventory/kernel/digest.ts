import { IDS, sha256 } from "../../core/ids.js";
import type { AnyRow, Edit } from "./edits.js";
import { cell, editsOf, rowOf } from "./edits.js";
import type { Schema } from "./schema.js";

/** What stands for each id that a run has made up. A record goes by what it is, since rows may come in any order. */
export function labelsOfNewRows(edits: readonly Edit[]): Map<string, string> {
  const created = edits.filter(({ before }) => !before);
  const labels = new Map(created.map((edit) => [rowOf(edit).id, `new ${edit.table}`]));
  const namesakes = new Map<string, number>();
  for (const { id, kind, name, reference } of editsOf(created, "entities").map(rowOf)) {
    const label = JSON.stringify([kind, name, reference]);
    const count = (namesakes.get(label) ?? 0) + 1;
    namesakes.set(label, count);
    labels.set(id, `new ${label} ${count}`);
  }
  return labels;
}

function lineOf(schema: Schema, edit: Edit, labels: Map<string, string>, setOutright?: string): string | undefined {
  const { table, before, after } = edit;
  const { roles, pointers } = schema.layout(table);
  const changed = schema.changedColumns(edit);
  const isSum = (column: string) => roles.get(column) === "sum" && column !== setOutright;
  const isUnasked = (column: string) => !before && roles.get(column) === "initial";
  const columns = changed.filter((column) => column !== "id" && !isSum(column) && !isUnasked(column));
  const isPlace = (column: string) => column === "ownerId" || pointers.some((pointer) => pointer.column === column);
  // A level that only holds its sums comes and goes with its movements.
  const isBareLevel = !(before && after) && changed.some(isSum) && columns.every(isPlace);
  if (columns.length === 0 || isBareLevel) return undefined;

  function stable(row: AnyRow, column: string): unknown {
    const [role, value] = [roles.get(column), cell(row, column)];
    if (role === "time" && row === after) return value !== null;
    if (typeof value !== "string") return value;
    return value.replace(IDS, (id) => labels.get(id) ?? (role === "innerIds" && row === after ? "id" : id));
  }
  const side = (row: AnyRow | null) => row && columns.map((column) => stable(row, column));
  const { id } = rowOf(edit);
  return JSON.stringify([table, labels.get(id) ?? id, columns, side(before), side(after)]);
}

/**
 * What a change does, as a hash that two runs of it share: the ids touched, and each changed column in full, before and
 * after. It leaves out versions, new ids and times, and the level under a movement. A part of a change takes the `labels` of the whole.
 */
export function digestOf(schema: Schema, edits: readonly Edit[], labels = labelsOfNewRows(edits)): string {
  const { isBalancing, sumsSetBy } = schema.subjects;
  const sumsSet = sumsSetBy(edits);
  const lines = edits
    .filter((edit) => !isBalancing(edit))
    .flatMap((edit) => lineOf(schema, edit, labels, sumsSet.get(rowOf(edit).id)) ?? []);
  return sha256(lines.map(sha256).sort().join(""));
}
