// Scores the search for duplicates on a labelled set, beside trigram TF-IDF. Usage: npm run bench:duplicates -- DIR
// DIR has Abt-Buy: abt.csv and buy.csv, of id|name|description, and gt.csv, of the ids of their true pairs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { App } from "../dist/app.js";
import { machine, operatorOf, scratchFolder, seededRandom } from "./support.js";

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("Usage: npm run bench:duplicates -- DIR");
  process.exit(2);
}

const rowsOf = (file) => parse(readFileSync(join(folder, file)), { delimiter: "|", quote: false, from_line: 2 });
const recordsOf = (shop) =>
  rowsOf(`${shop}.csv`).map(([id, name, description]) => ({ shop, key: `${shop} ${id}`, name, description }));
const pairKey = (a, b) => [a, b].sort().join(" and ");

/** Pairs of references, the likeliest first. */
async function rankedPairs(call) {
  const pairs = [];
  for (let page = 1, pageCount = 1; page <= pageCount; page++) {
    const reply = await call("check_inventory", { check: "duplicates", page, limit: 100 });
    pairs.push(...reply.items.map(({ a, b }) => [a.reference, b.reference]));
    pageCount = reply.pageCount;
  }
  return pairs;
}

async function byMillwright(records) {
  // Numbered afresh, so that a reference tells neither the shop nor the twin.
  const numbered = records.map((record, at) => ({ ...record, reference: `ART-${100_000 + at}` }));
  const app = await App.open({ home: scratchFolder(), embeddings: "off" });
  const call = operatorOf(app);
  const csv = stringify(numbered, { header: true, columns: ["name", "description", "reference"] });
  const { errors } = await call("import_table", { as: "pieces", csv });
  if (errors.length > 0) throw new Error(JSON.stringify(errors[0]));
  const pairs = await rankedPairs(call);
  await app.close();
  const byReference = new Map(numbered.map((record) => [record.reference, record]));
  return pairs.map((pair) => pair.map((reference) => byReference.get(reference)));
}

/** Every pair that spans the shops, by the cosine of its names' trigrams. */
function byTrigrams(records) {
  const trigrams = records.map(({ name }) => {
    const text = ` ${name.toLowerCase()} `;
    return Array.from({ length: text.length - 2 }, (_, at) => text.slice(at, at + 3));
  });
  const holders = new Map();
  for (const trigram of trigrams.flatMap((all) => [...new Set(all)]))
    holders.set(trigram, (holders.get(trigram) ?? 0) + 1);
  const vectors = records.map((record, at) => {
    const weights = new Map();
    for (const trigram of trigrams[at]) {
      const rarity = 1 + Math.log((1 + records.length) / (1 + holders.get(trigram)));
      weights.set(trigram, (weights.get(trigram) ?? 0) + rarity);
    }
    return { record, weights, length: Math.hypot(...weights.values()) };
  });
  const [abt, buy] = ["abt", "buy"].map((shop) => vectors.filter(({ record }) => record.shop === shop));
  const cosine = (a, b) => {
    let sum = 0;
    for (const [trigram, weight] of a.weights) sum += weight * (b.weights.get(trigram) ?? 0);
    return sum / (a.length * b.length);
  };
  return abt
    .flatMap((a) => buy.map((b) => ({ pair: [a.record, b.record], score: cosine(a, b) })))
    .sort((x, y) => y.score - x.score)
    .map(({ pair }) => pair);
}

/** The share of true pairs among the first N that span the shops, where N is the number of true pairs. */
function score(ranked, twins) {
  const truth = new Set(twins.map((pair) => pairKey(...pair)));
  const first = ranked.filter(([a, b]) => a.shop !== b.shop).slice(0, truth.size);
  return (first.filter(([a, b]) => truth.has(pairKey(a.key, b.key))).length / truth.size).toFixed(3);
}

/** As in a real catalogue, most records have no twin: nine pairs in ten lose one of their two. */
function withFewTwins({ records, twins }) {
  const random = seededRandom();
  const removed = new Set(twins.filter(() => random() >= 0.1).map((pair) => pair[random() < 0.5 ? 0 : 1]));
  return {
    records: records.filter(({ key }) => !removed.has(key)),
    twins: twins.filter((pair) => !pair.some((key) => removed.has(key))),
  };
}

const whole = {
  records: [...recordsOf("abt"), ...recordsOf("buy")],
  twins: rowsOf("gt.csv").map(([abt, buy]) => [`abt ${abt}`, `buy ${buy}`]),
};
const results = {};
for (const [set, { records, twins }] of Object.entries({ whole, "few twins": withFewTwins(whole) })) {
  results[set] = {
    records: records.length,
    "true pairs": twins.length,
    "trigram TF-IDF": score(byTrigrams(records), twins),
    Millwright: score(await byMillwright(records), twins),
  };
}

console.log(`Share of true pairs among the first N that span the two shops, for N true pairs. ${machine()}.`);
console.table(results);
