import type { ToolError } from "../../../core/errors.js";
import { conflict } from "../../../core/errors.js";
import type { ChangeRow } from "../../../store/inventory-tables.js";
import { changesById, idsUndoneBy } from "../history/changes.js";
import type { UnitOfWork } from "../unit-of-work.js";

/** Far above any real chain. Undos of several undos at once can nest so as to double the count at each step. */
const MOST_MARKS = 100_000;

/**
 * Which changes stand. Undoing an undo makes what it undid stand again, and so on down the line, so a change's effect
 * is in the plant once or not at all, by whatever way it is reached.
 */
export class Standing {
  readonly #work: UnitOfWork;
  readonly #changes = new Map<string, ChangeRow>();
  #marks = 0;

  constructor(work: UnitOfWork) {
    this.#work = work;
  }

  async #load(id: string): Promise<ChangeRow> {
    const change = this.#changes.get(id) ?? (await changesById(this.#work, [id])).get(id);
    if (!change) throw new Error(`An undo names ${id}, which does not exist.`);
    this.#changes.set(id, change);
    return change;
  }

  async stands(id: string): Promise<boolean> {
    return (await this.#load(id)).undoneBy === null;
  }

  /** Marks a change as undone by this work. Gives each change that this turned over, and whether it now stands. */
  async markUndone(targetId: string): Promise<Map<string, boolean>> {
    const marked = new Map<ChangeRow, { stoodBefore: boolean }>();
    const waiting: { id: string; undoneBy: string | null }[] = [{ id: targetId, undoneBy: this.#work.changeId }];
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      if (++this.#marks > MOST_MARKS)
        throw conflict(`Cannot undo ${targetId}: it rests on over ${MOST_MARKS} other undos.`);
      const change = await this.#load(next.id);
      const stands = next.undoneBy === null;
      if (stands === (change.undoneBy === null)) throw alreadyDone(targetId, change);
      if (!marked.has(change)) marked.set(change, { stoodBefore: !stands });
      change.undoneBy = next.undoneBy;

      // An undo that stands again repeats its steps in their order, and one that is undone takes them back in reverse.
      const steps = idsUndoneBy(change).map((id) => ({ id, undoneBy: stands ? change.id : null }));
      waiting.push(...(stands ? steps.reverse() : steps));
    }

    const turned = new Map<string, boolean>();
    for (const [{ id, undoneBy }, { stoodBefore }] of marked) {
      const { db, tenantId } = this.#work;
      await db.updateTable("changes").set({ undoneBy }).where("tenantId", "=", tenantId).where("id", "=", id).execute();
      if (stoodBefore !== (undoneBy === null)) turned.set(id, !stoodBefore);
    }
    return turned;
  }
}

function alreadyDone(targetId: string, { id, undoneBy }: ChangeRow): ToolError {
  if (id === targetId)
    return conflict(`Cannot undo ${id}: it was already undone by ${undoneBy}. Undo that one to bring it back.`, {
      code: "ALREADY_UNDONE",
    });
  const state = undoneBy
    ? `take back ${id}, which was already undone by ${undoneBy}`
    : `bring back ${id}, which already stands`;
  return conflict(`Cannot undo ${targetId}, and nothing was changed. It would ${state}.`, { code: "CANNOT_UNDO" });
}
