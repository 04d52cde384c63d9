import { createReadStream } from "node:fs";
import { join } from "node:path";
import { finished } from "node:stream/promises";
import { onPostgres } from "../support.js";

const STAYS_WARM_MS = 20_000;
let warmedAt = Number.NEGATIVE_INFINITY;

const readThrough = ({ home, database, schema }) =>
  database
    ? onPostgres(`create extension if not exists pg_prewarm; select pg_prewarm(oid, 'read') from pg_class
        where relnamespace = '${schema}'::regnamespace and relkind in ('r', 'i')`)
    : finished(createReadStream(join(home, "records.sqlite"), { highWaterMark: 1 << 22 }).resume());

/** Some virtual machines drop a cached page once it has been idle a minute. The large plant alone would then meet the disk. */
export async function keepInMemory(plants) {
  if (performance.now() - warmedAt < STAYS_WARM_MS) return;
  for (const plant of plants) await readThrough(plant);
  warmedAt = performance.now();
}
