import { z } from "zod";
import { DAY_MS } from "../../../core/dates.js";
import { at, invalid } from "../../../core/errors.js";
import { looksLikeId, newId } from "../../../core/ids.js";
import { amount, line, name, nonEmpty, pastMoment, price, quantity, text } from "../../../core/inputs.js";
import { distinct, listed, warningsOf } from "../../../core/lists.js";
import { type Entity, INTERVENTION_KINDS, type Intervention } from "../../../store/inventory-tables.js";
import { mention } from "../../kernel/kinds.js";
import { ownId, writeTool } from "../../kernel/tool.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { orMachineOnSite, recordId } from "../../search/find.js";
import { resolveComment } from "../comments/tools.js";
import { checkReading, meterOf, startRoutines } from "../meters/readings.js";
import { findMachineAndParts, placesOfParts } from "./naming.js";
import { findRoutine, partsOfRoutine } from "./routines.js";
import { costOf, usedPartsIn } from "./used-parts.js";
import { interventionViews } from "./views.js";
import { drawnAgain, moveStock, usedPartsOf } from "./withdrawing.js";

/** Ten years. */
export const MOST_MINUTES = 5_260_000;
export const MOST_PARTS = 100;
const EARLIEST = "1900";

const minutes = z.int().min(0).max(MOST_MINUTES);
const part = z.strictObject({
  itemId: recordId,
  quantity,
  siteId: recordId.optional(),
  fromStock: z.boolean().optional(),
});

const correction = z.strictObject({
  machineId: recordId.optional(),
  text: nonEmpty(text()).optional(),
  kind: z.enum(INTERVENTION_KINDS).optional(),
  at: pastMoment.optional(),
  by: name.optional(),
  itemId: recordId.nullable().optional(),
  downtimeMinutes: minutes.nullable().optional(),
  labourMinutes: minutes.nullable().optional(),
  otherCost: price.nullable().optional(),
  parts: z.array(part).max(MOST_PARTS).optional(),
  resolves: z.array(recordId).max(MOST_PARTS).optional(),
  routine: line().nullable().optional(),
  meter: amount.nullable().optional(),
});
type Fields = z.output<typeof correction>;

async function routineColumns(work: UnitOfWork, machine: Entity, row: Intervention, was: Intervention | undefined) {
  if (!row.routine) return { columns: { routine: null, routineMeter: null }, warnings: [] };
  const isSame = was?.routine === row.routine && was.ownerId === row.ownerId;
  if (isSame) return { columns: { routineMeter: row.meter ?? was.routineMeter }, warnings: [] };
  const routine = await findRoutine(work, machine, row.routine);
  const routineMeter = row.meter ?? (await meterOf(work, machine.id, row.id))?.value ?? null;
  const isLate = Date.parse(work.at) - Date.parse(row.at) > DAY_MS;
  const unused = row.parts ? [] : await partsOfRoutine(work, routine);
  const items = await work.entities(unused.map(({ itemId }) => itemId));
  const usual = unused.map(({ itemId, quantity }) => `${quantity} of ${mention(items.at(itemId))}`);
  const warnings = [
    routine.everyMeter &&
      !row.meter &&
      work.warning(
        `No meter was given, so the routine counts from ${routineMeter ?? "the next one"}${routineMeter ? ", the last reading" : ""}${isLate ? ", which may be later than the job" : ""}.`,
        { code: "METER_NOT_GIVEN" },
      ),
    usual.length > 0 &&
      work.warning(
        `None of the routine's parts was withdrawn: ${listed(usual)}. If some were used, give parts to update_intervention.`,
        { code: "ROUTINE_PARTS_UNUSED", names: [...items.values()].map((item) => item.name) },
      ),
  ];
  return {
    columns: { routine: routine.name, routineMeter },
    warnings: warnings.filter((said) => typeof said === "string"),
  };
}

/** Today's date stands for now, unless the intervention is already of today. */
function timeOf(given: Fields["at"], start: Intervention, now: string): string {
  if (given !== null) return given ?? start.at;
  return start.at.slice(0, 10) === now.slice(0, 10) ? start.at : now;
}

