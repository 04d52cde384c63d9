import { kindNamed } from "../../sheets/cells.js";
import { isNameplate, isPaired, type SheetField, SUPPLY_FIELDS } from "../../sheets/fields.js";
import type { Cell } from "../../sheets/grid.js";
import type { RowSupply, SheetRow } from "../../sheets/rows.js";
import { measureReader } from "./amounts.js";
import { isCustom } from "./cell-readers.js";
import type { Column, Table } from "./columns.js";
import { otherFieldsIn } from "./exports.js";
import { roleNamed } from "./supplies.js";

/** A row while it is read. */
export interface Draft {
  row: SheetRow;
  supplies: Map<string, RowSupply>;
  /** Notes a warning that will name all its rows at once. */
  remark(text: string): void;
}

export type Keeper = (draft: Draft, value: string, cell: Cell) => unknown;

function append<Key extends "custom" | "nameplate" | "places">(
  row: SheetRow,
  key: Key,
  entry: NonNullable<SheetRow[Key]>[number],
): void {
  const list: unknown[] | undefined = row[key];
  if (list) list.push(entry);
  else Object.assign(row, { [key]: [entry] });
}

function keepOtherFields({ row }: Draft, json: string): void {
  for (const { isNameplate, name, value } of otherFieldsIn(json))
    if (value) append(row, isNameplate ? "nameplate" : "custom", { name, value });
}

function keepQuantity({ row, remark }: Draft, value: string): void {
  if (value !== "0") row.quantity = value;
  else {
    row.isUnfitted = true;
    remark("A part with a quantity of 0 is recorded, and not fitted");
  }
}

/** Where a field's value goes in its row. */
export function keeperOf(column: Column, field: SheetField, table: Table): Keeper {
  const name = field.slice(field.indexOf(":") + 1);
  if (isCustom(field)) {
    const readMeasure = measureReader(column, name, table);
    return ({ row }, value, cell) => append(row, "custom", { name, value, asMeasure: readMeasure?.(cell) });
  }
  if (isNameplate(field)) return ({ row }, value) => append(row, "nameplate", { name, value });
  if (isPaired(field)) {
    const key = SUPPLY_FIELDS[field];
    return ({ supplies }, value) => {
      const supply = supplies.get(column.pair) ?? {};
      if (key === "role") supply.role = roleNamed(value);
      else supply[key] = value;
      supplies.set(column.pair, supply);
    };
  }
  if (field === "place") return ({ row }, value) => append(row, "places", value);
  if (field === "type") return ({ row }, value) => Object.assign(row, { type: kindNamed(value) });
  if (field === "otherFields") return keepOtherFields;
  if (field === "quantity") return keepQuantity;
  const key = field === "parent" ? "parentName" : field;
  return ({ row }, value) => {
    row[key] = value;
  };
}
