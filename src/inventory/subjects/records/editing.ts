import type { z } from "zod";
import { conflict } from "../../../core/errors.js";
import { firstOf } from "../../../core/lists.js";
import type { Entity, PartKind } from "../../../store/inventory-tables.js";
import { mention } from "../../kernel/kinds.js";
import { OWNED_TABLES } from "../../kernel/rows.js";
import type { NewEntity, UnitOfWork } from "../../kernel/unit-of-work.js";
import { find, findModelType } from "../../search/find.js";
import { followModelType } from "../model-types/sync.js";
import { type constructeursInput, setSupplies } from "../suppliers/supplies.js";
import type { PlainKind } from "./fields.js";
import { recordView } from "./views.js";

/** The arguments of a `create_*` or an `update_*`, after validation. */
export type RecordFields = Partial<Omit<NewEntity, "kind">> & {
  constructeurs?: z.output<typeof constructeursInput> | null;
};

async function columnsOf(
  work: UnitOfWork,
  kind: PlainKind,
  { constructeurs, ...fields }: RecordFields,
): Promise<Partial<Entity>> {
  const columns: Partial<Entity> = Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [name, value === "" ? null : value]),
  );
  if (columns.siteId) columns.siteId = (await find(work, "site", columns.siteId)).id;
  if (columns.modelTypeId) columns.modelTypeId = (await findModelType(work, kind as PartKind, columns.modelTypeId)).id;
  return columns;
}

export async function createRecord(work: UnitOfWork, kind: PlainKind, fields: RecordFields): Promise<object> {
  const entity = await work.create({ ...(await columnsOf(work, kind, fields)), kind } as NewEntity);
  if (fields.constructeurs) await setSupplies(work, entity, fields.constructeurs);
  if (entity.modelTypeId) await followModelType(work, [entity]);
  return recordView(work, entity);
}

export function checkVersion(entity: Entity, expectedVersion: number | undefined): void {
  if (expectedVersion === undefined || expectedVersion === entity.version) return;
  throw conflict(
    `The ${mention(entity)} is at version ${entity.version}, not ${expectedVersion}: it changed at ${entity.updatedAt}. Read it again, then retry.`,
  );
}

export async function updateRecord(work: UnitOfWork, before: Entity, fields: RecordFields): Promise<object> {
  let entity = await work.update("entities", before, await columnsOf(work, before.kind as PlainKind, fields));
  if (fields.constructeurs !== undefined) entity = await setSupplies(work, entity, fields.constructeurs ?? []);
  const warnings = entity.modelTypeId === before.modelTypeId ? [] : await followModelType(work, [entity]);
  return { ...(await recordView(work, entity)), ...(warnings.length > 0 && firstOf("warnings", warnings)) };
}

/** Takes what the record owns with it. Whether something still uses it is for the unit of work to say. */
export async function deleteRecord(work: UnitOfWork, entity: Entity): Promise<void> {
  for (const table of OWNED_TABLES) await work.remove(table, await work.owned(table, [entity.id]));
  // An empty shelf is no use of a site.
  await work.remove(
    "stock",
    (await work.rows("stock", "siteId", [entity.id])).filter(({ quantity }) => quantity === "0"),
  );
  await work.remove("entities", [entity]);
}
