import type { Derived, Entity, Kind, Rows } from "../../store/inventory-tables.js";
import type { ColumnOf, Edit, TableName } from "./edits.js";
import type { Difference, DiffWords } from "./history/diff.js";
import type { Entities } from "./reader.js";
import type { Past } from "./undo/past.js";
import type { UnitOfWork } from "./unit-of-work.js";

// All that the kernel knows of a table. Nothing here is optional, so a subject that leaves a part out does not compile.

/**
 * - `data`: what a person would call a field.
 * - `initial`: data that a new row takes from what is there, such as its rank, and that nobody asked for.
 * - `time`: a field that holds the time of a change, and so differs between two runs of it.
 * - `stamp`: a version or an order, which is no change by itself.
 * - `sum`: follows from the rows of a ledger.
 * - `innerIds`: holds ids that belong to no record, such as those of a model type's entries.
 * - `pointsAt`: the id of a record of one of these kinds. `follows` is whether it moves to a record's replacement.
 */
export type Column =
  "data" | "initial" | "time" | "stamp" | "sum" | "innerIds" | { pointsAt: readonly Kind[]; follows: boolean };

/** Looks at the rows written since the last check, and throws a `BrokenRule`. It cannot tell who wrote them. */
export type Rule = (work: UnitOfWork, edits: Edit[]) => Promise<void>;

export interface TableRules<T extends TableName> {
  /** What is wrong with one row, if anything. `known` has its owner and the records that it points at. */
  faultOf(row: Rows[T], known: Entities): string | undefined;
  /** One owner has at most one row for each key. A null key is free to repeat. */
  onePerOwner: { what: string; keyOf(row: Rows[T]): string | null } | null;
  /** What needs other rows to tell. */
  across: readonly Rule[];
}

export interface TableUndo<T extends TableName> {
  /** Columns that only mean something together: a later change to one of them stands in the way of all. */
  together: readonly (readonly ColumnOf<T>[])[];
  /** The edit to take back in place of the recorded one, if any, where a part of it is left to `settle`. */
  adapt: ((edit: Edit<T>, present: Rows[T] | undefined) => Edit<T> | null) | null;
  /** Runs after each change is taken back. */
  settle: ((work: UnitOfWork, undone: UndoneChange) => Promise<void>) | null;
  /** Runs once all are, for what depends on how things stood before them. */
  finish: ((work: UnitOfWork, past: Past) => Promise<void>) | null;
}

/** One change that an undo has just taken back. */
export interface UndoneChange {
  /** Its edits in the tables that have a `settle`. */
  edits: Edit[];
  /** The format of its history entries. */
  format: number;
  /** The changes that stood and no longer do, or the reverse: undoing an undo brings back what it undid. */
  nowStanding: ReadonlyMap<string, boolean>;
}

/** By header. Numbers are in their stored form. */
export type ExportCells = Record<string, string | null | undefined>;

export interface TableExport<T extends TableName> {
  /** With `cells`, a record's rows all go on its line of the sheet. With `lines`, each takes a line of its own. */
  as: "cells" | "lines";
  cellsOf(rows: Rows[T][], known: Entities): ExportCells;
}

export interface TableSearch<T extends TableName> {
  references?: readonly ColumnOf<T>[];
  texts?: readonly ColumnOf<T>[];
  /** Whether a row's references and texts tell of a part that its owner has fitted, and not of the owner. */
  isOfFittedPart?(row: Rows[T]): boolean;
  /** Pointers to the records whose names find the owner too. */
  related?: readonly ColumnOf<T>[];
  bins?: readonly ColumnOf<T>[];
  /** Pointers to the sites where the owner has a level. */
  stockedAt?: readonly ColumnOf<T>[];
}

/** One record on its way into another. */
export interface Merge {
  kept: Entity;
  old: Entity;
  /** Notes a value of `old` that gives way. `of` tells which site, supplier or field it is about. */
  overrule(field: string, of: string | null, kept: unknown, lost: unknown): void;
}

export interface TableDescription<T extends TableName> {
  /** What messages call one row. */
  noun: string;
  columns: Record<Exclude<ColumnOf<T>, "id" | "ownerId">, Column>;
  /** Columns that are stored for look-ups. History leaves them out. */
  derive(row: Rows[T]): Derived[T] & object;
  /** The kinds of record that may own a row. A record owns itself. */
  owners: readonly Kind[];
  /** A ledger's rows are never removed. It is its own history, and outlives the records that it names. */
  isLedger: boolean;
  /** What a row is to its owner: a part of the record and of its version, a part of what it is, or only about it. */
  role: "versioned" | "defining" | "annotating";
  /** Where a row is, or null for what all sites share. */
  siteOf(row: Rows[T], owner: Entity): string | null;
  rules: TableRules<T>;
  diff(edit: Edit<T>, words: DiffWords): Difference[];
  undo: TableUndo<T>;
  /** The tool that would make this edit by hand, whose scope an import needs for it. */
  toolFor(edit: Edit<T>, owner: Edit<"entities"> | undefined): string | undefined;
  /** The columns by which search finds a row's owner. */
  search: TableSearch<T> | null;
  /** What differs in the copy that a clone of its owner gets, or null if the clone gets none. */
  clone: ((row: Rows[T], at: string) => Partial<Rows[T]> | null) | null;
  /** Gives the kept record what the old one owns. Pointers to the old one that it leaves are then turned to the kept one. */
  merge: ((work: UnitOfWork, merge: Merge) => Promise<void>) | null;
  export: TableExport<T> | null;
  /** Runs when a record is about to be deleted, with what it owns. */
  beforeDelete: ((work: UnitOfWork, entity: Entity) => Promise<void>) | null;
}

export type TableDescriptions = { [T in TableName]: TableDescription<T> };

export const PLAIN_UNDO = { together: [], adapt: null, settle: null, finish: null } as const;

/** For a row that is wherever its owner is. */
export const siteOfOwner = (_row: unknown, owner: Entity) => (owner.kind === "site" ? owner.id : owner.siteId);
