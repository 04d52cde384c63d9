import { readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Generated, Kysely } from "kysely";
import { isInUse } from "../core/renaming.js";
import type { Database } from "./database.js";
import { type Migration, migrate } from "./migrate.js";
import { openSqlite } from "./sqlite.js";
import { makeFolder } from "./store.js";

/** Raise it when the tables change: the file is a cache, and is built again. */
const FORMAT = 1;

export interface PassageTables {
  facts: { name: string; value: string };
  sources: {
    id: Generated<number>;
    key: string;
    signature: string;
    hash: string;
    title: string;
    language: "en" | "fr";
    problem: string | null;
  };
  passages: { id: number; sourceId: number; section: string; page: number | null; text: string; hash: string };
  /** Keyed by the hash of the text, so an edit to a page embeds only the passages that changed. */
  vectors: { id: Generated<number>; hash: string; model: string; scale: number; bytes: Uint8Array };
  sourceTerms: { rowid: number; title: string; body: string };
  passageTerms: { rowid: number; heading: string; body: string };
}

const schema: Migration = () => [
  "create table facts (name text primary key, value text not null)",
  `create table sources (
    id integer primary key, key text not null unique, signature text not null, hash text not null, title text not null,
    language text not null, problem text)`,
  "create index sources_by_language on sources (language)",
  `create table passages (
    id integer primary key, "sourceId" integer not null, section text not null, page integer, text text not null,
    hash text not null)`,
  "create index passages_by_hash on passages (hash)",
  `create table vectors (
    id integer primary key autoincrement, hash text not null, model text not null, scale real not null,
    bytes blob not null, unique (hash, model))`,
  `create index passages_by_source on passages ("sourceId")`,
  // The terms are analysed before they get here. The tables keep them, so that deletes keep BM25's counts exact.
  `create virtual table "sourceTerms" using fts5 (title, body, tokenize = ascii)`,
  `create virtual table "passageTerms" using fts5 (heading, body, tokenize = ascii)`,
];

/** Add one when the passages or the analysis change. The vectors of unchanged texts stay, as they may have cost money. */
const readAllAgain: Migration = () => ["update sources set signature = '', hash = ''"];

const vectorsByModel: Migration = () => ["create index vectors_by_model on vectors (model)"];

/** Ends the name of an empty file, which marks a corpus whose index was in use when it was to be removed. */
const TO_REMOVE = ".to-remove";

const pathOf = (home: string, corpus: string) => join(home, "index", `${corpus}.${FORMAT}.sqlite`);

/** Each corpus has a local file of its own, on either engine: no query, and no word count, spans two tenants. */
export async function openPassageFile(home: string, corpus: string): Promise<Database<PassageTables>> {
  for (const name of await readdir(makeFolder(join(home, "index"))))
    if (name.endsWith(TO_REMOVE)) await removePassageFile(home, name.slice(0, -TO_REMOVE.length)).catch(() => {});
  const database = await openSqlite<PassageTables>(pathOf(home, corpus));
  await migrate(database, "passages", [schema, readAllAgain, vectorsByModel]);
  return database;
}

export async function readFact(db: Kysely<PassageTables>, name: string): Promise<string | undefined> {
  return (await db.selectFrom("facts").select("value").where("name", "=", name).executeTakeFirst())?.value;
}

export async function writeFact(db: Kysely<PassageTables>, name: string, value: string | number): Promise<void> {
  await db
    .replaceInto("facts")
    .values({ name, value: String(value) })
    .execute();
}

/** Windows cannot remove what a server has open. The index then goes when any other is next opened. */
export async function removePassageFile(home: string, corpus: string): Promise<void> {
  const mark = join(home, "index", corpus + TO_REMOVE);
  try {
    for (const suffix of ["", "-wal", "-shm"]) await rm(pathOf(home, corpus) + suffix, { force: true });
    await rm(mark, { force: true });
  } catch (error) {
    if (!isInUse(error)) throw error;
    await writeFile(mark, "");
  }
}
