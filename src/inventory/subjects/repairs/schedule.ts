// When a routine falls due. When it was last done is worked out from the log, so a correction or an undo moves it too.

import Big from "big.js";
import { sql } from "kysely";
import { DAY_MS } from "../../../core/dates.js";
import { byId, distinct } from "../../../core/lists.js";
import { compareNames } from "../../../core/natural-order.js";
import { compareText } from "../../../core/text.js";
import { forKeys } from "../../../store/bulk.js";
import type { Intervention, Routine } from "../../../store/inventory-tables.js";
import type { Reader } from "../../kernel/reader.js";
import { metersOf, type Reading } from "../meters/readings.js";

export const USUAL_DAYS = 30;

/** A shorter run says too little of how much a machine is used. */
const SHORTEST_RUN_MS = 7 * DAY_MS;
const FURTHEST_MS = 36_500 * DAY_MS;

export interface Schedule {
  routine: Routine;
  lastDoneAt: string | null;
  lastDoneMeter: string | null;
  meter: string | undefined;
  dueAt: string | null;
  dueMeter: string | null;
  /** When the meter should reach `dueMeter`, or did, at its pace since the routine was last done. */
  expectedAt: string | undefined;
  overdue: boolean;
  /** The earlier of its two times. Undefined when only a meter of unknown pace will tell. */
  nextAt: string | undefined;
}

/** The latest intervention that names each routine, of those that `set_routine` has not overruled since. */
async function lastDoneOf(reader: Reader, routines: Routine[]): Promise<Map<string, Intervention | undefined>> {
  const latest = sql<string | null>`(
    select id from interventions as done
    where done."tenantId" = routines."tenantId" and done."ownerId" = routines."ownerId"
      and done."routineKey" = routines."nameKey" and done."routineKey" is not null
      and done."createdAt" >= coalesce(routines."statedAt", '') and done.at >= coalesce(substr(routines."lastDoneAt", 1, 10), '')
    order by done.at desc, done."createdAt" desc limit 1)`;
  const pairs = await forKeys(
    routines.map(({ id }) => id),
    (ids) =>
      reader
        .from("routines")
        .clearSelect()
        .select(["id", latest.as("doneId")])
        .where("id", "in", ids)
        .execute(),
  );
  const done = byId(
    await reader.rows(
      "interventions",
      "id",
      pairs.map(({ doneId }) => doneId),
    ),
  );
  return new Map(pairs.map(({ id, doneId }) => [id, done.get(doneId ?? "")]));
}

const timeAfter = (start: string, ms: number) => new Date(Date.parse(start) + ms).toISOString();

function whenReached(start: Reading, present: Reading, every: string): string | undefined {
  const runMs = Date.parse(present.at) - Date.parse(start.at);
  const used = new Big(present.value).minus(start.value).toNumber();
  const ms = (Number(every) / used) * runMs;
  return runMs >= SHORTEST_RUN_MS && used > 0 && ms < FURTHEST_MS ? timeAfter(start.at, ms) : undefined;
}

function scheduleOf(
  routine: Routine,
  done: Intervention | undefined,
  meter: Reading | undefined,
  now: string,
): Schedule {
  const { everyDays, everyMeter } = routine;
  const lastDoneAt = done?.at ?? routine.lastDoneAt;
  const lastDoneMeter = done?.routineMeter ?? routine.lastDoneMeter;
  const startAt = lastDoneAt ?? routine.createdAt;
  const dueAt = everyDays ? timeAfter(startAt, everyDays * DAY_MS) : null;
  const startMeter = lastDoneMeter ?? routine.startMeter ?? meter?.value;
  const dueMeter = everyMeter && startMeter ? new Big(startMeter).plus(everyMeter).toFixed() : null;
  const isPastMeter = Boolean(dueMeter && meter && new Big(meter.value).gte(dueMeter));

  const firstReading = lastDoneMeter
    ? lastDoneAt && { value: lastDoneMeter, at: lastDoneAt }
    : routine.startMeter && { value: routine.startMeter, at: routine.createdAt };
  const expectedAt = everyMeter && meter && firstReading ? whenReached(firstReading, meter, everyMeter) : undefined;
  const [nextAt] = distinct([dueAt, expectedAt, isPastMeter ? meter?.at : undefined]).sort();
  const overdue = isPastMeter || (dueAt !== null && dueAt <= now);
  return { routine, lastDoneAt, lastDoneMeter, meter: meter?.value, dueAt, dueMeter, expectedAt, overdue, nextAt };
}

/** The most urgent first. */
export async function schedulesOf(reader: Reader, routines: Routine[], now: string): Promise<Schedule[]> {
  const done = await lastDoneOf(reader, routines);
  const meters = await metersOf(reader, distinct(routines.map(({ ownerId }) => ownerId)));
  const never = "9";
  return routines
    .map((routine) => scheduleOf(routine, done.get(routine.id), meters.get(routine.ownerId), now))
    .sort(
      (a, b) =>
        Number(b.overdue) - Number(a.overdue) ||
        compareText(a.nextAt ?? never, b.nextAt ?? never) ||
        compareNames(a.routine.name, b.routine.name) ||
        compareText(a.routine.id, b.routine.id),
    );
}

export const isDueWithin = (days: number, now: string) => {
  const limit = timeAfter(now, days * DAY_MS);
  return ({ overdue, nextAt }: Schedule) => overdue || (nextAt !== undefined && nextAt <= limit);
};
