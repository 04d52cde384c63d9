// A machine's meter is its latest reading, whether set on the machine or noted in an intervention. It is worked out
// and not stored, so that interventions can be corrected and undone in any order.
import Big from "big.js";
import { sql } from "kysely";
import { conflict } from "../../../core/errors.js";
import { newId } from "../../../core/ids.js";
import { distinct } from "../../../core/lists.js";
import { forKeys } from "../../../store/bulk.js";
import type { Entity, Intervention, Meter } from "../../../store/inventory-tables.js";
import { mention } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";

export interface Reading {
  value: string;
  at: string;
}

type Noted = Pick<Intervention, "id" | "meter" | "at" | "createdAt">;

const notedOn = ({ db, tenantId }: Reader) =>
  db.selectFrom("interventions").where("interventions.tenantId", "=", tenantId).where("meter", "is not", null);

function latestOf(set: Meter | undefined, noted: Noted | undefined): Reading | undefined {
  const own = set?.value ? { value: set.value, at: set.at } : undefined;
  if (!noted?.meter) return own;
  const isEnteredLater = own && noted.createdAt >= own.at && new Big(noted.meter).gt(own.value);
  return !set || noted.at >= set.at || isEnteredLater ? { value: noted.meter, at: noted.at } : own;
}

/** By machine, for those that have one. `exceptId` is an intervention that is being corrected. */
export async function metersOf(reader: Reader, machineIds: string[], exceptId = ""): Promise<Map<string, Reading>> {
  const latest = notedOn(reader)
    .select("interventions.id")
    .where("ownerId", "=", sql.ref<string>("entities.id"))
    .where("interventions.id", "!=", exceptId)
    .orderBy("at", "desc")
    .orderBy("interventions.createdAt", "desc")
    .limit(1);
  const machines = reader.db.selectFrom("entities").where("tenantId", "=", reader.tenantId);
  const found = await forKeys(machineIds, (ids) => machines.select(latest.as("id")).where("id", "in", ids).execute());
  const noted = await reader.rows(
    "interventions",
    "id",
    found.map(({ id }) => id),
  );
  const notedBy = new Map(noted.map((row) => [row.ownerId, row]));
  const setBy = new Map((await reader.rows("meters", "ownerId", machineIds)).map((row) => [row.ownerId, row]));
  return new Map(
    machineIds.flatMap((id) => {
      const reading = latestOf(setBy.get(id), notedBy.get(id));
      return reading ? [[id, reading]] : [];
    }),
  );
}

export const meterOf = async (reader: Reader, machineId: string, exceptId?: string) =>
  (await metersOf(reader, [machineId], exceptId)).get(machineId);

const runsBackwards = (machine: Entity, other: Reading, value: string, when: string) =>
  conflict(
    `The meter of ${mention(machine)} read ${other.value} at ${other.at}, so it cannot read ${value} ${when}: it would run backwards. Check the reading and its time. If the earlier entry is the wrong one, undo or correct it. If the meter was replaced, first clear it with update_machine and meter: null.`,
    { code: "METER_BACKWARDS", value: other.value, at: other.at, argument: "meter" },
  );

/** Refuses an intervention's reading that does not fit among the others. */
export async function checkReading(reader: Reader, machine: Entity, { id, meter, at }: Omit<Noted, "createdAt">) {
  const present = await meterOf(reader, machine.id, id);
  if (!meter || !present) return;
  const value = new Big(meter);
  if (at >= present.at && value.lt(present.value)) throw runsBackwards(machine, present, meter, "later");
  if (at >= present.at) return;

  const others = notedOn(reader)
    .select(["meter", "at"])
    .where("ownerId", "=", machine.id)
    .where("id", "!=", id)
    .limit(1);
  const before = await others.where("at", "<=", at).orderBy("at", "desc").executeTakeFirst();
  const after = await others.where("at", ">", at).orderBy("at").executeTakeFirst();
  // Readings that already fall are those of two meters, and say nothing of one between them.
  const isReplaced = before?.meter && new Big(before.meter).gt(after?.meter ?? present.value);
  if (isReplaced) return;
  if (before?.meter && value.lt(before.meter))
    throw runsBackwards(machine, { value: before.meter, at: before.at }, meter, "later");
  if (after?.meter && value.gt(after.meter))
    throw runsBackwards(machine, { value: after.meter, at: after.at }, meter, "earlier");
}

/** A routine that was made before its machine had a reading, or a true one, counts from the first. */
export async function startRoutines(work: UnitOfWork, machineIds: string[]): Promise<void> {
  const routines = (await work.rows("routines", "ownerId", machineIds)).filter(({ everyMeter }) => everyMeter);
  const meters = await metersOf(work, distinct(routines.map(({ ownerId }) => ownerId)));
  const updates = routines.flatMap((row) => {
    const startMeter = meters.get(row.ownerId)?.value;
    const isWaiting = startMeter && (!row.startMeter || new Big(row.startMeter).gt(startMeter));
    return isWaiting ? { row, patch: { startMeter } } : [];
  });
  await work.updateAll("routines", updates);
}

/** Null clears it, as when it is replaced. */
export async function setMeter(work: UnitOfWork, machine: Entity, value: string | null): Promise<Entity> {
  const present = await meterOf(work, machine.id);
  if (value === (present?.value ?? null)) return machine;
  if (value && present && new Big(value).lt(present.value)) throw runsBackwards(machine, present, value, "now");
  const [stored] = await work.owned("meters", [machine.id]);
  const reading = { value, at: work.at };
  if (stored) await work.update("meters", stored, reading);
  else await work.insert("meters", { id: newId("mtr"), ownerId: machine.id, ...reading });
  await startRoutines(work, [machine.id]);
  await work.touch([machine]);
  return work.editOf("entities", machine.id)?.after ?? machine;
}
