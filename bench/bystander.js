// Another tenant's reads, in a thread of their own, so that sending a heavy call does not count as their wait.
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { mcpRequest } from "./load.js";

const PAUSE_MS = 5;
const { url, token, reads } = workerData;
const agent = new Agent({ keepAlive: true });
let times;

async function read(name, args) {
  const credentials = { authorization: `Bearer ${token}` };
  const { body, ...options } = mcpRequest("2026-07-28", "tools/call", { name, arguments: args }, credentials);
  const response = await new Promise((resolve, reject) =>
    request(`${url}/mcp`, { ...options, agent }, resolve)
      .on("error", reject)
      .end(body),
  );
  const reply = await text(response);
  if (!reply.includes("structuredContent")) throw new Error(reply);
}

let reading;
parentPort.on("message", async (order) => {
  if (order === "stop") {
    const measured = times;
    times = undefined;
    await reading;
    return parentPort.postMessage(measured);
  }
  times = Object.fromEntries(Object.keys(reads).map((name) => [name, []]));
  reading = (async (own) => {
    while (times) {
      for (const [name, args] of Object.entries(reads)) {
        const started = performance.now();
        await read(name, args);
        own[name].push(performance.now() - started);
        await sleep(PAUSE_MS);
      }
    }
  })(times);
});
