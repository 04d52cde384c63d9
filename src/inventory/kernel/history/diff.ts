import { filled, groupBy } from "../../../core/lists.js";
import { clip } from "../../../core/text.js";
import type { AnyRow, Edit } from "../edits.js";
import { cell, editsOf, isMoved, rowOf } from "../edits.js";
import type { Schema } from "../schema.js";
import type { Entry } from "./entries.js";

/** One line of a diff. `of` tells which link, slot, field or document it is about. */
export interface Difference {
  field: string;
  of?: string;
  before: unknown;
  after: unknown;
}

export const LONGEST_SHOWN = 500;

/** Puts one edit's columns as a person reads them. */
export class DiffWords {
  readonly changed: string[];
  readonly #edit: Edit;
  readonly #pointers: string[];
  readonly #names: Record<string, string>;
  readonly #longest: number;

  constructor(schema: Schema, edit: Edit, names: Record<string, string>, longest: number) {
    this.#longest = longest;
    this.changed = schema.changedColumns(edit);
    this.#edit = edit;
    this.#pointers = schema.layout(edit.table).pointers.map(({ column }) => column);
    this.#names = names;
  }

  nameOf(id: string): string {
    return this.#names[id] ?? id;
  }

  knows(id: unknown): id is string {
    return typeof id === "string" && Object.hasOwn(this.#names, id);
  }

  /** A proposal also has the names of the records that a log mentions without pointing at them. */
  #namesARecord(column: string): boolean {
    const { before, after } = this.#edit;
    if (this.#pointers.includes(column)) return true;
    return column.endsWith("Id") && (this.knows(cell(before, column)) || this.knows(cell(after, column)));
  }

  /** `siteId` is shown as `site`. */
  label(column: string): string {
    return this.#namesARecord(column) ? column.replace(/Id$/, "") : column;
  }

  /** A record is shown by its name, and a long text by its start. */
  value(row: AnyRow | null, column: string): unknown {
    const value = cell(row, column);
    if (typeof value !== "string") return value;
    return this.#namesARecord(column) ? this.nameOf(value) : this.text(value);
  }

  text(whole: string): string {
    return clip(whole, this.#longest);
  }

  /** One line for the whole row, with the changed ones among `columns`. `shown` may put a value otherwise. */
  line(
    field: string,
    of: string | null,
    columns: readonly string[],
    shown = (_column: string, value: unknown) => value,
  ) {
    const { before, after } = this.#edit;
    const changed = columns.filter((column) => this.changed.includes(column));
    const side = (row: AnyRow | null) => {
      if (!row) return null;
      const values = Object.fromEntries(
        changed.map((column) => [this.label(column), shown(column, this.value(row, column))]),
      );
      return before && after ? values : filled(values);
    };
    return difference(field, of, side(before), side(after));
  }
}

/** None where both sides read alike. */
export const difference = (field: string, of: string | null, before: unknown, after: unknown): Difference[] =>
  JSON.stringify(before) === JSON.stringify(after) ? [] : [{ field, ...filled({ of }), before, after }];

/** Swapping a part for its namesake must not read as no change. */
function toldApart(names: Entry["names"]): Entry["names"] {
  const namesakes = [...groupBy(Object.entries(names), ([, name]) => name).values()].filter((some) => some.length > 1);
  return { ...names, ...Object.fromEntries(namesakes.flat().map(([id, name]) => [id, `${name} (${id})`])) };
}

/** A moved row is a removal to its old owner, and a new row to its new one. */
export const asSeenByOwners = (edit: Edit): Edit[] =>
  isMoved(edit)
    ? [
        { ...edit, after: null },
        { ...edit, before: null },
      ]
    : [edit];

/** For an edit that its table has no words for, such as a slot that only changes its rank. */
function bareLine(schema: Schema, edit: Edit, words: DiffWords): Difference[] {
  const row = rowOf(edit);
  const name = cell(row, "name") ?? cell(row, "requirementName");
  const columns = words.changed.filter((column) => column !== "id" && column !== "ownerId");
  return words.line(schema.of(edit.table).noun, typeof name === "string" ? name : null, columns);
}

/** The record's own fields come first. `isWhole` cuts no text, and leaves no edit without a line. */
export function differencesOf(
  schema: Schema,
  { edits, names }: Pick<Entry, "edits" | "names">,
  { isWhole = false } = {},
): Difference[] {
  const ordered = [...editsOf(edits, "entities"), ...edits.filter(({ table }) => table !== "entities")];
  // To its new owner, a row that a merge has moved is a new one.
  const asSeen = ordered.map((edit: Edit) => (isMoved(edit) ? { ...edit, before: null } : edit));
  const distinctNames = toldApart(names);
  return asSeen.flatMap((edit) => {
    const words = new DiffWords(schema, edit, distinctNames, isWhole ? Number.POSITIVE_INFINITY : LONGEST_SHOWN);
    const lines = schema.of(edit.table).diff(edit, words);
    return isWhole && lines.length === 0 ? bareLine(schema, edit, words) : lines;
  });
}
