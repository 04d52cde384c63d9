// Search over HTTP, beside a LIKE scan that runs straight on the database, in turns.
import { sql } from "kysely";
import { fold } from "../../dist/core/text.js";
import { median, percentile, rounded, sized, timed } from "../support.js";
import { QUERIES } from "./queries.js";
import { keepInMemory } from "./warming.js";

const ROUNDS = sized(5, 2);
const QUERIES_A_KIND = sized(40, 10);
const SCANS_A_KIND = 2;

/** The count that a page of results needs. It forgives nothing, and reads the table in order, which is its quickest. */
function likeScan({ app }, query) {
  const pattern = `%${fold(query)}%`;
  const counting = sql`select count(*) from entities
    where ("nameKey" like ${pattern} or "referenceKey" like ${pattern}) and "tenantId" || '' = ${app.tenant.id}`;
  return app.store.records.read((db) => counting.execute(db));
}

async function search(plant, query) {
  const { total } = await plant.call("search_inventory", { query });
  if (total === 0) throw new Error(`Nothing was found for "${query}".`);
}

async function oneRound(plants) {
  await keepInMemory(plants);
  const round = { scans: [], searches: [] };
  for (let count = 0; count < QUERIES_A_KIND; count++) {
    for (const [kind, queryOf] of Object.entries(QUERIES)) {
      for (const plant of plants) {
        const query = queryOf(plant);
        round.searches.push({ plant, kind, ms: await timed(() => search(plant, query)) });
        if (plant === plants[1] && count < SCANS_A_KIND) round.scans.push(await timed(() => likeScan(plant, query)));
      }
    }
  }
  return round;
}

export async function searchBesideLike(plants) {
  const rounds = [];
  // The first warms up.
  for (let round = 0; round <= ROUNDS; round++) rounds.push(await oneRound(plants));
  const p95 = (timesIn) => median(rounds.slice(1).map((round) => percentile(timesIn(round), 0.95)));
  // A round has too few scans for a p95, and their slowest would flatter the search.
  const scan = median(rounds.slice(1).flatMap(({ scans }) => scans));
  function rowOf(isOfKind) {
    const timesOn = (plant) => (round) =>
      round.searches.filter((each) => each.plant === plant && isOfKind(each.kind)).map(({ ms }) => ms);
    const [small, large] = plants.map((plant) => p95(timesOn(plant)));
    return {
      small: rounded(small),
      large: rounded(large),
      growth: rounded(large / small),
      "times LIKE": rounded(scan / large),
    };
  }
  console.log(`search_inventory, p95 in ms. The LIKE scan of the large plant takes ${rounded(scan)}, as its median.`);
  console.table({
    "an even mix": rowOf(() => true),
    ...Object.fromEntries(Object.keys(QUERIES).map((kind) => [kind, rowOf((each) => each === kind)])),
  });
}
