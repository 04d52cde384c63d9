import { looksLikeId } from "../../../core/ids.js";
import { distinct, groupBy, listed } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import { breathe } from "../../../core/turns.js";
import type { Entity, Kind } from "../../../store/inventory-tables.js";
import { isPart, mention, nounOf, PART_KINDS } from "../../kernel/kinds.js";
import { kindOf } from "../../sheets/fields.js";
import type { SheetRow } from "../parse/rows.js";
import { recordsNamed } from "./names.js";
import type { Planning } from "./planning.js";

/** The free field that keeps a supplier's reference when the row does not say whose it is. */
export const LOOSE_REFERENCE = "Supplier reference";

/** One record, and the rows that stand for it. */
export interface Target {
  kind: Kind;
  existing?: Entity;
  rows: SheetRow[];
}

const familyOf = (kind: Kind): readonly Kind[] => (isPart(kind) ? PART_KINDS : [kind]);

const nameKeys = (name: string, references: (string | null | undefined)[]) => {
  const filled = distinct(references);
  return (filled.length > 0 ? filled : [""]).map((reference) => `${fold(name)}\n${fold(reference)}`);
};

const keysOf = ({ name = "", supplies = [] }: SheetRow) =>
  nameKeys(
    name,
    supplies.map(({ reference }) => reference),
  );

const preferring = (entities: Entity[], isBetter: (entity: Entity) => boolean) =>
  entities.some(isBetter) ? entities.filter(isBetter) : entities;

/** The records that these rows name, by name alone and by name and supplier's reference. */
async function namesakesOf({ work }: Planning, kinds: readonly Kind[], rows: SheetRow[]) {
  const records = await recordsNamed(work, kinds, distinct(rows.map(({ name }) => name)));
  const ids = records.map(({ id }) => id);
  const supplies = await work.ownedByEach("supplies", ids);
  const values = await work.ownedByEach("fieldValues", ids);
  const keyed = records.flatMap((entity) => {
    const loose = values.get(entity.id)?.find(({ name }) => name === LOOSE_REFERENCE)?.value;
    const references = [loose, ...(supplies.get(entity.id) ?? []).map(({ reference }) => reference)];
    return nameKeys(entity.name, references).map((key) => ({ key, entity }));
  });
  const byKey = groupBy(keyed, ({ key }) => key);
  const byName = groupBy(records, ({ name }) => fold(name));
  return {
    exact: (row: SheetRow) => distinct(keysOf(row).flatMap((key) => byKey.get(key)?.map(({ entity }) => entity) ?? [])),
    any: (row: SheetRow) => byName.get(fold(row.name ?? "")) ?? [],
  };
}

