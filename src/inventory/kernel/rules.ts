import { sql } from "kysely";
import { ToolError } from "../../core/errors.js";
import { distinct, groupBy, listed } from "../../core/lists.js";
import { fold } from "../../core/text.js";
import { breathe } from "../../core/turns.js";
import { forKeys } from "../../store/bulk.js";
import type { Entity, Rows } from "../../store/inventory-tables.js";
import { KEPT_DAYS } from "../subjects/documents/blobs.js";
import { requiredModelTypeIds } from "../subjects/model-structure.js";
import { fits } from "../subjects/model-types/plan.js";
import { findCycle, isLink } from "../subjects/structure/graph.js";
import { supplyKey } from "../subjects/suppliers/supplies.js";
import { isItem, mention, nounOf } from "./kinds.js";
import { cell, OWNED_TABLES, ownerIdOf, POINTERS, TABLES, type TableName } from "./rows.js";
import { createdIn, type Edit, editsOf, rowOf, survivors, type UnitOfWork } from "./unit-of-work.js";

/** A state that the inventory must never be in. `rows` are those involved, by which their history can be found. */
export class BrokenRule extends ToolError {
  readonly rows: Rows[TableName][];

  constructor(message: string, rows: Rows[TableName][]) {
    super("CONFLICT", message);
    this.rows = rows;
  }
}

/** Checks what was written since the last check. No tool checks these rules itself, so none can get round them. */
export async function checkRules(work: UnitOfWork): Promise<void> {
  const edits = work.takeUnchecked();
  for (const rule of [
    deletedAreUnused,
    pointersLeadSomewhere,
    contentIsKept,
    namesAreUnique,
    onePerOwner,
    slotsFit,
    nothingHoldsItself,
  ]) {
    await breathe();
    await rule(work, edits);
  }
}

async function deletedAreUnused(work: UnitOfWork, edits: Edit[]): Promise<void> {
  const deleted = editsOf(edits, "entities").flatMap(({ before, after }) => (before && !after ? before : []));
  if (deleted.length === 0) return;
  const ids = deleted.map(({ id }) => id);
  const uses: { targetId: unknown; row: Rows[TableName] }[] = [];
  for (const table of TABLES) {
    for (const column of [...POINTERS[table], ...(table === "entities" ? [] : ["ownerId"])]) {
      for (const row of await work.rows(table, column as "id", ids)) uses.push({ targetId: cell(row, column), row });
    }
  }
  if (deleted.some(({ kind }) => kind === "model_type")) {
    for (const row of await work.from("entities").where("kind", "=", "model_type").execute()) {
      for (const targetId of requiredModelTypeIds(row)) uses.push({ targetId, row });
    }
  }

  const byTarget = groupBy(uses, ({ targetId }) => targetId);
  const blocked = deleted.find(({ id }) => byTarget.has(id));
  if (!blocked) return;
  const rows = (byTarget.get(blocked.id) ?? []).map(({ row }) => row);
  const userIds = distinct(rows.map(ownerIdOf)).filter((id) => id !== blocked.id);
  const users = [...(await work.entities(userIds.slice(0, 50))).values()].map(mention).sort();
  const reason =
    users.length > 0
      ? `it is used by ${listed(users, userIds.length)}. Take it out of those first`
      : "more has since been added to it";
  throw new BrokenRule(`Cannot delete ${mention(blocked)}: ${reason}.`, rows);
}

async function pointersLeadSomewhere(work: UnitOfWork, edits: Edit[]): Promise<void> {
  const targets = new Set<string>();
  for (const { table, after } of edits) {
    if (!after) continue;
    const ids = [ownerIdOf(after), ...POINTERS[table].map((column) => cell(after, column))];
    if (table === "entities") ids.push(...requiredModelTypeIds(after as Entity));
    for (const id of ids) if (typeof id === "string" && !work.latest("entities", id)) targets.add(id);
  }
  const found = await work.entities(targets);
  const missing = [...targets].filter((id) => !found.has(id));
  if (missing.length > 0)
    throw new BrokenRule(
      `It needs ${listed(missing)}, which was deleted.`,
      missing.map((id) => ({ id }) as Entity),
    );
}

async function contentIsKept({ db, tenantId }: UnitOfWork, edits: Edit[]): Promise<void> {
  const documents = survivors(edits, "documents");
  const blobs = await forKeys(
    documents.map(({ contentHash }) => contentHash),
    (hashes) =>
      db.selectFrom("blobs").select("hash").where("tenantId", "=", tenantId).where("hash", "in", hashes).execute(),
  );
  const kept = new Set(blobs.map(({ hash }) => hash));
  const lost = documents.find(({ contentHash }) => !kept.has(contentHash));
  if (lost) throw new BrokenRule(`The file "${lost.name}" was deleted over ${KEPT_DAYS} days ago, and is gone.`, []);
}

const uniqueKey = ({ kind, category, name, reference }: Entity) =>
  `${kind} ${category} ${fold(isItem(kind) ? (reference ?? "") : name)}`;

