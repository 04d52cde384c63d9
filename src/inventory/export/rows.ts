import { invalid } from "../../core/errors.js";
import { distinct, groupBy } from "../../core/lists.js";
import { fold } from "../../core/text.js";
import { breathe } from "../../core/turns.js";
import type { Entity, Line } from "../../store/inventory-tables.js";
import type { Entities, Reader } from "../kernel/reader.js";
import { cell } from "../kernel/rows.js";
import { find } from "../search/find.js";
import { FIELDS, hasField, kindOf, type Subject } from "../sheets/fields.js";
import { MOST_ROWS } from "../sheets/limits.js";
import { valueText } from "../subjects/fields/values.js";
import { filledLines } from "../subjects/machines/totals.js";
import { linesBelow } from "../subjects/structure/graph.js";

/** By header. Numbers are in their stored form. */
export type ExportRow = Record<string, string | null | undefined>;

export interface Export {
  headers: string[];
  rows: ExportRow[];
}

const tooMany = () => invalid(`an export has at most ${MOST_ROWS.toLocaleString("en")} rows, as an import does`);

/** Gives each record's own cells, and the headers that their constructeurs and custom fields need. */
async function describe(reader: Reader, entities: Entity[], as: Subject) {
  const ids = entities.map(({ id }) => id);
  const supplies = await reader.ownedByEach("supplies", ids);
  const values = await reader.ownedByEach("fieldValues", ids);
  const known = await reader.entities([
    ...entities.flatMap(({ siteId, modelTypeId }) => [siteId, modelTypeId]),
    ...[...supplies.values()].flat().map(({ constructeurId }) => constructeurId),
  ]);
  const fieldNames = new Map([...values.values()].flat().map(({ name }) => [fold(name), `field:${name}`]));
  const numbered = (header: string, index: number) => (index === 0 ? header : `${header} ${index + 1}`);
  const pairs = [...supplies.values()].reduce((most, { length }) => Math.max(most, length), 0);

  const rowOf = new Map<string, ExportRow>();
  for (const entity of entities) {
    await breathe();
    const row: ExportRow = Object.fromEntries(FIELDS[as].map((field) => [field, cell(entity, field) as string | null]));
    Object.assign(row, {
      type: entity.kind,
      site: known.brief(entity.siteId)?.name,
      modelType: known.brief(entity.modelTypeId)?.name,
    });
    for (const [index, { constructeurId, reference }] of (supplies.get(entity.id) ?? []).entries()) {
      row[numbered("constructeur", index)] = known.at(constructeurId).name;
      row[numbered("supplierReference", index)] = reference;
    }
    for (const value of values.get(entity.id) ?? []) row[fieldNames.get(fold(value.name)) ?? ""] = valueText(value);
    rowOf.set(entity.id, row);
  }
  const furtherPairs = Array.from({ length: pairs }, (_, index) => [
    numbered("constructeur", index),
    numbered("supplierReference", index),
  ]);
  return { rowOf, further: [...furtherPairs.slice(1).flat(), ...[...fieldNames.values()].sort()] };
}

/** A part that is stocked on several sites has a row for each. */
async function flatList(reader: Reader, as: Subject): Promise<Export> {
  const entities = await reader
    .from("entities")
    .where("kind", "=", kindOf(as))
    .orderBy("nameKey")
    .orderBy("id")
    .limit(MOST_ROWS + 1)
    .execute();
  if (entities.length > MOST_ROWS) throw tooMany();
  const { rowOf, further } = await describe(reader, entities, as);
  const levels = hasField(as, "stock") ? await reader.owned("stock", rowOf.keys()) : [];
  const sites = await reader.entities(levels.map(({ siteId }) => siteId));
  const levelsOf = groupBy(levels, ({ ownerId }) => ownerId);
  const rows = [...rowOf].flatMap(
    ([id, row]) =>
      levelsOf.get(id)?.map(({ siteId, quantity, bin, minimum }) => ({
        ...row,
        site: sites.at(siteId).name,
        stock: quantity,
        bin,
        minimum,
      })) ?? [row],
  );
  if (rows.length > MOST_ROWS) throw tooMany();
  return { headers: [...FIELDS[as], ...further], rows };
}

/** Depth first. With `once`, an assembly's parts are listed only where it first appears. Undefined past the limit. */
function outline(machines: Entity[], lines: Line[], items: Entities, once: boolean) {
  const linesOf = groupBy(
    filledLines(lines).sort((a, b) => b.rank - a.rank),
    ({ ownerId }) => ownerId,
  );
  const waiting = machines.toReversed().map(({ id }) => ({ id, level: 0, quantity: "1" }));
  const places: typeof waiting = [];
  for (let place = waiting.pop(); place; place = waiting.pop()) {
    if (places.push(place) > MOST_ROWS) return undefined;
    for (const { itemId, quantity } of linesOf.get(place.id) ?? [])
      waiting.push({ id: items.at(itemId).id, level: place.level + 1, quantity });
    if (once) linesOf.delete(place.id);
  }
  return places;
}

async function partsList(reader: Reader, machine: string | undefined): Promise<Export> {
  const machines = machine
    ? [await find(reader, "machine", machine, "machine")]
    : await reader.from("entities").where("kind", "=", "machine").orderBy("nameKey").orderBy("id").execute();
  const lines = await linesBelow(
    reader,
    machines.map(({ id }) => id),
  );
  const items = await reader.entities(lines.map(({ itemId }) => itemId));
  const places = outline(machines, lines, items, false) ?? outline(machines, lines, items, true);
  if (!places) throw tooMany();
  const { rowOf, further } = await describe(reader, [...machines, ...items.values()], "bom");
  const own = FIELDS.bom.filter((field) => !["stock", "bin", "minimum", "machine"].includes(field));
  return {
    headers: distinct(["level", "id", "type", "name", "reference", "quantity", ...own, ...further]),
    rows: places.map(({ id, level, quantity }) => ({ ...rowOf.get(id), level: String(level), quantity })),
  };
}

export const exportRows = (reader: Reader, as: Subject, machine: string | undefined) =>
  as === "bom" ? partsList(reader, machine) : flatList(reader, as);
