// An import of 100,000 rows, beside the time that it takes to insert what it wrote.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { SCHEMA } from "../dist/inventory/inventory.js";
import { Reader } from "../dist/inventory/kernel/reader.js";
import { storedEntries } from "../dist/inventory/search/entries.js";
import { insertAll } from "../dist/store/bulk.js";
import { openStore } from "../dist/store/store.js";
import { addEntries } from "../dist/store/token-index.js";
import { BIN, machine, median, percentile, rounded, scratchFolder, seededRandom, timed, writeFile } from "./support.js";

const ROWS = 100_000;
const ROUNDS = 3;
const NOUNS = ["Roulement", "Joint", "Courroie", "Capteur", "Vis", "Pignon", "Filtre", "Contacteur", "Vérin", "Galet"];
const folder = scratchFolder();
let homes = 0;
const newHome = () => join(folder, `home-${++homes}`);

function tableOf(count) {
  const random = seededRandom();
  const below = (limit) => Math.floor(random() * limit);
  const rows = Array.from({ length: count }, (_, index) =>
    [
      `${NOUNS[below(10)]} ${below(900)}x${below(90)}`,
      `R-${index}`,
      `${below(500)},${below(90) + 10}`,
      `Maker ${below(200)}`,
      `M${below(1e7)}`,
      below(50),
    ].join(";"),
  );
  const path = join(folder, `${count}.csv`);
  writeFile(path, `Désignation;Référence;Prix;Fournisseur;Réf fournisseur;Stock\n${rows.join("\n")}\n`);
  return path;
}

const start = (home, ...args) =>
  spawn(process.execPath, [BIN, ...args, "--home", home, "--json"], {
    env: { ...process.env, MILLWRIGHT_DATABASE_URL: "", MILLWRIGHT_EMBEDDINGS: "off" },
    stdio: ["ignore", "pipe", "ignore"],
  });

/** Of a process and its children, on Linux. */
function megabytesOf(pid) {
  try {
    const own = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
    return children.reduce((sum, child) => sum + megabytesOf(child), own);
  } catch {
    return 0;
  }
}

async function importing(path, home = newHome()) {
  const child = start(home, "import", path, "--as", "pieces", "--site", "North");
  const result = { home, megabytes: 0 };
  const watch = setInterval(() => {
    result.megabytes = Math.max(result.megabytes, megabytesOf(child.pid));
  }, 50);
  result.ms = await timed(async () => {
    result.reply = JSON.parse(await text(child.stdout));
  });
  clearInterval(watch);
  return result;
}

/** The rows that an import left in `home`, made ready in memory and written to an empty database in one transaction. */
async function inserting(home) {
  const [source, target] = [await openStore(home), await openStore(newHome())];
  const tables = {};
  for (const table of ["entities", "supplies", "stock", "movements", "changes", "history", "searchWords"])
    tables[table] = await source.records.read((db) => db.selectFrom(table).selectAll().execute());
  const [{ tenantId }] = tables.entities;
  const ids = tables.entities.map(({ id }) => id);
  const entries = await source.records.read((db) => storedEntries(new Reader(db, tenantId, SCHEMA), ids));
  const ms = await timed(() =>
    target.records.write(async (db) => {
      for (const [table, rows] of Object.entries(tables)) await insertAll(db, table, rows);
      await addEntries(db, entries);
    }),
  );
  await Promise.all([source.close(), target.close()]);
  return ms;
}

/** The server itself does the import, which is the harder case for its reads. */
async function readsDuringImport(path) {
  const home = newHome();
  const { token } = JSON.parse(
    await text(start(home, "token", "create", "bench", "--role", "admin", "--rate", "100000").stdout),
  );
  const server = start(home, "serve", "--port", "0");
  const { url } = JSON.parse((await once(server.stdout, "data"))[0]);
  const post = async (route, body) => {
    const response = await fetch(`${url}/api/${route}`, {
      method: "POST",
      body,
      headers: { authorization: `Bearer ${token}` },
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  const form = new FormData();
  form.append("file", new Blob([readFileSync(path)]), "parts.csv");
  form.append("as", "pieces");
  form.append("site", "North");
  const times = [];
  try {
    let isDone = false;
    const imported = post("import", form).finally(() => {
      isDone = true;
    });
    while (!isDone) {
      times.push(await timed(() => post("tools/list_sites", "{}")));
      await sleep(20);
    }
    await imported;
  } finally {
    server.kill();
  }
  return times;
}

const [small, large] = [tableOf(ROWS / 10), tableOf(ROWS)];
const runs = { small: [], large: [], direct: [], megabytes: [] };
for (let round = 0; round < ROUNDS; round++) {
  runs.small.push((await importing(small)).ms);
  const { ms, megabytes, home, reply } = await importing(large);
  if (reply.created !== ROWS) throw new Error(JSON.stringify(reply));
  runs.large.push(ms);
  runs.megabytes.push(megabytes);
  runs.direct.push(await inserting(home));
}
const [few, many, direct] = [runs.small, runs.large, runs.direct].map(median);
const reads = await readsDuringImport(large);
const refused = await importing(tableOf(ROWS * 10));

console.log(`${machine()}, SQLite, medians of ${ROUNDS}
${ROWS} rows: ${rounded(many)} ms, beside ${rounded(direct)} ms inserted directly: ${rounded(many / direct)} times
Memory, with the parser's process: ${rounded(Math.max(...runs.megabytes))} MB at most
A tenth of the rows: ${rounded(few)} ms, so ten times the rows take ${rounded(many / few)} times as long
${reads.length} reads meanwhile: median ${rounded(median(reads))} ms, p95 ${rounded(percentile(reads, 0.95))} ms, longest ${rounded(Math.max(...reads))} ms
${ROWS * 10} rows: "${refused.reply.message}" after ${rounded(refused.ms)} ms and ${rounded(refused.megabytes)} MB`);
