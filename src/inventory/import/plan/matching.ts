import { looksLikeId } from "../../../core/ids.js";
import { distinct, groupBy, listed } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import type { Entity, Kind } from "../../../store/inventory-tables.js";
import { isPart, mention, nounOf, PART_KINDS } from "../../kernel/kinds.js";
import { kindOf } from "../../sheets/fields.js";
import type { SheetRow } from "../../sheets/rows.js";
import { keptRecords, recordsNamed } from "./names.js";
import type { Planning } from "./planning.js";

/** The free field that keeps a supplier's reference when the row does not say whose it is. */
export const LOOSE_REFERENCE = "Supplier reference";

/** One record, and the rows that stand for it. */
export interface Target {
  kind: Kind;
  existing?: Entity;
  /** A new site that other rows may already lie in. */
  draft?: Entity;
  rows: [SheetRow, ...SheetRow[]];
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

const hasSupplierReference = ({ supplies = [] }: SheetRow) => supplies.some(({ reference }) => reference);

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

const isPlacedSite = ({ siteRows }: Planning, { name }: SheetRow) => siteRows.size > 0 && name !== undefined;

/** Finds the records that rows already have. */
class Matcher {
  /** The record of each row that has one, or null where the row is refused. */
  readonly found = new Map<SheetRow, Entity | null>();

  constructor(
    readonly planning: Planning,
    readonly wanted: (row: SheetRow) => Kind,
  ) {}

  /** Those of the row's kind, else those of its family. */
  #fitting(row: SheetRow, entities: Entity[]): Entity[] {
    const wanted = this.wanted(row);
    const family = entities.filter(({ kind }) => familyOf(wanted).includes(kind));
    return preferring(family, ({ kind }) => kind === wanted);
  }

  #refuse(row: SheetRow, field: "id" | "name" | "reference", problem: string): void {
    this.found.set(row, null);
    this.planning.refuse(row, field, row[field], "WHICH_RECORD", problem);
  }

  #settle(row: SheetRow, field: "id" | "name" | "reference", candidates: Entity[]): void {
    const [first, second] = candidates;
    if (second) {
      const some = listed(candidates.slice(0, 5).map(mention), candidates.length);
      this.#refuse(row, field, `matches several records: ${some}. Give the row a reference or an id`);
    } else if (first) this.found.set(row, first);
  }

  #settleById(row: SheetRow, own: Entity): void {
    const wanted = this.wanted(row);
    if (familyOf(wanted).includes(own.kind)) this.found.set(row, own);
    else this.#refuse(row, "id", `is that of ${mention(own)}, and a ${nounOf(wanted)} is expected`);
  }

  #settleByReference(row: SheetRow, entities: Entity[]): void {
    // References are unique only within a kind, so a row that says its kind must not rename a record of another.
    const isOpen = (this.planning.to.as === "bom" && !row.type) || !row.name;
    const mayBe = ({ kind, name }: Entity) =>
      kind === this.wanted(row) || isOpen || fold(name) === fold(row.name ?? "");
    this.#settle(row, "reference", this.#fitting(row, entities.filter(mayBe)));
  }

  /** Leaves alone the rows and the records that an earlier step has paired. */
  #settleByName(rows: SheetRow[], candidatesOf: (row: SheetRow) => Entity[]): void {
    const claimed = new Set([...this.found.values()].map((entity) => entity?.id));
    for (const row of rows) {
      if (this.found.has(row)) continue;
      const siteId = this.wanted(row) === "machine" ? this.planning.namedSiteId(row) : undefined;
      const nearby = candidatesOf(row).filter(
        (entity) => !claimed.has(entity.id) && (!siteId || this.planning.isWithin(entity.siteId, siteId)),
      );
      const free = preferring(nearby, (entity) => entity.siteId === siteId);
      const best = preferring(
        this.#fitting(row, free),
        ({ reference, parentId }) => reference === null && parentId === null,
      );
      this.#settle(row, "name", best);
    }
  }

  #settleByPlace(row: SheetRow): void {
    const site = this.planning.siteOf(row);
    if (!this.planning.sites.isDraft(site)) this.found.set(row, site);
  }

  /** For the rows that name no live record. */
  async #settleByMerges(rows: SheetRow[]): Promise<void> {
    const ways = [
      { field: "id", column: "formerId" },
      { field: "reference", column: "referenceKey" },
      { field: "name", column: "nameKey" },
    ] as const;
    for (const { field, column } of ways) {
      const left = rows.filter((row) => !this.found.has(row) && row[field] && !(field === "name" && row.reference));
      const kept = await keptRecords(
        this.planning.work,
        column,
        left.map((row) => fold(row[field] ?? "")),
      );
      for (const row of kept.size > 0 ? left : []) {
        this.#settle(row, field, this.#fitting(row, kept.get(fold(row[field] ?? "")) ?? []));
        if (this.found.get(row)) this.planning.formerRows.add(row);
      }
    }
  }

  async match(rows: SheetRow[]): Promise<void> {
    const { work } = this.planning;
    const byId = await work.entities(rows.flatMap(({ id }) => (id && looksLikeId(id) ? id : [])));
    const references = rows.flatMap(({ reference }) => (reference ? fold(reference) : []));
    const referenced = await work.rows("entities", "referenceKey", references);
    const byReference = groupBy(referenced, ({ reference }) => fold(reference ?? ""));

    const onlyNamed: SheetRow[] = [];
    const mergedIds = await keptRecords(
      work,
      "formerId",
      rows.flatMap(({ id }) => id ?? []),
    );
    for (const row of rows.filter(({ id }) => !mergedIds.has(id ?? ""))) {
      const own = byId.get(row.id ?? "");
      if (own) this.#settleById(row, own);
      else if (isPlacedSite(this.planning, row)) this.#settleByPlace(row);
      else if (!row.reference) onlyNamed.push(row);
      else if (referenced.length > 0) this.#settleByReference(row, byReference.get(fold(row.reference)) ?? []);
    }

    const kinds = distinct(onlyNamed.map(this.wanted)).flatMap(familyOf);
    const namesakes = await namesakesOf(this.planning, distinct(kinds), onlyNamed);
    // A row that says less than a record may be that record, unless another row is more exactly so.
    this.#settleByName(onlyNamed, namesakes.exact);
    this.#settleByName(onlyNamed, (row) => (hasSupplierReference(row) ? [] : namesakes.any(row)));
    await this.#settleByMerges(rows);
  }
}

