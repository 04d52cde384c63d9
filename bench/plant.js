// Every tool on a plant of 100,000 parts and on one of 1,000,000. On PostgreSQL when MILLWRIGHT_TEST_DATABASE_URL is set.
// Usage: npm run bench:plant -- [FOLDER]. The plants take minutes to make: with FOLDER, they are kept for the next run.
// ONLY=search,tools,totals,troubleshoot,duplicates,heap chooses among its parts, and TOOLS=PATTERN among the tools.
import { plantIn } from "./plant/building.js";
import { duplicatesAtScale } from "./plant/duplicates.js";
import { growthOfEveryTool } from "./plant/growth.js";
import { heapOverCalls } from "./plant/heap.js";
import { searchBesideLike } from "./plant/search.js";
import { served } from "./plant/serving.js";
import { totalsBesideSql } from "./plant/totals.js";
import { troubleshootBesideSearches } from "./plant/troubleshooting.js";
import { IS_QUICK, machine, onPostgres, scratchFolder, sized, syncTime } from "./support.js";

const [kept] = process.argv.slice(2);
const folder = kept ?? scratchFolder();
const includes = (part) => process.env.ONLY?.split(",").includes(part) ?? true;
const SMALL = sized(100_000, 4000);

const places = [];
async function placeOf(parts) {
  places.push(await plantIn(folder, parts, { steps: sized(10, 1) }));
  return places.at(-1);
}

const [small, large] = [await placeOf(SMALL), await placeOf(SMALL * 10)];
const plants = [await served(small), await served(large)];
console.log(
  `Plants of ${small.parts} and ${large.parts} parts on ${large.database ? "PostgreSQL" : "SQLite"}, over HTTP.`,
);
console.log(`${machine()}. A disk sync takes ${syncTime(folder)} ms.`);

if (includes("search")) await searchBesideLike(plants);
if (includes("tools")) await growthOfEveryTool(plants, (title) => new RegExp(process.env.TOOLS ?? "").test(title));
if (includes("totals")) await totalsBesideSql(plants[1]);
if (includes("troubleshoot")) await troubleshootBesideSearches(plants[1]);
await Promise.all(plants.map((plant) => plant.close()));
if (includes("duplicates"))
  await duplicatesAtScale(...(IS_QUICK ? [small, large] : [await placeOf(SMALL / 10), small]));
if (includes("heap")) await heapOverCalls(large);

for (const { database, schema } of kept ? [] : places) if (database) await onPostgres(`drop schema ${schema} cascade`);
process.exit();
