// Daily calls on plants of 100,000 and 1,000,000 parts. On PostgreSQL when MILLWRIGHT_TEST_DATABASE_URL is set.
// Usage: npm run bench:plant -- [FOLDER]. The plants take minutes to make: with FOLDER, they are kept for the next run.
// ONLY=calls,totals,repairs,duplicates,heap chooses among its parts.
import { join } from "node:path";
import { App } from "../dist/app.js";
import { fold } from "../dist/core/text.js";
import { duplicatesAtScale } from "./duplicates-at-scale.js";
import { addBlock, MACHINES_A_BLOCK, NOUNS, PARTS_A_BLOCK, partReference, TRAITS } from "./generated-plant.js";
import { heapOverCalls } from "./heap.js";
import { repairsAtScale } from "./repairs.js";
import {
  machine,
  median,
  onPostgres,
  operatorOf,
  percentile,
  postgresSchema,
  rounded,
  scratchFolder,
  seededRandom,
  syncTime,
  timed,
} from "./support.js";
import { totalsBesideSql } from "./totals.js";

const [kept] = process.argv.slice(2);
const folder = kept ?? scratchFolder();
const postgres = process.env.MILLWRIGHT_TEST_DATABASE_URL;
const includes = (part) => process.env.ONLY?.split(",").includes(part) ?? true;
const [ROUNDS, CALLS] = [5, 200];

async function plantOf(blocks) {
  const schema = `bench_${blocks * PARTS_A_BLOCK}`;
  const place = { home: join(folder, schema), database: await postgresSchema(schema) };
  const app = await App.open({ ...place, embeddings: "off" });
  const call = operatorOf(app);
  const { machines } = await call("get_dashboard_stats");
  for (let block = machines / MACHINES_A_BLOCK; block < blocks; block++) {
    console.error(`Importing block ${block + 1} of ${blocks}`);
    await addBlock(call, block, Math.min(1, blocks));
  }
  return { ...place, app, call, blocks, schema };
}

const smallest = await plantOf(0.1);
const plants = [await plantOf(1), await plantOf(10)];
// What autovacuum would soon do, and would otherwise do in the middle of the measurement.
if (postgres) await onPostgres("vacuum analyze");

const random = seededRandom(7);
const below = (limit) => Math.floor(random() * limit);
const anyOf = (list) => list[below(list.length)];
const part = ({ blocks }) => partReference(below(blocks * PARTS_A_BLOCK));
const line = ({ blocks }) => `Line ${below(blocks * MACHINES_A_BLOCK)}`;
const mistyped = (word) => word.slice(0, 2) + word[3] + word[2] + word.slice(4);

const QUERIES = {
  "a common word": () => anyOf(NOUNS),
  "two words": () => `${anyOf(NOUNS)} ${anyOf(TRAITS)}`,
  "words and a size": () => `${anyOf(NOUNS)} ${below(900)}x${below(90)}`,
  "a reference": part,
  "a typo": () => mistyped(anyOf(NOUNS)),
};
const anyQuery = (plant) => anyOf(Object.values(QUERIES))(plant);
const search = (queryOf) => (plant) => plant.call("search_inventory", { query: queryOf(plant) });

const WORK = {
  search: search(anyQuery),
  ...Object.fromEntries(Object.entries(QUERIES).map(([name, queryOf]) => [`search, ${name}`, search(queryOf)])),
  get_piece: (plant) => plant.call("get_piece", { pieceId: part(plant) }),
  update_piece: (plant) =>
    plant.call("update_piece", {
      pieceId: part(plant),
      name: `${anyOf(NOUNS)} ${anyOf(TRAITS)} ${below(900)}x${below(90)}`,
    }),
  get_machine_structure: (plant) => plant.call("get_machine_structure", { machineId: line(plant) }),
  get_bom: (plant) => plant.call("get_bom", { itemId: line(plant) }),
  get_entity_history: (plant) => plant.call("get_entity_history", { entityId: part(plant) }),
};

/** The count that a page of results needs, by LIKE on folded names and references. It forgives nothing. */
function likeScan(plant) {
  const pattern = `%${fold(anyQuery(plant))}%`;
  return plant.app.store.records.read((db) =>
    db
      .selectFrom("entities")
      .select(({ fn }) => fn.countAll().as("count"))
      .where((where) => where("nameKey", "like", pattern).or("referenceKey", "like", pattern))
      .execute(),
  );
}

/** For each plant, the median of the rounds' p95. Calls alternate between the plants, and a first round warms up. */
async function p95s(work, calls) {
  const rounds = [];
  for (let round = 0; round <= ROUNDS; round++) {
    const times = plants.map(() => []);
    for (let count = 0; count < calls; count++)
      for (const [index, plant] of plants.entries()) times[index].push(await timed(() => work(plant)));
    if (round > 0) rounds.push(times.map((each) => percentile(each, 0.95)));
  }
  return plants.map((_, index) => median(rounds.map((round) => round[index])));
}

async function dailyCalls() {
  const [, scan] = await p95s(likeScan, 20);
  const results = {};
  for (const [name, work] of Object.entries(WORK)) {
    const [small, large] = await p95s(work, CALLS);
    results[name] = { "100,000": rounded(small), "1,000,000": rounded(large), growth: rounded(large / small) };
    if (name.startsWith("search")) results[name]["faster than LIKE"] = rounded(scan / large);
  }
  console.log(
    `p95 in ms through the gate, on ${postgres ? "PostgreSQL" : "SQLite"}. ${machine()}. A disk sync takes ${syncTime(folder)} ms.`,
  );
  console.log(`A LIKE scan of 1,000,000 parts takes ${rounded(scan)} ms at p95.`);
  console.table(results);
}

if (includes("calls")) await dailyCalls();
if (includes("totals")) await totalsBesideSql(plants[1]);
if (includes("repairs")) await repairsAtScale(plants, p95s);
if (includes("duplicates")) await duplicatesAtScale(smallest, plants[0]);
if (includes("heap"))
  await heapOverCalls(plants[1], () =>
    below(100) === 0
      ? ["search_inventory", { query: anyQuery(plants[1]) }]
      : ["get_piece", { pieceId: part(plants[1]) }],
  );
for (const { app, schema } of [smallest, ...plants]) {
  await app.close();
  if (postgres && !kept) await onPostgres(`drop schema ${schema} cascade`);
}
process.exit();
