import Big from "big.js";
import { z } from "zod";
import { now } from "../../../core/dates.js";
import { invalid } from "../../../core/errors.js";
import { newId } from "../../../core/ids.js";
import { amount, name, pastMoment, quantity, text } from "../../../core/inputs.js";
import { firstOf, warningsOf } from "../../../core/lists.js";
import { pageOf, pagingInput, sliceOf } from "../../../core/paging.js";
import type { Entity, Routine } from "../../../store/inventory-tables.js";
import { mention } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { ownId, readTool, writeTool } from "../../kernel/tool.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { findMachineAt, findSites, recordId } from "../../search/find.js";
import { meterOf } from "../meters/readings.js";
import { machineIdsAt } from "../structure/graph.js";
import { MOST_PARTS } from "./logging.js";
import { findMachineAndParts, placesOfParts } from "./naming.js";
import { routineViews, shortagesOf } from "./routine-views.js";
import { findRoutine, partsOfRoutine, routineNamed, routinesOf } from "./routines.js";
import { isDueWithin, schedulesOf, USUAL_DAYS } from "./schedule.js";

const MOST_DAYS = 36_500;

const input = z.strictObject({
  machineId: recordId,
  name,
  everyDays: z.int().min(1).max(MOST_DAYS).nullable().optional(),
  everyMeter: quantity.nullable().optional(),
  lastDoneAt: pastMoment.optional(),
  lastDoneMeter: amount.optional(),
  parts: z
    .array(z.strictObject({ itemId: recordId, quantity }))
    .max(MOST_PARTS)
    .optional(),
  instructions: text().nullable().optional(),
  remove: z.boolean().optional(),
});
type Arguments = z.output<typeof input>;

/** What is stated replaces what the log says so far, so the half that is not stated is taken from the log. */
async function statedStart(work: UnitOfWork, stored: Routine | undefined, { lastDoneAt, lastDoneMeter }: Arguments) {
  if (lastDoneAt === undefined && lastDoneMeter === undefined) return {};
  const [known] = stored ? await schedulesOf(work, [stored], work.at) : [];
  return {
    lastDoneAt: lastDoneAt === undefined ? (known?.lastDoneAt ?? null) : (lastDoneAt ?? work.askedAt),
    lastDoneMeter: lastDoneMeter ?? known?.lastDoneMeter ?? null,
    statedAt: work.at,
  };
}

function meterWarnings(
  work: UnitOfWork,
  machine: Entity,
  routine: Routine,
  meter: string | undefined,
  given: Arguments,
): string[] {
  if (!routine.everyMeter) return [];
  if (!meter)
    return [
      work.warning(
        `The ${mention(machine)} has no meter yet. Set it with update_machine: the routine will count from that first reading.`,
        { code: "NO_METER_YET" },
      ),
    ];
  if (given.lastDoneMeter && new Big(given.lastDoneMeter).gt(meter))
    throw invalid(
      `lastDoneMeter ${given.lastDoneMeter} is past the machine's meter, ${meter}. Check it, or first set the meter with update_machine`,
      { code: "OVER", limit: Number(meter), argument: "lastDoneMeter" },
    );
  return given.lastDoneAt && !given.lastDoneMeter
    ? [
        work.warning(
          `No lastDoneMeter was given, so the meter counts from ${routine.lastDoneMeter ?? routine.startMeter ?? 0}.`,
          { code: "METER_NOT_GIVEN" },
        ),
      ]
    : [];
}

async function saveRoutine(work: UnitOfWork, machine: Entity, args: Arguments) {
  const routines = await work.owned("routines", [machine.id]);
  const stored = routineNamed(routines, args.name);
  const meter = (await meterOf(work, machine.id))?.value;
  const { everyDays = stored?.everyDays, everyMeter = stored?.everyMeter, instructions } = args;
  if (!everyDays && !everyMeter)
    throw invalid(
      stored
        ? "a routine needs everyDays or everyMeter. To end it, give remove: true"
        : `a new routine needs everyDays or everyMeter. ${routinesOf(machine, routines)}`,
      { code: "NO_INTERVAL", argument: "everyDays" },
    );
  const startsCounting = !stored || (everyMeter && !stored.everyMeter);
  const patch = {
    everyDays,
    everyMeter,
    instructions: instructions === "" ? null : instructions,
    ...(startsCounting && { startMeter: meter ?? null }),
    ...(await statedStart(work, stored, args)),
  };
  const routine = await (stored
    ? work.update("routines", stored, patch)
    : work.insert("routines", {
        id: newId("rtn"),
        ownerId: machine.id,
        name: args.name,
        createdAt: work.at,
        ...patch,
      }));
  return { routine, warnings: meterWarnings(work, machine, routine, meter, args) };
}

