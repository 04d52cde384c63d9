import { keysOf } from "../../core/lists.js";
import type { ToolContext } from "../../core/tool.js";
import type { Entity, Kind, Rows } from "../../store/inventory-tables.js";
import type { Demands } from "./demands.js";
import type { AnyRow, Edit, NewRow, OwnedTable, TableName } from "./edits.js";
import { cell } from "./edits.js";
import type { Reader } from "./reader.js";
import type { Column, TableDescription, TableDescriptions } from "./table.js";
import type { UnitOfWork } from "./unit-of-work.js";

/** A record that sets a unit, and how to read that from any version of it. */
export interface ReliedUnit {
  recordId: string;
  unitIn(record: Entity): { name: string; unit: string | null } | undefined;
}

/** What the subjects tell the kernel, which imports none of them. */
export interface Subjects {
  tables: TableDescriptions;
  /** The machines that hold any of these parts, at any depth. */
  machinesHolding(reader: Reader, partIds: string[]): Promise<Set<string>>;
  /** Whether a ledger's row only keeps its level in step with other rows. */
  isBalancing(edit: Edit): boolean;
  /** The sums that these edits set outright, and not by so much more or less: a column, by its row's id. */
  sumsSetBy(edits: readonly Edit[]): Map<string, string>;
  /** Those, and the sums whose value a person goes by, as for a count: their columns, by their row's id. */
  sumsReliedOnBy(edits: readonly Edit[]): Map<string, string[]>;
  /** The units that the numbers of this work are in. */
  unitsReliedOn(work: UnitOfWork): Promise<ReliedUnit[]>;
  demandsOf(work: UnitOfWork, context: ToolContext): Promise<Demands>;
}

export interface Pointer {
  column: string;
  pointsAt: readonly Kind[];
  follows: boolean;
}

function layoutOf(table: TableName, described: Record<string, Column>) {
  const identity = table === "entities" ? ["id"] : ["id", "ownerId"];
  const roles = new Map<string, Column>([
    ...identity.map((name) => [name, "data"] as const),
    ...Object.entries(described),
  ]);
  const columns = [...roles.keys()];
  return {
    roles,
    columns,
    compared: columns.filter((column) => roles.get(column) !== "stamp"),
    pointers: [...roles].flatMap(([column, role]): Pointer[] =>
      typeof role === "string" ? [] : [{ column, ...role }],
    ),
    blank: Object.fromEntries(columns.map((column) => [column, null])),
  };
}

/** The subjects' tables, with what follows from their descriptions. */
export class Schema {
  readonly subjects: Subjects;
  readonly tables: TableName[];
  /** The tables whose rows go with their owner, and show in its history. */
  readonly ownedTables: OwnedTable[];
  readonly #layouts = new Map<TableName, ReturnType<typeof layoutOf>>();

  constructor(subjects: Subjects) {
    this.subjects = subjects;
    this.tables = keysOf(subjects.tables);
    this.ownedTables = this.tables.filter((table) => table !== "entities").filter((table) => !this.of(table).isLedger);
  }

  of<T extends TableName>(table: T): TableDescription<T> {
    return this.subjects.tables[table];
  }

  layout(table: TableName) {
    const layout = this.#layouts.get(table) ?? layoutOf(table, this.of(table).columns);
    this.#layouts.set(table, layout);
    return layout;
  }

  /** The ids of the records that a row points at, besides its owner. */
  targetsOf(table: TableName, row: AnyRow | null): string[] {
    return this.layout(table)
      .pointers.map(({ column }) => cell(row, column))
      .filter((id) => typeof id === "string");
  }

  changedColumns({ table, before, after }: Edit): string[] {
    return this.layout(table).compared.filter((column) => cell(before, column) !== cell(after, column));
  }

  completed<T extends TableName>(table: T, row: NewRow<Rows[T]>): Rows[T] {
    const { blank, columns } = this.layout(table);
    // Grown column by column, a row would become a hash table of five times the size.
    const whole: object = { ...blank };
    for (const column of columns) Reflect.set(whole, column, cell(row, column));
    return whole as Rows[T];
  }
}
