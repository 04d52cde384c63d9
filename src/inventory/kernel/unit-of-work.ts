import type { Kysely } from "kysely";
import type { Caller } from "../../core/caller.js";
import type { Caution } from "../../core/cautions.js";
import { now } from "../../core/dates.js";
import { newId } from "../../core/ids.js";
import { chunks, distinct } from "../../core/lists.js";
import type { Approved, Channel, Progress } from "../../core/tool.js";
import { insertRows } from "../../store/bulk.js";
import type { Entity, Rows } from "../../store/inventory-tables.js";
import type { RecordTables } from "../../store/tables.js";
import type { Edit, NewRow, TableName } from "./edits.js";
import { cell, editsOf, ownerIdOf, rowOf, survivors } from "./edits.js";
import { KINDS } from "./kinds.js";
import type { Entities } from "./reader.js";
import { Reader } from "./reader.js";
import type { Schema } from "./schema.js";

const ROWS_AT_ONCE = 1000;

export type NewEntity = Omit<NewRow<Entity>, "id" | "version" | "createdAt" | "updatedAt">;

export interface Update<T extends TableName> {
  row: Rows[T];
  /** Undefined leaves a column as it is. */
  patch: Partial<Rows[T]>;
}

/** Whoever runs a unit of work, and hears from it between two groups of rows. It may end the work by throwing. */
export interface Supervisor {
  caller: Caller;
  channel: Channel;
  progress: Progress;
  checkpoint(): Promise<void>;
  approved?: Approved;
}

/** The only way to write the inventory. It remembers each row before and after. */
export class UnitOfWork extends Reader {
  override readonly isWriting = true;
  readonly caller: Caller;
  readonly progress: Progress;
  readonly checkpoint: () => Promise<void>;
  readonly changeId = newId("chg");
  readonly at = now();
  /** Set when this change was held, and a person has let it through. */
  readonly approved: Approved | undefined;
  /** What its caller meant by "now", which is earlier than `at` if it was held. */
  readonly askedAt: string;
  /** What it does that its rows alone do not show. */
  readonly acts = new Set<"merges" | "replaces">();
  /** The tools whose scopes it takes to make this change, and to undo it. Left empty, it is the tool that was called. */
  readonly needs = new Set<string>();
  readonly reasons: string[] = [];
  readonly undoes: string[] = [];
  /** What the subjects have to say of an undo, a deletion or a merge. */
  readonly warnings: string[] = [];
  readonly #cautions = new Map<string, Caution>();
  readonly #edits = new Map<string, Edit>();
  readonly #unchecked = new Map<string, Edit>();

  constructor(
    db: Kysely<RecordTables>,
    schema: Schema,
    { caller, channel, progress, checkpoint, approved }: Supervisor,
  ) {
    super(db, caller.tenantId, schema, channel);
    this.caller = caller;
    this.progress = progress;
    this.checkpoint = checkpoint;
    this.approved = approved;
    this.askedAt = approved?.askedAt ?? this.at;
  }

  /** Gives a warning's text back, and remembers what it says. */
  warning(text: string, caution: Caution | null): string {
    if (caution) this.#cautions.set(text, caution);
    return text;
  }

  cautionOf(warning: string): Caution | null {
    return this.#cautions.get(warning) ?? null;
  }

  /** The net effect so far, with the ledgers' new rows. */
  get allEdits(): Edit[] {
    return [...this.#edits.values()].filter((edit) =>
      edit.before && edit.after ? this.schema.changedColumns(edit).length > 0 : edit.before !== edit.after,
    );
  }

  /** The net effect so far, as history keeps it. */
  get edits(): Edit[] {
    return this.allEdits.filter(({ table }) => !this.schema.of(table).isLedger);
  }

  /** The rows that it wrote and that end as they began, but for their version. */
  get idleEdits(): Edit[] {
    return [...this.#edits.values()].filter(
      (edit) => edit.before && edit.after && this.schema.changedColumns(edit).length === 0,
    );
  }

  /** Steps that cancel out are no change to a record, and must not give it a version that nobody approved. */
  async restoreIdleVersions(): Promise<void> {
    const idle = editsOf(this.idleEdits, "entities").flatMap(({ before }) => before ?? []);
    if (idle.length === 0) return;
    const changed = new Set(this.allEdits.flatMap(({ before, after }) => distinct([before, after]).map(ownerIdOf)));
    const unchanged = idle.filter(({ id }) => !changed.has(id));
    await this.#store("entities", unchanged, "update");
    for (const row of unchanged) this.#record(row.id, { table: "entities", before: row, after: row });
  }