async function setParts(work: UnitOfWork, routine: Routine, parts: { itemId: string; quantity: string }[]) {
  const stored = await partsOfRoutine(work, routine);
  const spelled = (rows: typeof parts) => rows.map((row) => `${row.itemId} ${row.quantity}`).join();
  if (spelled(stored) === spelled(parts)) return;
  await work.remove("routineParts", stored);
  await work.insertAll(
    "routineParts",
    parts.map((part, rank) => ({ id: newId("rpt"), ownerId: routine.ownerId, routine: routine.name, rank, ...part })),
  );
}

async function wholeView(work: UnitOfWork, routine: Routine) {
  const [view] = await routineViews(work, await schedulesOf(work, [routine], work.at), true);
  return { ...view, id: routine.id };
}

export const setRoutine = writeTool({
  name: "set_routine",
  description:
    "Makes, changes or removes a machine's recurring job, by its name. It falls due after everyDays or everyMeter (hours or cycles), whichever comes first. To record that it was done, use log_intervention.",
  idempotent: true,
  input,
  async run(args, work) {
    const { machine, partNamed } = await findMachineAndParts(work, args.machineId, placesOfParts(args.parts));
    if (args.remove) {
      const routine = await findRoutine(work, machine, args.name);
      const view = await wholeView(work, routine);
      await setParts(work, routine, []);
      await work.remove("routines", [routine]);
      return { ...view, removed: true };
    }
    const { routine, warnings } = await saveRoutine(work, machine, args);
    const parts = args.parts?.map((part) => ({ ...part, itemId: partNamed(part.itemId).id }));
    if (parts) await setParts(work, routine, parts);
    return { ...(await wholeView(work, routine)), ...warningsOf(warnings) };
  },
  idsOf: ownId,
});

async function routinesIn(reader: Reader, machine: Entity | undefined, siteId: string | undefined): Promise<Routine[]> {
  const there = siteId ? await machineIdsAt(reader, await findSites(reader, siteId)) : undefined;
  const machineIds = machine ? [machine.id].filter((id) => there?.includes(id) ?? true) : there;
  const routines = await (machineIds
    ? reader.rows("routines", "ownerId", machineIds)
    : reader.from("routines").execute());
  const machines = await reader.entities(routines.map(({ ownerId }) => ownerId));
  return routines.filter(({ ownerId }) => machines.at(ownerId).status === null);
}

export const listDue = readTool({
  name: "list_due",
  description:
    "The routines that are overdue or due within withinDays (30), most urgent first, with the parts that the store lacks for each, and in shortInAll for all together. With machineId alone: all its routines, with their next date, parts and instructions.",
  input: z.strictObject({
    siteId: recordId.optional(),
    machineId: recordId.optional(),
    withinDays: z.int().min(0).max(MOST_DAYS).optional(),
    ...pagingInput,
  }),
  async run({ siteId, machineId, withinDays, ...paging }, reader) {
    const machine = machineId ? await findMachineAt(reader, machineId, siteId) : undefined;
    const [time, isWhole] = [now(), machine !== undefined && withinDays === undefined];
    const all = await schedulesOf(reader, await routinesIn(reader, machine, siteId), time);
    const due = isWhole ? all : all.filter(isDueWithin(withinDays ?? USUAL_DAYS, time));
    const notice = machine?.status && { notice: "This machine is retired, so nothing falls due." };
    const shortInAll = await shortagesOf(reader, due.filter(isDueWithin(withinDays ?? USUAL_DAYS, time)));
    return {
      ...notice,
      ...pageOf(await routineViews(reader, sliceOf(due, paging), isWhole), due.length, paging),
      ...(shortInAll.length > 0 && firstOf("shortInAll", shortInAll)),
    };
  },
});
