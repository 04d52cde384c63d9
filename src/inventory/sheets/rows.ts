// What the parser makes of a table, for the steps that know the plant.
import type { Kind } from "../../store/inventory-tables.js";
import type { PairedField, PlainField } from "./fields.js";

/** The fields that a row holds as one text each. Numbers are in their stored form, and `status` is a tool's word. */
export type TextField = Exclude<PlainField, PairedField | "type" | "place" | "parent" | "otherFields">;

/** With no constructeur, the terms are those of the part's usual supplier. */
export interface RowSupply {
  constructeur?: string;
  reference?: string;
  /** From a column of roles, or from a header that says "maker" beside one that says "supplier". */
  role?: "maker" | "supplier";
  prix?: string;
  packSize?: string;
  /** A whole number. */
  leadTimeDays?: string;
  /** In an export, which set of columns it is in, from 1. */
  number?: number;
  /** The stored entry that an export made it from. */
  entryId?: string;
}

/** Whether it is a number depends on the model type of its row's record, which is not known yet. */
export interface CustomCell {
  name: string;
  value: string;
  /** With its number read as those of its column are, or why it cannot be. */
  asMeasure?: { text: string } | { problem: string };
}

/** One row of data, with its text cleaned. */
export interface SheetRow extends Partial<Record<TextField, string>> {
  /** The number that the user sees. */
  row: number;
  type?: Kind;
  supplies?: RowSupply[];
  custom?: CustomCell[];
  /** In a parts list, the free fields of the link that this row makes. */
  nameplate?: CustomCell[];
  /** The filled cells of the columns mapped to `place`, from left to right. */
  places?: string[];
  /** In a parts list, the number of the row that holds this one. It may come later. */
  parent?: number;
  /** What a `parent` cell says, where that is no row of a parts list: a machine, an assembly, or a site's parent. */
  parentName?: string;
  /** In a parts list, its part is recorded but not fitted, as with a quantity of 0. */
  isUnfitted?: boolean;
  /** It looks like a total, a heading or a note. It is left out as this, such as "a total", unless it names a record. */
  looksLike?: string;
  /** By column, what it has in those that are left out and that could tell two things apart, such as a size or a lot. */
  leftOut?: Record<string, string>;
}
