import { sha256 } from "../core/ids.js";
import { chunks } from "../core/lists.js";
import { within } from "../core/timeout.js";
import { forKeys, insertAll } from "../store/bulk.js";
import type { Database } from "../store/database.js";
import type { PassageTables } from "../store/passage-file.js";
import { type Language, languageOf } from "./analysis.js";
import type { Embedder } from "./embedders/embedder.js";
import { afterFailure, byKeyword } from "./notices.js";
import { USUAL_NOTES } from "./usual-notes.js";
import { dot, quantized } from "./vectors.js";

const LONGEST_TEXT = 1000;
const LONGEST_WAIT_MS = 10_000;
/** In standard deviations of the usual notes. */
const STANDS_OUT = 1.3;

type Stored = Pick<PassageTables["vectors"], "scale" | "bytes">;

export interface Nearness {
  /** From 1, for the texts that are near the question, and the higher the nearer. Others are not in it. */
  near: Map<string, number>;
  notice?: string;
}

const hashOf = (text: string) => sha256(text).slice(0, 32);
const meanOf = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Tells which of some short texts mean what a question does. Each is embedded once, when it is first compared. */
export class TextNearness {
  readonly #file: Database<PassageTables>;
  readonly #embedder: Embedder;
  readonly #running = new Set<Promise<unknown>>();

  constructor(file: Database<PassageTables>, embedder: Embedder) {
    this.#file = file;
    this.#embedder = embedder;
  }

  async #load(texts: string[], vectors: Map<string, Stored>, dimensions: number): Promise<void> {
    const { model, batchSize } = this.#embedder;
    const stored = await this.#file.snapshot((db) =>
      forKeys(texts.map(hashOf), (hashes) =>
        db
          .selectFrom("vectors")
          .select(["hash", "scale", "bytes"])
          .where("model", "=", model)
          .where("hash", "in", hashes)
          .execute(),
      ),
    );
    for (const row of stored) if (row.bytes.length === dimensions) vectors.set(row.hash, row);
    const missing = [...new Set(texts)].filter((text) => !vectors.has(hashOf(text)));
    for (const batch of chunks(missing, Math.max(batchSize, 8))) {
      const embedded = await this.#embedder.embed(
        batch.map((text) => text.slice(0, LONGEST_TEXT).toWellFormed()),
        "passage",
      );
      const rows = embedded.map((vector, index) => ({ hash: hashOf(batch[index] ?? ""), model, ...quantized(vector) }));
      for (const row of rows) vectors.set(row.hash, row);
      await this.#file.write((db) => insertAll(db, "vectors", rows, { updateBy: ["hash", "model"] }), {
        durable: false,
      });
    }
  }

  /** The first of `texts` are embedded first. What is not ready in time goes on, for the next question. */
  async to(question: string, texts: string[]): Promise<Nearness> {
    const vectors = new Map<string, Stored>();
    let asked: Float32Array | undefined;
    const work = (async () => {
      [asked] = await this.#embedder.embed([question.slice(0, LONGEST_TEXT).toWellFormed()], "query");
      await this.#load([...USUAL_NOTES.en, ...USUAL_NOTES.fr, ...texts], vectors, asked?.length ?? 0);
      return true;
    })();
    const settled = work.catch(() => {}).finally(() => this.#running.delete(settled));
    this.#running.add(settled);
    try {
      const isWhole = await within(this.#embedder.isAtHand === false ? 0.001 : LONGEST_WAIT_MS, work);
      const near = asked ? nearAmong(asked, texts, vectors) : new Map();
      if (isWhole) return { near };
      const late = { notice: "Not all was compared by meaning yet: ask again in a moment." };
      return { near, ...(this.#embedder.preparing ? byKeyword(this.#embedder.preparing) : late) };
    } catch (error) {
      return { near: new Map(), ...afterFailure(error) };
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#running);
    await this.#file.close();
  }
}

function nearAmong(asked: Float32Array, texts: string[], vectors: Map<string, Stored>): Map<string, number> {
  const length = Math.hypot(...asked) || 1;
  function cosineOf(text: string): number[] {
    const stored = vectors.get(hashOf(text));
    return stored ? [(dot(asked, new Int8Array(stored.bytes), 0) * stored.scale) / length] : [];
  }
  const usual = { en: USUAL_NOTES.en.flatMap(cosineOf), fr: USUAL_NOTES.fr.flatMap(cosineOf) };
  function scoreOf(cosine: number, language: Language): number {
    const mean = meanOf(usual[language]);
    const deviation = Math.sqrt(meanOf(usual[language].map((each) => (each - mean) ** 2)));
    return (cosine - mean) / Math.max(deviation, 0.01) / STANDS_OUT;
  }
  const scored = texts.flatMap((text) =>
    cosineOf(text).map((cosine) => [text, scoreOf(cosine, languageOf(text))] as const),
  );
  return new Map(scored.filter(([, score]) => score >= 1));
}
