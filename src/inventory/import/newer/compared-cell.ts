import type { SheetField } from "../../sheets/fields.js";
import type { States } from "./states.js";

export interface ComparedCell {
  field: SheetField;
  /** Which site or supplier it is about. */
  of?: string;
  inFile: string;
  exported: string | null;
  present: string | null;
  /** Takes it out of the row. */
  leave(): void;
}

type Maybe = string | null | undefined;

export const compared = (
  field: SheetField,
  inFile: Maybe,
  exported: Maybe,
  present: Maybe,
  leave: () => void,
  of?: string,
): ComparedCell[] =>
  inFile ? [{ field, of, inFile, exported: exported ?? null, present: present ?? null, leave }] : [];

/** A site, a supplier or a model type that was only renamed is still the one that the row means. */
export function labelNow({ then, now }: States, id: Maybe): string | null {
  return now.labelOf(id) ?? then.labelOf(id);
}
