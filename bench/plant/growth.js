// What ten times the data costs each tool.
import { callerOf } from "../load.js";
import { median, percentile, rounded, sized, timed } from "../support.js";
import { keepInMemory } from "./warming.js";
import { titleOf, toolsLeftOut, WORKLOADS } from "./workloads.js";

const MOST_CALLS = sized(50, 10);
/** A slow tool gets fewer calls, and one at least. */
const MS_A_WORKLOAD = sized(2000, 300);
const TARGET = 2;

async function timeOnce(plant, { tool, args, isOfHeldCaller }) {
  const call = isOfHeldCaller ? callerOf(plant.url, plant.heldToken) : plant.call;
  const given = await args(plant);
  return timed(() => call(tool, given));
}

/** Calls alternate between the plants, after one on each to warm up. */
async function timesOf(plants, workload) {
  await keepInMemory(plants);
  for (const plant of plants) await timeOnce(plant, workload);
  const [times, end] = [plants.map(() => []), performance.now() + MS_A_WORKLOAD];
  for (let count = 0; count === 0 || (count < MOST_CALLS && performance.now() < end); count++)
    for (const [place, plant] of plants.entries()) times[place].push(await timeOnce(plant, workload));
  return times;
}

export async function growthOfEveryTool(plants, isChosen) {
  const leftOut = toolsLeftOut(plants[0].app.gate.catalogue.list().map(({ name }) => name));
  if (leftOut.length > 0) throw new Error(`bench/plant/workloads.js has no call for ${leftOut.join(", ")}.`);
  const [bounded, growing] = [{}, {}];
  for (const workload of WORKLOADS.filter((each) => isChosen(titleOf(each)))) {
    const [small, large] = await timesOf(plants, workload);
    console.error(`${titleOf(workload)}: ${rounded(median(small))} and ${rounded(median(large))} ms`);
    (workload.grows ? growing : bounded)[titleOf(workload)] = {
      calls: large.length,
      small: rounded(median(small)),
      large: rounded(median(large)),
      growth: rounded(median(large) / median(small)),
      "growth of p95": rounded(percentile(large, 0.95) / percentile(small, 0.95)),
    };
  }
  const missed = Object.keys(bounded).filter((title) => bounded[title].growth > TARGET);
  console.log("Calls whose answer does not grow with the plant: medians in ms.");
  console.table(bounded);
  console.log(
    `${missed.length} of ${Object.keys(bounded).length} are over the target of ${TARGET}. ${missed.join("; ")}`,
  );
  console.log("Calls whose answer counts, adds up or lists what grows with the plant.");
  console.table(growing);
}
