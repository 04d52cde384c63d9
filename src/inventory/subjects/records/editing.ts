import type { z } from "zod";
import { warningsOf } from "../../../core/lists.js";
import type { Entity, Kind } from "../../../store/inventory-tables.js";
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
  kind: Kind,
  { constructeurs, ...fields }: RecordFields,
): Promise<Partial<Entity>> {
  const columns: Partial<Entity> = Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [name, value === "" ? null : value]),
  );
  if (columns.siteId) columns.siteId = (await find(work, "site", columns.siteId)).id;
  if (columns.modelTypeId) columns.modelTypeId = (await findModelType(work, kind, columns.modelTypeId)).id;
  return columns;
}

export async function createRecord(work: UnitOfWork, kind: PlainKind, fields: RecordFields) {
  const entity = await work.create({ name: "", ...(await columnsOf(work, kind, fields)), kind });
  if (fields.constructeurs) await setSupplies(work, entity, fields.constructeurs);
  if (entity.modelTypeId) await followModelType(work, [entity]);
  return recordView(work, entity);
}

export async function updateRecord(work: UnitOfWork, before: Entity, fields: RecordFields) {
  let entity = await work.update("entities", before, await columnsOf(work, before.kind, fields));
  if (fields.constructeurs !== undefined) entity = await setSupplies(work, entity, fields.constructeurs ?? []);
  const warnings = entity.modelTypeId === before.modelTypeId ? [] : await followModelType(work, [entity]);
  return { ...(await recordView(work, entity)), ...warningsOf(warnings) };
}
