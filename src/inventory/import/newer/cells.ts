// Each cell of an export's row, beside what it held when it was exported and what the plant holds now.
import { keysOf } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import type { Entity, FieldValue, Line } from "../../../store/inventory-tables.js";
import { OWN_FIELDS } from "../../sheets/fields.js";
import type { CustomCell } from "../../sheets/rows.js";
import { valuesOn, valueText } from "../../subjects/fields/values.js";
import { statusOf } from "../../subjects/lifecycle/alternatives.js";
import { OVERRIDES } from "../../subjects/structure/lines.js";
import type { PlannedRow } from "../plan/planned-rows.js";
import { type ComparedCell, compared, labelNow } from "./compared-cell.js";
import type { State, States } from "./states.js";
import { supplyCells } from "./supplies.js";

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
    ...supplyCells(row, states, id),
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
