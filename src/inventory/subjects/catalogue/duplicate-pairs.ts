// The likely duplicates of a whole catalogue take seconds to find, so they are kept in a file until it changes. Pages
// that follow, in whichever worker, only read that.

import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { sql } from "kysely";
import type { Budget } from "../../../core/budget.js";
import { newId } from "../../../core/ids.js";
import { chunks } from "../../../core/lists.js";
import { VERSION } from "../../../core/version.js";
import type { Listing, Pair } from "../../duplicates/pairs.js";
import type { Reader } from "../../kernel/reader.js";
import { MERGED_KINDS } from "../records/aliases.js";
import { duplicateFinder, listingsOf } from "../records/twins.js";

/** What looking at one record costs, in a budget's rows. */
const ROWS_A_RECORD = 15;

/** Only the start of a description is compared. */
const DESCRIPTION_READ = 300;

const catalogueOf = (reader: Reader) => reader.from("entities").clearSelect().where("kind", "in", MERGED_KINDS);

/** Any edit of a record, or of its constructeurs, gives it a new version. A stock movement does not. */
async function stampOf(reader: Reader): Promise<string> {
  const figures = await catalogueOf(reader)
    .select(({ fn }) => [fn.countAll().as("count"), fn.sum("version").as("versions"), fn.max("updatedAt").as("latest")])
    .execute();
  return JSON.stringify([VERSION, figures]);
}

async function findPairs(reader: Reader, budget: Budget | undefined): Promise<Pair[]> {
  const description = sql<string | null>`substr(description, 1, ${sql.lit(DESCRIPTION_READ)})`.as("description");
  const records = await catalogueOf(reader).select(["id", "kind", "name", "reference", "unit", description]).execute();
  budget?.spend(records.length * ROWS_A_RECORD);
  const listings: Listing[][] = [];
  for (const some of chunks(records, 5000)) listings.push(await listingsOf(reader, some));
  return (await duplicateFinder()).findDuplicates(listings.flat());
}

export async function duplicatePairs(reader: Reader, cacheFolder: string, budget: Budget | undefined): Promise<Pair[]> {
  const file = join(cacheFolder, `duplicates-${reader.tenantId}.json`);
  const head = `${await stampOf(reader)}\n`;
  const kept = await readFile(file, "utf8").catch(() => "");
  if (kept.startsWith(head) && kept.endsWith("]\n")) {
    budget?.spendOnText(kept.length / 10);
    return JSON.parse(kept.slice(head.length));
  }

  const pairs = await findPairs(reader, budget);
  const draft = `${file}.${newId("tmp")}`;
  try {
    await mkdir(cacheFolder, { recursive: true, mode: 0o700 });
    await writeFile(draft, `${head}${JSON.stringify(pairs)}\n`);
    await rename(draft, file);
  } catch {
    // On a full disk the answer is as good, and the next page only slower.
    await rm(draft, { force: true }).catch(() => {});
  }
  return pairs;
}
