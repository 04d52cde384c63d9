import { sha256 } from "../../core/ids.js";
import type { AnyRow, Edit } from "./edits.js";
import { cell, createdIn, rowOf } from "./edits.js";
import type { Schema } from "./schema.js";
import type { Column } from "./table.js";

const ID = /\b[a-z]{3}_[0-9a-z]{12}\b/g;

/**
 * What a change does, as a hash that two runs of it share: the ids touched, and each changed column in full, before and
 * after. It leaves out versions, new ids, times, and the level under a movement.
 */
export function digestOf(schema: Schema, edits: readonly Edit[]): string {
  const newRecords = new Map([...createdIn(edits)].map((id, index) => [id, `new record ${index}`]));

  function stable(role: Column | undefined, value: unknown): unknown {
    if (role === "time") return value !== null;
    if (typeof value !== "string") return value;
    return role === "innerIds" ? value.replace(ID, "id") : (newRecords.get(value) ?? value);
  }

  const lines = edits.flatMap((edit) => {
    const { table, before, after } = edit;
    const { roles } = schema.layout(table);
    const columns = schema.changedColumns(edit).filter((column) => column !== "id" && roles.get(column) !== "sum");
    if (columns.length === 0) return [];
    const side = (row: AnyRow | null) => row && columns.map((column) => stable(roles.get(column), cell(row, column)));
    const id = before?.id ?? newRecords.get(rowOf(edit).id) ?? null;
    return JSON.stringify([table, id, columns, side(before), side(after)]);
  });
  return sha256(lines.sort().join("\n"));
}
