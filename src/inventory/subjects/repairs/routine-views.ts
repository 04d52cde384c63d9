import Big from "big.js";
import { quantityValue } from "../../../core/decimal.js";
import { distinct, filled, groupBy } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import type { Entity, Routine } from "../../../store/inventory-tables.js";
import type { Reader } from "../../kernel/reader.js";
import { availabilityOf } from "../stock/availability.js";
import { levelsWithinReach } from "../stock/drawing.js";
import { isDueWithin, type Schedule, schedulesOf, USUAL_DAYS } from "./schedule.js";
import { machineView } from "./views.js";

const sumOf = (rows: { quantity: string }[]) => rows.reduce((sum, { quantity }) => sum.plus(quantity), new Big(0));
const reading = (value: string | null | undefined) => (value ? quantityValue(value) : null);

async function partsAndStockFor(reader: Reader, schedules: Schedule[]) {
  const machineIds = distinct(schedules.map(({ routine }) => routine.ownerId));
  const lines = await reader.owned("routineParts", machineIds);
  const known = await reader.entities([...machineIds, ...lines.map(({ itemId }) => itemId)]);
  const items = distinct(lines.map(({ itemId }) => known.at(itemId)));
  const availability = await availabilityOf(reader, items, { withAlternatives: () => true });
  const sites = await reader.entities([
    ...machineIds.map((id) => known.at(id).siteId),
    ...items.flatMap(({ id }) => availability(id).levels.map(({ siteId }) => siteId)),
  ]);
  const linesOf = groupBy(lines, ({ ownerId, routine }) => `${ownerId} ${fold(routine)}`);
  const linesFor = ({ ownerId, name }: Routine) => linesOf.get(`${ownerId} ${fold(name)}`) ?? [];
  return { known, sites, availability, linesFor };
}

/** What each store lacks to do all these routines, though it may have enough for any one. */
export async function shortagesOf(reader: Reader, schedules: Schedule[]) {
  const { known, sites, availability, linesFor } = await partsAndStockFor(reader, schedules);
  const needs = schedules.flatMap(({ routine }) =>
    linesFor(routine).map(({ itemId, quantity }) => {
      const siteId = known.at(routine.ownerId).siteId ?? "";
      const atHand = levelsWithinReach(sites, siteId, availability(itemId).levels);
      const site = atHand[0] ? sites.pathOf(atHand[0].siteId) : sites.lineage(siteId).at(-1)?.name;
      return { itemId, quantity, site, inStock: sumOf(atHand) };
    }),
  );
  return [...groupBy(needs, ({ itemId, site }) => `${itemId} ${site}`).values()].flatMap(([first, ...others]) => {
    const missing = first && sumOf([first, ...others]).minus(first.inStock);
    if (!first || !missing?.gt(0)) return [];
    const { id, name, reference, unit } = known.at(first.itemId);
    return {
      id,
      name,
      ...filled({ reference, unit }),
      site: first.site,
      inStock: quantityValue(first.inStock),
      missing: quantityValue(missing),
      ...filled({ supplier: availability(id).supplier }),
    };
  });
}

/** `isWhole` adds what it takes to do each routine. */
export async function routineViews(reader: Reader, schedules: Schedule[], isWhole: boolean) {
  const { known, sites, availability, linesFor } = await partsAndStockFor(reader, schedules);

  function partView(itemId: string, needed: Big, siteId: string) {
    const { id, name, reference, unit } = known.at(itemId);
    const { levels, stock, alternatives, leadTimeDays, supplier } = availability(id);
    const atHand = levelsWithinReach(sites, siteId, levels);
    const missing = needed.minus(sumOf(atHand));
    const bin = distinct(atHand.map((level) => level.bin)).join(", ") || null;
    const part = { itemId, id, name, ...filled({ reference }), quantity: quantityValue(needed), ...filled({ unit }) };
    const inStock = quantityValue(sumOf(atHand));
    const elsewhere = stock.filter(
      ({ site, quantity }) => quantity !== 0 && !atHand.some((level) => level.siteId === site.id),
    );
    const remedies = filled({
      elsewhere: elsewhere.length > 0 ? elsewhere : null,
      alternatives,
      leadTimeDays,
      supplier,
    });
    return {
      listed: { ...part, inStock, ...filled({ bin }) },
      short: missing.gt(0) ? { ...part, inStock, missing: quantityValue(missing), ...remedies } : undefined,
    };
  }

  return schedules.map(({ routine, dueAt, dueMeter, expectedAt, overdue, meter, lastDoneAt, lastDoneMeter }) => {
    const { id, name, everyDays, everyMeter, instructions } = routine;
    const machine = known.at(routine.ownerId);
    const byItem = groupBy(linesFor(routine), ({ itemId }) => itemId);
    const parts = [...byItem].map(([itemId, same]) => partView(itemId, sumOf(same), machine.siteId ?? ""));
    const whole = {
      id,
      everyDays,
      everyMeter: reading(everyMeter),
      lastDoneAt,
      lastDoneMeter: reading(lastDoneMeter),
      instructions,
      parts: parts.map(({ listed }) => listed),
    };
    return {
      machine: machineView(machine, sites),
      name,
      dueAt,
      dueMeter: reading(dueMeter),
      ...filled({ meter: dueMeter && reading(meter), expectedAt: overdue ? null : expectedAt }),
      overdue,
      missingParts: distinct(parts.map(({ short }) => short)),
      ...(isWhole && whole),
    };
  });
}

/** What a machine has falling due, for the reply to a reading of its meter. */
export async function dueOn(reader: Reader, machine: Entity, time: string) {
  const routines = machine.status ? [] : await reader.owned("routines", [machine.id]);
  const due = (await schedulesOf(reader, routines, time)).filter(isDueWithin(USUAL_DAYS, time));
  return due.length > 0
    ? (await routineViews(reader, due, false)).map(({ machine: _own, ...view }) => view)
    : undefined;
}
