import { fold, quote } from "../../../core/text.js";
import type { Entity, PartKind } from "../../../store/inventory-tables.js";
import { isItem, isPart, mention } from "../../kernel/kinds.js";
import { OWN_FIELDS } from "../../sheets/fields.js";
import { type Typed, valuesOn } from "../../subjects/fields/values.js";
import { structureOf } from "../../subjects/model-structure.js";
import { unitNamed } from "../parse/units.js";
import { agreed, byFormerRecord, type SomeRows } from "./agreeing.js";
import { levelsOf, type PlannedLevel } from "./levels.js";
import { planLifecycle } from "./lifecycle.js";
import { LOOSE_REFERENCE, type Target } from "./matching.js";
import { Names } from "./names.js";
import { doubtsOfName } from "./namesakes.js";
import type { Planning } from "./planning.js";
import { type PlannedSupply, suppliesOf, type Terms } from "./supplies.js";
import { valuesOf } from "./values.js";

/** A record as its rows want it. */
export interface Planned {
  existing?: Entity;
  entity: Entity;
  rows: SomeRows;
  supplies: PlannedSupply[];
  /** For its usual supplier, whichever that turns out to be. */
  usualTerms?: Terms;
  values: Typed[];
  stock: PlannedLevel[];
  substituteIds?: string[];
}

/** The fields that found an existing record, which are therefore not respelled. */
function foundBy({ formerRows }: Planning, { existing, rows: [first] }: Target): string[] {
  if (formerRows.has(first)) return ["name", "reference"];
  if (!existing || first.id === existing.id) return [];
  return [first.reference ? "reference" : "name"];
}

/** A sheet that only says "Vitré" is still right of a machine that is on one of its lines. */
function siteOfMachine(planning: Planning, { existing, rows }: Target): string | null {
  agreed(planning, rows, "site");
  const row = rows.find(({ site, places }) => site ?? places);
  if (!row) return existing?.siteId ?? planning.siteIdFor(rows[0], "a new machine") ?? null;
  const siteId = planning.siteIdFor(row, "a machine") ?? null;
  return existing && !row.exportedAt && planning.isWithin(existing.siteId, siteId) ? existing.siteId : siteId;
}

function modelTypeOf(planning: Planning, rows: SomeRows, category: PartKind, modelTypes: Names): string | undefined {
  const name = agreed(planning, rows, "modelType");
  if (!name) return undefined;
  const modelType = modelTypes.find(name).find((known) => known.category === category);
  if (modelType) return modelType.id;
  if (planning.to.createModelTypes) return modelTypes.draftModelType(name, category).id;
  const problem = `is no model type for a ${category}. Create it first, or have \`createModelTypes\` do so`;
  for (const row of rows) planning.refuse(row, "modelType", name, "UNKNOWN_MODEL_TYPE", problem);
  return undefined;
}

/** Quantities are never converted, so another unit would change what those already stored mean. */
function unitOf(planning: Planning, { existing, rows }: Target, given: string | null): string | null {
  if (!existing?.unit || !given || given === existing.unit) return given;
  const isSame = (unitNamed(given) ?? fold(given)) === (unitNamed(existing.unit) ?? fold(existing.unit));
  const isFromAmounts = !planning.labels.unit;
  if (isSame) return isFromAmounts ? existing.unit : given;
  if (!isFromAmounts)
    planning.warnings.push(
      `Row ${rows[0].row} counts ${mention(existing)} in ${quote(given)} and no longer in ${quote(existing.unit)}. Its stored quantities and prices are not converted.`,
    );
  for (const row of isFromAmounts ? rows.filter(({ unit }) => unit) : []) {
    const field = row.quantity ? "quantity" : "stock";
    const problem = `is in ${quote(given)}, and the part is counted in ${quote(existing.unit)}. Write it in that unit`;
    planning.refuse(row, field, row[field], "BAD_CELL", problem);
  }
  return given;
}

