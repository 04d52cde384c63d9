import { distinct } from "../../../core/lists.js";
import type { Rows } from "../../../store/inventory-tables.js";
import type { Edit, TableName } from "../edits.js";
import { editsOf, rowOf } from "../edits.js";
import { entriesSince } from "../history/entries.js";
import type { UnitOfWork } from "../unit-of-work.js";

/** Rows as they were just before this undo, and just before each of the changes that it takes back. */
export class Past {
  /** Places in the history, the latest first. */
  readonly moments: number[];
  readonly #work: UnitOfWork;
  readonly #loaded = new Set<string>();
  readonly #laterEdits = new Map<string, { seq: number; edit: Edit }[]>();

  constructor(work: UnitOfWork, seqs: number[]) {
    this.#work = work;
    this.moments = [Number.POSITIVE_INFINITY, ...seqs.toSorted((a, b) => b - a)];
  }

  /** Reads what `rowAt` needs for these records and the rows that they own. */
  async load(recordIds: Iterable<string | null>): Promise<void> {
    const ids = distinct(recordIds).filter((id) => !this.#loaded.has(id));
    const since = Math.min(...this.moments, Number.MAX_SAFE_INTEGER);
    for (const { seq, edits } of await entriesSince(this.#work, ids, since)) {
      for (const edit of edits) {
        const { id } = rowOf(edit);
        const later = this.#laterEdits.get(id) ?? [];
        this.#laterEdits.set(id, later);
        later.push({ seq, edit });
      }
    }
    for (const id of ids) this.#loaded.add(id);
  }

  /** Null where it did not exist. `present` is the row as it is now. */
  rowAt<T extends TableName>(moment: number, table: T, id: string, present: Rows[T] | undefined): Rows[T] | null {
    const next = this.#laterEdits.get(id)?.find(({ seq }) => seq >= moment);
    const [edit] = next ? editsOf([next.edit], table) : [this.#work.editOf(table, id)];
    return edit ? edit.before : (present ?? null);
  }
}
