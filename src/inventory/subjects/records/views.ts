import { filled, firstOf } from "../../../core/lists.js";
import type { Entity } from "../../../store/inventory-tables.js";
import { isItem } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { cell } from "../../kernel/rows.js";
import { fieldsView } from "../fields/values.js";
import { slotViews } from "../structure/line-views.js";
import { supplyView } from "../suppliers/supplies.js";
import { type PlainKind, RECORDS } from "./fields.js";

const SLOT_LISTS: Partial<Record<PlainKind, string>> = { composant: "slots", piece: "productSlots" };

export const stampOf = ({ version, createdAt, updatedAt }: Entity) => ({ version, createdAt, updatedAt });

/** A record as `get_*` gives it. */
export async function recordView(reader: Reader, entity: Entity): Promise<object> {
  const { id, kind, siteId, modelTypeId } = entity;
  const columns = Object.keys(RECORDS[kind as PlainKind].fields).map((field) => [field, cell(entity, field)]);
  const own = { id, type: kind, ...Object.fromEntries(columns) };
  if (!isItem(kind)) return { ...own, ...stampOf(entity) };

  const supplies = await reader.owned("supplies", [id]);
  const known = await reader.entities([siteId, modelTypeId, ...supplies.map(({ constructeurId }) => constructeurId)]);
  const slotList = SLOT_LISTS[kind];
  return {
    ...own,
    constructeurs: supplies.map((supply) => supplyView(supply, known)),
    ...(kind === "machine" ? { site: known.brief(siteId) } : { modelType: known.brief(modelTypeId) }),
    ...(slotList && firstOf(slotList, await slotViews(reader, await reader.owned("lines", [id])))),
    ...fieldsView(await reader.owned("fieldValues", [id]), known.get(modelTypeId ?? "")),
    ...stampOf(entity),
  };
}

/** Records as lists give them. */
export async function rowViews(reader: Reader, entities: Entity[]): Promise<object[]> {
  const known = await reader.entities(entities.flatMap(({ siteId, modelTypeId }) => [siteId, modelTypeId]));
  return entities.map(({ id, kind, name, reference, prix, unit, city, email, phone, siteId, modelTypeId }) => ({
    id,
    name,
    ...(isItem(kind) && { reference }),
    ...filled({ prix, unit, city, email, phone, site: known.brief(siteId), modelType: known.brief(modelTypeId) }),
  }));
}
