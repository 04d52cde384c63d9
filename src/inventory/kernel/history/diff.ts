import { filled } from "../../../core/lists.js";
import { clip } from "../../../core/text.js";
import type { AnyRow, Edit } from "../edits.js";
import { cell, editsOf, isMoved } from "../edits.js";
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

  /** `siteId` is shown as `site`. */
  label(column: string): string {
    return this.#pointers.includes(column) ? column.replace(/Id$/, "") : column;
  }

  /** A record is shown by its name, and a long text by its start. */
  value(row: AnyRow | null, column: string): unknown {
    const value = cell(row, column);
    if (typeof value !== "string") return value;
    return this.#pointers.includes(column) ? this.nameOf(value) : this.text(value);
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

/** The record's own fields come first. */
export function differencesOf(
  schema: Schema,
  { edits, names }: Pick<Entry, "edits" | "names">,
  longest = LONGEST_SHOWN,
): Difference[] {
  const ordered = [...editsOf(edits, "entities"), ...edits.filter(({ table }) => table !== "entities")];
  // To its new owner, a row that a merge has moved is a new one.
  const asSeen = ordered.map((edit: Edit) => (isMoved(edit) ? { ...edit, before: null } : edit));
  return asSeen.flatMap((edit) => schema.of(edit.table).diff(edit, new DiffWords(schema, edit, names, longest)));
}