/** The existing record of each row that has one, or null where there could be several. */
async function findExisting(planning: Planning, rows: SheetRow[], wanted: (row: SheetRow) => Kind) {
  const { work, to } = planning;
  const found = new Map<SheetRow, Entity | null>();
  const byId = await work.entities(rows.flatMap(({ id }) => (id && looksLikeId(id) ? id : [])));
  const references = rows.flatMap(({ reference }) => (reference ? fold(reference) : []));
  const byReference = groupBy(await work.rows("entities", "referenceKey", references), ({ reference }) =>
    fold(reference ?? ""),
  );
  const fitting = (row: SheetRow, entities: Entity[]) =>
    preferring(
      entities.filter(({ kind }) => familyOf(wanted(row)).includes(kind)),
      ({ kind }) => kind === wanted(row),
    );
  const settle = (row: SheetRow, field: "name" | "reference", candidates: Entity[]) => {
    if (candidates[0]) found.set(row, candidates.length === 1 ? candidates[0] : null);
    if (candidates.length < 2) return;
    const some = listed(candidates.slice(0, 5).map(mention), candidates.length);
    planning.refuse(row, field, row[field], `matches several records: ${some}. Give the row a reference or an id`);
  };

  const byName: SheetRow[] = [];
  for (const row of rows) {
    const own = byId.get(row.id ?? "");
    if (own && fitting(row, [own]).length === 0) {
      found.set(row, null);
      planning.refuse(row, "id", row.id, `is that of ${mention(own)}, and a ${nounOf(wanted(row))} is expected`);
    } else if (own) found.set(row, own);
    else if (!row.reference) byName.push(row);
    else if (byReference.size > 0) {
      // References are unique only within a kind, so a row that says its kind must not rename a record of another.
      const isOpen = (to.as === "bom" && !row.type) || !row.name;
      const mayBe = ({ kind, name }: Entity) => kind === wanted(row) || isOpen || fold(name) === fold(row.name ?? "");
      settle(row, "reference", fitting(row, (byReference.get(fold(row.reference)) ?? []).filter(mayBe)));
    }
  }

  const namesakes = await namesakesOf(planning, distinct(distinct(byName.map(wanted)).flatMap(familyOf)), byName);
  const hasNoCode = ({ supplies = [] }: SheetRow) => supplies.every(({ reference }) => !reference);
  // A row that says less than a record may be that record, unless another row is more exactly so.
  for (const candidatesOf of [namesakes.exact, (row: SheetRow) => (hasNoCode(row) ? namesakes.any(row) : [])]) {
    const claimed = new Set([...found.values()].map((entity) => entity?.id));
    for (const row of byName.filter((each) => !found.has(each))) {
      await breathe();
      const siteId = wanted(row) === "machine" ? planning.namedSiteId(row) : undefined;
      const free = candidatesOf(row).filter(
        (entity) => !claimed.has(entity.id) && (!siteId || entity.siteId === siteId),
      );
      settle(
        row,
        "name",
        preferring(fitting(row, free), ({ reference }) => reference === null),
      );
    }
  }
  return found;
}

/** Gives each row its record: by id, else by reference, else by name and supplier's reference, else a new one. */
export async function matchRows(
  planning: Planning,
  rows: SheetRow[],
  holders: Set<SheetRow>,
): Promise<Map<SheetRow, Target>> {
  const wanted = (row: SheetRow) => row.type ?? (holders.has(row) ? "composant" : kindOf(planning.to.as));
  const found = await findExisting(planning, rows, wanted);
  const targetOf = new Map<SheetRow, Target>();
  const byKey = new Map<string, Target[]>();
  for (const row of rows) {
    await breathe();
    const existing = found.get(row);
    if (existing === null) continue;
    const kind = existing?.kind ?? wanted(row);
    const place = kind === "machine" ? planning.namedSiteId(row) : "";
    const keys = existing
      ? [existing.id]
      : row.reference
        ? [`#${fold(row.reference)}`]
        : keysOf(row).map((key) => `${place} ${key}`);
    const isSame = (other: Target) =>
      existing || other.kind === kind || (isPart(kind) && isPart(other.kind) && !(row.type && other.rows[0]?.type));
    let target = keys.flatMap((key) => byKey.get(key) ?? []).find(isSame);
    if (!target && !existing && !row.name) {
      const remedy = row.reference
        ? "no record has this reference yet. Give it a name"
        : "a row needs a name. Fill it in, or remove the row";
      planning.refuse(row, "name", undefined, `is empty, and ${remedy}`);
      continue;
    }
    if (!target && existing && kind !== wanted(row) && (row.type || planning.to.as !== "bom"))
      planning.warnings.push(`Row ${row.row} is ${mention(existing)}, which keeps its kind.`);
    target ??= { kind, existing, rows: [] };
    if (!existing && (row.type || (holders.has(row) && !target.rows[0]?.type))) target.kind = kind;
    target.rows.push(row);
    targetOf.set(row, target);
    for (const key of keys) if (!byKey.get(key)?.includes(target)) byKey.set(key, [...(byKey.get(key) ?? []), target]);
  }
  return targetOf;
}
