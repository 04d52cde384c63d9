import { sql } from "kysely";
import { because } from "../../../core/errors.js";
import { firstTwins, groupBy } from "../../../core/lists.js";
import { sortKeyOf } from "../../../core/natural-order.js";
import { clip, fold } from "../../../core/text.js";
import { forKeys } from "../../../store/bulk.js";
import type { Entity, Kind } from "../../../store/inventory-tables.js";
import type { Edit } from "../../kernel/edits.js";
import { changesAny, editsOf, survivors } from "../../kernel/edits.js";
import type { Difference, DiffWords } from "../../kernel/history/diff.js";
import { LONGEST_SHOWN } from "../../kernel/history/diff.js";
import { ALL_KINDS, codeOrName, isItem, mention, nounOf, PART_KINDS } from "../../kernel/kinds.js";
import { reconciled } from "../../kernel/merging.js";
import type { Entities } from "../../kernel/reader.js";
import { recordTool } from "../../kernel/records.js";
import { BrokenRule } from "../../kernel/rules.js";
import type { ExportCells, Merge, Rule, TableDescription } from "../../kernel/table.js";
import { PLAIN_UNDO, siteOfOwner } from "../../kernel/table.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { statusOf } from "../lifecycle/alternatives.js";
import { nothingReplacesItself } from "../lifecycle/rules.js";
import { structureOf } from "../model-structure.js";
import { structureDifferences } from "../model-types/diff.js";
import { requiredTypesExist } from "../model-types/rules.js";
import { keepItemsInStep } from "../model-types/undo.js";
import { sitesMakeATree } from "../sites/rules.js";

const uniqueKey = ({ kind, category, parentId, name, reference }: Entity) =>
  `${kind} ${category} ${parentId} ${fold(isItem(kind) ? (reference ?? "") : name)}`;

/** The first of these keys that several records of one kind have. */
async function firstRepeated(work: UnitOfWork, kind: Kind, column: "nameKey" | "referenceKey", keys: string[]) {
  const repeated = await forKeys(keys, (some) =>
    work.db
      .selectFrom("entities")
      .select(sql.ref<string>(column).as("key"))
      .where("tenantId", "=", work.tenantId)
      .where(column, "in", some)
      // With a reference, the planner must start from that index and not from the kind's.
      .where(isItem(kind) ? sql`kind || ''` : sql.ref("kind"), "=", kind)
      .groupBy([column, "category", "parentId"])
      .having(sql`count(*)`, ">", 1)
      .execute(),
  );
  return repeated[0]?.key;
}

const namesAreUnique: Rule = async (work, edits) => {
  const renamed = editsOf(edits, "entities").filter((edit) => changesAny(edit, ["name", "reference", "parentId"]));
  const written = survivors(renamed, "entities").filter(({ kind, reference }) => reference !== null || !isItem(kind));
  for (const [kind, entities] of groupBy(written, (entity) => entity.kind)) {
    const field = isItem(kind) ? "reference" : "name";
    const key = await firstRepeated(
      work,
      kind,
      `${field}Key`,
      entities.map((entity) => fold(entity[field] ?? "")),
    );
    if (key === undefined) continue;
    const namesakes = (await work.rows("entities", `${field}Key`, [key])).filter((entity) => entity.kind === kind);
    const twins = firstTwins(namesakes, uniqueKey);
    if (!twins) continue;
    // The one to name is the one that had it first.
    const holder =
      twins.find(({ id }) => !work.editOf("entities", id)) ??
      twins.find(({ id }) => !entities.some((own) => own.id === id)) ??
      twins[0];
    const message = `The ${field} "${holder[field]}" is already that of ${mention(holder)}. Use that ${nounOf(kind)}, or another ${field}.`;
    throw because(new BrokenRule(message, twins), { code: "TAKEN", holder: holder.name, argument: field });
  }
};

function faultOf(entity: Entity, known: Entities): string | undefined {
  const { kind, siteId, modelTypeId, status } = entity;
  if (kind === "machine" && siteId === null) return `The ${mention(entity)} would have no site.`;
  if (status !== null && status !== (kind === "machine" ? "retired" : "obsolete"))
    return `The ${mention(entity)} cannot be ${status}.`;
  const modelType = modelTypeId === null ? undefined : known.at(modelTypeId);
  return modelType && modelType.category !== kind ? `The ${mention(modelType)} is not for a ${kind}.` : undefined;
}