/** Writes `start` with the given fields. `was` is the stored row, if there is one. */
async function save(work: UnitOfWork, start: Intervention, fields: Fields, was?: Intervention) {
  const { machineId = start.ownerId, at: givenAt, itemId, parts, resolves = [], ...plain } = fields;
  const failed: [string, string][] = itemId ? [["itemId", itemId]] : [];
  const named = was ? await orMachineOnSite(work, machineId) : machineId;
  const { machine, partNamed } = await findMachineAndParts(work, named, [...failed, ...placesOfParts(parts)], {
    isCorrection: was !== undefined,
  });
  const given = Object.entries(plain).flatMap(([column, value]) =>
    value === undefined ? [] : [[column, value === "" ? null : value]],
  );
  const row: Intervention = {
    ...start,
    ...Object.fromEntries(given),
    ownerId: machine.id,
    at: timeOf(givenAt, start, work.askedAt),
  };
  if (itemId !== undefined) row.itemId = itemId && partNamed(itemId).id;
  if (parts) {
    const withItems = parts.map((each) => ({ ...each, item: partNamed(each.itemId) }));
    const used = await usedPartsOf(work, machine, withItems, row.at, was);
    row.parts = used.length > 0 ? JSON.stringify(used) : null;
    row.partsCost = costOf(used);
  }
  if (was && was.ownerId !== row.ownerId && row.parts)
    row.parts = JSON.stringify(await drawnAgain(work, machine, usedPartsIn(row), parts));
  if (row.at < EARLIEST)
    throw invalid(`at is ${row.at.slice(0, 10)}: check its year`, { code: "NOT_A_TIME", argument: "at" });
  if (row.meter !== was?.meter || row.at !== was.at || row.ownerId !== was.ownerId)
    await checkReading(work, machine, row);
  const routine = await routineColumns(work, machine, row, was);
  Object.assign(row, routine.columns);

  const saved = await (was ? work.update("interventions", was, row) : work.insert("interventions", row));
  const { stock, warnings } = await moveStock(work, was, saved);
  if (saved.meter) await startRoutines(work, [machine.id]);
  if (machine.status && was?.ownerId !== machine.id)
    warnings.push(work.warning(`The ${mention(machine)} is retired.`, { code: "RETIRED" }));
  for (const id of distinct(resolves)) await at("resolves", () => resolveComment(work, id));
  const unpriced = parts ? usedPartsIn(saved).flatMap((used) => (used.unitPrice ? [] : used.name)) : [];
  if (unpriced.length > 0)
    warnings.push(
      work.warning(`partsCost leaves out what has no price: ${listed(unpriced)}.`, {
        code: "UNPRICED",
        names: unpriced,
      }),
    );
  const [view] = await interventionViews(work, [saved]);
  return { ...view, id: saved.id, stock, ...warningsOf([...warnings, ...routine.warnings]) };
}

const inBatch = ({ partsCost, stock }: Awaited<ReturnType<typeof save>>) => ({ partsCost, stock });

export const logIntervention = writeTool({
  name: "log_intervention",
  role: "ROLE_TECHNICIEN",
  description:
    "Logs a repair, service or inspection on a machine, and withdraws its parts from stock, as one change. kind is breakdown unless given, or preventive with a routine. itemId is what failed. routine names the routine that was done, and starts its intervals again. resolves closes comments, by id. Give exact names or references: a refusal lists the likely ones.",
  input: correction.extend({
    machineId: recordId,
    text: nonEmpty(text()),
    itemId: recordId.optional(),
    downtimeMinutes: minutes.optional(),
    labourMinutes: minutes.optional(),
    otherCost: price.optional(),
    routine: line().optional(),
    meter: amount.optional(),
  }),
  run(args, work) {
    const start = work.schema.completed("interventions", {
      id: newId("int"),
      ownerId: "",
      at: work.askedAt,
      kind: args.routine ? "preventive" : "breakdown",
      text: args.text,
      by: work.caller.name,
      createdAt: work.at,
    });
    return save(work, start, args);
  },
  idsOf: ownId,
  inBatch,
});

export const updateIntervention = writeTool({
  name: "update_intervention",
  role: "ROLE_TECHNICIEN",
  description:
    "Corrects a logged intervention; null clears a field. parts replaces the list, and moves the difference in stock.",
  idempotent: true,
  input: z.strictObject({ interventionId: recordId, ...correction.shape }),
  async run({ interventionId, ...fields }, work) {
    const [numbered, twin] = looksLikeId(interventionId)
      ? []
      : await work.from("interventions").where("reference", "=", interventionId).limit(2).execute();
    const was =
      numbered && !twin
        ? numbered
        : await work.row("interventions", interventionId, "Intervention", "list_interventions gives each id.");
    return save(work, was, fields, was);
  },
  idsOf: ownId,
  inBatch,
});
