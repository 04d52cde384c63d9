import Big from "big.js";
import { byId, distinct, groupBy } from "../../core/lists.js";
import type { Entity, Rows, StockLevel } from "../../store/inventory-tables.js";
import { cell, ownerIdOf, type TableName } from "./rows.js";
import { BrokenRule } from "./rules.js";
import { changedColumns, type Edit, rowOf, type UnitOfWork } from "./unit-of-work.js";

type Row = Rows[TableName];

const WHAT: Record<TableName, string> = {
  entities: "record",
  lines: "link or slot",
  supplies: "constructeur entry",
  fieldValues: "field value",
  comments: "comment",
  documents: "document",
  stock: "stock level",
};

/** `columns` are those in dispute, by which the later changes to blame are told from harmless ones. */
export class Overtaken extends BrokenRule {
  constructor(
    message: string,
    row: Row,
    readonly columns?: string[],
  ) {
    super(message, [row]);
  }
}

/** A movement is undone by its opposite, so the movements since then stand. */
function oppositeMovement({ before, after }: Edit<"stock">, present: StockLevel): string {
  const quantity = new Big(present.quantity).minus(after?.quantity ?? 0).plus(before?.quantity ?? 0);
  if (quantity.gte(0)) return quantity.toFixed();
  throw new Overtaken(
    `Only ${present.quantity} are left in stock, and taking the movement back would leave ${quantity.toFixed()}.`,
    present,
    ["quantity"],
  );
}

/** What the row must become, given what it is now. It compares values, so work that was itself undone is no obstacle. */
function reverted(edit: Edit, present: Row | undefined): Row | null {
  const { table, before, after } = edit;
  const row = rowOf(edit);
  const name = `The ${WHAT[table]} ${cell(present ?? row, "name") ? `"${cell(present ?? row, "name")}" ` : ""}(${row.id})`;
  if (!after) {
    if (present) throw new Overtaken(`${name} is already back.`, row);
    return before;
  }
  if (!present) throw new Overtaken(`${name} has since been deleted.`, row);

  const isStock = table === "stock";
  const columns = changedColumns(edit).filter((column) => !(isStock && column === "quantity"));
  const touched = before
    ? columns
    : changedColumns({ table, before: after, after: present }).filter((column) => !(isStock && column === "quantity"));
  const disputed = touched.filter((column) => cell(present, column) !== cell(after, column));
  const quantity = isStock ? oppositeMovement(edit as Edit<"stock">, present as StockLevel) : undefined;
  // A level that this change opened stays open if others have used it since.
  if (isStock && !before) return quantity === "0" && disputed.length === 0 ? null : ({ ...present, quantity } as Row);
  if (disputed.length > 0)
    throw new Overtaken(`${name} has since had its ${disputed.join(", ")} changed.`, row, disputed);
  return (
    before &&
    ({
      ...present,
      ...Object.fromEntries(columns.map((column) => [column, cell(before, column)])),
      ...(isStock && { quantity }),
    } as Row)
  );
}

/** A restored record keeps its id and creation time, and its version goes on from where it was. */
function restored(work: UnitOfWork, entity: Entity): Entity {
  const latest = Math.max(entity.version, work.original("entities", entity.id)?.version ?? 0);
  return { ...entity, version: latest + 1, updatedAt: work.at };
}

/** Takes these edits back. The rules are for the caller to check, once all that goes together is taken back. */
export async function revert(work: UnitOfWork, edits: Edit[]): Promise<void> {
  for (const [table, some] of groupBy(edits, (edit) => edit.table)) {
    const present = byId<Row>(
      await work.rows(
        table,
        "id",
        some.map((edit) => rowOf(edit).id),
      ),
    );
    const removed: Row[] = [];
    const inserted: Row[] = [];
    for (const edit of some) {
      const now = present.get(rowOf(edit).id);
      const next = reverted(edit, now);
      if (now && next) await work.update(table, now, next);
      else if (now) removed.push(now);
      else if (next) inserted.push(table === "entities" ? restored(work, next as Entity) : next);
    }
    await work.remove(table, removed);
    await work.insert(table, inserted);
  }
  const resupplied = distinct(edits.filter(({ table }) => table === "supplies").map((edit) => ownerIdOf(rowOf(edit))));
  for (const item of (await work.entities(resupplied)).values()) await work.touch(item);
}
