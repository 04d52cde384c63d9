import { closeSync, fsyncSync, mkdirSync, mkdtempSync, openSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const BIN = fileURLToPath(new URL("../bin/millwright.js", import.meta.url));

/** `QUICK=1` shrinks every size. Its figures show that a benchmark runs, and only roughly what it would find. */
export const IS_QUICK = Boolean(process.env.QUICK);

export const sized = (full, quick) => (IS_QUICK ? quick : full);

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "millwright-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function writeFile(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

export const median = (values) => percentile(values, 0.5);

export const rounded = (value) => Number(value.toPrecision(3));

/** Numbers in [0, 1) that are the same at every run. */
export function seededRandom(seed = 1) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

export const machine = () => `${cpus().length} cores of ${cpus()[0].model}, Node ${process.versions.node}`;

/** Calls a tool through the gate, as the local operator. */
export const operatorOf =
  (app, tenantId = app.tenant.id) =>
  async (tool, args) => {
    const { localOperator } = await import("../dist/core/caller.js");
    const { data, error } = await app.gate.call({ caller: localOperator(tenantId) }, tool, args);
    if (error) throw error;
    return data;
  };

/** The median of each run's figure. They take turns, so that a slow moment hits all alike, after one turn to warm up. */
export async function alternating(runs, rounds) {
  const figures = Object.entries(runs).map(([name, run]) => ({ name, run, all: [] }));
  for (let round = 0; round <= rounds; round++) for (const { run, all } of figures) all.push(await run());
  return Object.fromEntries(figures.map(({ name, all }) => [name, median(all.slice(1))]));
}

/** The median time to put 4 kB on the disk, in ms. Every audited call waits for one. */
export function syncTime(folder) {
  const path = join(folder, "sync-probe");
  const file = openSync(path, "w");
  const times = Array.from({ length: 101 }, () => {
    const started = performance.now();
    writeSync(file, Buffer.alloc(4096));
    fsyncSync(file);
    return performance.now() - started;
  });
  closeSync(file);
  rmSync(path);
  return rounded(median(times));
}

export async function onPostgres(statement) {
  const { default: pg } = await import("pg");
  const client = new pg.Client(process.env.MILLWRIGHT_TEST_DATABASE_URL);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** The address of a schema of its own in the benchmarks' PostgreSQL, or undefined when they run on SQLite. */
export async function postgresSchema(name) {
  if (!process.env.MILLWRIGHT_TEST_DATABASE_URL) return undefined;
  await onPostgres(`create schema if not exists ${name}`);
  const url = new URL(process.env.MILLWRIGHT_TEST_DATABASE_URL);
  url.searchParams.set("options", `-c search_path=${name}`);
  return url.href;
}
