// From the launch of a stdio server to its first tool list, and on to the reply of its first call.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { bundle } from "../scripts/bundling.js";
import { QUIET_ENV } from "./load.js";
import { BIN, machine, median, rounded, scratchFolder, sized } from "./support.js";

const ROUNDS = sized(41, 7);

const env = { ...QUIET_ENV, MILLWRIGHT_HOME: scratchFolder() };
const run = (...args) => JSON.parse(execFileSync(process.execPath, [BIN, ...args, "--json"], { env }));
env.MILLWRIGHT_TOKEN = run("token", "create", "bench", "--role", "gestionnaire").token;
run("call", "create_piece", JSON.stringify({ name: "Roulement", reference: "6205-2RS" }));

const peerFolder = scratchFolder();
await bundle({ main: fileURLToPath(new URL("minimal-server.js", import.meta.url)) }, peerFolder);
writeFileSync(join(peerFolder, "package.json"), '{"type": "module"}');

async function launch(...args) {
  const started = performance.now();
  const child = spawn(process.execPath, args, { env, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  async function msUntilReply(method, params, expected) {
    send({ id: method, method, params });
    const { value } = await lines.next();
    if (!value.includes(expected)) throw new Error(value);
    return performance.now() - started;
  }
  const clientInfo = { name: "bench", version: "1" };
  await msUntilReply("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo }, "serverInfo");
  send({ method: "notifications/initialized" });
  const list = await msUntilReply("tools/list", {}, "get_piece");
  const call = await msUntilReply("tools/call", { name: "get_piece", arguments: { pieceId: "Roulement" } }, "6205-2RS");
  await once(child.stdin.end() && child, "close");
  return { list, call };
}

const turns = [];
for (let round = 0; round <= ROUNDS; round++)
  turns.push({ ours: await launch(BIN, "stdio"), peer: await launch(join(peerFolder, "main.js")) });

function rowOf(moment) {
  // The first turn warms up.
  const [ours, peer] = ["ours", "peer"].map((side) => median(turns.slice(1).map((turn) => turn[side][moment])));
  return { ms: rounded(ours), "the minimal SDK server": rounded(peer), ratio: rounded(ours / peer) };
}
console.log(`stdio, from launch, medians of ${ROUNDS}. Both are bundled the same way. ${machine()}.`);
console.table({ "the first tool list": rowOf("list"), "the first call": rowOf("call") });
