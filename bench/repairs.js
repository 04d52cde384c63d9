// The log and troubleshoot, with one intervention for each part of a plant: 200 on each machine.
import { MACHINES_A_BLOCK, NOUNS, PARTS_A_BLOCK, TRAITS } from "./generated-plant.js";
import { rounded, seededRandom } from "./support.js";

const CODES = 60;
const ROWS_AN_IMPORT = 50_000;
const TEN_YEARS_MS = 3650 * 86_400_000;

const random = seededRandom(11);
const below = (limit) => Math.floor(random() * limit);
const anyOf = (list) => list[below(list.length)];
const code = () => `E-${100 + below(CODES)}`;

/** Each machine's manual is on its first assembly. One manual serves a hundred machines, as a model's does. */
async function addManuals({ call, blocks }) {
  for (let first = (await call("list_documents")).total; first < blocks * MACHINES_A_BLOCK; first += 100) {
    const faults = Array.from(
      { length: CODES },
      (_, n) => `## E-${100 + n}\n\nCheck the ${anyOf(NOUNS)} ${anyOf(TRAITS)}.`,
    );
    const { id } = await call("add_document", {
      entityId: `U${first}.0`,
      name: `Manual ${first}`,
      text: faults.join("\n\n"),
    });
    await call("update_document", {
      documentId: id,
      alsoEntityIds: Array.from({ length: 99 }, (_, n) => `U${first + n + 1}.0`),
    });
  }
}

async function addHistory({ call, blocks }) {
  const perMachine = PARTS_A_BLOCK / MACHINES_A_BLOCK;
  for (
    let { total } = await call("list_interventions", { limit: 1 });
    total < blocks * PARTS_A_BLOCK;
    total += ROWS_AN_IMPORT
  ) {
    console.error(`Importing interventions ${total} of ${blocks * PARTS_A_BLOCK}`);
    const rows = Array.from({ length: ROWS_AN_IMPORT }, (_, n) => {
      const at = new Date(Date.now() - below(TEN_YEARS_MS)).toISOString();
      const text = `${code()} ${anyOf(NOUNS)} ${anyOf(TRAITS)} worn, replaced and tested`;
      const machine = `Line ${Math.floor((total + n) / perMachine)}`;
      return [machine, at, anyOf(["breakdown", "preventive"]), text, below(300), `${below(900)}.50`].join(";");
    });
    const csv = ["machine;at;kind;text;downtime (min);parts cost", ...rows].join("\n");
    const { errors } = await call("import_table", { as: "interventions", csv });
    if (errors.length > 0) throw new Error(JSON.stringify(errors[0]));
  }
}

const anyLine = ({ blocks }) => `Line ${below(blocks * MACHINES_A_BLOCK)}`;
const anyCall = (plant) => ({ machine: anyLine(plant), symptom: `${code()} ${anyOf(NOUNS)}` });

async function searchesOneByOne(plant) {
  const { machine, symptom } = anyCall(plant);
  const [{ id }] = (await plant.call("search_inventory", { query: machine, types: ["machine"] })).items;
  await plant.call("search_documents", { query: symptom, itemId: id });
  await plant.call("list_interventions", { machineId: id, query: symptom });
  await plant.call("get_bom", { itemId: id, query: symptom.split(" ")[1] });
  await plant.call("list_comments", { entityId: id });
  await plant.call("list_due", { machineId: id });
}

async function troubleshoot(plant) {
  const { machine, symptom } = anyCall(plant);
  const reply = await plant.call("troubleshoot", { query: `${machine}, fault ${symptom}` });
  if (reply.machine?.name !== machine || reply.passages.length === 0) throw new Error(JSON.stringify(reply));
}

/** `p95s` times one piece of work on each plant in turn. */
export async function repairsAtScale(plants, p95s) {
  for (const plant of plants) {
    await addManuals(plant);
    await addHistory(plant);
  }
  const work = {
    "a machine's list": (plant) => plant.call("list_interventions", { machineId: anyLine(plant) }),
    "a machine's totals by month": (plant) =>
      plant.call("list_interventions", { machineId: anyLine(plant), groupBy: "month" }),
    "the six searches": searchesOneByOne,
    troubleshoot,
  };
  const results = {};
  for (const [name, run] of Object.entries(work)) {
    const [small, large] = await p95s(run, 40);
    results[name] = { "100,000": rounded(small), "1,000,000": rounded(large), growth: rounded(large / small) };
  }
  const ratio = results.troubleshoot["1,000,000"] / results["the six searches"]["1,000,000"];
  console.log(`Interventions, p95 in ms. troubleshoot takes ${rounded(ratio)} times the searches that it replaces.`);
  console.table(results);
}
