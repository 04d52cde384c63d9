import Big from "big.js";
import { groupBy } from "../../../core/lists.js";
import { compareText, fold, quote } from "../../../core/text.js";
import type { Entity, FieldValue, StockLevel, Supply } from "../../../store/inventory-tables.js";
import { isPart, mention } from "../../kernel/kinds.js";
import { OWN_FIELDS, type SheetField } from "../../sheets/fields.js";
import type { CustomCell, SheetRow, TextField } from "../../sheets/rows.js";
import { expectation, fitted, freeValue, type Typed, valuesOn, valueText } from "../../subjects/fields/values.js";
import { type FieldDefinition, structureOf } from "../../subjects/model-structure.js";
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

interface Said extends Omit<CustomCell, "name"> {
  row: SheetRow;
}

/** The first value that a record's rows give. A parts list repeats its parts, and often in other words. */
function firstSaid(planning: Planning, field: SheetField, said: Said[]): string | undefined {
  const [first, ...others] = said;
  if (!first) return undefined;
  for (const { row, value } of others) {
    if (fold(value) === fold(first.value)) continue;
    const problem = `differs from ${quote(first.value)} on row ${first.row.row}, which is the same record`;
    if (planning.to.as === "bom")
      planning.warnings.push(`Row ${row.row}: ${field} ${quote(value)} ${problem}. The first is kept.`);
    else planning.refuse(row, field, value, `${problem}. Make them agree, or give each its own reference`);
  }
  return first.value;
}

function agreed(planning: Planning, rows: SheetRow[], field: TextField): string | undefined {
  const said: Said[] = [];
  for (const row of rows) {
    const value = row[field];
    if (value !== undefined) said.push({ row, value });
  }
  return firstSaid(planning, field, said);
}

/** The field that found an existing record, which is therefore not respelled. */
function foundBy({ existing, rows: [first] }: Target): "reference" | "name" | undefined {
  if (!existing || first.id === existing.id) return undefined;
  return first.reference ? "reference" : "name";
}

