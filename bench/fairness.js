// What one tenant's heavy call does to another tenant's reads, and to a revocation, on a real server.
// On PostgreSQL when MILLWRIGHT_TEST_DATABASE_URL is set. Usage: npm run bench:fairness -- [SHARE], such as 0.1.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";
import { addProfile } from "../dist/access/profiles.js";
import { addTenant } from "../dist/access/tenants.js";
import { createToken, HIGHEST_RATE } from "../dist/access/tokens.js";
import { App } from "../dist/app.js";
import { QUIET_ENV, startServer } from "./load.js";
import { partAt } from "./plant/parts.js";
import {
  BIN,
  machine,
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

const SHARE = Number(process.argv[2] ?? 1);
const [ROWS, LINES, TEXT_BYTES] = [100_000, 20_000, 20_000_000].map((size) => Math.round(size * SHARE));
const IDLE_MS = 4000;

const random = seededRandom();
const below = (limit) => Math.floor(random() * limit);
const nameOfPart = () => partAt(below(1_000_000)).name;
const partReference = (index) => partAt(index).reference;
const sheet = (header, count, rowAt) =>
  [header, ...Array.from({ length: count }, (_, index) => rowAt(index).join(";"))].join("\n");
const partsSheet = (count, first = 0) =>
  sheet("Name;Reference;Price;Supplier;Stock", count, (index) => [
    nameOfPart(),
    partReference(first + index),
    below(500),
    `Maker ${below(200)}`,
    below(50),
  ]);

function manual() {
  const sections = [];
  for (let size = 0; size < TEXT_BYTES - 2000; size += Buffer.byteLength(sections.at(-1)))
    sections.push(
      `## Step ${sections.length}\n\n${Array.from({ length: 20 }, () => `Check the ${nameOfPart()}.`).join(" ")}\n\n`,
    );
  return sections.join("");
}

const schema = `fairness_${process.pid}`;
const place = { home: scratchFolder(), database: await postgresSchema(schema) };
const env = { MILLWRIGHT_HOME: place.home, MILLWRIGHT_DATABASE_URL: place.database ?? "" };

const app = await App.open({ ...place, embeddings: "off" });
const { access } = app.store;
await operatorOf(app)("import_table", { as: "pieces", site: "North", csv: partsSheet(4000) });
const busy = await addTenant(access, "busy");
const tokenIn = ({ id }, role) => createToken(access, id, { name: role, role, rate: HIGHEST_RATE });
const [writer, viewer, neighbour] = [
  await tokenIn(busy, "gestionnaire"),
  await tokenIn(busy, "viewer"),
  await tokenIn(app.tenant, "viewer"),
];
const admin = await addProfile(access, busy.id, { name: "admin", role: "admin" });

const { url } = await startServer([BIN, "serve", "--port", "0", "--json"], env);

async function send(method, route, headers, body) {
  const response = await fetch(`${url}/api/${route}`, { method, headers, body });
  const content = Buffer.from(await response.arrayBuffer());
  if (!response.ok) throw new Error(content.toString());
  return content;
}
const bearer = ({ token }) => ({ authorization: `Bearer ${token}` });
const call = async (tool, args = {}) =>
  JSON.parse(await send("POST", `tools/${tool}`, bearer(writer), JSON.stringify(args)));
const revoke = ({ id }) =>
  send("DELETE", `admin/tokens/${id}`, { "x-profile-id": admin.id, "x-profile-password": admin.password });

async function upload(route, name, content, fields, token = writer) {
  const form = new FormData();
  for (const entry of Object.entries(fields)) form.append(...entry);
  form.append("file", new Blob([content]), name);
  const reply = JSON.parse(await send("POST", route, bearer(token), form));
  if (reply.errors?.length > 0 || reply.status === "unindexed") throw new Error(JSON.stringify(reply));
  return reply;
}

const READS = {
  get_piece: { pieceId: partReference(7) },
  search_inventory: { query: "roulement inox" },
  list_stock: { belowMinimum: false, limit: 10 },
};
const bystander = new Worker(new URL("bystander.js", import.meta.url), {
  workerData: { url, token: neighbour.token, reads: READS },
});

async function readsDuring(work) {
  bystander.postMessage("start");
  const ms = await timed(work);
  bystander.postMessage("stop");
  return { ms, times: (await once(bystander, "message"))[0] };
}

/** Revokes a token every half second until `work` ends, and gives the longest that one took. */
async function revokingDuring(work) {
  let [isDone, longest] = [false, 0];
  const working = work().finally(() => {
    isDone = true;
  });
  do {
    await Promise.race([sleep(500), working]);
    const doomed = await tokenIn(busy, "viewer");
    longest = Math.max(longest, await timed(() => revoke(doomed)));
  } while (!isDone);
  await working;
  return longest;
}

const results = {};

/** The idle reads come just before, so that both meet the machine in the same state. */
async function measure(name, work) {
  const idle = await readsDuring(() => sleep(IDLE_MS));
  let revocation;
  const loaded = await readsDuring(async () => {
    revocation = await revokingDuring(work);
  });
  const p95 = ({ times }, read) => percentile(times[read], 0.95);
  results[name] = {
    seconds: rounded(loaded.ms / 1000),
    "get idle": rounded(p95(idle, "get_piece")),
    ...Object.fromEntries(
      Object.keys(READS).map((read) => [read.split("_")[0], rounded(p95(loaded, read) / p95(idle, read))]),
    ),
    "longest read": rounded(Math.max(...Object.values(loaded.times).flat())),
    revocation: rounded(revocation),
  };
  console.error(name, results[name]);
}

const [parts, text] = [partsSheet(ROWS), manual()];
const lines = sheet("Name;Reference;Quantity", LINES, (index) => [nameOfPart(), `L-${index}`, 1 + below(4)]);
const steps = Array.from({ length: 500 }, (_, index) => ({
  tool: "add_machine_links",
  arguments: { machineId: "Line", links: [{ entityId: `L-${index % LINES}`, overrides: { position: `P${index}` } }] },
}));
const repeatedly = (count, work) => async () => {
  for (let round = 0; round < count; round++) await work();
};

await revoke(await tokenIn(busy, "viewer"));
await readsDuring(() => sleep(IDLE_MS));
let imported;
await measure(`An import of ${ROWS} rows`, async () => {
  imported = await upload("import", "parts.csv", parts, { as: "pieces", site: "North" });
});
await measure("Six exports of them at once", () =>
  Promise.all(
    ["csv", "xlsx", "csv", "xlsx", "csv", "xlsx"].map((format) =>
      send("GET", `export?as=pieces&format=${format}`, bearer(viewer)),
    ),
  ),
);
await measure(
  "Their totals, five times",
  repeatedly(5, () => Promise.all(["list_stock", "list_movements"].map((tool) => call(tool, { groupBy: "site" })))),
);
await measure("Every check of them, duplicates included", () => call("check_inventory"));
await measure("The undo of that import", () => call("undo_change", { changeIds: [imported.changeId] }));
await measure(`A parts list of ${LINES} lines, imported`, () =>
  upload("import", "list.csv", lines, { as: "bom", machine: "Line", site: "North" }),
);
await measure(
  "Its get_bom, five times",
  repeatedly(5, () => call("get_bom", { itemId: "Line" })),
);
await measure(
  "A batch of 500 links to it, three times",
  repeatedly(3, () => call("apply_changes", { steps })),
);
await measure(`A text of ${TEXT_BYTES / 1e6} MB, attached and searched`, async () => {
  await upload("documents", "manual.md", text, { entityId: "Line" });
  let found;
  do found = await call("search_documents", { query: "check the bearing" });
  while (found.notice);
});

// An operator revokes the token that is importing, from the command line, while its rows are being written.
const doomed = await tokenIn(busy, "gestionnaire");
const { pieces } = await call("get_dashboard_stats");
const outcome = upload("import", "more.csv", partsSheet(ROWS, ROWS), { as: "pieces", site: "North" }, doomed).catch(
  ({ message }) => JSON.parse(message),
);
await sleep(results[`An import of ${ROWS} rows`].seconds * 500);
const command = [BIN, "token", "revoke", doomed.id, "--tenant", "busy"];
const commandMs = await timed(() => promisify(execFile)(process.execPath, command, { env: { ...QUIET_ENV, ...env } }));
const stopMs = await timed(() => outcome);
const added = (await call("get_dashboard_stats")).pieces - pieces;

console.log(`On ${place.database ? "PostgreSQL" : "SQLite"}. ${machine()}. A disk sync takes ${syncTime(place.home)} ms.
Another tenant's p95 over its idle p95, for a get, a search and a list (target: 3). Other times are in ms: the longest
of its reads (250), and the longest revocation over HTTP (1,000).`);
console.table(results);
console.log(`"token revoke" of the token that was importing took ${rounded(commandMs)} ms, from launch to exit. The import ended
${rounded(stopMs)} ms later with ${(await outcome).code}, and added ${added} pieces.`);
await app.close();
if (place.database) await onPostgres(`drop schema ${schema} cascade`);
process.exit();
