// Each cell of an export's row, beside what it held when it was exported and what the plant holds now.
import { distinct, keysOf } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import type { Entity, FieldValue, Line, Supply } from "../../../store/inventory-tables.js";
import { OWN_FIELDS, type SheetField, SUPPLY_FIELDS } from "../../sheets/fields.js";
import type { CustomCell, RowSupply } from "../../sheets/rows.js";
import { valuesOn, valueText } from "../../subjects/fields/values.js";
import { statusOf } from "../../subjects/lifecycle/alternatives.js";
import { OVERRIDES } from "../../subjects/structure/lines.js";
import type { PlannedRow } from "../plan/planned-rows.js";
import type { State, States } from "./states.js";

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

const compared = (
  field: SheetField,
  inFile: Maybe,
  exported: Maybe,
  present: Maybe,
  leave: () => void,
  of?: string,
): ComparedCell[] =>
  inFile ? [{ field, of, inFile, exported: exported ?? null, present: present ?? null, leave }] : [];

/** A site, a supplier or a model type that was only renamed is still the one that the row means. */
function labelNow({ then, now }: States, id: Maybe): string | null {
  return now.labelOf(id) ?? then.labelOf(id);
}

function pointerCells(row: PlannedRow, states: States, was: Entity, is: Entity | undefined): ComparedCell[] {
  const pointers = [
    { field: "site", cell: "site", column: "siteId" },
    { field: "parent", cell: "parentName", column: "parentId" },
    { field: "modelType", cell: "modelType", column: "modelTypeId" },
    { field: "replacedBy", cell: "replacedBy", column: "replacedById" },
  ] as const;
  return pointers.flatMap(({ field, cell, column }) => {
    if (field === "site" && was.kind !== "machine") return [];
    if (row[cell] && row[cell] === states.then.labelOf(was[column]))
      row[cell] = labelNow(states, was[column]) ?? undefined;
    return compared(
      field,
      row[cell],
      labelNow(states, was[column]),
      labelNow(states, is?.[column]),
      () => delete row[cell],
    );
  });
}

function valueCells(
  row: PlannedRow,
  list: "custom" | "nameplate",
  was: FieldValue[],
  is: FieldValue[],
): ComparedCell[] {
  const textIn = (values: FieldValue[], { name }: CustomCell) =>
    values.filter((value) => fold(value.name) === fold(name)).map(valueText)[0];
  return (row[list] ?? []).flatMap((cell) => {
    const leave = () => Object.assign(row, { [list]: row[list]?.filter((other) => other !== cell) });
    return compared(
      `${list === "custom" ? "field" : list}:${cell.name}`,
      cell.value,
      textIn(was, cell),
      textIn(is, cell),
      leave,
    );
  });
}

function levelCells(row: PlannedRow, states: States, id: string): ComparedCell[] {
  const siteId = row.site && states.idThen("site", row.site);
  if (!siteId) return [];
  const site = labelNow(states, siteId) ?? undefined;
  row.site = site;
  const [was, is] = [states.then, states.now].map((state) =>
    state.owned("stock", id).find((level) => level.siteId === siteId),
  );
  const columns = {
    stock: "quantity",
    bin: "bin",
    minimum: "minimum",
    maximum: "maximum",
    onOrder: "onOrder",
  } as const;
  return keysOf(columns).flatMap((field) =>
    compared(field, row[field], was?.[columns[field]], is?.[columns[field]], () => delete row[field], site),
  );
}

function supplyCells(row: PlannedRow, entry: RowSupply, states: States, id: string): ComparedCell[] {
  const makerId = entry.constructeur && states.idThen("constructeur", entry.constructeur);
  if (!makerId) return [];
  const name = labelNow(states, makerId) ?? undefined;
  entry.constructeur = name;
  const was = states.then
    .owned("supplies", id)
    .find((supply) => supply.constructeurId === makerId && supply.reference === (entry.reference ?? null));
  if (!was) return [];
  const is = states.now.owned("supplies", id).find((supply) => supply.id === was.id);
  const spelled = (supply: Supply | undefined) =>
    supply && distinct([labelNow(states, supply.constructeurId), supply.reference]).join(" ");
  const terms = (["supplierRole", "supplierPrix", "packSize", "leadTimeDays"] as const).flatMap((field) => {
    const term = SUPPLY_FIELDS[field];
    return compared(field, entry[term], was[term]?.toString(), is?.[term]?.toString(), () => delete entry[term], name);
  });
  // The terms that the person changed must still reach the entry, under the name that it has now.
  const leave = () => {
    if (is)
      Object.assign(entry, {
        constructeur: states.now.labelOf(is.constructeurId),
        reference: is.reference ?? undefined,
      });
    else row.supplies = row.supplies?.filter((other) => other !== entry);
  };
  return [...compared("constructeur", spelled(was), spelled(was), spelled(is), leave), ...terms];
}

function substituteCells(row: PlannedRow, states: States, id: string): ComparedCell[] {
  const idsIn = (state: State) => state.owned("substitutes", id).map(({ substituteId }) => substituteId);
  const lines = new Set(row.substitutes?.split("\n"));
  return idsIn(states.then).flatMap((otherId) => {
    const label = states.then.labelOf(otherId) ?? "";
    const leave = () => {
      lines.delete(label);
      row.substitutes = [...lines].join("\n") || undefined;
    };
    return lines.has(label)
      ? compared("substitutes", label, label, idsIn(states.now).includes(otherId) ? label : null, leave)
      : [];
  });
}

/** The cells about the record itself. `row` is changed where it names something that has since been renamed. */
export function recordCells(row: PlannedRow, states: States, was: Entity): ComparedCell[] {
  const { then, now } = states;
  const { id } = was;
  const is = now.records.get(id);
  return [
    ...OWN_FIELDS.flatMap((field) => compared(field, row[field], was[field], is?.[field], () => delete row[field])),
    ...compared("status", row.status, statusOf(was), is && statusOf(is), () => delete row.status),
    ...pointerCells(row, states, was, is),
    ...valueCells(row, "custom", valuesOn(then.owned("fieldValues", id)), valuesOn(now.owned("fieldValues", id))),
    ...(was.kind === "machine" ? [] : levelCells(row, states, id)),
    ...(row.supplies ?? []).flatMap((entry) => supplyCells(row, entry, states, id)),
    ...substituteCells(row, states, id),
  ];
}

/** The cells about the link or the slot that a row of a parts list was made from. */
export function lineCells(row: PlannedRow, { then, now }: States, was: Line): ComparedCell[] {
  const is = now.owned("lines", was.ownerId).find((line) => line.id === was.id && line.itemId === was.itemId);
  const link = row.link ?? {};
  row.lineId = is?.id;
  const [nameplateThen = [], nameplateNow = []] = [then, now].map((state) =>
    valuesOn(state.owned("fieldValues", was.ownerId), was.id),
  );
  // Two places of one assembly must list the same quantities, so a quantity is not left out but brought up to date.
  const leave = () => Object.assign(row, is ? { quantity: is.quantity } : { isUnfitted: true });
  return [
    ...compared("quantity", row.quantity, was.quantity, is?.quantity, leave),
    ...OVERRIDES.flatMap((field) =>
      compared(field, link[field], was[field], is?.[field], () => delete link[field], "its link"),
    ),
    ...valueCells(row, "nameplate", nameplateThen, nameplateNow),
  ];
}