  override unindexedIds(): string[] {
    return survivors([...this.#edits.values()], "entities").map(({ id }) => id);
  }

  /** The rows written since this was last asked, each with what it was then. */
  takeUnchecked(): Edit[] {
    const edits = [...this.#unchecked.values()].filter(({ before, after }) => before !== after);
    this.#unchecked.clear();
    return edits;
  }

  /** What this change has done to a row so far, if it has written it. */
  editOf<T extends TableName>(table: T, id: string): Edit<T> | undefined {
    const edit = this.#edits.get(id);
    return edit && editsOf([edit], table)[0];
  }

  /** These records, read only if this change has not written them. One that it deleted is as it last was. */
  async entitiesEvenDeleted(ids: Iterable<string>): Promise<Entities> {
    const wanted = distinct(ids);
    const unwritten = wanted.filter((id) => !this.#edits.has(id));
    const written = distinct(wanted.map((id) => this.editOf("entities", id))).map(rowOf);
    return this.withPaths([...(await this.rows("entities", "id", unwritten)), ...distinct(written)]);
  }

  #record(id: string, edit: Edit): void {
    for (const edits of [this.#edits, this.#unchecked]) {
      const earlier = edits.get(id);
      edits.set(id, earlier ? { ...earlier, after: edit.after } : edit);
    }
  }

  async #store<T extends TableName>(table: T, rows: Rows[T][], mode: "insert" | "update"): Promise<void> {
    const { derive } = this.schema.of(table);
    let written = 0;
    for (const some of chunks(rows, ROWS_AT_ONCE)) {
      written += some.length;
      this.progress(`Writing ${table}: ${written} of ${rows.length}`);
      const stored = some.map((row) => ({ tenantId: this.tenantId, ...row, ...derive(row) }));
      await insertRows(this.db, table, stored, mode === "insert" ? "fail" : { updateBy: ["tenantId", "id"] });
      await this.checkpoint();
    }
  }

  async insertAll<T extends TableName>(table: T, given: NewRow<Rows[T]>[]): Promise<Rows[T][]> {
    const rows = given.map((row) => this.schema.completed(table, row));
    await this.#store(table, rows, "insert");
    for (const row of rows) this.#record(row.id, { table, before: null, after: row });
    return rows;
  }

  async insert<T extends TableName>(table: T, given: NewRow<Rows[T]>): Promise<Rows[T]> {
    const row = this.schema.completed(table, given);
    await this.insertAll(table, [given]);
    return row;
  }

  /** The row of a record that does not exist yet. */
  draft(fields: NewEntity): Entity {
    const id = newId(KINDS[fields.kind].prefix);
    return this.schema.completed("entities", { ...fields, id, version: 1, createdAt: this.at, updatedAt: this.at });
  }

  create(fields: NewEntity): Promise<Entity> {
    return this.insert("entities", this.draft(fields));
  }

  /** A patch that changes nothing writes nothing. */
  async updateAll<T extends TableName>(table: T, updates: Update<T>[]): Promise<void> {
    const changed = new Map<string, Rows[T]>();
    for (const { row, patch } of updates) {
      const before = this.editOf(table, row.id)?.after ?? row;
      const changes = Object.entries(patch).filter(
        ([column, value]) => value !== undefined && value !== cell(before, column),
      );
      if (changes.length === 0) continue;
      const stamp = "version" in before ? this.#nextVersion(before) : {};
      const after: Rows[T] = { ...before, ...Object.fromEntries(changes), ...stamp };
      changed.set(row.id, after);
      this.#record(row.id, { table, before, after });
    }
    await this.#store(table, [...changed.values()], "update");
  }

  async update<T extends TableName>(table: T, row: Rows[T], patch: Partial<Rows[T]>): Promise<Rows[T]> {
    await this.updateAll(table, [{ row, patch }]);
    return this.editOf(table, row.id)?.after ?? row;
  }

  /** One change is one version, however many times it writes the record. */
  #nextVersion({ id, version }: Pick<Entity, "id" | "version">) {
    return { version: this.#edits.has(id) ? version : version + 1, updatedAt: this.at };
  }

  /** Gives records a new version although none of their own columns changed. */
  async touch(entities: Entity[]): Promise<void> {
    const untouched = entities.filter(({ id }) => !this.#edits.has(id));
    await this.updateAll(
      "entities",
      untouched.map((row) => ({ row, patch: this.#nextVersion(row) })),
    );
  }

  async remove<T extends TableName>(table: T, rows: Rows[T][]): Promise<void> {
    const name: TableName = table;
    for (const some of chunks(rows, ROWS_AT_ONCE / 2)) {
      const ids = some.map(({ id }) => id);
      await this.db.deleteFrom(name).where("tenantId", "=", this.tenantId).where("id", "in", ids).execute();
      await this.checkpoint();
    }
    for (const row of rows) this.#record(row.id, { table, before: row, after: null });
  }
}
