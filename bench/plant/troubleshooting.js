import { alternating, rounded, sized, timed } from "../support.js";
import { FAULT_CODES } from "./parts.js";

async function searchesOneByOne({ call }, { machine, code, noun }) {
  const [{ id }] = (await call("search_inventory", { query: machine, types: ["machine"] })).items;
  await call("search_documents", { query: `${code} ${noun}`, itemId: id });
  await call("list_interventions", { machineId: id, query: `${code} ${noun}` });
  await call("get_bom", { itemId: id, query: noun });
  await call("list_comments", { entityId: id });
  await call("list_due", { machineId: id });
}

async function troubleshoot({ call }, { machine, code, noun }) {
  const reply = await call("troubleshoot", { query: `${machine}, défaut ${code} ${noun}` });
  if (reply.machine?.name !== machine || reply.passages.length === 0) throw new Error(JSON.stringify(reply));
}

export async function troubleshootBesideSearches(plant) {
  const run = (work) => () => {
    const fault = { machine: plant.machine(), code: plant.anyOf(FAULT_CODES), noun: plant.partWith().noun };
    return timed(() => work(plant, fault));
  };
  const { one, six } = await alternating({ one: run(troubleshoot), six: run(searchesOneByOne) }, sized(100, 10));
  console.log(
    `troubleshoot takes ${rounded(one)} ms, which is ${rounded(one / six)} times the six calls that it replaces.`,
  );
}
