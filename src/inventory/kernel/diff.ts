import { quantityValue } from "../../core/decimal.js";
import { filled } from "../../core/lists.js";
import { clip } from "../../core/text.js";
import type { Rows } from "../../store/inventory-tables.js";
import { valueText } from "../subjects/fields/values.js";
import { type Structure, structureOf } from "../subjects/model-structure.js";
import { isLink } from "../subjects/structure/graph.js";
import { cell, OVERRIDES, type OwnedTable, POINTERS } from "./rows.js";
import { changedColumns, type Edit, rowOf } from "./unit-of-work.js";

/** One line of a diff. `of` tells which link, slot, field or document it is about. */
export interface Difference {
  field: string;
  of?: string;
  before: unknown;
  after: unknown;
}

type NameOf = (id: string) => string;

const LONGEST_SHOWN = 500;

const SUBJECTS: {
  [T in OwnedTable]: { columns: (keyof Rows[T])[]; about(row: Rows[T], nameOf: NameOf): [string, string | null] };
} = {
  lines: {
    columns: ["itemId", "quantity", "requirementName", "modelTypeId", "required", ...OVERRIDES],
    about: (line, nameOf) => [
      isLink(line) ? "link" : "slot",
      line.requirementName ?? (line.itemId && nameOf(line.itemId)),
    ],
  },
  supplies: {
    columns: ["constructeurId", "reference"],
    about: ({ constructeurId }, nameOf) => ["constructeur", nameOf(constructeurId)],
  },
  fieldValues: { columns: [], about: ({ name }) => ["customField", name] },
  comments: { columns: ["content", "resolvedBy"], about: ({ content }) => ["comment", clip(content, 60)] },
  documents: { columns: ["name", "size"], about: ({ name }) => ["document", name] },
  stock: { columns: ["quantity", "bin", "minimum"], about: ({ siteId }, nameOf) => ["stock", nameOf(siteId)] },
};

/** A column as a person reads it: `siteId` is shown as `site`, with the site's name. */
function readable({ table }: Edit, row: object | null, column: string, nameOf: NameOf): [string, unknown] {
  const value = cell(row, column);
  if ((POINTERS[table] as readonly string[]).includes(column))
    return [column.replace(/Id$/, ""), value && nameOf(String(value))];
  if (column === "required") return [column, value === 1 || null];
  if (typeof value !== "string") return [column, value];
  return [column, column === "quantity" || column === "minimum" ? quantityValue(value) : clip(value, LONGEST_SHOWN)];
}

function structureDifferences(before: Structure, after: Structure): Difference[] {
  return (["requirements", "customFields"] as const).flatMap((list) => {
    const sides = [before, after].map(
      (structure) => new Map(structure[list].map(({ id, ...entry }) => [id, filled(entry)])),
    );
    return [...new Set(sides.flatMap((side) => [...side.keys()]))].flatMap((id) => {
      const [was = null, is = null] = sides.map((side) => side.get(id));
      return JSON.stringify(was) === JSON.stringify(is)
        ? []
        : { field: list.slice(0, -1), of: (is ?? was)?.name, before: was, after: is };
    });
  });
}

function recordDifferences(edit: Edit<"entities">, nameOf: NameOf): Difference[] {
  return changedColumns(edit).flatMap((column) => {
    if (["id", "kind", "createdAt"].includes(column)) return [];
    if (column === "structure")
      return structureDifferences(structureOf(edit.before ?? undefined), structureOf(edit.after ?? undefined));
    const [field, before] = readable(edit, edit.before, column, nameOf);
    return { field, before, after: readable(edit, edit.after, column, nameOf)[1] };
  });
}

function ownedDifferences(edit: Edit<OwnedTable>, nameOf: NameOf): Difference[] {
  const subject = SUBJECTS[edit.table] as {
    columns: string[];
    about(row: object, nameOf: NameOf): [string, string | null];
  };
  const [field, of] = subject.about(rowOf(edit), nameOf);
  const changed = changedColumns(edit);
  const columns = subject.columns.filter((column) => changed.includes(column));
  const side = (row: Rows[OwnedTable] | null) => {
    if (row === null) return null;
    if ("value" in row)
      return `${changed.includes("name") && edit.before && edit.after ? `${row.name}: ` : ""}${clip(valueText(row), LONGEST_SHOWN)}`;
    const shown = Object.fromEntries(columns.map((column) => readable(edit, row, column, nameOf)));
    return edit.before && edit.after ? shown : filled(shown);
  };
  const [before, after] = [side(edit.before), side(edit.after)];
  return JSON.stringify(before) === JSON.stringify(after) ? [] : [{ field, ...filled({ of }), before, after }];
}

export const differencesOf = (edits: Edit[], nameOf: NameOf): Difference[] =>
  [...edits]
    .sort((a, b) => Number(b.table === "entities") - Number(a.table === "entities"))
    .flatMap((edit) =>
      edit.table === "entities"
        ? recordDifferences(edit as Edit<"entities">, nameOf)
        : ownedDifferences(edit as Edit<OwnedTable>, nameOf),
    );
