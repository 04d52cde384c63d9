import { randomUUID } from "node:crypto";
import type { Kysely } from "kysely";
import { chunks } from "../core/lists.js";
import { isRunning } from "../core/processes.js";
import type { Database } from "../store/database.js";
import { type PassageTables, readFact, writeFact } from "../store/passage-file.js";
import type { Embedder } from "./embedders/embedder.js";
import { textToEmbed } from "./passages.js";
import { quantized } from "./vectors.js";

type Db = Kysely<PassageTables>;

const PASSAGES_A_COMMIT = 64;
const LEASE_MS = 120_000;

export interface EmbeddingProgress {
  done: number;
  total: number;
}

const cursorName = (model: string) => `embeddedUpTo ${model}`;

const cursorOf = async (db: Db, model: string) => Number((await readFact(db, cursorName(model))) ?? 0);

const passagesAfter = async (db: Db, id: number) =>
  (
    await db
      .selectFrom("passages")
      .select(db.fn.countAll<number>().as("count"))
      .where("id", ">", id)
      .executeTakeFirstOrThrow()
  ).count;

/** Undefined when nothing is left to do, which is the usual case and costs no count. */
export async function progressOf(db: Db, model: string): Promise<EmbeddingProgress | undefined> {
  const waiting = await passagesAfter(db, await cursorOf(db, model));
  if (waiting === 0) return undefined;
  const total = await passagesAfter(db, 0);
  return { done: total - waiting, total };
}

/** One process embeds a corpus at a time. A lease ends when it expires or its process does. */
async function takeLease(db: Db, name: string, holder: string): Promise<boolean> {
  const lease = JSON.parse((await readFact(db, name)) ?? "{}");
  if (lease.holder !== holder && lease.until > Date.now() && isRunning(lease.pid)) return false;
  await writeFact(db, name, JSON.stringify({ holder, pid: process.pid, until: Date.now() + LEASE_MS }));
  return true;
}

/** An endpoint may come to serve another model under the same name. Says whether the passages must be embedded again. */
export async function dropVectorsOfOtherSize(file: Database<PassageTables>, model: string, size: number) {
  const vectorAt = (db: Db, end: "asc" | "desc") =>
    db.selectFrom("vectors").select("bytes").where("model", "=", model).orderBy("id", end).limit(1).executeTakeFirst();
  const ends = await file.snapshot(async (db) => [await vectorAt(db, "asc"), await vectorAt(db, "desc")]);
  if (ends.every((vector) => !vector || vector.bytes.length === size)) return false;
  await file.write(async (db) => {
    await db.deleteFrom("vectors").where("model", "=", model).execute();
    await writeFact(db, cursorName(model), 0);
  });
  return true;
}

const nextPassages = async (db: Db, model: string) =>
  db
    .selectFrom("passages")
    .innerJoin("sources", "sources.id", "passages.sourceId")
    .leftJoin("vectors", (join) => join.onRef("vectors.hash", "=", "passages.hash").on("vectors.model", "=", model))
    .select(["passages.id", "passages.hash", "title", "section", "text", "vectors.id as vectorId"])
    .where("passages.id", ">", await cursorOf(db, model))
    .orderBy("passages.id")
    .limit(PASSAGES_A_COMMIT)
    .execute();

/** Embeds what has no vector yet, unless another process is doing so. Each commit survives a kill. */
export async function embedWaiting(
  file: Database<PassageTables>,
  embedder: Embedder,
  signal: AbortSignal,
): Promise<void> {
  const { model } = embedder;
  const [lease, holder] = [`lease ${model}`, randomUUID()];
  const write = <T>(work: (db: Db) => Promise<T>) => file.write(work, { durable: false });
  try {
    while (!signal.aborted) {
      const passages = await write(async (db) => ((await takeLease(db, lease, holder)) ? nextPassages(db, model) : []));
      const last = passages.at(-1);
      if (!last) return;
      const texts = new Map(
        passages.filter(({ vectorId }) => vectorId === null).map((passage) => [passage.hash, textToEmbed(passage)]),
      );
      const rows: Omit<PassageTables["vectors"], "id">[] = [];
      // A batch is padded to its longest text, so texts of one length go together.
      for (const batch of chunks(
        [...texts].sort(([, a], [, b]) => a.length - b.length),
        embedder.batchSize,
      )) {
        const vectors = await embedder.embed(
          batch.map(([, text]) => text),
          "passage",
        );
        rows.push(...batch.map(([hash], index) => ({ hash, model, ...quantized(vectors[index] as Float32Array) })));
      }
      await write(async (db) => {
        const used = await db
          .selectFrom("passages")
          .select("hash")
          .where("hash", "in", [...texts.keys()])
          .execute();
        const wanted = rows.filter((row) => used.some(({ hash }) => hash === row.hash));
        if (wanted.length > 0) await db.insertInto("vectors").orIgnore().values(wanted).execute();
        await writeFact(db, cursorName(model), last.id);
      });
    }
  } finally {
    await write((db) =>
      db.deleteFrom("facts").where("name", "=", lease).where("value", "like", `%${holder}%`).execute(),
    );
  }
}
