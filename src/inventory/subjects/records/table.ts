import { sql } from "kysely";
import { firstTwins, groupBy } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import { forKeys } from "../../../store/bulk.js";
import type { Entity, Kind } from "../../../store/inventory-tables.js";
import type { Edit } from "../../kernel/edits.js";
import { changesAny, editsOf, survivors } from "../../kernel/edits.js";
import type { Difference, DiffWords } from "../../kernel/history/diff.js";
import { ALL_KINDS, isItem, mention, nounOf } from "../../kernel/kinds.js";
import type { Entities } from "../../kernel/reader.js";
import { recordTool } from "../../kernel/records.js";
import { BrokenRule } from "../../kernel/rules.js";
import type { ExportCells, Rule, TableDescription } from "../../kernel/table.js";
import { PLAIN_UNDO, siteOfOwner } from "../../kernel/table.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { structureOf } from "../model-structure.js";
import { structureDifferences } from "../model-types/diff.js";
import { requiredTypesExist } from "../model-types/rules.js";
import { keepItemsInStep } from "../model-types/undo.js";

const uniqueKey = ({ kind, category, name, reference }: Entity) =>
  `${kind} ${category} ${fold(isItem(kind) ? (reference ?? "") : name)}`;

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
      .groupBy([column, "category"])
      .having(sql`count(*)`, ">", 1)
      .execute(),
  );
  return repeated[0]?.key;
}

const namesAreUnique: Rule = async (work, edits) => {
  const renamed = editsOf(edits, "entities").filter((edit) => changesAny(edit, ["name", "reference"]));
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
    throw new BrokenRule(
      `The ${field} "${holder[field]}" is already that of ${mention(holder)}. Use that ${nounOf(kind)}, or another ${field}.`,
      twins,
    );
  }
};

function faultOf(entity: Entity, known: Entities): string | undefined {
  const { kind, siteId, modelTypeId } = entity;
  if (kind === "machine" && siteId === null) return `The ${mention(entity)} would have no site.`;
  const modelType = modelTypeId === null ? undefined : known.at(modelTypeId);
  return modelType && modelType.category !== kind ? `The ${mention(modelType)} is not for a ${kind}.` : undefined;
}

function diff({ before, after }: Edit<"entities">, words: DiffWords): Difference[] {
  return words.changed.flatMap((column) => {
    if (["id", "kind", "createdAt"].includes(column)) return [];
    if (column === "structure") return structureDifferences(structureOf(before), structureOf(after));
    return { field: words.label(column), before: words.value(before, column), after: words.value(after, column) };
  });
}

function cellsOf([entity]: Entity[], known: Entities): ExportCells {
  if (!entity) return {};
  const { id, kind, name, reference, description, prix, unit, address, city, contact, email, phone, website } = entity;
  const [site, modelType] = [entity.siteId, entity.modelTypeId].map((target) => known.brief(target)?.name);
  return {
    id,
    type: kind,
    name,
    reference,
    description,
    site,
    modelType,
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

export const ENTITIES: TableDescription<"entities"> = {
  noun: "record",
  columns: {
    kind: "data",
    name: "data",
    reference: "data",
    description: "data",
    siteId: { pointsAt: ["site"], follows: false },
    modelTypeId: { pointsAt: ["model_type"], follows: false },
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
  derive: ({ name, reference }) => ({ nameKey: fold(name), referenceKey: reference === null ? null : fold(reference) }),
  owners: ALL_KINDS,
  isLedger: false,
  role: "versioned",
  siteOf: (entity) => siteOfOwner(entity, entity),
  rules: { faultOf, onePerOwner: null, across: [requiredTypesExist, namesAreUnique] },
  diff,
  undo: { ...PLAIN_UNDO, finish: keepItemsInStep },
  toolFor: recordTool,
  search: { references: ["reference"], texts: [] },
  // A tool makes the copy itself, under its new name.
  clone: null,
  export: { as: "cells", cellsOf },
  beforeDelete: null,
};
