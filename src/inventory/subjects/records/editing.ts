import type { z } from "zod";
import { filled, warningsOf } from "../../../core/lists.js";
import type { Entity, Kind } from "../../../store/inventory-tables.js";
import { PART_KINDS } from "../../kernel/kinds.js";
import type { NewEntity, UnitOfWork } from "../../kernel/unit-of-work.js";
import { find, findAmong, findModelType } from "../../search/find.js";
import { type statusOf, storedStatus } from "../lifecycle/alternatives.js";
import { setSubstitutes } from "../lifecycle/substitutes.js";
import { setMeter } from "../meters/readings.js";
import { followModelType } from "../model-types/sync.js";
import { dueOn } from "../repairs/routine-views.js";
import { type constructeursInput, setSupplies } from "../suppliers/supplies.js";
import type { PlainKind } from "./fields.js";
import { twinWarnings } from "./twins.js";
import { recordView } from "./views.js";

/** The arguments of a `create_*` or an `update_*`, after validation. */
export type RecordFields = Partial<Omit<NewEntity, "kind" | "status">> & {
  status?: ReturnType<typeof statusOf> | null;
  constructeurs?: z.output<typeof constructeursInput> | null;
  substituteIds?: string[] | null;
  meter?: string | null;
};

async function columnsOf(
  work: UnitOfWork,
  kind: Kind,
  { constructeurs, substituteIds, meter, status, ...fields }: RecordFields,
): Promise<Partial<Entity>> {
  const columns: Partial<Entity> = Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [name, value === "" ? null : value]),
  );
  const { siteId, parentId, modelTypeId, replacedById } = columns;
  if (siteId) columns.siteId = (await find(work, "site", siteId)).id;
  if (parentId) columns.parentId = (await find(work, "site", parentId, "parentId")).id;
  if (modelTypeId) columns.modelTypeId = (await findModelType(work, kind, modelTypeId)).id;
  if (replacedById) columns.replacedById = (await findAmong(work, PART_KINDS, replacedById, "replacedById")).id;
  return { ...columns, status: storedStatus(status) };
}

async function setOwnedRows(
  work: UnitOfWork,
  record: Entity,
  { constructeurs, substituteIds, meter }: RecordFields,
): Promise<Entity> {
  const metered = meter === undefined ? record : await setMeter(work, record, meter);
  const supplied = constructeurs === undefined ? metered : await setSupplies(work, metered, constructeurs ?? []);
  return substituteIds === undefined ? supplied : setSubstitutes(work, supplied, substituteIds ?? []);
}

export async function createRecord(work: UnitOfWork, kind: PlainKind, fields: RecordFields) {
  const entity = await setOwnedRows(
    work,
    await work.create({ name: "", ...(await columnsOf(work, kind, fields)), kind }),
    fields,
  );
  if (entity.modelTypeId) await followModelType(work, [entity]);
  return { ...(await recordView(work, entity)), ...warningsOf(await twinWarnings(work, entity)) };
}

export async function updateRecord(work: UnitOfWork, before: Entity, fields: RecordFields) {
  const entity = await setOwnedRows(
    work,
    await work.update("entities", before, await columnsOf(work, before.kind, fields)),
    fields,
  );
  const warnings = entity.modelTypeId === before.modelTypeId ? [] : await followModelType(work, [entity]);
  if (fields.meter === null && (await work.owned("routines", [entity.id])).some(({ everyMeter }) => everyMeter))
    warnings.push(
      work.warning("Routines still count from the old meter. Give each its lastDoneMeter with set_routine.", {
        code: "OLD_METER",
      }),
    );
  const due = fields.meter ? await dueOn(work, entity, work.at) : undefined;
  return { ...(await recordView(work, entity)), ...filled({ due }), ...warningsOf(warnings) };
}
