import { quantityValue } from "../../../core/decimal.js";
import type { FirstOf } from "../../../core/lists.js";
import { filled, firstOf, SHOWN } from "../../../core/lists.js";
import type { Entity, Kind } from "../../../store/inventory-tables.js";
import { prepared } from "../../../store/prepared.js";
import { cell } from "../../kernel/edits.js";
import { isItem, isPart, recordLink } from "../../kernel/kinds.js";
import type { Brief, Reader } from "../../kernel/reader.js";
import { countOf } from "../../kernel/reader.js";
import { stampOf } from "../../kernel/records.js";
import { fieldsView } from "../fields/values.js";
import { statusOf } from "../lifecycle/alternatives.js";
import { meterOf } from "../meters/readings.js";
import type { SlotView } from "../structure/line-views.js";
import { slotViews } from "../structure/line-views.js";
import { linesInOrder } from "../structure/lines.js";
import { supplyView } from "../suppliers/supplies.js";
import { RECORDS } from "./fields.js";

type Slots = FirstOf<"slots", SlotView> & FirstOf<"productSlots", SlotView>;

/** A record as `get_*` gives it. Which of the optional fields it has depends on its kind. */
export interface RecordView
  extends Pick<Entity, "id" | "name" | "version" | "createdAt" | "updatedAt">,
    Partial<
      Omit<Entity, "id" | "name" | "version" | "createdAt" | "updatedAt" | "kind" | "category" | "structure" | "status">
    >,
    Partial<Slots>,
    Partial<ReturnType<typeof fieldsView>> {
  type: Kind;
  constructeurs?: ReturnType<typeof supplyView>[];
  site?: Brief | null;
  meter?: number | string | null;
  modelType?: Brief | null;
  parent?: Brief | null;
  path?: string;
  status?: ReturnType<typeof statusOf>;
  replacedBy?: Brief;
  substituteIds?: string[];
  substitutes?: Brief[];
  url?: string;
}

async function slotsOf(reader: Reader, { id, kind }: Entity): Promise<Partial<Slots>> {
  if (kind !== "composant" && kind !== "piece") return {};
  const first = () => linesInOrder(reader, id).limit(SHOWN);
  const rows = await prepared(reader.db, "first lines", [reader.tenantId, id, SHOWN], first);
  const total = rows.length < SHOWN ? rows.length : await countOf(linesInOrder(reader, id));
  return firstOf(kind === "piece" ? "productSlots" : "slots", await slotViews(reader, rows), { total });
}

async function placeOf(reader: Reader, site: Entity) {
  const known = await reader.entities([site.id, site.parentId]);
  return { parent: known.brief(site.parentId), path: known.pathOf(site.id) };
}

export async function recordView(reader: Reader, entity: Entity): Promise<RecordView> {
  const { id, kind, name, siteId, modelTypeId, replacedById } = entity;
  const fields = kind === "model_type" ? [] : Object.keys(RECORDS[kind].fields);
  const own = { id, type: kind, name, ...Object.fromEntries(fields.map((field) => [field, cell(entity, field)])) };
  const foot = { ...stampOf(entity), ...recordLink(reader.channel, entity) };
  if (!isItem(kind)) return { ...own, ...(kind === "site" && (await placeOf(reader, entity))), ...foot };

  const supplies = await reader.owned("supplies", [id]);
  const substituteIds = (isPart(kind) ? await reader.owned("substitutes", [id]) : []).map((row) => row.substituteId);
  const makerIds = supplies.map(({ constructeurId }) => constructeurId);
  const known = await reader.entities([siteId, modelTypeId, replacedById, ...makerIds, ...substituteIds]);
  const meter = kind === "machine" ? await meterOf(reader, id) : undefined;
  const substitutes = substituteIds.length > 0 ? substituteIds.map((other) => known.brief(other)) : null;
  return {
    ...own,
    constructeurs: supplies.map((supply) => supplyView(supply, known)),
    status: statusOf(entity),
    ...(kind === "machine"
      ? { site: known.brief(siteId), meter: meter ? quantityValue(meter.value) : null }
      : { modelType: known.brief(modelTypeId), substituteIds }),
    ...filled({ replacedBy: known.brief(replacedById), substitutes }),
    ...(await slotsOf(reader, entity)),
    ...fieldsView(await reader.owned("fieldValues", [id]), known.get(modelTypeId ?? "")),
    ...foot,
  };
}

/** Records as lists give them. */
export async function rowViews(reader: Reader, entities: Entity[]) {
  const known = await reader.entities(entities.flatMap(({ siteId, modelTypeId }) => [siteId, modelTypeId]));
  const own = await reader.withPaths(entities);
  return entities.map(
    ({ id, kind, reference, prix, unit, status, city, email, phone, siteId, parentId, modelTypeId }) => ({
      ...own.brief(id),
      ...(isItem(kind) && { reference }),
      ...filled({
        prix,
        unit,
        status,
        city,
        email,
        phone,
        parentId,
        site: known.brief(siteId),
        modelType: known.brief(modelTypeId),
      }),
    }),
  );
}