function entityOf(planning: Planning, target: Target, modelTypes: Names): Entity {
  const { kind, existing, rows } = target;
  const entity = existing ? { ...existing } : planning.work.draft({ kind, name: "" });
  const kept: (string | undefined)[] = planning.formerRows.has(rows[0]) ? ["name", "reference"] : [foundBy(target)];
  for (const field of OWN_FIELDS) {
    if (kind === "machine" && (field === "prix" || field === "unit")) continue;
    const value = agreed(planning, rows, field);
    if (value !== undefined && !kept.includes(field)) entity[field] = value;
  }
  if (kind === "machine") {
    const site = agreed(planning, rows, "site");
    if (site) entity.siteId = planning.sites.findOrDraft(site).id;
    else if (!existing) entity.siteId = planning.siteIdFor(rows[0], "a new machine") ?? null;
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

/** What the rows say of each custom field, by its folded name. It is spelled as it first comes. */
function customFieldsOf(rows: SheetRow[]) {
  const fields = new Map<string, { name: string; said: Said[] }>();
  function add(row: SheetRow, { name, ...cell }: CustomCell): void {
    const key = fold(name);
    const field = fields.get(key) ?? { name, said: [] };
    fields.set(key, field);
    const rowHasSaid = field.said.at(-1)?.row === row;
    if (!rowHasSaid) field.said.push({ row, ...cell });
  }
  for (const row of rows) {
    for (const cell of row.custom ?? []) add(row, cell);
    for (const { constructeur, reference } of row.supplies ?? [])
      if (reference && !constructeur) add(row, { name: LOOSE_REFERENCE, value: reference });
  }
  return fields;
}

function valuesOf(
  planning: Planning,
  rows: SheetRow[],
  definitions: FieldDefinition[],
  present: FieldValue[],
): Typed[] {
  const values: Typed[] = [];
  for (const [key, { name, said }] of customFieldsOf(rows)) {
    const field: SheetField = `field:${name}`;
    const text = firstSaid(planning, field, said) ?? "";
    // A value that is out of step with its model type comes back as it went out.
    if (present.some((value) => valueText(value) === text && fold(value.name) === key)) continue;
    const definition = definitions.find((known) => fold(known.name) === key);
    if (!definition) {
      values.push(freeValue(name, text));
      continue;
    }
    const read = (definition.type === "number" && said[0]?.asMeasure) || { text };
    const typed = "text" in read && fitted(read.text, definition);
    const problem = "problem" in read ? read.problem : `must be ${expectation(definition)}`;
    if (typed) values.push(typed);
    else for (const row of rows) planning.refuse(row, field, text, problem);
  }
  return values;
}

/** A sheet from before a merge has rows for each of the records. Those of the kept one come first, and win. */
function byRecordOnce({ formerRows }: Planning, rows: SheetRow[]): [SheetRow, ...SheetRow[]][] {
  const keyOf = (row: SheetRow) => (formerRows.has(row) ? fold(row.reference ?? row.name ?? row.id ?? "") : "");
  return [...groupBy(rows, keyOf)]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([, [first, ...others]]) => (first ? [[first, ...others]] : []));
}

function suppliesOf(rows: SheetRow[], constructeurs: Names): Planned["supplies"] {
  const supplies = rows.flatMap((row) => row.supplies ?? []);
  return supplies.flatMap(({ constructeur, reference }) => {
    if (!constructeur) return [];
    return { constructeurId: constructeurs.findOrDraft(constructeur).id, reference: reference ?? null };
  });
}

function stockOf(planning: Planning, rows: SheetRow[], present: StockLevel[]): Planned["stock"] {
  const stocked = rows.filter(({ stock, bin, minimum }) => (stock ?? bin ?? minimum) !== undefined);
  if (stocked.length === 0) return [];
  const usual = present.length === 1 ? present[0]?.siteId : undefined;
  // A row with no site is refused, so its level is never written.
  const bySite = groupBy(stocked, (row) => planning.siteIdFor(row, "stock", usual) ?? "");
  return [...bySite].map(([siteId, some]) => {
    const records = byRecordOnce(planning, some);
    const quantities = records.flatMap((own) => agreed(planning, own, "stock") ?? []);
    const firstOf = (field: TextField) =>
      records.map((own) => agreed(planning, own, field)).find((said) => said !== undefined);
    const quantity =
      quantities.length > 1 ? quantities.reduce((sum, each) => sum.plus(each), new Big(0)).toFixed() : quantities[0];
    return { siteId, quantity, bin: firstOf("bin"), minimum: firstOf("minimum") };
  });
}

/** The custom fields of the model types that the rows name, and of those that their records already have. */
async function definitionsByType({ work }: Planning, targets: Target[], modelTypes: Names) {
  const named = [...modelTypes.known.values()].flat();
  const present = await work.entities(targets.map(({ existing }) => existing?.modelTypeId ?? null));
  return new Map([...named, ...present.values()].map((type) => [type.id, structureOf(type).customFields]));
}

/** Merges the rows of each record. Also gives the constructeurs that must be made for them. */
export async function mergeRows(planning: Planning, targets: Target[]) {
  const { work } = planning;
  const allRows = targets.flatMap(({ rows }) => rows);
  const supplied = allRows.flatMap(({ supplies = [] }) => supplies);
  const constructeurNames = supplied.map(({ constructeur }) => constructeur);
  const constructeurs = await Names.of(work, "constructeur", constructeurNames);
  const typeNames = allRows.map(({ modelType }) => modelType);
  const modelTypes = await Names.of(work, "model_type", typeNames);
  const ids = targets.flatMap(({ existing }) => existing?.id ?? []);
  const values = await work.ownedByEach("fieldValues", ids);
  const levels = await work.ownedByEach("stock", ids);
  const definitions = await definitionsByType(planning, targets, modelTypes);
  if (supplied.some(({ constructeur }) => !constructeur))
    planning.warnings.push(`A supplier's reference with no constructeur is kept as the field "${LOOSE_REFERENCE}".`);

  const planned = new Map<Target, Planned>();
  for (const target of targets) {
    const { rows, existing } = target;
    const [winning = rows] = byRecordOnce(planning, rows);
    const entity = entityOf(planning, { ...target, rows: winning }, modelTypes);
    const [first, second] = winning;
    const former = rows.find((row) => planning.formerRows.has(row));
    if (former && existing)
      planning.warnings.push(`Row ${former.row} names a record that was merged into ${mention(existing)}.`);
    if (second && planning.to.as !== "bom" && first.site === second.site)
      planning.warnings.push(
        `Rows ${first.row} and ${second.row} are the same record, ${quote(entity.name)}, and count once.`,
      );
    planned.set(target, {
      existing,
      entity,
      supplies: suppliesOf(rows, constructeurs),
      values: valuesOf(
        planning,
        winning,
        definitions.get(entity.modelTypeId ?? "") ?? [],
        valuesOn(values.get(entity.id) ?? []),
      ),
      stock: isPart(entity.kind) ? stockOf(planning, rows, levels.get(entity.id) ?? []) : [],
    });
  }
  return { planned, constructeurs: constructeurs.drafts };
}
