import { once } from "node:events";
import { rateOf, toolRequest } from "../load.js";
import { rounded, sized } from "../support.js";
import { anyQuery } from "./queries.js";
import { served } from "./serving.js";

const [STEPS, CALLS_A_STEP] = [sized(10, 2), sized(100_000, 10_000)];

// Loaded into the server: it tells its highest heap since it was last asked, and what is left after a collection.
const PROBE = `let peak = 0;
setInterval(() => { peak = Math.max(peak, process.memoryUsage().heapUsed); }, 100).unref();
process.on("message", () => { gc(); process.send({ peak, ...process.memoryUsage() }); peak = 0; });
process.channel.unref();`;

/** Prints a real server's heap along a million calls over HTTP, of which one in a hundred is a search. */
export async function heapOverCalls(place) {
  const plant = await served(place, ["--expose-gc", `--import=data:text/javascript,${encodeURIComponent(PROBE)}`]);
  const { child, url, token } = plant;
  const nextCall = () =>
    plant.chance(0.01) ? ["search_inventory", { query: anyQuery(plant) }] : ["get_piece", { pieceId: plant.piece() }];
  const setupRequest = (request) => ({ ...request, ...toolRequest(token, ...nextCall()) });
  const rows = {};
  for (let step = 1; step <= STEPS; step++) {
    const rate = await rateOf(url, { requests: [{ setupRequest }] }, "structuredContent", { amount: CALLS_A_STEP });
    console.error(`${step * CALLS_A_STEP} calls`);
    child.send("measure");
    const [{ peak, heapUsed, rss }] = await once(child, "message");
    rows[step * CALLS_A_STEP] = {
      "a second": rounded(rate),
      "highest heap": rounded(peak / 1e6),
      "heap kept": rounded(heapUsed / 1e6),
      process: rounded(rss / 1e6),
    };
  }
  await plant.close();
  console.log("The server's memory in MB on the large plant, by the number of calls.");
  console.table(rows);
}
