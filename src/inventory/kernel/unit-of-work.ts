import type { Kysely } from "kysely";
import type { Caller } from "../../core/caller.js";
import { now } from "../../core/dates.js";
import { newId } from "../../core/ids.js";
import { chunks } from "../../core/lists.js";
import { type Progress, unwatched } from "../../core/tool.js";
import { forKeys, insertAll } from "../../store/bulk.js";
import type { Entity, Rows } from "../../store/inventory-tables.js";
import type { RecordTables } from "../../store/tables.js";
import { KINDS } from "./kinds.js";
import { Reader } from "./reader.js";
import { COLUMNS, cell, completed, DERIVE, type NewRow, type TableName } from "./rows.js";

/** A row as a change found it and as it left it. Null where it did not exist. */
export interface Edit<T extends TableName = TableName> {
  table: T;
  before: Rows[T] | null;
  after: Rows[T] | null;
}

export const rowOf = <T extends TableName>({ before, after }: Edit<T>) => (after ?? before) as Rows[T];

export const editsOf = <T extends TableName>(edits: Edit[], table: T) =>
  edits.filter((edit) => edit.table === table) as Edit<T>[];

const BOOKKEEPING = new Set(["version", "updatedAt"]);

export const changedColumns = ({ table, before, after }: Edit): string[] =>
  COLUMNS[table].filter((column) => !BOOKKEEPING.has(column) && cell(before, column) !== cell(after, column));

/** The records that these edits create. All that such a record owns is among the edits too, and needs no query. */
export const createdIn = (edits: Edit[]) =>
  new Set(editsOf(edits, "entities").flatMap(({ before, after }) => (after && !before ? after.id : [])));

export const survivors = <T extends TableName>(edits: Edit[], table: T) =>
  editsOf(edits, table).flatMap(({ after }) => after ?? []) as Rows[T][];

export type NewEntity = Omit<NewRow<Entity>, "id" | "version" | "createdAt" | "updatedAt">;

/** The unit of work: the only way to write the inventory. It remembers each row before and after. */
export class UnitOfWork extends Reader {
  readonly caller: Caller;
  readonly changeId = newId("chg");
  readonly at = now();
  /** The tools whose scopes it will take to undo this change. Left empty, it is the tool that was called. */
  readonly needs = new Set<string>();
  readonly reasons: string[] = [];
  readonly undoes: string[] = [];
  readonly #edits = new Map<string, Edit>();
  readonly #unchecked = new Map<string, Edit>();

  constructor(
    db: Kysely<RecordTables>,
    caller: Caller,
    readonly progress: Progress = unwatched,
  ) {
    super(db, caller.tenantId);
    this.caller = caller;
  }

  /** The net effect so far. */
  get edits(): Edit[] {
    return [...this.#edits.values()].filter((edit) =>
      edit.before && edit.after ? changedColumns(edit).length > 0 : edit.before !== edit.after,
    );
  }

  /** The rows written since this was last asked, each with what it was then. */
  takeUnchecked(): Edit[] {
    const edits = [...this.#unchecked.values()];
    this.#unchecked.clear();
    return edits;
  }

  /** The row as this change has left it, if it has written it. */
  latest<T extends TableName>(_table: T, id: string): Rows[T] | null | undefined {
    return this.#edits.get(id)?.after as Rows[T] | null | undefined;
  }

  /** The row as this change found it, if it has written it. */
  original<T extends TableName>(_table: T, id: string): Rows[T] | null | undefined {
    return this.#edits.get(id)?.before as Rows[T] | null | undefined;
  }

  #record(table: TableName, id: string, before: Rows[TableName] | null, after: Rows[TableName] | null): void {
    const edit = { table, before, after };
    for (const edits of [this.#edits, this.#unchecked]) {
      const earlier = edits.get(id);
      edits.set(id, earlier ? { ...earlier, after } : edit);
    }
  }

  async insert<T extends TableName>(table: T, rows: NewRow<Rows[T]>[]): Promise<Rows[T][]> {
    const whole: Rows[T][] = [];
    for (const given of chunks(rows, 1000)) {
      const some = given.map((row) => completed(table, row));
      this.progress(`Writing ${table}: ${whole.push(...some)} of ${rows.length}`);
      const stored = some.map((row) => ({ tenantId: this.tenantId, ...row, ...DERIVE[table](row) }));
      await insertAll(this.db, table as "entities", stored as unknown as RecordTables["entities"][]);
      for (const row of some) this.#record(table, row.id, null, row);
    }
    return whole;
  }

  /** The row of a record that does not exist yet. */
  draft(fields: NewEntity): Entity {
    const id = newId(KINDS[fields.kind].prefix);
    return completed("entities", { ...fields, id, version: 1, createdAt: this.at, updatedAt: this.at });
  }

  async create(fields: NewEntity): Promise<Entity> {
    const entity = this.draft(fields);
    await this.insert("entities", [entity]);
    return entity;
  }

  /** Undefined leaves a column as it is. A patch that changes nothing writes nothing. */
  async update<T extends TableName>(table: T, row: Rows[T], patch: Partial<Rows[T]>): Promise<Rows[T]> {
    const before = this.latest(table, row.id) ?? row;
    const changes = Object.entries(patch).filter(
      ([column, value]) => value !== undefined && value !== cell(before, column),
    );
    if (changes.length === 0) return before;
    const stamp = table === "entities" && this.#nextVersion(before as Entity);
    const after: Rows[T] = { ...before, ...Object.fromEntries(changes), ...stamp };
    const { id, ...columns } = { ...after, ...DERIVE[table](after) };
    await this.db
      .updateTable(table as "entities")
      .set(columns as object)
      .where("tenantId", "=", this.tenantId)
      .where("id", "=", id)
      .execute();
    this.#record(table, id, before, after);
    return after;
  }

  /** One change is one version, however many times it writes the record. */
  #nextVersion({ id, version }: Entity) {
    return { version: this.#edits.has(id) ? version : version + 1, updatedAt: this.at };
  }

  /** Gives a record a new version although none of its own columns changed. */
  touch(entity: Entity): Promise<Entity> {
    return this.update("entities", entity, this.#nextVersion(this.latest("entities", entity.id) ?? entity));
  }

  async remove<T extends TableName>(table: T, rows: Rows[T][]): Promise<void> {
    await forKeys(
      rows.map(({ id }) => id),
      (ids) =>
        this.db
          .deleteFrom(table as "entities")
          .where("tenantId", "=", this.tenantId)
          .where("id", "in", ids)
          .execute(),
    );
    for (const row of rows) this.#record(table, row.id, row, null);
  }
}
