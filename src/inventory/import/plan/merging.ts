import { messageOf } from "../../../core/errors.js";
import { groupBy } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import { breathe } from "../../../core/turns.js";
import type { Entity, FieldValue, StockLevel, Supply } from "../../../store/inventory-tables.js";
import { isPart } from "../../kernel/kinds.js";
import { OWN_FIELDS, type SheetField } from "../../sheets/fields.js";
import { typedValue } from "../../subjects/fields/setting.js";
import { type Typed, valueText } from "../../subjects/fields/values.js";
import { type FieldDefinition, structureOf } from "../../subjects/model-structure.js";
import type { SheetRow } from "../parse/rows.js";
import { LOOSE_REFERENCE, type Target } from "./matching.js";
import { Names } from "./names.js";
import type { Planning } from "./planning.js";

/** A record as its rows want it. */
export interface Planned {
  existing?: Entity;
  entity: Entity;
  supplies: Pick<Supply, "constructeurId" | "reference">[];
  values: Typed[];
  stock: (Pick<StockLevel, "siteId"> & Partial<Pick<StockLevel, "quantity" | "bin" | "minimum">>)[];
}

/** The first value that a record's rows give. A parts list repeats its parts, and often in other words. */
function agreed(
  planning: Planning,
  rows: SheetRow[],
  field: SheetField,
  read = (row: SheetRow) => row[field as "name"],
) {
  const first = rows.find((row) => read(row) !== undefined);
  const value = first && read(first);
  for (const row of rows.length > 1 ? rows : []) {
    const other = read(row);
    if (!first || !value || !other || fold(other) === fold(value)) continue;
    const problem = `differs from ${quote(value)} on row ${first.row}, which is the same record`;
    if (planning.to.as === "bom")
      planning.warnings.push(`Row ${row.row}: ${field} ${quote(other)} ${problem}. The first is kept.`);
    else planning.refuse(row, field, other, `${problem}. Make them agree, or give each its own reference`);
  }
  return value;
}

function entityOf(planning: Planning, { kind, existing, rows }: Target, modelTypes: Names): Entity {
  const [first] = rows as [SheetRow];
  const entity = existing ? { ...existing } : planning.work.draft({ kind, name: "" });
  for (const field of OWN_FIELDS) {
    const value =
      kind === "machine" && (field === "prix" || field === "unit") ? undefined : agreed(planning, rows, field);
    // What found the record is not respelled.
    const foundBy = first.id === entity.id ? undefined : first.reference ? "reference" : "name";
    if (value !== undefined && !(existing && field === foundBy)) entity[field] = value;
  }
  if (kind === "machine") {
    const site = agreed(planning, rows, "site");
    if (site) entity.siteId = planning.sites.findOrDraft(site).id;
    else if (!existing) entity.siteId = planning.siteIdFor(first, "a new machine") ?? null;
  }
  const typeName = isPart(kind) && agreed(planning, rows, "modelType");
  if (typeName) {
    const modelType = modelTypes.find(typeName).find(({ category }) => category === kind);
    if (modelType) entity.modelTypeId = modelType.id;
    else
      for (const row of rows)
        planning.refuse(row, "modelType", typeName, `is no model type for a ${kind}. Create it first`);
  }
  return entity;
}

function valuesOf(
  planning: Planning,
  rows: SheetRow[],
  definitions: FieldDefinition[],
  present: FieldValue[],
): Typed[] {
  const cellsOf = ({ custom = [], supplies = [] }: SheetRow) => [
    ...custom,
    ...supplies.flatMap(({ constructeur, reference }) =>
      reference && !constructeur ? [[LOOSE_REFERENCE, reference] as const] : [],
    ),
  ];
  return [...groupBy(rows.flatMap(cellsOf), ([name]) => fold(name))].flatMap(([key, [[name] = [""]]]) => {
    const field = `field:${name}` as const;
    const text = agreed(planning, rows, field, (row) => cellsOf(row).find(([other]) => fold(other) === key)?.[1]) ?? "";
    // A value that is out of step with its model type comes back as it went out.
    if (present.some((value) => fold(value.name) === key && valueText(value) === text)) return [];
    try {
      return typedValue(name, text, definitions);
    } catch (error) {
      const problem = messageOf(error).replace(/^.*? (?=must be )|, not ".*$/g, "");
      for (const row of rows) planning.refuse(row, field, text, problem);
      return [];
    }
  });
}

function stockOf(planning: Planning, rows: SheetRow[], present: StockLevel[]): Planned["stock"] {
  const stocked = rows.filter(({ stock, bin, minimum }) => (stock ?? bin ?? minimum) !== undefined);
  if (stocked.length === 0) return [];
  const usual = present.length === 1 ? present[0]?.siteId : undefined;
  return [...groupBy(stocked, (row) => planning.siteIdFor(row, "stock", usual))].map(([siteId = "", some]) => ({
    siteId,
    quantity: agreed(planning, some, "stock"),
    bin: agreed(planning, some, "bin"),
    minimum: agreed(planning, some, "minimum"),
  }));
}

/** Merges the rows of each record. Also gives the constructeurs that must be made for them. */
export async function mergeRows(planning: Planning, targets: Target[]) {
  const { work } = planning;
  const allRows = targets.flatMap(({ rows }) => rows);
  const supplied = allRows.flatMap(({ supplies = [] }) => supplies);
  const constructeurs = await Names.of(
    work,
    "constructeur",
    supplied.map(({ constructeur }) => constructeur),
  );
  const modelTypes = await Names.of(
    work,
    "model_type",
    allRows.map(({ modelType }) => modelType),
  );
  const ids = targets.flatMap(({ existing }) => existing?.id ?? []);
  const values = await work.ownedByEach("fieldValues", ids);
  const levels = await work.ownedByEach("stock", ids);
  const types = [
    ...modelTypes.known.values(),
    ...(await work.entities(targets.map(({ existing }) => existing?.modelTypeId ?? null))).values(),
  ];
  const definitions = new Map(types.flat().map((type) => [type.id, structureOf(type).customFields]));
  if (supplied.some(({ constructeur }) => !constructeur))
    planning.warnings.push(`A supplier's reference with no constructeur is kept as the field "${LOOSE_REFERENCE}".`);

  const planned = new Map<Target, Planned>();
  for (const target of targets) {
    await breathe();
    const { rows, existing } = target;
    const entity = entityOf(planning, target, modelTypes);
    const [first, second] = rows;
    if (second && planning.to.as !== "bom" && first?.site === second.site)
      planning.warnings.push(
        `Rows ${first?.row} and ${second.row} are the same record, ${quote(entity.name)}, and count once.`,
      );
    planned.set(target, {
      existing,
      entity,
      supplies: rows
        .flatMap(({ supplies = [] }) => supplies)
        .flatMap(({ constructeur, reference = null }) =>
          constructeur ? { constructeurId: constructeurs.findOrDraft(constructeur).id, reference } : [],
        ),
      values: valuesOf(planning, rows, definitions.get(entity.modelTypeId ?? "") ?? [], values.get(entity.id) ?? []),
      stock: isPart(entity.kind) ? stockOf(planning, rows, levels.get(entity.id) ?? []) : [],
    });
  }
  return { planned, constructeurs: constructeurs.drafts };
}