/** Rows that share one of these keys may stand for the same record. */
function identityKeys(planning: Planning, row: SheetRow, kind: Kind, existing: Entity | undefined): string[] {
  const place = kind === "machine" ? planning.namedSiteId(row) : "";
  if (existing) return [existing.id];
  if (isPlacedSite(planning, row)) return [planning.siteOf(row).id];
  if (row.reference) return [`#${fold(row.reference)}`];
  // Another plant's export tells its namesakes apart by their ids.
  if (row.id && looksLikeId(row.id)) return [row.id];
  return keysOf(row).map((key) => `${place} ${key}`);
}

/** New parts of two kinds are one record, unless both rows say their kind. */
function mayJoin(row: SheetRow, kind: Kind, target: Target): boolean {
  if (target.kind === kind) return true;
  return isPart(kind) && isPart(target.kind) && !(row.type && target.rows[0].type);
}

/** Two records of another plant, which only their name would make one here. */
const areNamesakes = ({ formerRows }: Planning, a: SheetRow, b: SheetRow) =>
  a.id !== b.id && [a, b].every((row) => looksLikeId(row.id ?? "") && !row.reference && !formerRows.has(row));

function refuseNameless(planning: Planning, row: SheetRow): void {
  const remedy = row.reference
    ? "no record has this reference yet. Give it a name"
    : "a row needs a name. Fill it in, or remove the row";
  planning.refuse(row, "name", undefined, "MISSING_NAME", `is empty, and ${remedy}`);
}

/** Those of these rows that name a record which is already there, or several. */
export async function rowsNamingRecords(planning: Planning, rows: SheetRow[]): Promise<Set<SheetRow>> {
  const matcher = new Matcher(planning, (row) => row.type ?? kindOf(planning.to.as));
  await matcher.match(rows);
  return new Set(matcher.found.keys());
}

/** Gives each row its record: by id, else by reference, else by name and supplier's reference, else a new one. */
export async function matchRows(
  planning: Planning,
  rows: SheetRow[],
  holders: Set<SheetRow>,
): Promise<Map<SheetRow, Target>> {
  const wanted = (row: SheetRow) => row.type ?? (holders.has(row) ? "composant" : kindOf(planning.to.as));
  const matcher = new Matcher(planning, wanted);
  await matcher.match(rows);

  const targetOf = new Map<SheetRow, Target>();
  const byKey = new Map<string, Target[]>();
  for (const row of rows) {
    const existing = matcher.found.get(row);
    if (existing === null) continue;
    const kind = existing?.kind ?? wanted(row);
    const keys = identityKeys(planning, row, kind, existing);
    let target = keys.flatMap((key) => byKey.get(key) ?? []).find((other) => existing || mayJoin(row, kind, other));
    const namesake = target && areNamesakes(planning, row, target.rows[0]) && target.rows[0];
    if (namesake) {
      const problem = `is that of one record here, and of two in the export: see row ${namesake.row}. Give each a reference`;
      planning.refuse(row, "name", row.name, "WHICH_RECORD", problem);
      continue;
    }
    if (target) {
      const knowsKindBetter = row.type || (holders.has(row) && !target.rows[0].type);
      if (!existing && knowsKindBetter) target.kind = kind;
      target.rows.push(row);
    } else if (existing || row.name || (row.reference && !planning.labels.name)) {
      const saysKind = row.type || planning.to.as !== "bom";
      if (existing && saysKind && kind !== wanted(row))
        planning.warnings.push(`Row ${row.row} is ${mention(existing)}, which keeps its kind.`);
      target = { kind, existing, rows: [row] };
      if (!existing && isPlacedSite(planning, row)) target.draft = planning.siteOf(row);
    } else {
      refuseNameless(planning, row);
      continue;
    }
    targetOf.set(row, target);
    for (const key of keys) {
      const sharing = byKey.get(key) ?? [];
      if (!sharing.includes(target)) byKey.set(key, [...sharing, target]);
    }
  }
  return targetOf;
}