function diff({ before, after }: Edit<"entities">, words: DiffWords): Difference[] {
  return words.changed.flatMap((column) => {
    if (["id", "kind", "createdAt"].includes(column)) return [];
    if (column === "structure") return structureDifferences(structureOf(before), structureOf(after), words);
    if (column === "status")
      return { field: column, before: before && statusOf(before), after: after && statusOf(after) };
    return { field: words.label(column), before: words.value(before, column), after: words.value(after, column) };
  });
}

function cellsOf([entity]: Entity[], known: Entities): ExportCells {
  if (!entity) return {};
  const { id, kind, name, reference, description, prix, unit, address, city, contact, email, phone, website } = entity;
  const replacement = known.get(entity.replacedById ?? "");
  const [site, parent, modelType] = [entity.siteId, entity.parentId, entity.modelTypeId].map(
    (target) => target && known.pathOf(target),
  );
  return {
    id,
    type: kind,
    name,
    reference,
    description,
    site,
    parent,
    modelType,
    status: isItem(kind) ? statusOf(entity) : undefined,
    replacedBy: replacement && codeOrName(replacement),
    prix,
    unit,
    address,
    city,
    contact,
    email,
    phone,
    website,
  };
}

async function merge(work: UnitOfWork, merging: Merge): Promise<void> {
  const { kept, old, overrule } = merging;
  const known = await work.entities([kept.modelTypeId, old.modelTypeId, kept.replacedById, old.replacedById]);
  const shown = (_column: string, value: unknown) =>
    known.get(String(value))?.name ?? (typeof value === "string" ? clip(value, LONGEST_SHOWN) : value);
  const taken = reconciled<"entities">(
    merging,
    [kept, old],
    ["description", "modelTypeId", "prix", "email", "phone", "website"],
    null,
    shown,
  );
  if (kept.status !== old.status) overrule("status", null, statusOf(kept), statusOf(old));

  // A part that the other one replaced is, as one record, replaced by what replaced that.
  const ownNext = kept.replacedById === old.id ? null : kept.replacedById;
  const oldNext = old.replacedById === kept.id ? null : old.replacedById;
  const replacedById = ownNext ?? (kept.status === null ? null : oldNext);
  if (oldNext !== null && oldNext !== replacedById)
    overrule("replacedById", null, shown("", replacedById), shown("", oldNext));
  await work.update("entities", kept, { ...taken, replacedById, reference: kept.reference ?? old.reference });
}

export const ENTITIES: TableDescription<"entities"> = {
  noun: "record",
  columns: {
    kind: "data",
    name: "data",
    reference: "data",
    description: "data",
    siteId: { pointsAt: ["site"], follows: false },
    parentId: { pointsAt: ["site"], follows: false },
    modelTypeId: { pointsAt: ["model_type"], follows: false },
    status: "data",
    replacedById: { pointsAt: PART_KINDS, follows: false },
    prix: "data",
    unit: "data",
    address: "data",
    city: "data",
    contact: "data",
    email: "data",
    phone: "data",
    website: "data",
    category: "data",
    structure: "innerIds",
    version: "stamp",
    createdAt: "time",
    updatedAt: "stamp",
  },
  derive: ({ name, reference }) => ({
    nameKey: fold(name),
    sortKey: sortKeyOf(name),
    referenceKey: reference === null ? null : fold(reference),
  }),
  owners: ALL_KINDS,
  isLedger: false,
  role: "versioned",
  siteOf: (entity) => siteOfOwner(entity, entity),
  rules: {
    faultOf,
    onePerOwner: null,
    across: [requiredTypesExist, sitesMakeATree, namesAreUnique, nothingReplacesItself],
  },
  diff,
  undo: { ...PLAIN_UNDO, finish: keepItemsInStep },
  toolFor: recordTool,
  search: { references: ["reference"], related: ["siteId", "parentId"] },
  // A tool makes the copy itself, under its new name.
  clone: null,
  merge,
  export: { as: "cells", cellsOf },
  beforeDelete: null,
};