function entityOf(planning: Planning, target: Target, modelTypes: Names): Entity {
  const { kind, existing, draft, rows } = target;
  const entity = existing ? { ...existing } : (draft ?? planning.work.draft({ kind, name: rows[0].reference ?? "" }));
  const kept = foundBy(planning, target);
  for (const field of OWN_FIELDS) {
    if (kind === "machine" && (field === "prix" || field === "unit")) continue;
    const value = agreed(planning, rows, field);
    if (value !== undefined && !kept.includes(field)) entity[field] = value;
  }
  entity.unit = unitOf(planning, target, entity.unit);
  const status = isItem(kind) && agreed(planning, rows, "status");
  const inactive = kind === "machine" ? "retired" : "obsolete";
  if (status) entity.status = status === "active" ? null : inactive;
  if (kind === "machine") entity.siteId = siteOfMachine(planning, target);
  if (kind === "site" && rows[0].parentName && rows[0].id === entity.id)
    entity.parentId = planning.parentOf(rows[0]).id;
  if (isPart(kind)) entity.modelTypeId = modelTypeOf(planning, rows, kind, modelTypes) ?? entity.modelTypeId;
  return entity;
}

/** The custom fields of the model types that the rows name, and of those that their records already have. */
async function definitionsByType({ work }: Planning, targets: Target[], modelTypes: Names) {
  const named = [...modelTypes.known.values()].flat();
  const present = await work.entities(targets.map(({ existing }) => existing?.modelTypeId ?? null));
  return new Map([...named, ...present.values()].map((type) => [type.id, structureOf(type).customFields]));
}

function warnOfJoinedRows(
  planning: Planning,
  { rows, existing }: Target,
  [first, second]: SomeRows,
  { entity, stock }: Planned,
) {
  const former = planning.formerRows.size > 0 && rows.find((row) => planning.formerRows.has(row));
  if (former && existing)
    planning.warnings.push(`Row ${former.row} names a record that was merged into ${mention(existing)}.`);
  // Rows that have stock are spoken of with their level.
  if (second && planning.to.as !== "bom" && stock.length === 0 && fold(first.site ?? "") === fold(second.site ?? ""))
    planning.warnings.push(
      `Rows ${first.row} and ${second.row} are the same record, ${quote(entity.name)}, and count once.`,
    );
}

/** Merges the rows of each record. Also gives the constructeurs and the model types that must be made for them. */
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
  const named = targets.flatMap(({ existing, rows }) => (existing && !rows[0].reference ? existing.id : []));
  const storedSupplies = await work.ownedByEach("supplies", named);
  const definitions = await definitionsByType(planning, targets, modelTypes);
  if (supplied.some(({ constructeur, reference }) => reference && !constructeur))
    planning.warnings.push(`A supplier's reference with no constructeur is kept as the field "${LOOSE_REFERENCE}".`);

  const planned = new Map<Target, Planned>();
  for (const target of targets) {
    const { rows, existing } = target;
    const [winning = rows] = byFormerRecord(planning, rows);
    const entity = entityOf(planning, { ...target, rows: winning }, modelTypes);
    const record: Planned = {
      existing,
      entity,
      rows: winning,
      ...suppliesOf(planning, rows, constructeurs),
      values: valuesOf(
        planning,
        winning,
        definitions.get(entity.modelTypeId ?? "") ?? [],
        valuesOn(values.get(entity.id) ?? []),
      ),
      stock: isPart(entity.kind) ? levelsOf(planning, rows, levels.get(entity.id) ?? []) : [],
    };
    warnOfJoinedRows(planning, target, winning, record);
    planning.warnings.push(...doubtsOfName(record, storedSupplies.get(entity.id) ?? []));
    planned.set(target, record);
  }
  await planLifecycle(planning, [...planned.values()]);
  return { planned, drafts: [...constructeurs.drafts, ...modelTypes.drafts] };
}
