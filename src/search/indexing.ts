import type { Kysely } from "kysely";
import type { Budget } from "../core/budget.js";
import { OverBudget } from "../core/budget.js";
import { now } from "../core/dates.js";
import { sha256 } from "../core/ids.js";
import { chunks } from "../core/lists.js";
import type { Project } from "../core/tool.js";
import { forKeys, insertAll } from "../store/bulk.js";
import type { Database } from "../store/database.js";
import { metered } from "../store/metered.js";
import { type PassageTables, readFact, writeFact } from "../store/passage-file.js";
import { languageOf, termsOf } from "./analysis.js";
import { readableText } from "./markdown.js";
import { type Passage, textToEmbed } from "./passages.js";

type Db = Kysely<PassageTables>;

/** How long one transaction goes on. What is committed survives a kill, and other processes get their turn. */
const BATCH_MS = 250;

/** Indexing a text costs this many times what parsing it does, and each source as much as this many characters. */
const ANALYSIS_COST = 2;
const SOURCE_COST = 2500;
/** Past this many passages, a query takes some tens of milliseconds. */
const LARGE_INDEX_PASSAGES = 2000;

export async function isLarge(file: Database<PassageTables>): Promise<boolean> {
  const past = await file.read((db) =>
    db.selectFrom("passages").select("id").limit(1).offset(LARGE_INDEX_PASSAGES).execute(),
  );
  return past.length > 0;
}

export interface Content {
  hash: string;
  /** Not called when the hash is already indexed. */
  parse(): { title: string; passages: Passage[]; problem?: string };
}

/** A page or an attachment. It is read again only when its signature changes. */
export interface Source {
  key: string;
  signature: string;
  /** About how much text it has, in bytes. */
  size: number;
  load(): Promise<Content>;
}

export type ListSources = (budget?: Budget) => Promise<Source[]>;

/** A project's pages, or a tenant's attachments. */
export type CorpusName = { project: Project } | { tenantId: string };

export const corpusId = (name: CorpusName) => ("project" in name ? name.project.id : name.tenantId);

export interface IndexReport {
  indexed: number;
  removed: number;
}

/** Makes the keyword index match `sources`. Work is done under the file's write lock, so no two processes repeat it. */
export async function indexSources(
  file: Database<PassageTables>,
  sources: Source[],
  signal: AbortSignal,
  budget?: Budget,
): Promise<IndexReport> {
  const known = await file.read((db) =>
    metered(db, budget).selectFrom("sources").select(["key", "signature"]).execute(),
  );
  const signatures = new Map(known.map(({ key, signature }) => [key, signature]));
  const stale = sources.filter(({ key, signature }) => signatures.get(key) !== signature).reverse();
  for (const { key } of sources) signatures.delete(key);
  const report = { indexed: 0, removed: signatures.size };
  for (const { size } of stale) budget?.spendOnText(size * ANALYSIS_COST + SOURCE_COST);
  // What is taken out may have been large, whatever it is now.
  if (budget && (signatures.size > 0 || stale.length > 0) && (await isLarge(file))) throw new OverBudget();

  const write = (work: (db: Db, released: string[]) => Promise<void>) =>
    file.write(
      async (db) => {
        const released: string[] = [];
        await work(db, released);
        await dropUnusedVectors(db, released);
        await writeFact(db, "indexedAt", now());
      },
      { durable: false },
    );
  for (const keys of chunks([...signatures.keys()], 100))
    await write((db, released) => removeSources(db, keys, released));
  while (stale.length > 0 && !signal.aborted) {
    await write(async (db, released) => {
      const deadline = performance.now() + BATCH_MS;
      for (let source = stale.pop(); source; source = performance.now() < deadline ? stale.pop() : undefined) {
        if (await indexSource(db, source, released)) report.indexed++;
      }
    });
  }
  return report;
}

const dropUnusedVectors = (db: Db, hashes: string[]) =>
  forKeys(hashes, (some) =>
    db
      .deleteFrom("vectors")
      .where("hash", "in", some)
      .where(({ not, exists, selectFrom }) =>
        not(exists(selectFrom("passages").select("id").whereRef("passages.hash", "=", "vectors.hash"))),
      )
      .execute(),
  );

/** Adds the hashes of the passages that it removes to `released`. */
async function removeSources(db: Db, keys: string[], released: string[]): Promise<void> {
  const sourceIds = db.selectFrom("sources").select("id").where("key", "in", keys);
  const passageIds = db.selectFrom("passages").select("id").where("sourceId", "in", sourceIds);
  await db.deleteFrom("passageTerms").where("rowid", "in", passageIds).execute();
  const removed = await db.deleteFrom("passages").where("sourceId", "in", sourceIds).returning("hash").execute();
  for (const { hash } of removed) released.push(hash);
  await db.deleteFrom("sourceTerms").where("rowid", "in", sourceIds).execute();
  await db.deleteFrom("sources").where("key", "in", keys).execute();
}

async function indexSource(db: Db, { key, signature, load }: Source, released: string[]): Promise<boolean> {
  const stored = await db.selectFrom("sources").select(["signature", "hash"]).where("key", "=", key).executeTakeFirst();
  if (stored?.signature === signature) return false;
  const { hash, parse } = await load();
  if (stored?.hash === hash) {
    await db.updateTable("sources").set({ signature }).where("key", "=", key).execute();
    return false;
  }
  if (stored) await removeSources(db, [key], released);

  const { title, passages, problem = null } = parse();
  const language = languageOf([title, ...passages.slice(0, 40).map(({ text }) => readableText(text))].join("\n"));
  const terms = (text: string) => termsOf(readableText(text), language).join(" ");
  const { id: sourceId } = await db
    .insertInto("sources")
    .values({ key, signature, hash, title, language, problem })
    .returning("id")
    .executeTakeFirstOrThrow();

  const titleTerms = terms(title);
  const wholeText: string[] = [];
  // Ids only grow, so that embedding can follow them with a cursor.
  let id = Number((await readFact(db, "lastPassageId")) ?? 0);
  await writeFact(db, "lastPassageId", id + passages.length);
  let previousSection = title;
  for (const some of chunks(passages, 20)) {
    const rows = some.map((passage) => ({
      id: ++id,
      sourceId,
      ...passage,
      hash: sha256(textToEmbed({ title, ...passage })).slice(0, 32),
    }));
    const analysed = rows.map(({ id: rowid, section, text }) => {
      const heading = section === title ? "" : terms(section);
      const body = terms(text);
      wholeText.push(section === previousSection ? body : `${heading} ${body}`);
      previousSection = section;
      return { rowid, heading: `${titleTerms} ${heading}`, body };
    });
    await insertAll(db, "passages", rows);
    await insertAll(db, "passageTerms", analysed);
  }
  if (passages.length > 0)
    await insertAll(db, "sourceTerms", [{ rowid: sourceId, title: titleTerms, body: wholeText.join(" ") }]);
  return true;
}
