// The rows of the store's exports: all that list_stock or list_movements would give, in the same order.
import { chunks } from "../../core/lists.js";
import { type Brief, countOf, type Reader } from "../kernel/reader.js";
import { totalOf } from "../kernel/tallies.js";
import { lastKnown } from "../search/former.js";
import { pageOfLevels } from "../subjects/stock/level-pages.js";
import { LEVEL_SUMS, type LevelFilters, levelQueryOf, levelTallies } from "../subjects/stock/level-query.js";
import { type MovementFilters, matchingMovements, newestFirst } from "../subjects/stock/movement-query.js";
import { movementViews } from "../subjects/stock/movement-views.js";
import { describeLevels } from "../subjects/stock/views.js";
import { type Locale, refuseTooMany } from "./spreadsheet.js";
import {
  type MOVEMENT_COLUMNS,
  MOVEMENT_KINDS,
  type ORDER_COLUMNS,
  type RowOf,
  type STOCK_COLUMNS,
} from "./stock-columns.js";

/** The records behind a row weigh far more than the row, so only those of so many are held at once. */
const DESCRIBED_AT_ONCE = 5000;

const pathOf = ({ name, path }: Brief) => path ?? name;

async function* matchingLevels(reader: Reader, filters: LevelFilters) {
  const query = await levelQueryOf(reader, filters);
  const { count } = totalOf(await levelTallies(reader, query), LEVEL_SUMS);
  refuseTooMany(count, "Take one site at a time, with siteId");
  const levels = await pageOfLevels(reader, query, count, { bin: filters.bin, page: 1, limit: count });
  for (const some of chunks(levels, DESCRIBED_AT_ONCE)) yield await describeLevels(reader, some);
}

export async function stockRows(reader: Reader, filters: LevelFilters) {
  const rows: RowOf<typeof STOCK_COLUMNS>[] = [];
  for await (const { described, known } of matchingLevels(reader, filters))
    for (const { level, part, prix, value, lastCountedAt } of described)
      rows.push({
        name: part.name,
        reference: part.reference,
        site: pathOf(known.brief(level.siteId)),
        bin: level.bin,
        quantity: level.quantity,
        unit: part.unit,
        minimum: level.minimum,
        maximum: level.maximum,
        onOrder: level.onOrder ?? "0",
        prix,
        value,
        lastCountedAt,
      });
  return rows;
}

export async function orderRows(reader: Reader, filters: LevelFilters) {
  const rows: RowOf<typeof ORDER_COLUMNS>[] = [];
  for await (const { described, known, makers } of matchingLevels(reader, { ...filters, toOrder: true }))
    for (const { level, part, usual, toOrder, orderPrice } of described)
      rows.push({
        supplier: usual && makers.at(usual.constructeurId).name,
        supplierReference: usual?.reference,
        reference: part.reference,
        name: part.name,
        quantity: toOrder.toFixed(),
        unit: part.unit,
        packSize: usual?.packSize,
        unitPrice: orderPrice,
        // Not rounded: list_stock rounds only the sum, and the lines must add up to that.
        total: orderPrice && toOrder.times(orderPrice).toFixed(),
        site: pathOf(known.brief(level.siteId)),
      });
  return rows;
}

export async function movementRows(reader: Reader, filters: MovementFilters, locale: Locale) {
  const { query } = await matchingMovements(reader, filters);
  refuseTooMany(await countOf(query), "Take a shorter period, with since and until");
  const rows: RowOf<typeof MOVEMENT_COLUMNS>[] = [];
  for (const some of chunks(await newestFirst(query).execute(), DESCRIBED_AT_ONCE)) {
    const parts = await lastKnown(
      reader,
      some.map(({ ownerId }) => ownerId),
    );
    for (const { item, machine, ...movement } of await movementViews(reader, some))
      rows.push({
        at: movement.at,
        kind: MOVEMENT_KINDS[movement.kind][locale],
        name: item.name,
        reference: item.reference,
        site: pathOf(movement.site),
        quantity: String(movement.delta),
        unit: parts.record(item.id).unit,
        unitPrice: movement.unitPrice,
        value: movement.value,
        machine: machine?.name,
        machineReference: machine?.reference,
        supplier: movement.constructeur?.name,
        note: movement.note,
        actor: movement.actor,
      });
  }
  return rows;
}
