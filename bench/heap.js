import { once } from "node:events";
import { createToken, HIGHEST_RATE } from "../dist/access/tokens.js";
import { mcpRequest, rateOf, startServer } from "./load.js";
import { BIN, rounded } from "./support.js";

const [STEPS, CALLS_A_STEP] = [10, 100_000];

// Loaded into the server: it tells its highest heap since it was last asked, and what is left after a collection.
const PROBE = `let peak = 0;
setInterval(() => { peak = Math.max(peak, process.memoryUsage().heapUsed); }, 100).unref();
process.on("message", () => { gc(); process.send({ peak, ...process.memoryUsage() }); peak = 0; });
process.channel.unref();`;

/** Prints a real server's heap along a million calls over HTTP. */
export async function heapOverCalls({ app, home, database = "" }, nextCall) {
  const { token } = await createToken(app.store.access, app.tenant.id, { name: "bench", rate: HIGHEST_RATE });
  const { child, url } = await startServer(
    [
      "--expose-gc",
      `--import=data:text/javascript,${encodeURIComponent(PROBE)}`,
      BIN,
      "serve",
      "--port",
      "0",
      "--json",
      "--home",
      home,
    ],
    { MILLWRIGHT_DATABASE_URL: database },
  );
  function setupRequest(request) {
    const [name, args] = nextCall();
    return {
      ...request,
      ...mcpRequest("2026-07-28", "tools/call", { name, arguments: args }, { authorization: `Bearer ${token}` }),
    };
  }
  const rows = {};
  for (let step = 1; step <= STEPS; step++) {
    const rate = await rateOf(url, { requests: [{ setupRequest }] }, "structuredContent", { amount: CALLS_A_STEP });
    child.send("measure");
    const [{ peak, heapUsed, rss }] = await once(child, "message");
    rows[step * CALLS_A_STEP] = {
      "a second": rounded(rate),
      "highest heap": rounded(peak / 1e6),
      "heap kept": rounded(heapUsed / 1e6),
      process: rounded(rss / 1e6),
    };
  }
  child.kill();
  console.log("The server's memory in MB on the large plant, by the number of calls.");
  console.table(rows);
}