async function namesAreUnique(work: UnitOfWork, edits: Edit[]): Promise<void> {
  const written = survivors(edits, "entities").filter(({ kind, reference }) => reference !== null || !isItem(kind));
  for (const [kind, entities] of groupBy(written, (entity) => entity.kind)) {
    const field = isItem(kind) ? "reference" : "name";
    const column = `${field}Key` as const;
    const repeated = await forKeys(
      entities.map((entity) => fold(entity[field] ?? "")),
      (keys) =>
        work.db
          .selectFrom("entities")
          .select(sql.ref<string>(column).as("key"))
          .where("tenantId", "=", work.tenantId)
          .where(column, "in", keys)
          // With a reference, the planner must start from that index and not from the kind's.
          .where(isItem(kind) ? sql`kind || ''` : sql.ref("kind"), "=", kind)
          .groupBy([column, "category"])
          .having(sql`count(*)`, ">", 1)
          .execute(),
    );
    if (repeated.length === 0) continue;
    const namesakes = await work.rows("entities", column, [repeated[0]?.key ?? null]);
    const twins = [...groupBy(namesakes, uniqueKey).values()].find((group) => group.length > 1) ?? [];
    const holder =
      twins.find(({ id }) => !work.latest("entities", id)) ??
      twins.find(({ id }) => !entities.some((own) => own.id === id)) ??
      (twins[0] as Entity);
    throw new BrokenRule(
      `The ${field} "${holder[field]}" is already that of ${mention(holder)}. Use that ${nounOf(kind)}, or another ${field}.`,
      twins,
    );
  }
}

const ONE_PER_OWNER: { [T in TableName]?: { what: string; keyOf(row: Rows[T]): string | null } } = {
  fieldValues: { what: "value for one field", keyOf: ({ name }) => fold(name) },
  lines: { what: "slot for one requirement", keyOf: ({ requirementId }) => requirementId },
  supplies: { what: "entry for one constructeur", keyOf: supplyKey },
  stock: { what: "stock level on one site", keyOf: ({ siteId }) => siteId },
};

async function onePerOwner(work: UnitOfWork, edits: Edit[]): Promise<void> {
  const created = createdIn(edits);
  for (const table of OWNED_TABLES) {
    await breathe();
    const rule = ONE_PER_OWNER[table] as { what: string; keyOf(row: Rows[TableName]): string | null } | undefined;
    if (!rule) continue;
    const keyed = (rows: Rows[TableName][]) => rows.filter((row) => rule.keyOf(row) !== null);
    const written = keyed(survivors(edits, table));
    const olderOwners = written.map(ownerIdOf).filter((id) => !created.has(id));
    const rows = keyed(await work.rows(table, "ownerId", olderOwners)).concat(
      written.filter((row) => created.has(ownerIdOf(row))),
    );
    const twins = [...groupBy(rows, (row) => `${ownerIdOf(row)} ${rule.keyOf(row)}`).values()].find(
      (group) => group.length > 1,
    );
    if (!twins?.[0]) continue;
    const owner = (await work.entities([ownerIdOf(twins[0])])).at(ownerIdOf(twins[0]));
    throw new BrokenRule(`The ${mention(owner)} would have more than one ${rule.what}.`, twins);
  }
}

async function slotsFit(work: UnitOfWork, edits: Edit[]): Promise<void> {
  const retyped = editsOf(edits, "entities").filter(
    ({ before, after }) => before && after && before.modelTypeId !== after.modelTypeId,
  );
  const holding = await work.rows(
    "lines",
    "itemId",
    retyped.map((edit) => rowOf(edit).id),
  );
  const demanding = [...survivors(edits, "lines"), ...holding].filter(
    (line) => line.itemId !== null && line.requirementId !== null,
  );
  const known = await work.entities(demanding.flatMap(({ itemId, ownerId }) => [itemId, ownerId]));
  for (const slot of demanding) {
    const item = known.at(slot.itemId as string);
    if (fits(item, slot)) continue;
    const place = `the slot "${slot.requirementName}" of ${mention(known.at(slot.ownerId))}`;
    throw new BrokenRule(`The ${mention(item)} would not fit ${place}.`, [slot, item]);
  }
}

async function nothingHoldsItself(work: UnitOfWork, edits: Edit[]): Promise<void> {
  // Only a composant can hold its own kind.
  const nesting = survivors(edits, "lines").filter((line) => line.type === "composant" && line.itemId && !isLink(line));
  const cycle = await findCycle(work, distinct(nesting.map(({ ownerId }) => ownerId)));
  if (!cycle) return;
  const names = await work.entities(cycle.map(({ ownerId }) => ownerId));
  const path = [...cycle, ...cycle.slice(0, 1)].map(({ ownerId }) => names.at(ownerId).name);
  throw new BrokenRule(`Nothing may hold itself, and this makes a cycle: ${listed(path, path.length, " > ")}.`, cycle);
}
